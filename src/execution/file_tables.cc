#include "execution/file_tables.h"

#include <algorithm>
#include <array>
#include <utility>

#include "catalog/formats.h"
#include "catalog/partitions.h"
#include "common/error.h"
#include "common/strings.h"
#include "common/time/time_text.h"
#include "common/value_text.h"
#include "engine/engine.h"
#include "metastore/store/store.h"
#include "storage/listing.h"
#include "storage/partition_name.h"
#include "storage/trash.h"

namespace skep {
namespace {

constexpr Setting kInferenceSettings[] = {
    {"spark.sql.orc.mergeSchema", "false"},
    {"spark.sql.parquet.binaryAsString", "false"},
    {"spark.sql.parquet.inferTimestampNTZ.enabled", "true"},
    {"spark.sql.parquet.mergeSchema", "false"},
    {"spark.sql.sources.partitionColumnTypeInference.enabled", "true"},
};

// Kinds that Spark would widen to a decimal, a double or a timestamp are refused rather than guessed.
DataType KeyType(const std::string& key, std::vector<std::string> values) {
  std::erase(values, storage::kDefaultPartition);
  const auto all = [&](const std::function<bool(const std::string&)>& test) {
    return !values.empty() && std::ranges::all_of(values, test);
  };
  const auto is_int = [](const std::string& text) {
    const std::optional<int64_t> number = ParseInteger(text);
    return number && std::in_range<int32_t>(*number);
  };
  if (all(is_int)) return kInt;
  if (all([](const std::string& text) { return ParseInteger(text).has_value(); })) return kBigInt;
  const auto is_day = [](const std::string& text) { return std::ranges::count(text, '-') == 2 && ParseDate(text); };
  if (all([&](const std::string& text) {
        return text.size() == std::string_view("2024-01-02").size() && is_day(text);
      })) {
    return kDate;
  }
  if (all([](const std::string& text) { return !ParseValue(text, kDouble, {}).is_null(); }) ||
      (all(is_day) && std::ranges::any_of(values, [](const std::string& text) { return text.contains(':'); }))) {
    throw SqlError(kUnsupported, "skep does not infer the type of the partition key `{}`. Declare the table's columns",
                   key);
  }
  return kString;
}

// The `key=value` folders between a table's own and one of its files.
std::vector<storage::PartitionKeyValue> KeysOf(const storage::FileInfo& file, const std::string& location) {
  const std::string_view folder = storage::ParentPath(file.path);
  if (file.path == location || folder == location) return {};
  if (auto keys = storage::ParsePartitionName(storage::RelativePath(folder, location))) return std::move(*keys);
  throw SqlError(kUnsupported, "{} is not a partition's folder. Name it, or declare the table's columns", folder);
}

Schema InferKeys(std::span<const storage::FileInfo> files, const std::string& location) {
  const std::vector<storage::PartitionKeyValue> first = KeysOf(files.front(), location);
  std::vector<std::vector<std::string>> values(first.size());
  for (const storage::FileInfo& file : files) {
    std::vector<storage::PartitionKeyValue> keys = KeysOf(file, location);
    if (!std::ranges::equal(keys, first, EqualsIgnoreCase, &storage::PartitionKeyValue::key,
                            &storage::PartitionKeyValue::key)) {
      throw SqlError(kUnreadableFile, "{} and {} are under different partition keys", files.front().path, file.path);
    }
    for (size_t i = 0; i < keys.size(); ++i) values[i].push_back(std::move(keys[i].value));
  }
  Schema keys;
  for (size_t i = 0; i < first.size(); ++i) keys.push_back({first[i].key, KeyType(first[i].key, std::move(values[i]))});
  return keys;
}

}  // namespace

InferredColumns InferColumns(const Services& services, const Settings& settings, const catalog::Table& table) {
  const auto format = std::make_shared<const storage::FileFormat>(catalog::FormatOf(table, table.record.storage));
  if (format->kind != storage::FormatKind::kParquet && format->kind != storage::FormatKind::kOrc) {
    throw SqlError(kUnsupported,
                   "skep infers columns only from Parquet and ORC files. Declare them: CREATE TABLE name (columns) "
                   "USING format LOCATION 'path'");
  }
  for (const Setting& setting : kInferenceSettings) {
    const std::string_view option = Split(setting.name, '.').back();
    if (format->GetBool(option, settings.GetBool(setting)) == Settings().GetBool(setting)) continue;
    throw SqlError(kUnsupported, "skep infers columns only as with {}={}. Declare the table's columns", setting.name,
                   setting.default_value);
  }
  std::vector<storage::FileInfo> files = storage::ListDataFiles(services.trash.files(), table.location);
  std::erase_if(files, [](const storage::FileInfo& file) { return file.size == 0; });
  if (files.empty()) throw SqlError(kPathNotFound, "There is no file at {} to take the columns from", table.location);

  const Schema keys = InferKeys(files, table.location);
  const TimeZone zone;
  Schema columns = services.engine.ReadColumns(
      {.partitions = {{.format = format, .files = {files.front()}}}, .zone = &zone, .trash = &services.trash});
  for (const Field& key : keys) {
    if (catalog::FindField(columns, key.name)) {
      throw SqlError(kUnsupported, "`{}` is both a partition key and a column of the files", key.name);
    }
    columns.push_back(key);
  }
  return {std::move(columns), keys.size()};
}

bool IsFileSource(std::string_view provider) {
  return std::ranges::contains(std::array{"parquet", "orc", "csv", "json"}, ToLower(provider));
}

catalog::TablePtr OpenFileTable(const Services& services, const Settings& settings, std::string_view provider,
                                std::string_view path) {
  storage::Files& files = services.trash.files();
  const std::string location = files.Resolve(path);
  const catalog::Store store{
      .metastore = metastore::OpenStore(metastore::SqliteDriver(std::string(metastore::kInMemory)),
                                        {.warehouse = location}, Settings()),
      .is_temporary = true};
  metastore::Table record{
      .database = std::string(metastore::kDefaultDatabase),
      .name = "files",
      .parameters = {{"EXTERNAL", "TRUE"}, {std::string(catalog::kPartitionProviderKey), "catalog"}},
      .type = std::string(metastore::kExternalTable)};
  catalog::SetProvider(ToLower(provider), record);
  catalog::WriteLocation(location, record);
  const auto [columns, key_count] = InferColumns(services, settings, *catalog::ReadTable(store, record));
  catalog::WriteColumns({.columns = columns}, key_count, record);
  store->CreateTable(record);
  catalog::TablePtr table = catalog::ReadTable(store, store->GetTable(record.full_name()));
  if (key_count == 0) return table;

  std::vector<metastore::Partition> partitions;
  for (storage::PartitionFolder& folder : storage::FindPartitionFolders(files, location, table->PartitionKeyNames())) {
    partitions.push_back(catalog::NewPartition(*table, std::move(folder.values), std::move(folder.path)));
  }
  store->AddPartitions(record.full_name(), std::move(partitions), false);
  return table;
}

}  // namespace skep
