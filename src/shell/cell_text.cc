#include "shell/cell_text.h"

#include <unicode/unistr.h>
#include <unicode/unum.h>

#include <cmath>

#include "common/number_text.h"
#include "common/strings.h"
#include "common/utf8.h"
#include "shell/failure.h"
#include "shell/text_width.h"

namespace skep::shell {
namespace {

/// BigDecimal turns to an exponent once six zeros follow the point.
void AppendBigDecimal(std::string_view plain, std::string& out) {
  const size_t sign = plain.starts_with('-') ? 1 : 0;
  if (plain.size() < sign + 9 || !plain.substr(sign).starts_with("0.000000")) {
    out += plain;
    return;
  }
  const size_t first = std::min(plain.find_first_not_of('0', sign + 2), plain.size() - 1);
  const std::string_view rest = plain.substr(first + 1);
  out += Format("{}{}{}{}E-{}", plain.substr(0, sign), plain[first], rest.empty() ? "" : ".", rest, first - sign - 1);
}

/// Without the sign, the point, the exponent and the zeros at either end.
std::string SignificantDigits(std::string number) {
  number.resize(std::min(number.find('e'), number.size()));
  std::erase_if(number, [](char c) { return c == '.' || c == '-'; });
  number.erase(number.find_last_not_of('0') + 1);
  return number.erase(0, number.find_first_not_of('0'));
}

/// Java formats a double's shortest digits, but breaks a tie in them by its exact value.
UNumberFormatRoundingMode RoundingOf(double value) {
  const std::string shortest = SignificantDigits(Format("{}", value));
  if (!shortest.ends_with('5')) return UNUM_ROUND_HALFEVEN;
  const std::string exact = SignificantDigits(Format("{:.60e}", value));
  if (exact == shortest) return UNUM_ROUND_HALFEVEN;
  return exact > shortest ? UNUM_ROUND_HALFUP : UNUM_ROUND_HALFDOWN;
}

}  // namespace

CellText::CellText(const Options& options, bool is_terminal)
    : null_text_(options.null_empty_string ? "" : "NULL"),
      escapes_line_breaks_(options.escape_crlf),
      is_terminal_(is_terminal) {
  if (options.number_format == "default") return;
  const icu::UnicodeString pattern = icu::UnicodeString::fromUTF8(options.number_format);
  UErrorCode status = U_ZERO_ERROR;
  number_format_.reset(
      unum_open(UNUM_PATTERN_DECIMAL, pattern.getBuffer(), pattern.length(), "en_US", nullptr, &status), unum_close);
  if (U_FAILURE(status)) throw Failure("The numberFormat '{}' is not a pattern", options.number_format);
}

void CellText::Append(const ColumnView& column, size_t row, TypeKind kind, std::string& out) const {
  const size_t start = out.size();
  if (column.IsNull(row)) {
    out += null_text_;
    return;
  }
  switch (column.type->kind()) {
    case kBoolean: out += column.Get<bool>(row) ? "true" : "false"; break;
    case kDouble: AppendDouble(column.Get<double>(row), out); break;
    case kString:
    case kBinary: AppendString(column.GetString(row), kind, out); break;
    default: AppendInteger(column.GetInteger(row), out);
  }
  if (number_format_ && DataType(kind).IsNumeric()) Reformat(column, row, start, out);
}

void CellText::AppendName(std::string_view name, std::string& out) const { AppendString(name, kString, out); }

void CellText::AppendString(std::string_view text, TypeKind kind, std::string& out) const {
  if (kind == kDecimal) return AppendBigDecimal(text, out);
  std::string changed;
  if (kind == kBinary) {
    utf8::AppendValid(changed, text);
    text = changed;
  }
  if (escapes_line_breaks_) text = changed = ReplaceAll(ReplaceAll(text, "\r", "\\r"), "\n", "\\n");
  const size_t start = out.size();
  out += text;
  if (kind == kTimestamp && !text.contains('.')) out += ".0";
  if (is_terminal_) MakeControlsVisible(out, start);
}

void CellText::Reformat(const ColumnView& column, size_t row, size_t start, std::string& out) const {
  std::string digits = out.substr(start);
  UNumberFormatRoundingMode rounding = UNUM_ROUND_HALFEVEN;
  if (column.type->Is(kDouble)) {
    if (!std::isfinite(column.Get<double>(row))) return;
    rounding = RoundingOf(column.Get<double>(row));
  }
  unum_setAttribute(number_format_.get(), UNUM_ROUNDING_MODE, rounding);
  constexpr int32_t kMaxLength = 1024;
  UChar formatted[kMaxLength];
  UErrorCode status = U_ZERO_ERROR;
  const int32_t length =
      unum_formatDecimal(number_format_.get(), digits.c_str(), -1, formatted, kMaxLength, nullptr, &status);
  if (U_FAILURE(status)) throw Failure("The numberFormat cannot be applied to {}", digits);
  out.resize(start);
  icu::UnicodeString(formatted, length).toUTF8String(out);
}

}  // namespace skep::shell
