#include "metastore/partition_matcher.h"

#include <algorithm>

#include "common/error.h"
#include "common/strings.h"
#include "metastore/pattern.h"
#include "metastore/wire.h"
#include "storage/partition_name.h"

namespace skep::metastore {

namespace {

using Op = PartitionFilter::Op;
using Ranges = std::vector<KeyRange>;

// The first byte of a sort key: whether the value is of its key's type.
constexpr char kMisfit = 0;
constexpr char kFit = 1;
constexpr char kPastAll = 2;

std::optional<int64_t> ParseNumber(std::string_view text) {
  text = Trim(text);
  return ParseInteger(text.starts_with('+') ? text.substr(1) : text);
}

// Partitions hold whatever their writer gave, so "2024-1-5" and "2024-01-05 00:00:00" are dates too.
std::optional<int64_t> ParseDay(std::string_view text) {
  text = Trim(text);
  const auto parts = Split(text.substr(0, text.find_first_of(" T")), '-');
  if (parts.size() != 3) return std::nullopt;
  const auto year = ParseNumber(parts[0]);
  const auto month = ParseInteger(parts[1]);
  const auto day = ParseInteger(parts[2]);
  if (!year || !month || !day || *year > 9'999'999 || *month > 12 || *day > 31) return std::nullopt;
  return (*year * 100 + *month) * 100 + *day;
}

std::string KeyOfNumber(int64_t number) {
  std::string key(1, kFit);
  wire::Write(key, static_cast<uint64_t>(number) ^ (uint64_t{1} << 63));
  return key;
}

// CAST drops a fraction: "1.0" is 1.
std::optional<int64_t> ParseWholePart(std::string_view text) {
  const size_t point = std::min(text.find('.'), text.size());
  if (text.find_first_not_of("0123456789", point + 1) != std::string_view::npos) return std::nullopt;
  const std::string_view whole = text.substr(0, point);
  const bool has_only_fraction = point < text.size() && (whole.empty() || whole == "+" || whole == "-");
  return has_only_fraction ? 0 : ParseNumber(whole);
}

// CAST takes "2024" and "2024-02" for their first days, and a year may be negative.
std::optional<int64_t> ParseFirstDay(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  std::string date(text.substr(is_negative ? 1 : 0));
  if (date.size() < std::string_view("2024").size()) return std::nullopt;
  while (std::ranges::count(date, '-') < 2) date += "-1";
  const std::optional<int64_t> day = ParseDay(date);
  return day && is_negative ? *day % 10'000 - *day / 10'000 * 10'000 : day;
}

/// As SortKey, but also for the rarer spellings that a query reads as values of the key's type.
std::string ComparedKey(KeyKind kind, std::string_view value) {
  std::string key = SortKey(kind, value);
  if (key.front() == kFit) return key;
  const auto is_blank = [](unsigned char c) { return c <= ' '; };
  while (!value.empty() && is_blank(value.front())) value.remove_prefix(1);
  while (!value.empty() && is_blank(value.back())) value.remove_suffix(1);
  const auto number = kind == KeyKind::kDate ? ParseFirstDay(value) : ParseWholePart(value);
  return number ? KeyOfNumber(*number) : key;
}

/// Where the index has those spellings: among the misfits that begin with a digit or a lesser character.
KeyRange RangeOfRareSpellings() { return {{kMisfit}, {kMisfit, '9' + 1}}; }

std::string Successor(const std::string& key) { return key + '\0'; }

KeyRange RangeOfPrefix(std::string_view prefix) {
  KeyRange range{.low = SortKey(KeyKind::kText, prefix)};
  range.high = range.low.substr(0, range.low.find_last_not_of('\xFF') + 1);
  range.high.back() = static_cast<char>(range.high.back() + 1);
  return range;
}

/// Sorts the ranges and joins those that overlap.
Ranges Merged(Ranges ranges) {
  std::sort(ranges.begin(), ranges.end(), [](const KeyRange& a, const KeyRange& b) { return a.low < b.low; });
  Ranges merged;
  for (KeyRange& range : ranges) {
    if (merged.empty() || merged.back().high < range.low) {
      merged.push_back(std::move(range));
    } else if (merged.back().high < range.high) {
      merged.back().high = std::move(range.high);
    }
  }
  return merged;
}

Ranges Intersection(const Ranges& left, const Ranges& right) {
  Ranges both;
  for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end();) {
    KeyRange range{std::max(a->low, b->low), std::min(a->high, b->high)};
    if (range.low < range.high) both.push_back(std::move(range));
    ++(a->high < b->high ? a : b);
  }
  return both;
}

}  // namespace

bool Holds(Op op, std::strong_ordering order) {
  if (order == 0) return op == Op::kEqual || op == Op::kLessOrEqual || op == Op::kGreaterOrEqual;
  if (order < 0) return op == Op::kNotEqual || op == Op::kLess || op == Op::kLessOrEqual;
  return op == Op::kNotEqual || op == Op::kGreater || op == Op::kGreaterOrEqual;
}

KeyKind KindOfKey(const FieldSchema& key) {
  if (key.type == "date") return KeyKind::kDate;
  const bool is_integer = key.type == "int" || key.type == "bigint" || key.type == "smallint" || key.type == "tinyint";
  return is_integer ? KeyKind::kInteger : KeyKind::kText;
}

std::string SortKey(KeyKind kind, std::string_view value) {
  if (kind == KeyKind::kText) return std::string(1, kFit).append(value);
  const auto number = kind == KeyKind::kDate ? ParseDay(value) : ParseNumber(value);
  return number ? KeyOfNumber(*number) : std::string(1, kMisfit).append(value);
}

