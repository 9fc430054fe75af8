// One native function of each form. docs/user-functions.md walks through them.
#include <skep/udf.h>

#include <cmath>

using namespace skep::sdk;

void MaskEmail(std::string& masked, std::string_view address) {
  masked += address;
  const size_t at = address.find('@');
  for (size_t i = 1; at != address.npos && i < at; ++i) masked[i] = '*';
}
SKEP_EXPORT(mask_email, Simple<MaskEmail>("An address with all but the first letter of its name hidden."))

int32_t DigitSum(int64_t number) {
  int32_t sum = 0;
  for (; number != 0; number /= 10) sum += std::abs(number % 10);
  return sum;
}
SKEP_EXPORT(digit_sum, Simple<DigitSum>("The sum of a number's digits."))

std::optional<std::string> NewestPartition(const Context& context, std::string database, std::string table) {
  std::optional<std::string> newest;
  for (const auto& values : context.metastore().Partitions(database, table)) {
    if (values[0] != "__HIVE_DEFAULT_PARTITION__" && values[0] > newest) newest = values[0];
  }
  return newest;
}
SKEP_EXPORT(newest_partition, Simple<NewestPartition>("The greatest value of a table's first partition key."))

struct LastElement {
  explicit LastElement(Call& call) {
    if (call.args.size() != 1 || call.args[0].type().kind != SKEP_ARRAY) throw std::invalid_argument("Give one array");
    call.result_type = call.args[0].type().children[0].text;
  }

  void Run(const Arguments& args, size_t rows, Output& out) {
    for (size_t row = 0; row < rows; ++row) {
      const auto [begin, end] = args[0].Elements(row);
      begin == end ? out.AppendNull() : out.AppendFrom(args[0].child(0), end - 1);
    }
  }
};
SKEP_EXPORT(last_element, Generic<LastElement>("The last element of an array of any type."))

struct GeometricMean {
  void Add(double value) { Merge({std::log(value), 1}); }
  void Merge(const GeometricMean& other) { *this = {logs + other.logs, count + other.count}; }
  std::optional<double> Finish() const { return count > 0 ? std::optional(std::exp(logs / count)) : std::nullopt; }

  double logs = 0;
  int64_t count = 0;
};
SKEP_EXPORT(geometric_mean, Aggregate<GeometricMean>("The geometric mean."))

struct Days {
  explicit Days(Call& call) {
    call.parameter_types = {"date", "date"};
    call.result_type = "struct<n:int,day:date>";
  }

  void Run(const Arguments& args, size_t row, Output& out) {
    if (args[0].IsNull(row) || args[1].IsNull(row)) return;
    const Date first = args[0].Get<Date>(row);
    for (int32_t n = 0; first.days + n <= args[1].Get<Date>(row).days; ++n) out.AppendRow(n, Date{first.days + n});
  }
};
SKEP_EXPORT(days, Table<Days>("A row for each day from the first to the last."))
