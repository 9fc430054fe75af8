#include "functions/cast.h"

#include "common/error.h"
#include "common/time/time_text.h"
#include "functions/casts/cast_kernel.h"
#include "functions/casts/cast_rules.h"
#include "functions/datetime/conversions.h"
#include "functions/row_kernel.h"
#include "functions/spark_call.h"

namespace skep {
namespace {

/// The engine's own cast, where it gives the same value and cannot fail. Its optimiser sees through these.
std::optional<std::string_view> NativePattern(const DataType& from, const DataType& to) {
  constexpr int kWordDigits = 18;  // Its casts to wider decimals are slow.
  constexpr int kDoubleDigits = 15;
  if (HaveSameShape(from, to) || (WidensExactly(from, to) && to.precision() <= kWordDigits)) return "$0";
  if (from.IsIntegral() && to.Is(kBoolean)) return "$0 <> 0";
  if (to.Is(kString) && (from.Is(kInt) || from.Is(kBigInt))) return std::nullopt;  // The kernel is faster.
  if ((from.IsIntegral() || from.Is(kBoolean)) && (to.IsFloating() || to.Is(kString))) return "$0";
  if (from.Is(kBoolean) && to.IsIntegral()) return "$0";
  if (to.Is(kDouble) && (from.Is(kFloat) || (from.Is(kDecimal) && from.precision() <= kDoubleDigits))) return "$0";
  if (from.Is(kString) && to.Is(kBinary)) return "encode($0)";
  return std::nullopt;
}

/// A constant 'today' or 'epoch' is a date or time, though the same text in a column is not.
std::optional<int64_t> SpecialTime(std::string_view text, TypeKind to, const TimeZone& zone, int64_t now) {
  const std::optional<int64_t> local = ParseSpecialTime(text, zone.ToLocal(now));
  if (!local) return std::nullopt;
  if (to == kDate) return DaysFromMicros(*local);
  return to == kTimestamp && *local != 0 ? zone.ToInstant(*local) : *local;
}

ExprPtr ConstantTextToTime(const ExprPtr& text, const DataType& to, const TimeZone& zone, int64_t now,
                           ExprPtr otherwise) {
  if (const auto* literal = text->As<expr::Literal>()) {
    const std::optional<int64_t> time = SpecialTime(literal->value.string(), to.kind(), zone, now);
    return time ? MakeLiteral(Value::Integer(*time, to)) : otherwise;
  }
  ExprPtr special = RowCall(to, {text}, [zone, now](Column& out, std::string_view word) {
    const std::optional<int64_t> time = SpecialTime(word, out.type().kind(), zone, now);
    time ? out.AppendInteger(*time) : out.AppendNull();
  });
  return MakeNative("coalesce($0, $1)", to, {std::move(special), std::move(otherwise)});
}

/// Nothing if the cast fails: that is an error only once a row reaches it.
std::optional<Value> CastNow(const Kernel& kernel, const Value& value, const DataType& to) {
  Column in(value.type());
  in.AppendValue(value);
  const ColumnView view = in.View();
  Column out(to);
  try {
    kernel.Run({&view, 1}, 1, out);
  } catch (const SqlError&) {
    return std::nullopt;
  }
  return out.View().GetValue(0);
}

ExprPtr MakeLocalCast(ExprPtr value, const DataType& to, const SqlEnvironment& environment, CastMode mode) {
  const DataType& from = value->type;
  DataType result = to.WithoutStringLimits();
  const bool checks_lengths = mode == CastMode::kStore && result != to;
  if (from == result && !checks_lengths) return value;
  if (!CanCast(from, to, mode)) {
    throw SqlError(kTypeMismatch, "{} cannot be {} {}", from.ToSql(),
                   mode == CastMode::kStore ? "stored in a column of" : "cast to", to.ToSql());
  }

  const auto* literal = value->As<expr::Literal>();
  if (literal && literal->value.is_null()) return MakeNull(std::move(result));
  if (!literal && !checks_lengths) {
    if (from.IsDatetime() && to.IsDatetime()) return ConvertDatetime(std::move(value), to.kind(), environment);
    if (const auto pattern = NativePattern(from.WithoutStringLimits(), result)) {
      return MakeNative(std::string(*pattern), std::move(result), {std::move(value)});
    }
  }

  const bool needs_zone = from.Contains(kTimestamp) || to.Contains(kTimestamp) || to.IsDatetime();
  const TimeZone zone = needs_zone ? TimeZone::Named(environment.time_zone) : TimeZone();
  auto kernel = MakeCastKernel(checks_lengths ? to : result, mode, zone);
  const std::optional<Value> folded = literal ? CastNow(*kernel, literal->value, result) : std::nullopt;
  ExprPtr cast = folded ? MakeLiteral(*folded) : MakeKernelCall(std::move(kernel), result, {value});
  const bool is_constant =
      !value->has_column && !value->has_aggregate && !value->has_window && !value->has_subquery && !value->is_volatile;
  if (!is_constant || !from.Is(kString) || !to.IsDatetime() || (folded && !folded->is_null())) return cast;
  return ConstantTextToTime(value, result, zone, environment.now_micros, std::move(cast));
}

}  // namespace

ExprPtr MakeCast(ExprPtr value, const DataType& to, const SqlEnvironment& environment, CastMode mode) {
  if (!environment.for_cluster) return MakeLocalCast(std::move(value), to, environment, mode);
  ExprPtr local = MakeLocalCast(value, to, environment, mode);
  if (local == value || local->As<expr::Literal>()) return local;
  const std::string_view name = mode == CastMode::kStore ? kSparkStoreCast
                                : mode == CastMode::kTry ? kSparkTryCast
                                                         : kSparkCast;
  return MakeSparkCall(name, {std::move(value)}, std::move(local), environment, to);
}

}  // namespace skep
