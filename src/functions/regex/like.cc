#include "common/utf8.h"
#include "functions/operators/once.h"
#include "functions/scratch_kernel.h"
#include "functions/strings/binding.h"

namespace skep {
namespace {

using std::string_view;

/// Matches without backtracking: each stretch between percent signs is taken at the first place where it fits.
class LikeMatcher {
 public:
  explicit LikeMatcher(std::string escape) : escape_(std::move(escape)) {}

  bool operator()(string_view text, string_view pattern) {
    if (pattern != pattern_) Compile(pattern);
    size_t at = MatchAt(stretches_.front(), text, 0);
    if (at == kNoMatch || stretches_.size() == 1) return at == text.size();
    for (size_t i = 1; i + 1 < stretches_.size(); ++i) {
      at = Find(stretches_[i], text, at);
      if (at == kNoMatch) return false;
    }
    const std::string& last = stretches_.back();
    size_t start = text.size();
    for (size_t left = utf8::Length(last); left > 0; left -= !utf8::IsContinuation(text[--start])) {
      if (start == at) return false;
    }
    return MatchAt(last, text, start) == text.size();
  }

 private:
  static constexpr size_t kNoMatch = string_view::npos;
  static constexpr char kAnyCharacter = '\xFF';  // Never a byte of UTF-8.

  void Compile(string_view pattern) {
    pattern_ = pattern;
    stretches_.assign(1, "");
    while (!pattern.empty()) {
      if (TakeEscape(pattern)) {
        stretches_.back() += pattern[0];
      } else if (pattern[0] == '%') {
        stretches_.emplace_back();
      } else {
        stretches_.back() += pattern[0] == '_' ? kAnyCharacter : pattern[0];
      }
      pattern.remove_prefix(1);
    }
  }

  // As in Hive, a backslash that escapes nothing stands for itself.
  bool TakeEscape(string_view& pattern) const {
    if (!pattern.starts_with(escape_)) return false;
    const string_view rest = pattern.substr(escape_.size());
    if (rest.starts_with('%') || rest.starts_with('_') || rest.starts_with(escape_)) {
      pattern = rest;
      return true;
    }
    if (escape_ == "\\") return false;
    throw SqlError(kInvalidFormat, "In the LIKE pattern '{0}', {1} must be followed by %, _ or {1}", pattern_, escape_);
  }

  // Both return where the match ends.
  static size_t MatchAt(string_view stretch, string_view text, size_t at) {
    for (const char wanted : stretch) {
      if (at == text.size() || (wanted != kAnyCharacter && wanted != text[at])) return kNoMatch;
      at = wanted == kAnyCharacter ? utf8::Skip(text, at) : at + 1;
    }
    return at;
  }

  static size_t Find(string_view stretch, string_view text, size_t at) {
    const string_view literal = stretch.substr(0, stretch.find(kAnyCharacter));
    for (; (at = text.find(literal, at)) != string_view::npos; at = utf8::Skip(text, at)) {
      if (const size_t end = MatchAt(stretch, text, at); end != kNoMatch) return end;
    }
    return kNoMatch;
  }

  std::string escape_;
  std::string pattern_;
  std::vector<std::string> stretches_ = {""};
};

std::string EscapeOf(Call& call) {
  if (call.size() == 2) return "\\";
  const Value escape = call.Constant(2, kString);
  if (escape.is_null() || utf8::Length(escape.string()) != 1) call.Reject(2, "a string of one character");
  return escape.string();
}

ExprPtr MakeLike(Call& call, ExprPtr text, ExprPtr pattern, const std::string& escape) {
  // With percent signs alone, the engine turns the test into a prefix, suffix or substring search.
  if (const auto constant = FoldText(call, pattern);
      constant && !constant->contains('_') && !constant->contains(escape)) {
    return MakeNative("($0 LIKE $1)", kBoolean, {std::move(text), MakeLiteral(Value::String(*constant))});
  }
  return ScratchRowCall(kBoolean, {std::move(text), std::move(pattern)}, LikeMatcher(escape));
}

ExprPtr BindLike(Call& call) {
  const std::string escape = EscapeOf(call);
  call.SetLabel(
      Format("{} LIKE {}{}", call.Label(0), call.Label(1), escape == "\\" ? "" : Format(" ESCAPE '{}'", escape)));
  return MakeLike(call, call.Arg(0, kString), call.Arg(1, kString), escape);
}

ExprPtr BindIlike(Call& call) {
  call.SetLabel(Format("ilike({}, {})", call.Label(0), call.Label(1)));
  return MakeLike(call, call.Invoke("lower", {call.Arg(0, kString)}), call.Invoke("lower", {call.Arg(1, kString)}),
                  EscapeOf(call));
}

ExprPtr BindLikeList(Call& call) {
  call.SetLabel(Format("{}({})", call.name(), call.Label(0)));
  return EvaluatingOnce(call, call.Arg(0), [&](const ExprPtr& text) {
    Exprs tests;
    for (size_t i = 1; i < call.size(); ++i) {
      const Value pattern = call.Constant(i, kString);
      if (pattern.is_null()) return MakeNull(kBoolean);
      const ExprPtr test = call.Invoke("like", {text, MakeLiteral(pattern)});
      tests.push_back(call.name().starts_with("not") ? MakeOperator(expr::Operator::kNot, {test}) : test);
    }
    if (tests.size() == 1) return tests[0];
    return MakeOperator(call.name().ends_with("all") ? expr::Operator::kAnd : expr::Operator::kOr, std::move(tests));
  });
}

constexpr Function kFunctions[] = {
    {"likeany likeall notlikeany notlikeall", "str, pattern[, ...]",
     "`str [NOT] LIKE ANY` or `ALL`, for constant patterns. NULL if one of them is.", BindLikeList},
    {"like", "str, pattern[, escape]",
     "Whether the whole string fits a pattern, in which `%` is any text and `_` any one character.", BindLike},
    {"ilike", "str, pattern[, escape]", "`like`, ignoring case.", BindIlike},
};

}  // namespace

void AddLikeFunctions(FunctionTable& table) { table.Add("Patterns", kFunctions); }

}  // namespace skep
