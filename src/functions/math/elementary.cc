// The engine's own versions of these raise errors where Spark gives NaN or NULL, so they are kernels.

#include <cmath>
#include <limits>
#include <numbers>

#include "functions/casts/cast_rules.h"
#include "functions/datetime/arithmetic.h"
#include "functions/math/strict_math.h"
#include "functions/row_kernel.h"
#include "functions/strings/binding.h"

namespace skep {
namespace {

using Unary = double (*)(double);

constexpr double kSquareOverflows = 0x1p512;

ExprPtr Apply(Call& call, Unary function) {
  LabelInCapitals(call);
  return RowCall(kDouble, {call.Arg(0, kDouble)}, [function](double x) { return function(x); });
}

template <Unary kFunction>
ExprPtr BindUnary(Call& call) {
  return Apply(call, kFunction);
}

// NULL from `limit` down.
ExprPtr Logarithm(Call& call, Unary function, double limit = 0) {
  if (call.name() != "ln") LabelInCapitals(call);
  return RowCall(kDouble, {call.Arg(0, kDouble)},
                 [=](double x) { return x <= limit ? std::nullopt : std::optional(function(x)); });
}

std::optional<double> LogToBase(double base, double x) {
  if (base <= 0 || x <= 0) return std::nullopt;
  return strict::Log(x) / strict::Log(base);
}

ExprPtr BindLn(Call& call) { return Logarithm(call, strict::Log); }
ExprPtr BindLog10(Call& call) { return Logarithm(call, strict::Log10); }
ExprPtr BindLog1p(Call& call) { return Logarithm(call, strict::Log1p, -1); }

ExprPtr BindLog2(Call& call) {
  return Logarithm(call, [](double x) { return strict::Log(x) / std::numbers::ln2; });
}

ExprPtr BindLog(Call& call) {
  if (call.size() == 2) return InCapitals<BindKernel<LogToBase, kDouble, kDouble, kDouble>>(call);
  const ExprPtr result = BindLn(call);
  call.SetLabel(Format("LOG(E(), {})", call.Label(0)));
  return result;
}

ExprPtr BindPower(Call& call) {
  if (call.name() == "power") LabelInCapitals(call);
  return BindKernel<strict::Pow, kDouble, kDouble, kDouble>(call);
}

double Atan2(double y, double x) { return strict::Atan2(y + 0.0, x + 0.0); }
double Cot(double x) { return 1 / std::tan(x); }
double Sec(double x) { return 1 / std::cos(x); }
double Csc(double x) { return 1 / std::sin(x); }
double Degrees(double x) { return x * (180 / std::numbers::pi); }
double Radians(double x) { return x * (std::numbers::pi / 180); }

double LogOfTwice(double x) { return strict::Log(x) + std::numbers::ln2; }

// Spark's formulas. Near zero, and for large negative arguments, they lose digits that the C library's keep.
double Acosh(double x) {
  return x >= kSquareOverflows ? LogOfTwice(x) : x < 1 ? std::nan("") : strict::Log(x + std::sqrt(x * x - 1));
}
double Asinh(double x) {
  return std::abs(x) >= kSquareOverflows ? std::copysign(LogOfTwice(std::abs(x)), x)
                                         : strict::Log(x + std::sqrt(x * x + 1));
}
double Atanh(double x) { return 0.5 * (strict::Log1p(x) - strict::Log1p(-x)); }
double Sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }

// The months or microseconds of an interval, or a number, as a DOUBLE.
ExprPtr Amount(Call& call, size_t index) {
  if (!IsAnsiInterval(call.Type(index))) return call.Arg(index, kDouble);
  return MakeNative("$0", kDouble, {call.Arg(index)});
}

ExprPtr BindSign(Call& call) {
  if (call.name() == "signum") LabelInCapitals(call);
  return RowCall<Sign>(kDouble, {Amount(call, 0)});
}

// The least value of a type has no opposite, and stays as it is.
void AbsInteger(Column& out, int64_t value) {
  out.AppendInteger(value < 0 ? static_cast<int64_t>(-static_cast<uint64_t>(value)) : value);
}

ExprPtr BindAbs(Call& call) {
  const DataType type = call.Type(0);
  if (IsAnsiInterval(type)) return BindTimeArithmetic(call);
  if (type.IsIntegral()) return RowCall<AbsInteger>(type, {call.Arg(0, kBigInt)});
  const ExprPtr number = type.IsNumeric() ? call.Arg(0) : call.Arg(0, kDouble);
  return MakeNative("abs($0)", number->type, {number});
}

std::optional<int64_t> Factorial(int32_t n) {
  if (n < 0 || n > 20) return std::nullopt;
  int64_t product = 1;
  for (; n > 1; --n) product *= n;
  return product;
}

std::optional<int64_t> WidthBucket(double value, double start, double end, int64_t buckets) {
  if (buckets <= 0 || buckets == std::numeric_limits<int64_t>::max() || std::isnan(value) || start == end ||
      !std::isfinite(start) || !std::isfinite(end)) {
    return std::nullopt;
  }
  if (start < end ? value < start : value > start) return 0;
  if (start < end ? value >= end : value <= end) return buckets + 1;
  const double passed = static_cast<double>(buckets) * std::abs(value - start) / std::abs(end - start);
  return passed < 0x1p63 ? static_cast<int64_t>(passed) + 1 : buckets;
}

ExprPtr BindWidthBucket(Call& call) {
  for (const size_t i : {1, 2}) {
    const bool has_interval = IsAnsiInterval(call.Type(0)) || IsAnsiInterval(call.Type(i));
    if (has_interval && call.Type(i).kind() != call.Type(0).kind()) call.Reject(i, call.Type(0).ToSql());
  }
  return RowCall<WidthBucket>(kBigInt, {Amount(call, 0), Amount(call, 1), Amount(call, 2), call.Arg(3, kBigInt)});
}

ExprPtr BindE(Call&) { return MakeLiteral(Value::Floating(std::numbers::e)); }
ExprPtr BindPi(Call&) { return MakeLiteral(Value::Floating(std::numbers::pi)); }

constexpr Function kFunctions[] = {
    {"abs", "x", "The absolute value of a number or interval.", BindAbs},
    {"sign signum", "x", "-1.0, 0.0 or 1.0, as a number or interval is negative, zero or positive.", BindSign},
    {"e", "", "Euler's number.", InCapitals<BindE>},
    {"pi", "", "The number pi.", InCapitals<BindPi>},
    {"sqrt", "x", "The square root; NaN below zero.", BindUnary<std::sqrt>},
    {"cbrt", "x", "The cube root.", BindUnary<strict::Cbrt>},
    {"pow power", "base, exponent", "A number raised to a power.", BindPower},
    {"exp", "x", "e to the power of x.", BindUnary<strict::Exp>},
    {"expm1", "x", "exp(x) - 1, accurate near zero.", BindUnary<strict::Expm1>},
    {"ln", "x", "The natural logarithm; NULL from zero down.", BindLn},
    {"log", "first[, x]", "`log(x)` is the natural logarithm, and `log(base, x)` the logarithm to a base.", BindLog},
    {"log10", "x", "The logarithm to base 10; NULL from zero down.", BindLog10},
    {"log2", "x", "The logarithm to base 2; NULL from zero down.", BindLog2},
    {"log1p", "x", "ln(1 + x), accurate near zero.", BindLog1p},
    {"sin", "x", "The sine of an angle in radians.", BindUnary<std::sin>},
    {"cos", "x", "The cosine of an angle in radians.", BindUnary<std::cos>},
    {"tan", "x", "The tangent of an angle in radians.", BindUnary<std::tan>},
    {"cot", "x", "1 / tan(x).", BindUnary<Cot>},
    {"sec", "x", "1 / cos(x).", BindUnary<Sec>},
    {"csc", "x", "1 / sin(x).", BindUnary<Csc>},
    {"asin", "x", "The angle, in radians, whose sine is x.", BindUnary<strict::Asin>},
    {"acos", "x", "The angle, in radians, whose cosine is x.", BindUnary<strict::Acos>},
    {"atan", "x", "The angle, in radians, whose tangent is x.", BindUnary<strict::Atan>},
    {"atan2", "y, x", "The angle, in radians, from the x axis to the point (x, y).",
     InCapitals<BindKernel<Atan2, kDouble, kDouble, kDouble>>},
    {"sinh", "x", "The hyperbolic sine.", BindUnary<strict::Sinh>},
    {"cosh", "x", "The hyperbolic cosine.", BindUnary<strict::Cosh>},
    {"tanh", "x", "The hyperbolic tangent.", BindUnary<strict::Tanh>},
    {"asinh", "x", "The inverse hyperbolic sine.", BindUnary<Asinh>},
    {"acosh", "x", "The inverse hyperbolic cosine.", BindUnary<Acosh>},
    {"atanh", "x", "The inverse hyperbolic tangent.", BindUnary<Atanh>},
    {"hypot", "x, y", "The distance from the origin to the point (x, y).",
     InCapitals<BindKernel<strict::Hypot, kDouble, kDouble, kDouble>>},
    {"degrees", "x", "Converts radians to degrees.", BindUnary<Degrees>},
    {"radians", "x", "Converts degrees to radians.", BindUnary<Radians>},
    {"factorial", "n", "The factorial of a number from 0 to 20; NULL for others.",
     BindKernel<Factorial, kBigInt, kInt>},
    {"width_bucket", "value, min, max, buckets",
     "Which of some equal buckets between two bounds holds a value, from 1; 0 before them, and one more after them.",
     BindWidthBucket},
};

}  // namespace

void AddElementaryFunctions(FunctionTable& table) { table.Add("Mathematics", kFunctions); }

}  // namespace skep
