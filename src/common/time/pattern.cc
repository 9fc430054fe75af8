#include "common/time/pattern.h"

#include <algorithm>

#include "common/characters.h"
#include "common/error.h"
#include "common/strings.h"

namespace skep {
namespace {

using Item = DatetimePattern::Item;

constexpr size_t kMaxPatternBytes = 1024;

[[noreturn]] void Refuse(std::string_view pattern, std::string_view reason) {
  throw SqlError(ErrorKind{"INVALID_DATETIME_PATTERN", "22007"}, "The date pattern '{}' {}", pattern, reason);
}

bool IsOneOf(char letter, std::string_view letters) { return letters.contains(letter); }

bool IsValid(const Item& item, bool is_legacy) {
  if (is_legacy) return item.letter == 'X' ? item.count <= 3 : IsOneOf(item.letter, "GyYMLwWDdFEuaHkKhmsSzZ");
  if (item.letter == 'V') return item.count == 2;
  if (item.letter == 'O') return item.count == 1 || item.count == 4;
  constexpr std::pair<std::string_view, int> kLongestRuns[] = {{"aFW", 1}, {"dHhKkmsw", 2}, {"D", 3}, {"GMLEQqz", 4},
                                                               {"XxZ", 5}, {"yYu", 6},      {"S", 9}};
  return std::ranges::any_of(
      kLongestRuns, [&](const auto& run) { return IsOneOf(item.letter, run.first) && item.count <= run.second; });
}

// How many digits the field always has; 0 if that varies.
int FixedDigits(const Item& item) {
  if (item.letter == 'S') return item.count == 1 ? 1 : 0;
  if (item.letter == 'D') return item.count == 3 ? 3 : 0;
  return item.count == 2 ? 2 : 0;
}

}  // namespace

ParserPolicy ParserPolicyOf(const Settings& settings) {
  const std::string value = settings.Get(kTimeParserPolicy);
  if (EqualsIgnoreCase(value, "CORRECTED")) return ParserPolicy::kCorrected;
  if (EqualsIgnoreCase(value, "LEGACY")) return ParserPolicy::kLegacy;
  if (EqualsIgnoreCase(value, "EXCEPTION")) return ParserPolicy::kException;
  throw SqlError(kInvalidSetting, "{} must be CORRECTED, LEGACY or EXCEPTION, not '{}'", kTimeParserPolicy.name, value);
}

bool DatetimePattern::Item::IsNumber() const {
  return IsOneOf(letter, "yYuwWDdFHkKhmsS") || (IsOneOf(letter, "MLQq") && count <= 2);
}

DatetimePattern::DatetimePattern(std::string_view pattern, Use use, ParserPolicy policy) : policy_(policy) {
  if (pattern.size() > kMaxPatternBytes) {
    throw SqlError(kLimitExceeded, "A date pattern may have at most {} bytes", kMaxPatternBytes);
  }
  Tokenize(pattern);
  Check(pattern, use);
  has_era_ = std::ranges::contains(items_, 'G', &Item::letter);
  if (policy != ParserPolicy::kLegacy) {
    // One `u` is the weekday, as it has long been in Hive. More of them are the year, as in Hive 4.
    for (Item& item : items_) item.letter = item.letter == 'u' && item.count > 1 ? 'y' : item.letter;
  }
  ReserveDigits();
  layout_ = FindLayout(use);
}

void DatetimePattern::Tokenize(std::string_view pattern) {
  const bool has_sections = policy_ != ParserPolicy::kLegacy;
  bool is_quoted = false;
  int open_sections = 0;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (c == '\'' && !pattern.substr(i).starts_with("''")) {
      is_quoted = !is_quoted;
    } else if (!is_quoted && IsLetter(c)) {
      if (i == 0 || pattern[i - 1] != c) items_.push_back({.letter = c});
      ++items_.back().count;
    } else if (!is_quoted && has_sections && IsOneOf(c, "[]{}#")) {
      open_sections += c == '[' ? 1 : -1;
      if (open_sections < 0 || !IsOneOf(c, "[]")) Refuse(pattern, skep::Format("needs quotes round its {}", c));
      items_.push_back({.letter = c});
    } else {
      if (items_.empty() || items_.back().letter != '\0') items_.emplace_back();
      items_.back().text += c;
      i += c == '\'';
    }
  }
  if (is_quoted) Refuse(pattern, "has a quote that is never closed");
  items_.insert(items_.end(), open_sections, {.letter = ']'});
}

void DatetimePattern::Check(std::string_view pattern, Use use) const {
  const bool is_legacy = policy_ == ParserPolicy::kLegacy;
  for (const Item& item : items_) {
    if (!IsLetter(item.letter)) continue;
    const std::string run(item.count, item.letter);
    if (!IsValid(item, is_legacy)) Refuse(pattern, skep::Format("has `{}`, which is not a field", run));
    if (item.letter == 'Y' && !is_legacy && !std::ranges::contains(items_, 'w', &Item::letter)) {
      Refuse(pattern, "has `Y`, the year that a week belongs to, but no week `w`. The calendar year is `y`");
    }
    const bool is_weekday = item.letter == 'u' && (item.count == 1 || is_legacy);
    if (use == Use::kParse && (is_weekday || IsOneOf(item.letter, "YwWFQq"))) {
      Refuse(pattern, skep::Format("has `{}`, which can be written but not read", run));
    }
  }
}

void DatetimePattern::ReserveDigits() {
  for (auto item = items_.begin(); item != items_.end(); ++item) {
    if (!item->IsNumber()) continue;
    int digits = 0;
    auto next = item + 1;
    for (; next != items_.end() && next->IsNumber() && FixedDigits(*next) > 0; ++next) digits += FixedDigits(*next);
    // Java gives up on sharing the digits out once a second field of varying width follows.
    if (next == items_.end() || !next->IsNumber()) item->reserved_digits = digits;
  }
}

std::optional<DatetimePattern::Layout> DatetimePattern::FindLayout(Use use) const {
  constexpr std::string_view kPairLetters = " yMdHms";  // In the order of Layout::Pair.
  Layout layout;
  const auto add_slot = [&](size_t pair) {
    layout.slots.push_back({static_cast<uint8_t>(layout.text.size()), static_cast<Layout::Pair>(pair)});
    layout.text += "00";
  };
  for (const Item& item : items_) {
    if (item.letter == '\0') {
      if (use == Use::kParse && item.text.find_first_of("0123456789") != std::string::npos) return std::nullopt;
      for (const char c : item.text) {
        layout.literal_offsets.push_back(static_cast<uint8_t>(layout.text.size()));
        layout.text += c;
      }
      continue;
    }
    const size_t pair = kPairLetters.find(item.letter);
    if (pair == std::string_view::npos || item.count != (pair == Layout::kYear ? 4 : 2)) return std::nullopt;
    if (std::ranges::contains(layout.slots, pair, &Layout::Slot::pair)) return std::nullopt;
    if (pair == Layout::kYear) add_slot(Layout::kCentury);
    add_slot(pair);
  }
  if (layout.text.size() > UINT8_MAX) return std::nullopt;
  return layout;
}

}  // namespace skep