PartitionMatcher::PartitionMatcher(std::span<const FieldSchema> keys, const PartitionFilter& filter) {
  for (const FieldSchema& key : keys) kinds_.push_back(KindOfKey(key));
  root_ = Bind(keys, filter);
}

PartitionMatcher::Test PartitionMatcher::Bind(std::span<const FieldSchema> keys, const PartitionFilter& filter) const {
  if (filter.op != Op::kAnd && filter.op != Op::kOr) return BindComparison(keys, filter);
  Test test{.op = filter.op};
  for (const PartitionFilter& operand : filter.operands) {
    Test bound = Bind(keys, operand);
    Test* last = test.operands.empty() ? nullptr : &test.operands.back();
    // An IN list becomes one test, with a binary search.
    if (test.op == Op::kOr && last && last->op == Op::kEqual && bound.op == Op::kEqual &&
        last->position == bound.position) {
      last->literals.push_back(std::move(bound.literals.front()));
    } else {
      test.operands.push_back(std::move(bound));
    }
  }
  for (Test& operand : test.operands) std::sort(operand.literals.begin(), operand.literals.end());
  return test;
}

PartitionMatcher::Test PartitionMatcher::BindComparison(std::span<const FieldSchema> keys,
                                                        const PartitionFilter& filter) const {
  Test test{.op = filter.op, .is_number = filter.is_number};
  while (test.position < keys.size() && !EqualsIgnoreCase(keys[test.position].name, filter.key)) ++test.position;
  if (test.position == keys.size()) throw SqlError(kMetastoreError, "`{}` is not a partition key", filter.key);

  const KeyKind kind = kinds_[test.position];
  const std::string& literal =
      test.literals.emplace_back(test.op == Op::kLike ? filter.value : ComparedKey(kind, filter.value));
  const bool needs_order = test.op != Op::kEqual && test.op != Op::kNotEqual && test.op != Op::kLike;
  if ((filter.is_number && kind != KeyKind::kInteger) || (needs_order && literal.front() == kMisfit)) {
    throw SqlError(kMetastoreError, "The partition key `{}` is of type {}, and cannot be compared with {}", filter.key,
                   keys[test.position].type, filter.value);
  }
  return test;
}

bool PartitionMatcher::Matches(std::string_view partition_name) const {
  if (root_.op == Op::kAnd && root_.operands.empty()) return true;
  std::vector<std::string_view> values = Split(partition_name, '/');
  for (std::string_view& value : values) value.remove_prefix(value.find('=') + 1);
  return values.size() == kinds_.size() && Passes(root_, values);
}

bool PartitionMatcher::Passes(const Test& test, std::span<const std::string_view> escaped_values) const {
  const auto passes = [&](const Test& operand) { return Passes(operand, escaped_values); };
  if (test.op == Op::kAnd) return std::all_of(test.operands.begin(), test.operands.end(), passes);
  if (test.op == Op::kOr) return std::any_of(test.operands.begin(), test.operands.end(), passes);

  const std::string value = storage::UnescapePathName(escaped_values[test.position]);
  const std::string& literal = test.literals.front();
  if (test.op == Op::kLike) return MatchesLike(literal, value);
  const std::string key = ComparedKey(kinds_[test.position], value);
  if (test.op == Op::kEqual) return std::binary_search(test.literals.begin(), test.literals.end(), key);
  if (test.op == Op::kNotEqual) return key != literal && (key.front() == kFit || !test.is_number);
  return key.front() == kFit && Holds(test.op, key <=> literal);
}

std::optional<Ranges> PartitionMatcher::RangesOf(size_t position) const {
  std::optional<Ranges> ranges = RangesOf(root_, position);
  if (!ranges || kinds_[position] == KeyKind::kText) return ranges;
  ranges->push_back(RangeOfRareSpellings());
  return Merged(std::move(*ranges));
}

std::optional<Ranges> PartitionMatcher::RangesOf(const Test& test, size_t position) const {
  if (!test.literals.empty() && test.position != position) return std::nullopt;
  Ranges ranges;
  switch (test.op) {
    case Op::kAnd: {
      std::optional<Ranges> common;
      for (const Test& operand : test.operands) {
        if (const auto next = RangesOf(operand, position)) common = common ? Intersection(*common, *next) : *next;
      }
      return common;
    }
    case Op::kOr:
      for (const Test& operand : test.operands) {
        const auto next = RangesOf(operand, position);
        if (!next) return std::nullopt;
        ranges.insert(ranges.end(), next->begin(), next->end());
      }
      break;
    case Op::kEqual:
      for (const std::string& literal : test.literals) ranges.push_back({literal, Successor(literal)});
      break;
    case Op::kLess: ranges.push_back({{kFit}, test.literals.front()}); break;
    case Op::kLessOrEqual: ranges.push_back({{kFit}, Successor(test.literals.front())}); break;
    case Op::kGreater: ranges.push_back({Successor(test.literals.front()), {kPastAll}}); break;
    case Op::kGreaterOrEqual: ranges.push_back({test.literals.front(), {kPastAll}}); break;
    case Op::kLike: {
      const std::string_view pattern = test.literals.front();
      const std::string_view prefix = pattern.substr(0, pattern.find('.'));
      if (prefix.empty() || kinds_[position] != KeyKind::kText) return std::nullopt;
      ranges.push_back(RangeOfPrefix(prefix));
      break;
    }
    case Op::kNotEqual: return std::nullopt;
  }
  return Merged(std::move(ranges));
}

}  // namespace skep::metastore
