#include "catalog/table.h"

#include <algorithm>
#include <set>

#include "catalog/formats.h"
#include "common/error.h"
#include "common/strings.h"

namespace skep::catalog {
namespace {

using metastore::FieldSchema;
using metastore::ParameterOf;

constexpr std::string_view kKeyCountKey = "spark.sql.sources.schema.numPartCols";
constexpr std::string_view kKeyPrefix = "spark.sql.sources.schema.partCol.";
constexpr std::string_view kBucketCountKey = "spark.sql.sources.schema.numBuckets";
constexpr std::string_view kBucketColumnCountKey = "spark.sql.sources.schema.numBucketCols";
constexpr std::string_view kBucketColumnPrefix = "spark.sql.sources.schema.bucketCol.";
constexpr std::string_view kSortColumnCountKey = "spark.sql.sources.schema.numSortCols";
constexpr std::string_view kSortColumnPrefix = "spark.sql.sources.schema.sortCol.";

std::string ProviderOf(const metastore::Table& record) {
  const std::string provider = ToLower(ParameterOf(record.parameters, kProviderKey));
  return provider == "hive" ? "" : provider;
}

// What Spark gives Hive when Hive could not make sense of the real columns.
FieldSchema Placeholder() { return {.name = "col", .type = "array<string>", .comment = "from deserializer"}; }

bool HasPlaceholder(const metastore::Table& record) {
  const metastore::ColumnList& columns = record.storage.columns;
  return columns.empty() ||
         (columns.size() == 1 && columns[0].name == Placeholder().name && columns[0].type == Placeholder().type);
}

TypedColumns HiveColumns(const metastore::Table& record) {
  TypedColumns schema;
  const bool all_strings = record.storage.serde.library == kOpenCsvSerde;
  for (const FieldSchema& column : record.storage.columns) {
    schema.Add(column.name, all_strings ? "string" : column.type, column.comment);
  }
  for (const FieldSchema& key : record.partition_keys) schema.Add(key.name, key.type, key.comment);
  return schema;
}

// False unless each key is a column of its own.
bool MoveKeysToEnd(std::span<const std::string> keys, Schema& columns) {
  size_t unmoved = columns.size();
  for (const std::string& key : keys) {
    const std::optional<size_t> index = FindField(std::span(columns).first(unmoved), key);
    if (!index) return false;
    --unmoved;
    const auto column = columns.begin() + static_cast<ptrdiff_t>(*index);
    std::rotate(column, column + 1, columns.end());
  }
  return true;
}

bool IsSameColumn(const Field& left, const Field& right) {
  return EqualsIgnoreCase(left.name, right.name) && EqualsIgnoreCase(left.type.ToString(), right.type.ToString());
}

// Keeps what else the metastore knows of a column that is there already.
std::vector<FieldSchema> ToFieldSchemas(std::span<const Field> columns, std::span<const FieldSchema> before) {
  std::vector<FieldSchema> fields;
  for (const Field& column : columns) {
    FieldSchema field{.name = ToLower(column.name), .type = column.type.ToString(), .comment = column.comment};
    const auto old = std::ranges::find(before, field.name, &FieldSchema::name);
    if (old != before.end()) field.other_fields = old->other_fields;
    fields.push_back(std::move(field));
  }
  return fields;
}

}  // namespace

std::optional<size_t> Table::FindColumn(std::string_view column) const { return FindField(columns, column); }

size_t Table::GetColumn(std::string_view column) const {
  if (const std::optional<size_t> index = FindColumn(column)) return *index;
  throw SqlError(kUnresolvedColumn, "{} has no column `{}`", full_name(), column).Suggest(column, NamesOf(columns));
}

std::string Table::TypeName(const Field& column) const {
  const auto unknown = unknown_types.find(ToLower(column.name));
  return unknown == unknown_types.end() ? column.type.ToString() : unknown->second;
}

ColumnDefault Table::DefaultOf(const Field& column) const {
  const auto found = defaults.find(ToLower(column.name));
  return found == defaults.end() ? ColumnDefault{} : found->second;
}

std::vector<std::string> Table::PartitionKeyNames() const {
  std::vector<std::string> names;
  for (const Field& key : partition_keys()) names.push_back(ToLower(key.name));
  return names;
}

std::optional<Bucketing> Table::bucketing() const {
  if (const std::optional<int64_t> count = ParseInteger(ParameterOf(record.parameters, kBucketCountKey))) {
    Bucketing buckets{*count, ReadList(record.parameters, kBucketColumnCountKey, kBucketColumnPrefix), {}};
    for (std::string& column : ReadList(record.parameters, kSortColumnCountKey, kSortColumnPrefix)) {
      buckets.sorted_by.push_back({.name = std::move(column)});
    }
    return buckets;
  }
  const metastore::StorageDescriptor& storage = record.storage;
  if (storage.bucket_count <= 0 || storage.bucket_columns.empty()) return std::nullopt;
  return Bucketing{storage.bucket_count, storage.bucket_columns, storage.sort_columns};
}

TablePtr ReadTable(Store store, metastore::Table record) {
  auto table = std::make_shared<Table>();
  table->provider = ProviderOf(record);
  if (ParameterOf(record.parameters, "bucketing_version") == "2") table->bucketing_version = 2;
  std::vector<std::string> keys;
  for (const FieldSchema& key : record.partition_keys) keys.push_back(key.name);
  if (keys.empty() && !table->provider.empty()) keys = ReadList(record.parameters, kKeyCountKey, kKeyPrefix);

  std::optional<TypedColumns> schema = ReadSparkSchema(record.parameters);
  if (schema && !MoveKeysToEnd(keys, schema->columns)) schema.reset();
  if (!schema || (table->provider.empty() && !HasPlaceholder(record))) {
    // Hive does not keep Spark's copy up to date, so that counts only while the two agree.
    TypedColumns hive = HiveColumns(record);
    if (!schema || !std::ranges::equal(hive.columns, schema->columns, IsSameColumn)) {
      schema = std::move(hive);
      keys.resize(record.partition_keys.size());
    } else {
      for (size_t i = 0; i < hive.columns.size(); ++i) {
        if (!hive.columns[i].comment.empty()) schema->columns[i].comment = hive.columns[i].comment;
      }
    }
  }

  const std::string_view path = table->provider.empty() ? "" : ParameterOf(record.storage.serde.parameters, kPathKey);
  table->location = path.empty() ? record.storage.location : path;
  table->database = record.database;
  table->name = record.name;
  table->columns = std::move(schema->columns);
  table->partition_key_count = keys.size();
  table->defaults = std::move(schema->defaults);
  table->unknown_types = std::move(schema->unknown_types);
  table->store = std::move(store);
  table->record = std::move(record);
  return table;
}

void WriteColumns(const TypedColumns& schema, size_t partition_key_count, metastore::Table& record) {
  const std::vector<std::string> names = NamesOf(schema.columns);
  CheckDistinctNames(names);
  const std::string provider = ProviderOf(record);
  const auto data = std::span(schema.columns).first(names.size() - partition_key_count);
  const auto keys = std::span(schema.columns).last(partition_key_count);

  const bool hive_can_read =
      (provider.empty() || provider == "parquet" || provider == "orc") && std::ranges::all_of(data, HiveHasType);
  record.storage.columns = hive_can_read ? ToFieldSchemas(data, record.storage.columns) : std::vector{Placeholder()};
  if (record.partition_keys.empty()) record.partition_keys = ToFieldSchemas(keys, {});

  const bool has_capitals = std::ranges::any_of(names, [](const std::string& name) { return name != ToLower(name); });
  if (provider.empty() && hive_can_read && !has_capitals && schema.defaults.empty()) {
    EraseSparkSchema(record.parameters);
    WriteList({}, kKeyCountKey, kKeyPrefix, record.parameters);
  } else {
    WriteSparkSchema(schema, record.parameters);
    WriteList(NamesOf(keys), kKeyCountKey, kKeyPrefix, record.parameters);
  }
}

void WriteBucketing(const std::optional<Bucketing>& bucketing, metastore::Table& record) {
  const bool is_hive = ProviderOf(record).empty();
  const Bucketing hive = is_hive ? bucketing.value_or(Bucketing{}) : Bucketing{};
  record.storage.bucket_count = hive.count > 0 ? static_cast<int32_t>(hive.count) : -1;
  record.storage.bucket_columns = hive.columns;
  record.storage.sort_columns = hive.sorted_by;

  const Bucketing spark = is_hive ? Bucketing{} : bucketing.value_or(Bucketing{});
  std::vector<std::string> sorted_by;
  for (const metastore::SortColumn& column : spark.sorted_by) sorted_by.push_back(column.name);
  record.parameters.erase(std::string(kBucketCountKey));
  if (spark.count > 0) record.parameters.emplace(kBucketCountKey, std::to_string(spark.count));
  WriteList(spark.columns, kBucketColumnCountKey, kBucketColumnPrefix, record.parameters);
  WriteList(sorted_by, kSortColumnCountKey, kSortColumnPrefix, record.parameters);
}

void WriteLocation(const std::string& location, metastore::Table& record) {
  record.storage.location = location;
  if (!ProviderOf(record).empty()) record.storage.serde.parameters[std::string(kPathKey)] = location;
}

bool HiveHasType(const Field& column) {
  constexpr std::array kSparkOnly = {kTimestampNtz, kYearMonthInterval, kDayTimeInterval, kCalendarInterval};
  return std::ranges::none_of(kSparkOnly, [&](TypeKind kind) { return column.type.Contains(kind); });
}

bool IsInternalParameter(std::string_view key) { return key.starts_with("spark.sql.") || key.starts_with("view."); }

std::optional<size_t> FindField(std::span<const Field> fields, std::string_view name) {
  for (size_t i = 0; i < fields.size(); ++i) {
    if (EqualsIgnoreCase(fields[i].name, name)) return i;
  }
  return std::nullopt;
}

std::vector<std::string> NamesOf(std::span<const Field> fields) {
  std::vector<std::string> names;
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

void CheckDistinctNames(std::span<const std::string> names) {
  std::set<std::string> seen;
  for (const std::string& name : names) {
    if (!seen.insert(ToLower(name)).second) throw SqlError(kColumnExists, "There are two columns named `{}`", name);
  }
}

}  // namespace skep::catalog
