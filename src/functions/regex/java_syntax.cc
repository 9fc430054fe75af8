// Flags are applied here rather than left to PCRE2, whose line ends and case folding are not Java's.

#include "functions/regex/java_syntax.h"

#include <unicode/utf16.h>

#include <algorithm>

#include "common/error.h"
#include "common/strings.h"
#include "common/utf8.h"
#include "functions/regex/character_sets.h"

namespace skep {
namespace {

using std::string_view;

constexpr char32_t kEnd = 0x200000;
// Marks a character between \Q and \E, so that it equals no piece of syntax.
constexpr char32_t kQuoted = 0x400000;
constexpr char32_t kMaxCodePoint = 0x10FFFF;
constexpr int kMaxNesting = 200;
constexpr size_t kMaxPatternBytes = size_t{1} << 20;

constexpr string_view kLineEnd = R"(\n\r\x85\x{2028}\x{2029})";
constexpr string_view kNotWithinCrLf = R"((?!(?<=\r)\n))";

bool IsDigit(char32_t c) { return c >= '0' && c <= '9'; }
bool IsLetter(char32_t c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

int DigitValue(char32_t c) {
  if (IsDigit(c)) return static_cast<int>(c - '0');
  return IsLetter(c) ? static_cast<int>((c | 0x20) - 'a') + 10 : 36;
}

std::string Escaped(char32_t c) { return Format("\\x{{{:x}}}", static_cast<uint32_t>(c)); }

/// A union of characters. What PCRE2's plain classes cannot hold is an atom that matches one character,
/// because its extended classes (10.47) fail to compile beside a look-behind.
struct CharacterSet {
  std::string members;
  std::vector<std::string> atoms;

  std::string Atom() const {
    std::vector<std::string> choices = atoms;
    if (!members.empty()) choices.push_back(Format("[{}]", members));
    return choices.size() == 1 ? choices[0] : Format("(?>{})", Join(choices, "|"));
  }

  CharacterSet Negated() const {
    if (!atoms.empty()) return {"", {Format("(?:(?!{})(?s:.))", Atom())}};
    const bool is_shorthand = members.size() == 2 && members[0] == '\\';
    return is_shorthand ? CharacterSet{{'\\', static_cast<char>(members[1] ^ 0x20)}}
                        : CharacterSet{"", {Format("[^{}]", members)}};
  }

  void Add(const CharacterSet& other) {
    members += other.members;
    atoms.insert(atoms.end(), other.atoms.begin(), other.atoms.end());
  }
};

class Translator {
 public:
  explicit Translator(string_view pattern) : pattern_(pattern) {
    bool quoted = false;
    for (size_t at = 0; at < pattern.size();) {
      if (pattern.substr(at).starts_with(quoted ? "\\E" : "\\Q")) {
        quoted = !quoted;
        at += 2;
        continue;
      }
      text_ += utf8::Next(pattern, at) | (quoted ? kQuoted : 0);
      if (text_.back() == '\\' && at < pattern.size()) text_ += utf8::Next(pattern, at);
    }
  }

  TranslatedRegex Translate() {
    std::string pattern = Alternatives();
    if (Peek() != kEnd) Fail("there is a `)` without its `(`");
    return {std::move(pattern), is_literal_ ? std::move(literal_) : ""};
  }

 private:
  /// Counts a level of groups or classes while it lives.
  struct Level {
    explicit Level(Translator& translator) : depth(translator.depth_) {
      if (++depth > kMaxNesting) translator.Fail("it is nested too deeply");
    }
    ~Level() { --depth; }

    int& depth;
  };

  [[noreturn]] void Fail(string_view reason) const { ThrowInvalidRegex(pattern_, reason); }

  char32_t At(size_t index) const { return index < text_.size() ? text_[index] : kEnd; }

  char32_t Peek() {
    while (flags_.comments) {
      if (At(at_) == '#') {
        while (At(at_) != kEnd && At(at_) != '\n' && At(at_) != '\r') ++at_;
      } else if (At(at_) == ' ' || (At(at_) >= '\t' && At(at_) <= '\r')) {
        ++at_;
      } else {
        break;
      }
    }
    return At(at_);
  }

  char32_t TakeRaw() {
    if (at_ >= text_.size()) Fail("it ends too soon");
    return text_[at_++];
  }

  char32_t Take() {
    Peek();
    return TakeRaw();
  }

  bool Accept(char32_t c) {
    if (Peek() != c) return false;
    ++at_;
    return true;
  }

  std::string NameUpTo(char32_t close) {
    std::string name;
    while (!Accept(close)) utf8::Append(name, TakeRaw() & ~kQuoted);
    return name;
  }

  std::string GroupName() {
    std::string name = NameUpTo('>');
    if (name.empty() || !IsLetter(name[0]) || !std::ranges::all_of(name, [](char c) { return DigitValue(c) < 36; })) {
      Fail("a group's name must be a letter, then letters and digits");
    }
    return name;
  }

  std::string Alternatives() {
    std::string out;
    while (Peek() != kEnd && Peek() != ')') {
      if (Accept('|')) {
        is_literal_ = false;
        out += '|';
      } else if (const std::string atom = Atom(); !atom.empty()) {
        out += atom + Quantifier();
      }
    }
    return out;
  }

  // What it returns can take a quantifier. It is empty for a bare change of flags.
  std::string Atom() {
    const bool was_literal = std::exchange(is_literal_, false);
    if (Peek() == '{') return "(?:)";
    const char32_t c = Take();
    switch (c) {
      case '*':
      case '+':
      case '?': Fail(Format("`{}` has nothing to repeat", static_cast<char>(c)));
      case '(': return Group();
      case '[':
        if (At(at_ + 1) == ']' && At(at_) != '^' && At(at_) != '[' && At(at_) != '\\' && !flags_.comments) {
          at_ += 2;
          return Literal(At(at_ - 2), was_literal);
        }
        return WithUnicodeCase(Class().Atom());
      case '.': return flags_.dot_all ? "(?s:.)" : Format("[^{}]", LineEnd());
      case '^': return Caret();
      case '$': return Dollar(flags_.multiline);
      case '\\':
        if (const std::optional<std::string> assertion = Assertion()) return *assertion;
        if (const std::optional<CharacterSet> set = EscapedSet()) return set->Atom();
        return Literal(EscapedCharacter(), was_literal);
      default: return Literal(c, was_literal);
    }
  }

  std::string Literal(char32_t c, bool was_literal) {
    c &= ~kQuoted;
    is_literal_ = was_literal && !U_IS_SURROGATE(c);
    utf8::Append(literal_, c);
    return flags_.ignore_case ? WithUnicodeCase(Format("[{}]", Range(c, c))) : Escaped(c);
  }

  std::string Quantifier() {
    std::string out;
    if (Peek() == '*' || Peek() == '+' || Peek() == '?') {
      out += static_cast<char>(Take());
    } else if (Accept('{')) {
      const std::string bounds = NameUpTo('}');
      if (bounds.empty() || !IsDigit(bounds[0]) || bounds.find_first_not_of("0123456789,") != std::string::npos ||
          std::ranges::count(bounds, ',') > 1) {
        Fail("`{` must begin a count such as {2} or {1,3}, or be escaped");
      }
      out = "{" + bounds + "}";
    } else {
      return out;
    }
    is_literal_ = false;
    if (Peek() == '?' || Peek() == '+') out += static_cast<char>(Take());
    return out;
  }

  std::string Group() {
    const Level level(*this);
    const RegexFlags outer = flags_;
    std::string opening = "(";
    if (!Accept('?')) {
      ++groups_;
    } else if (Peek() == '=' || Peek() == '!' || Peek() == '>') {
      opening = Format("(?{}", static_cast<char>(Take()));
    } else if (!Accept('<')) {
      ReadFlags();
      if (Accept(')')) return "";
      if (!Accept(':')) Fail("`(?` is followed by an unknown flag");
      opening = "(?:";
    } else if (Peek() == '=' || Peek() == '!') {
      opening = Format("(?<{}", static_cast<char>(Take()));
    } else {
      ++groups_;
      opening = Format("(?<{}>", GroupName());
    }
    const std::string body = Alternatives();
    if (!Accept(')')) Fail("a group is not closed");
    flags_ = outer;
    return opening + body + ")";
  }

  void ReadFlags() {
    for (bool on = true;; ++at_) {
      switch (Peek()) {
        case 'i': flags_.ignore_case = on; break;
        case 'd': flags_.unix_lines = on; break;
        case 'm': flags_.multiline = on; break;
        case 's': flags_.dot_all = on; break;
        case 'u': flags_.unicode_case = on; break;
        case 'x': flags_.comments = on; break;
        case 'U': flags_.unicode_classes = flags_.unicode_case = on; break;
        case '-': on = false; break;
        default: return;
      }
    }
  }

  string_view LineEnd() const { return flags_.unix_lines ? R"(\n)" : kLineEnd; }

  std::string Caret() const {
    if (!flags_.multiline) return R"((?:\A))";
    return Format(R"((?:(?<![^{}]){}(?!\z)))", LineEnd(), flags_.unix_lines ? "" : kNotWithinCrLf);
  }

  std::string Dollar(bool multiline) const {
    if (multiline) return Format("(?:(?![^{}]){})", LineEnd(), flags_.unix_lines ? "" : kNotWithinCrLf);
    if (flags_.unix_lines) return R"((?=\n?\z))";
    return Format(R"((?=\z|\r\n\z|{}[{}]\z))", kNotWithinCrLf, kLineEnd);
  }

  // An escape that is neither a character nor a set of them.
  std::optional<std::string> Assertion() {
    constexpr string_view kWord = R"([\p{L}\p{Nd}\p{Mn}_])";  // For boundaries, Java 17 counts every script's letters.
    const char32_t c = TakeRaw();
    if (c >= '1' && c <= '9') {
      int group = DigitValue(c);
      while (IsDigit(Peek()) && group * 10 + DigitValue(Peek()) <= groups_) group = group * 10 + DigitValue(Take());
      return Format("(?{}:\\g{{{}}})", flags_.ignore_case ? "i" : "", group);
    }
    switch (c) {
      case 'k':
        if (!Accept('<')) Fail("`\\k` must be followed by <name>");
        return Format("(?{}:\\k<{}>)", flags_.ignore_case ? "i" : "", GroupName());
      case 'b': return Format("(?(?<={0})(?!{0})|(?={0}))", kWord);
      case 'B': return Format("(?(?<={0})(?={0})|(?!{0}))", kWord);
      case 'Z': return Dollar(false);
      case 'A':
      case 'G':
      case 'z':
      case 'R':
      case 'X': return Format("(?:\\{})", static_cast<char>(c));
      default: --at_; return std::nullopt;
    }
  }

  std::optional<CharacterSet> EscapedSet() {
    const char32_t letter = TakeRaw();
    std::optional<std::string> members;
    if (letter == 'p' || letter == 'P') {
      const std::string name = Accept('{') ? NameUpTo('}') : std::string(1, static_cast<char>(Take()));
      members = NamedCharacterSet(name, flags_);
      if (!members) Fail(Format("there is no character property `{}`", name));
    } else if (members = ShorthandCharacterSet(letter | 0x20, flags_); !members) {
      --at_;
      return std::nullopt;
    }
    const CharacterSet set{*members};
    return letter < 'a' ? set.Negated() : set;
  }

  char32_t Number(int base, size_t least_digits, size_t most_digits) {
    char32_t value = 0;
    size_t digits = 0;
    for (; digits < most_digits && DigitValue(At(at_)) < base && value <= kMaxCodePoint; ++digits) {
      value = value * base + DigitValue(TakeRaw());
    }
    if (digits < least_digits || value > kMaxCodePoint) Fail("a character's code is malformed");
    return value;
  }

  char32_t Utf16Escape() {
    const char32_t first = Number(16, 4, 4);
    if (!U16_IS_LEAD(first) || At(at_) != '\\' || At(at_ + 1) != 'u') return first;
    const size_t before = std::exchange(at_, at_ + 2);
    if (const char32_t second = Number(16, 4, 4); U16_IS_TRAIL(second)) return U16_GET_SUPPLEMENTARY(first, second);
    at_ = before;
    return first;
  }

  char32_t EscapedCharacter() {
    const char32_t c = TakeRaw();
    switch (c) {
      case 't': return '\t';
      case 'n': return '\n';
      case 'r': return '\r';
      case 'f': return '\f';
      case 'a': return '\a';
      case 'e': return 0x1B;
      case 'c': return (TakeRaw() & ~kQuoted) ^ 0x40;
      case '0': return Number(8, 1, At(at_) <= '3' ? 3 : 2);
      case 'u': return Utf16Escape();
      case 'x': {
        if (!Accept('{')) return Number(16, 2, 2);
        const char32_t code = Number(16, 1, text_.size());
        if (!Accept('}')) Fail("`\\x{` is not closed");
        return code;
      }
      default:
        if (DigitValue(c) < 36) Fail(Format("`\\{}` is not an escape that can stand there", static_cast<char>(c)));
        return c;
    }
  }

  std::string WithUnicodeCase(const std::string& set) const {
    return flags_.ignore_case && flags_.unicode_case ? Format("(?i:{})", set) : set;
  }

  // Without the u flag, only ASCII letters have another case.
  std::string Range(char32_t first, char32_t last) const {
    const auto plain = [](char32_t low, char32_t high) {
      return low > high ? "" : low == high ? Escaped(low) : Escaped(low) + "-" + Escaped(high);
    };
    std::string out = plain(first, last);
    if (!flags_.ignore_case) return out;
    if (first <= 'z' && last >= 'a') out += plain(std::max(first, U'a') - 0x20, std::min(last, U'z') - 0x20);
    if (first <= 'Z' && last >= 'A') out += plain(std::max(first, U'A') + 0x20, std::min(last, U'Z') + 0x20);
    return out;
  }

  CharacterSet Class() {
    const Level level(*this);
    const bool is_negated = At(at_) == '^' && Accept('^');
    CharacterSet set;
    std::string conditions;  // A look-ahead for each operand of && but the last.
    bool is_empty = true;
    bool intersects = false;
    while (is_empty || !Accept(']')) {
      if (Peek() == kEnd) Fail("a character class is not closed");
      if (Peek() == '&' && At(at_ + 1) == '&') {
        at_ += 2;
        intersects = !is_empty;
        continue;
      }
      if (std::exchange(intersects, false)) conditions += Format("(?={})", std::exchange(set, {}).Atom());
      set.Add(ClassMember());
      is_empty = false;
    }
    if (!conditions.empty()) set = {"", {Format("(?:{}{})", conditions, set.Atom())}};
    return is_negated ? set.Negated() : set;
  }

  CharacterSet ClassMember() {
    char32_t first = Take();
    if (first == '[') return Class();
    if (first == '\\') {
      if (std::optional<CharacterSet> set = EscapedSet()) return *set;
      first = EscapedCharacter();
    }
    first &= ~kQuoted;
    if (Peek() != '-' || At(at_ + 1) == ']' || At(at_ + 1) == '[') return {Range(first, first)};
    ++at_;
    const char32_t last = (Accept('\\') ? EscapedCharacter() : Take()) & ~kQuoted;
    if (last < first) Fail("a range of characters runs backwards");
    return {Range(first, last)};
  }

  string_view pattern_;
  std::u32string text_;
  size_t at_ = 0;
  RegexFlags flags_;
  int groups_ = 0;
  int depth_ = 0;
  bool is_literal_ = true;
  std::string literal_;
};

}  // namespace

TranslatedRegex TranslateJavaRegex(string_view pattern) {
  if (pattern.size() > kMaxPatternBytes) {
    throw SqlError(kLimitExceeded, "A regular expression may have at most {} bytes", kMaxPatternBytes);
  }
  return Translator(pattern).Translate();
}

void ThrowInvalidRegex(string_view pattern, string_view reason) {
  throw SqlError(kInvalidArgument, "The regular expression '{}' is not valid: {}", pattern, reason);
}

}  // namespace skep
