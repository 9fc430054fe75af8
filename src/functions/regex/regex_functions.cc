#include <algorithm>

#include "common/utf8.h"
#include "functions/regex/java_syntax.h"
#include "functions/regex/matcher.h"
#include "functions/scratch_kernel.h"
#include "functions/strings/binding.h"
#include "functions/strings/byte_split.h"

namespace skep {
namespace {

using std::string_view;

// Applies `function` to the string and pattern that every function here begins with, and to `others`.
// A constant pattern is compiled now, once for all threads.
template <typename F>
ExprPtr RegexCall(Call& call, DataType type, Exprs others, F function) {
  Exprs args = {call.Arg(0, kString), call.Arg(1, kString)};
  if (const auto pattern = FoldText(call, args[1])) function.matcher.Start(*pattern, "");
  args.insert(args.end(), others.begin(), others.end());
  return ScratchRowCall(std::move(type), std::move(args), std::move(function));
}

string_view CheckedGroup(const RegexMatcher& matcher, int32_t group) {
  if (group < 0 || group > matcher.group_count()) {
    throw SqlError(kInvalidArgument, "There is no group {}: this regular expression's groups are 0 to {}", group,
                   matcher.group_count());
  }
  return matcher.Group(group);
}

struct Matches {
  bool operator()(string_view text, string_view pattern) {
    matcher.Start(pattern, text);
    return matcher.Find();
  }

  RegexMatcher matcher;
};

struct Extract {
  void operator()(Column& out, string_view text, string_view pattern, int32_t group) {
    matcher.Start(pattern, text);
    out.AppendString(matcher.Find() ? CheckedGroup(matcher, group) : "");
  }

  RegexMatcher matcher;
};

struct ExtractAll {
  void operator()(Column& out, string_view text, string_view pattern, int32_t group) {
    matcher.Start(pattern, text);
    for (size_t count = 0; matcher.Find();) {
      CheckArrayLength(++count);
      out.child(0).AppendString(CheckedGroup(matcher, group));
    }
    out.FinishList();
  }

  RegexMatcher matcher;
};

struct Substring {
  std::optional<string_view> operator()(string_view text, string_view pattern) {
    matcher.Start(pattern, text);
    if (!matcher.Find() || matcher.start() == matcher.end()) return std::nullopt;
    return matcher.Group(0);
  }

  RegexMatcher matcher;
};

struct Count {
  int32_t operator()(string_view text, string_view pattern) {
    matcher.Start(pattern, text);
    int32_t count = 0;
    while (matcher.Find()) ++count;
    return count;
  }

  RegexMatcher matcher;
};

// Spark takes a group here, and gives the start of the whole match whatever it is.
struct MatchPosition {
  int32_t operator()(string_view text, string_view pattern, int32_t /*group*/) {
    matcher.Start(pattern, text);
    return matcher.Find() ? static_cast<int32_t>(utf8::Utf16Length(text.substr(0, matcher.start()))) + 1 : 0;
  }

  RegexMatcher matcher;
};

struct Replace {
  void operator()(std::string& out, string_view text, string_view pattern, string_view replacement, int32_t position) {
    const size_t skipped = utf8::Offset(text, position - 1);
    out += text.substr(0, skipped);
    text.remove_prefix(skipped);
    if (position > 1 && text.empty()) return;
    matcher.Start(pattern, text);
    size_t copied = 0;
    while (matcher.Find()) {
      out += text.substr(copied, matcher.start() - copied);
      Expand(out, replacement);
      copied = matcher.end();
    }
    out += text.substr(copied);
  }

  void Expand(std::string& out, string_view replacement) const {
    for (size_t at = 0; at < replacement.size();) {
      const char c = replacement[at++];
      if (c == '$') {
        out += CheckedGroup(matcher, ReadGroup(replacement, at));
      } else if (c != '\\') {
        out += c;
      } else if (at < replacement.size()) {
        out += replacement[at++];
      } else {
        throw SqlError(kInvalidArgument, "The replacement '{}' ends in a backslash that escapes nothing", replacement);
      }
      CheckStringSize(out.size());
    }
  }

