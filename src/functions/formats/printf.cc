// format_string, with the rules of java.util.Formatter.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/internal_text.h"
#include "common/utf8.h"
#include "functions/formats/java_conversions.h"
#include "functions/formats/plain_number.h"
#include "functions/scratch_kernel.h"
#include "functions/strings/binding.h"
#include "functions/strings/letter_case.h"

namespace skep {
namespace {

using std::string_view;

constexpr int kAbsent = -1;
constexpr int kDefaultPrecision = 6;
constexpr size_t kMaxSpecifiers = 1'000'000;

/// `%[argument$][flags][width][.precision]conversion`, and the text before it.
struct Specifier {
  std::string text_before;
  std::string written;
  size_t argument = 0;  // From 1.
  std::string flags;
  int width = kAbsent;
  int precision = kAbsent;
  char conversion = '\0';  // In lower case. None after the last specifier.
  bool in_capitals = false;
  /// The letter after `%t`.
  char time_field = '\0';

  bool Has(char flag) const { return flags.contains(flag); }
  bool TakesArgument() const { return conversion != '%' && conversion != 'n'; }
};

[[noreturn]] void RejectSpecifier(string_view written, string_view reason) {
  throw SqlError(kInvalidFormat, "The format specifier '{}' {}", written, reason);
}

int TakeNumber(string_view& text) {
  if (text.empty() || text[0] < '0' || text[0] > '9') return kAbsent;
  size_t number = kMaxStringBytes + 1;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  CheckStringSize(number);
  return static_cast<int>(number);
}

void Check(const Specifier& specifier) {
  string_view allowed_flags;
  switch (specifier.conversion) {
    case 's':
    case 'b':
    case 'h':
    case 't':
    case 'c': allowed_flags = "-<"; break;
    case 'd':
    case 'g': allowed_flags = "-<+ 0,("; break;
    case 'o':
    case 'x': allowed_flags = "-<#0"; break;
    case 'e': allowed_flags = "-<#+ 0("; break;
    case 'f': allowed_flags = "-<#+ 0,("; break;
    case '%': allowed_flags = "-"; break;
    case 'n': break;
    case 'a': allowed_flags = "-<#+ 0"; break;
    default: RejectSpecifier(specifier.written, "has no known conversion");
  }
  if (specifier.conversion == 't' && !IsTimeField(specifier.time_field)) {
    RejectSpecifier(specifier.written, "names no field of a time");
  }
  const auto is_repeated = [&](char flag) { return std::ranges::count(specifier.flags, flag) > 1; };
  if (specifier.flags.find_first_not_of(allowed_flags) != string_view::npos ||
      std::ranges::any_of(specifier.flags, is_repeated) || (specifier.Has('+') && specifier.Has(' ')) ||
      (specifier.Has('-') && specifier.Has('0')) ||
      (specifier.in_capitals && string_view("dofn").contains(specifier.conversion))) {
    RejectSpecifier(specifier.written, "has flags that do not go with each other or with its conversion");
  }
  if ((specifier.Has('-') || specifier.Has('0')) && specifier.width == kAbsent) {
    RejectSpecifier(specifier.written, "needs a width");
  }
  if (specifier.precision != kAbsent && !string_view("sbhaefg").contains(specifier.conversion)) {
    RejectSpecifier(specifier.written, "cannot have a precision");
  }
}

// `format` begins with the percent sign.
Specifier TakeSpecifier(string_view& format) {
  Specifier specifier;
  string_view rest = format.substr(1);
  if (const size_t end = rest.find_first_not_of("0123456789");
      end > 0 && end != string_view::npos && rest[end] == '$') {
    specifier.argument = TakeNumber(rest);
    if (specifier.argument == 0) RejectSpecifier("%0$", "is wrong: arguments count from 1");
    rest.remove_prefix(1);
  }
  specifier.flags = rest.substr(0, rest.find_first_not_of("-#+ 0,(<"));
  rest.remove_prefix(specifier.flags.size());
  specifier.width = TakeNumber(rest);
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    if ((specifier.precision = TakeNumber(rest)) == kAbsent) rest = {};
  }
  if (rest.empty()) RejectSpecifier(format, "is not complete");
  specifier.in_capitals = rest[0] >= 'A' && rest[0] <= 'Z';
  specifier.conversion = static_cast<char>(specifier.in_capitals ? rest[0] - 'A' + 'a' : rest[0]);
  if (specifier.conversion == 't' && rest.size() > 1) {
    rest.remove_prefix(1);
    specifier.time_field = rest[0];
  }
  specifier.written = format.substr(0, utf8::Skip(format, format.size() - rest.size()));
  format.remove_prefix(specifier.written.size());
  Check(specifier);
  return specifier;
}

std::vector<Specifier> ParseFormat(string_view format, size_t arguments) {
  std::vector<Specifier> specifiers;
  size_t counted = 0;
  size_t previous = 0;
  for (size_t percent = 0; (percent = format.find('%')) != string_view::npos;) {
    if (specifiers.size() == kMaxSpecifiers) {
      throw SqlError(kLimitExceeded, "A format string may have at most {} specifiers", kMaxSpecifiers);
    }
    const string_view before = format.substr(0, percent);
    format.remove_prefix(percent);
    Specifier& specifier = specifiers.emplace_back(TakeSpecifier(format));
    specifier.text_before = before;
    if (!specifier.TakesArgument()) continue;
    previous = specifier.Has('<') ? previous : specifier.argument > 0 ? specifier.argument : ++counted;
    if (previous == 0 || previous > arguments) RejectSpecifier(specifier.written, "has no argument");
    specifier.argument = previous;
  }
  specifiers.push_back({std::string(format)});
  return specifiers;
}

class Formatter {
 public:
  void operator()(Column& out, RowArgs args, size_t row) {
    if (args[0].IsNull(row)) return out.AppendNull();
    if (args[0].GetString(row) != format_) {
      format_ = args[0].GetString(row);
      specifiers_ = ParseFormat(format_, args.size() - 1);
    }
    line_.clear();
    for (const Specifier& specifier : specifiers_) {
      line_ += specifier.text_before;
      if (specifier.conversion == '\0') break;
      field_.clear();
      Convert(specifier, {&args[specifier.TakesArgument() ? specifier.argument : 0], row});
      if (specifier.in_capitals) UpperCase(field_, std::string(field_));
      const size_t spaces = specifier.width == kAbsent ? 0 : Missing(specifier, utf8::Utf16Length(field_));
      if (!specifier.Has('-')) line_.append(spaces, ' ');
      line_ += field_;
      if (specifier.Has('-')) line_.append(spaces, ' ');
      CheckStringSize(line_.size());
    }
    out.AppendString(line_);
  }

