// Aggregates that answer approximately, in bounded memory.

#include <algorithm>
#include <bit>

#include "functions/aggregates/binding.h"
#include "functions/aggregates/distinct_estimate.h"
#include "functions/aggregates/measures.h"
#include "functions/aggregates/quantile_summary.h"

namespace skep::aggregates {
namespace {

class ApproximatePercentile final : public Accumulator {
 public:
  ApproximatePercentile(const Percentages& percentages, double error)
      : percentages_(std::make_shared<Percentages>(percentages)), summary_(error) {}

  void Add(std::span<const ColumnView> args, size_t row) override {
    if (!args[0].IsNull(row)) summary_.Add(MeasureOf({args.data(), row}));
  }

  void Merge(const Accumulator& other) override {
    summary_.Merge(static_cast<const ApproximatePercentile&>(other).summary_);
  }

  void Finish(Column& out) override {
    summary_.Compress();
    percentages_->Append(!summary_.empty(), [&](double percentage) { return summary_.Find(percentage); }, out);
  }

  size_t HeldBytes() const override { return summary_.HeldBytes(); }

 private:
  std::shared_ptr<const Percentages> percentages_;
  QuantileSummary summary_;
};

ExprPtr BindApproximatePercentile(Call& call) {
  call.Default(2, Value::Integer(10'000));
  const ExprPtr value = Measurable(call, call.Arg(0), true);
  const Percentages percentages(call, 1);
  IntegralArg(call, 2);
  const double error = 1 / static_cast<double>(ConstantBetween(call, 2, 1, INT32_MAX));
  return Accumulate(call.modifiers(), ApproximatePercentile(percentages, error), percentages.ResultType(value->type),
                    {value});
}

/// HyperLogLog, over hashes.
class DistinctCounter final : public Accumulator {
 public:
  explicit DistinctCounter(int bits) : bits_(bits), registers_(size_t{1} << bits) {}

  void Add(std::span<const ColumnView> args, size_t row) override {
    if (args[0].IsNull(row)) return;
    const auto hash = args[0].Get<uint64_t>(row);
    uint8_t& longest = registers_[hash >> (64 - bits_)];
    longest = std::max<uint8_t>(longest, std::min(std::countl_zero(hash << bits_), 64 - bits_) + 1);
  }

  void Merge(const Accumulator& other) override {
    std::ranges::transform(registers_, static_cast<const DistinctCounter&>(other).registers_, registers_.begin(),
                           std::ranges::max);
  }

  void Finish(Column& out) override { out.Append(EstimateDistinct(registers_)); }

  size_t HeldBytes() const override { return registers_.capacity(); }

 private:
  int bits_;
  std::vector<uint8_t> registers_;
};

ExprPtr BindApproximateCount(Call& call) {
  constexpr int kFewestBits = 4;
  constexpr int kMostBits = 22;
  const Value deviation = call.size() > 1 ? call.Constant(1, kDouble) : Value::Floating(0.05);
  const double bits = deviation.is_null() ? 0 : std::ceil(2 * std::log2(1.106 / deviation.floating()));
  if (!(bits >= kFewestBits && bits <= kMostBits)) {
    throw SqlError(kInvalidArgument, "The relative error of `{}` must be from 0.0006 to 0.39", call.name());
  }
  call.SetLabel(Format("{}({}{})", call.name(), call.modifiers().distinct ? "DISTINCT " : "", call.Label(0)));
  return Accumulate(SkippingNulls(call.modifiers(), {call.Arg(0)}), DistinctCounter(static_cast<int>(bits)), kBigInt,
                    {call.Invoke("xxhash64", {call.Arg(0)})});
}

/// Ben-Haim and Tom-Tov's histogram: whenever there are too many bins, the nearest two become one.
class Histogram final : public Accumulator {
 public:
  explicit Histogram(size_t max_bins) : max_bins_(max_bins) {}

  void Add(std::span<const ColumnView> args, size_t row) override {
    if (args[0].IsNull(row)) return;
    const double value = MeasureOf({args.data(), row});
    auto bin = std::ranges::lower_bound(bins_, value, MeasureLess, &Bin::centre);
    if (bin == bins_.end() || bin->centre != value) bin = bins_.insert(bin, {value, 0});
    ++bin->height;
    Shrink();
  }

  void Merge(const Accumulator& other) override {
    const std::vector<Bin>& more = static_cast<const Histogram&>(other).bins_;
    const auto added = bins_.insert(bins_.end(), more.begin(), more.end());
    std::ranges::inplace_merge(bins_, added, MeasureLess, &Bin::centre);
    Shrink();
  }

  void Finish(Column& out) override {
    if (bins_.empty()) return out.AppendNull();
    Column& points = out.child(0);
    for (const Bin& bin : bins_) {
      AppendMeasure(bin.centre, points.child(0));
      points.child(1).Append(bin.height);
      points.FinishStruct();
    }
    out.FinishList();
  }

  size_t HeldBytes() const override { return bins_.capacity() * sizeof(Bin); }

 private:
  struct Bin {
    double centre;
    double height;
  };

  // Ties are settled by java.util.Random with the seed that Hive and Spark use.
  static constexpr uint64_t kMultiplier = 0x5deece66d;

  uint64_t RandomBits(int bits) {
    random_ = (random_ * kMultiplier + 11) & ((uint64_t{1} << 48) - 1);
    return random_ >> (48 - bits);
  }

  double RandomFraction() {
    const uint64_t high = RandomBits(26);
    return static_cast<double>(high << 27 | RandomBits(27)) * 0x1p-53;
  }

  void Shrink() {
    const auto gap = [](auto bin) { return bin[1].centre - bin[0].centre; };
    while (bins_.size() > max_bins_) {
      auto nearest = bins_.begin();
      int ties = 1;
      for (auto bin = nearest + 1; bin + 1 != bins_.end(); ++bin) {
        if (gap(bin) < gap(nearest)) ties = 1;
        if (gap(bin) < gap(nearest) || (gap(bin) == gap(nearest) && RandomFraction() <= 1.0 / ++ties)) nearest = bin;
      }
      const auto [left, right] = std::pair(nearest[0], nearest[1]);
      const double height = left.height + right.height;
      *nearest = {left.centre * (left.height / height) + right.centre / height * right.height, height};
      bins_.erase(nearest + 1);
    }
  }

  size_t max_bins_;
  std::vector<Bin> bins_;
  uint64_t random_ = 31183 ^ kMultiplier;
};

ExprPtr BindHistogram(Call& call) {
  const ExprPtr value = Measurable(call, call.Arg(0), true);
  return Accumulate(call.modifiers(), Histogram(ConstantBetween(call, 1, 2, INT32_MAX)),
                    DataType::Array(DataType::Struct({{"x", value->type}, {"y", kDouble}})), {value});
}

constexpr Function kFunctions[] = {
    {"percentile_approx approx_percentile", "value, percentage[, accuracy]",
     "A value whose rank is within 1/`accuracy` of the percentage; an array for an array of percentages.",
     BindApproximatePercentile, kAggregate},
    {"approx_count_distinct", "value[, relative_error]",
     "An estimate of how many different values there are, by HyperLogLog.", BindApproximateCount, kAggregate},
    {"histogram_numeric", "value, bins", "A histogram with bins of uneven width, as their centres `x` and heights `y`.",
     BindHistogram, kAggregate},
};

}  // namespace

void AddEstimates(FunctionTable& table) { table.Add("Statistics", kFunctions); }

}  // namespace skep::aggregates