  // Takes as many digits as still name a group.
  int ReadGroup(string_view replacement, size_t& at) const {
    const auto digit = [&] { return at < replacement.size() && std::isdigit(replacement[at] & 0xFF); };
    int group = -1;
    if (digit()) {
      group = replacement[at++] - '0';
      while (digit() && group * 10 + replacement[at] - '0' <= matcher.group_count()) {
        group = group * 10 + replacement[at++] - '0';
      }
    } else if (const size_t close = replacement.find('}', at); close != string_view::npos && replacement[at] == '{') {
      group = matcher.GroupNumber(std::string(replacement.substr(at + 1, close - at - 1)));
      at = close + 1;
    }
    if (group >= 0) return group;
    throw SqlError(kInvalidArgument, "In the replacement '{}', `$` must be followed by a group or be escaped",
                   replacement);
  }

  RegexMatcher matcher;
};

struct SplitAround {
  void operator()(Column& out, string_view text, string_view pattern, int32_t limit) {
    Column& pieces = out.child(0);
    matcher.Start(pattern, text);
    size_t start = 0;
    for (size_t count = 1; std::cmp_not_equal(count, limit) && matcher.Find();) {
      if (matcher.end() == 0) continue;
      if (pattern.empty() && matcher.end() == text.size()) break;
      CheckArrayLength(++count);
      pieces.AppendString({text.data() + start, matcher.start() - start});
      start = matcher.end();
    }
    pieces.AppendString(text.substr(start));
    out.FinishList();
  }

  RegexMatcher matcher;
};

Exprs OptionalInt(Call& call, size_t index, int32_t otherwise) {
  call.Default(index, Value::Integer(otherwise));
  return {call.Arg(index, kInt)};
}

ExprPtr BindMatches(Call& call) { return RegexCall(call, kBoolean, {}, Matches()); }
ExprPtr BindExtract(Call& call) { return RegexCall(call, kString, OptionalInt(call, 2, 1), Extract()); }
ExprPtr BindSubstring(Call& call) { return RegexCall(call, kString, {}, Substring()); }
ExprPtr BindCount(Call& call) { return RegexCall(call, kInt, {}, Count()); }
ExprPtr BindPosition(Call& call) { return RegexCall(call, kInt, OptionalInt(call, 2, 0), MatchPosition()); }

ExprPtr BindExtractAll(Call& call) {
  return RegexCall(call, DataType::Array(kString), OptionalInt(call, 2, 1), ExtractAll());
}

ExprPtr BindSplit(Call& call) {
  const bool has_limit = call.size() > 2;
  Exprs limit = OptionalInt(call, 2, -1);
  if (const auto pattern = has_limit ? std::nullopt : FoldText(call, call.Arg(1, kString))) {
    const std::string literal = TranslateJavaRegex(*pattern).literal;
    if (literal.size() == 1 && literal[0] != '\0') return SplitAtByte(call.Arg(0, kString), literal[0]);
  }
  return RegexCall(call, DataType::Array(kString), std::move(limit), SplitAround());
}

ExprPtr BindReplace(Call& call) {
  call.Default(3, Value::Integer(1));
  const Value position = call.Constant(3, kInt);
  if (!position.is_null() && position.integer() < 1) {
    throw SqlError(kTypeMismatch, "The position given to `regexp_replace` must be 1 or more");
  }
  return RegexCall(call, kString, {call.Arg(2, kString), MakeLiteral(position)}, Replace());
}

constexpr Function kFunctions[] = {
    {"rlike regexp regexp_like", "str, regexp", "Whether a Java regular expression matches anywhere in a string.",
     InCapitals<BindMatches>},
    {"regexp_extract", "str, regexp[, idx]",
     "One group of the first match: group 1 unless told, and 0 for all of it. Empty if nothing matches.", BindExtract},
    {"regexp_extract_all", "str, regexp[, idx]", "One group of every match, as an array.", BindExtractAll},
    {"regexp_substr", "str, regexp", "The first match; NULL if there is none.", BindSubstring},
    {"regexp_count", "str, regexp", "How many matches a string holds.", BindCount},
    {"regexp_instr", "str, regexp[, idx]", "Where the first match begins, from 1; 0 if there is none.", BindPosition},
    {"regexp_replace", "str, regexp, rep[, position]",
     "Replaces every match from a position on. In the replacement, `$1` or `${name}` stands for a group.", BindReplace},
    {"split", "str, regex[, limit]",
     "The pieces between the matches of a regular expression; with a positive limit, at most that many.", BindSplit},
};

}  // namespace

void AddRegexFunctions(FunctionTable& table) { table.Add("Patterns", kFunctions); }

}  // namespace skep