 private:
  static size_t Missing(const Specifier& specifier, size_t length) {
    return std::cmp_less(length, specifier.width) ? specifier.width - length : 0;
  }

  [[noreturn]] static void RejectType(const Specifier& specifier, Cell cell) {
    RejectSpecifier(specifier.written, Format("cannot show a value of type {}", cell.type().ToSql()));
  }

  void Convert(const Specifier& specifier, Cell cell) {
    const char conversion = specifier.conversion;
    if (!specifier.TakesArgument()) {
      field_ = conversion == 'n' ? "\n" : "%";
    } else if (conversion == 's' || conversion == 'b' || cell.is_null()) {
      ConvertText(specifier, cell);
    } else if (conversion == 'h') {
      const std::optional<uint32_t> code = JavaHashCode(cell);
      if (!code) RejectType(specifier, cell);
      field_ = Format("{:x}", *code).substr(0, specifier.precision);
    } else if (conversion == 't') {
      // Spark takes a timestamp's microseconds for milliseconds, and so shows a year beyond 50000.
      if (!cell.type().Is(kBigInt)) RejectType(specifier, cell);
      AppendTimeField(field_, specifier.time_field, cell.column->Get<int64_t>(cell.row));
    } else if (conversion == 'a' || conversion == 'e' || conversion == 'f' || conversion == 'g') {
      if (!cell.type().IsFloating() && !cell.type().Is(kDecimal)) RejectType(specifier, cell);
      ConvertFraction(specifier, cell);
    } else {
      if (!cell.type().IsIntegral() && !cell.type().IsDatetime()) RejectType(specifier, cell);
      ConvertInteger(specifier, cell);
    }
  }

  void ConvertText(const Specifier& specifier, Cell cell) {
    if (specifier.conversion == 'b') {
      field_ = cell.is_null() || (cell.type().Is(kBoolean) && !cell.column->Get<bool>(cell.row)) ? "false" : "true";
    } else {
      // For these, Spark shows the address of a Java object.
      if (!cell.is_null() && (cell.type().IsNested() || cell.type().Is(kBinary))) RejectType(specifier, cell);
      AppendInternalText(cell, field_);
    }
    if (specifier.precision != kAbsent) field_.resize(utf8::Offset(field_, specifier.precision));
  }

  void ConvertInteger(const Specifier& specifier, Cell cell) {
    const int64_t value = cell.column->GetInteger(cell.row);
    const size_t bytes = StorageWidth(cell.type());
    if (specifier.conversion == 'c') {
      if (bytes > sizeof(int32_t) || value < 0 || value > 0x10FFFF) RejectType(specifier, cell);
      return utf8::Append(field_, static_cast<char32_t>(value));
    }
    const auto bits = static_cast<uint64_t>(value);
    char digits[24];
    if (specifier.conversion == 'd') {
      const char* end = std::to_chars(digits, digits + sizeof digits, value < 0 ? -bits : bits).ptr;
      AppendGrouped(field_, {digits, end}, specifier.Has(',') ? 3 : 0);
      return AddSign(specifier, value < 0, true);
    }
    const bool is_hex = specifier.conversion == 'x';
    const uint64_t mask = ~uint64_t{0} >> (64 - 8 * bytes);
    field_.append(digits, std::to_chars(digits, digits + sizeof digits, bits & mask, is_hex ? 16 : 8).ptr);
    Prefix(specifier, !specifier.Has('#') ? "" : is_hex ? "0x" : "0", true);
  }

  void ConvertFraction(const Specifier& specifier, Cell cell) {
    if (const auto value = FloatingValue(cell); value && !std::isfinite(*value)) {
      field_ = std::isnan(*value) ? "NaN" : "Infinity";
      if (std::isinf(*value)) AddSign(specifier, *value < 0, false);
      return;
    }
    if (specifier.conversion == 'a') return ConvertToHex(specifier, cell);
    PlainNumber number(cell);
    int places = specifier.precision == kAbsent ? kDefaultPrecision : specifier.precision;
    if (specifier.conversion == 'g') places = std::max(places - 1, 0);
    number.Round(specifier.conversion == 'f' ? places : places - number.exponent(), Rounding::kHalfUp);
    const int exponent = number.exponent();
    const bool is_scientific =
        specifier.conversion == 'e' || (specifier.conversion == 'g' && (exponent < -4 || exponent > places));
    if (is_scientific) number.Shift(-exponent);
    if (specifier.conversion == 'g' && !is_scientific) places -= exponent;

    number.Split(whole_, fraction_);
    AppendGrouped(field_, whole_.empty() ? "0" : whole_, specifier.Has(',') ? 3 : 0);
    if (places > 0 || specifier.Has('#')) field_ += '.';
    field_.append(fraction_).append(places - fraction_.size(), '0');
    if (is_scientific) field_ += Format("e{:+03}", exponent);
    AddSign(specifier, number.is_negative(), true);
  }

  void ConvertToHex(const Specifier& specifier, Cell cell) {
    const std::optional<double> value = FloatingValue(cell);
    if (!value) RejectType(specifier, cell);
    const int places = specifier.precision == kAbsent ? 0 : std::max(specifier.precision, 1);
    field_ = HexDigits(std::abs(*value), places);
    // Java pads to the width first, and to the precision afterwards.
    const size_t exponent_size = field_.size() - field_.find('p');
    const int missing = places - static_cast<int>(field_.find('p') - field_.find('.') - 1);
    const std::string_view sign = std::signbit(*value) ? "-" : specifier.Has('+') ? "+" : specifier.Has(' ') ? " " : "";
    Prefix(specifier, Format("{}0x", sign), true);
    field_.insert(field_.size() - exponent_size, std::max(missing, 0), '0');
  }

  void AddSign(const Specifier& specifier, bool is_negative, bool may_add_zeros) {
    if (!is_negative) return Prefix(specifier, specifier.Has('+') ? "+" : specifier.Has(' ') ? " " : "", may_add_zeros);
    if (specifier.Has('(')) field_ += ')';
    Prefix(specifier, specifier.Has('(') ? "(" : "-", may_add_zeros);
  }

  void Prefix(const Specifier& specifier, string_view prefix, bool may_add_zeros) {
    if (may_add_zeros && specifier.Has('0')) field_.insert(0, Missing(specifier, prefix.size() + field_.size()), '0');
    if (!prefix.empty()) field_.insert(0, prefix);
  }

  std::string format_;
  std::vector<Specifier> specifiers_;
  std::string line_;
  std::string field_;
  std::string whole_;
  std::string fraction_;
};

ExprPtr BindFormatString(Call& call) {
  Exprs args = call.Args();
  args[0] = call.Arg(0, kString);
  return VariadicRowCall(kString, std::move(args), Formatter());
}

constexpr Function kFunctions[] = {
    {"format_string printf", "format[, value, ...]", "Lays values out by a Java format string, such as '%-8s %,.2f'.",
     BindFormatString},
};

}  // namespace

void AddPrintfFunctions(FunctionTable& table) { table.Add("Formatting", kFunctions); }

}  // namespace skep
