#include "write/table_changes.h"

#include <algorithm>
#include <set>

#include "common/error.h"
#include "common/value_text.h"
#include "storage/listing.h"
#include "storage/partition_name.h"

namespace skep::write {
namespace {

using metastore::Partition;
using metastore::StorageDescriptor;
using metastore::Table;
using Record = FolderChange::Record;

constexpr size_t kPartitionsPerRequest = 5000;

/// Whether a file written by one descriptor reads the same by the other.
bool HaveOneEncoding(const StorageDescriptor& left, const StorageDescriptor& right) {
  if (left.serde.library != right.serde.library || left.input_format != right.input_format) return false;
  if (left.serde.library.contains(".parquet.") || left.serde.library.contains(".orc.")) return true;
  const auto options = [](metastore::Parameters parameters) {
    parameters.erase("path");
    if (parameters.contains("field.delim") || metastore::ParameterOf(parameters, "serialization.format") == "1") {
      parameters.erase("serialization.format");
    }
    return parameters;
  };
  return options(left.serde.parameters) == options(right.serde.parameters);
}

/// Columns may have been added at the end.
bool StartsWithColumns(std::span<const metastore::FieldSchema> columns, std::span<const metastore::FieldSchema> start) {
  const auto same = [](const auto& left, const auto& right) {
    return left.name == right.name && left.type == right.type;
  };
  return columns.size() >= start.size() && std::ranges::equal(columns.first(start.size()), start, same);
}

std::string NameOf(const Table& table, std::span<const std::string> values) {
  std::vector<std::string> keys;
  for (const metastore::FieldSchema& key : table.partition_keys) keys.push_back(key.name);
  return storage::PartitionName(keys, values);
}

std::map<std::string, Partition> FindPartitions(const Publication& publication, std::span<const std::string> names) {
  std::map<std::string, Partition> found;
  for (size_t first = 0; first < names.size(); first += kPartitionsPerRequest) {
    const auto batch = names.subspan(first, std::min(kPartitionsPerRequest, names.size() - first));
    for (Partition& partition : publication.metastore->GetPartitionsByName(publication.table.full_name(), batch)) {
      std::string name = NameOf(publication.table, partition.values);
      found.emplace(std::move(name), std::move(partition));
    }
  }
  return found;
}

std::vector<std::string> MatchingNames(const Publication& publication, const PartitionSpec& spec) {
  std::vector<std::string> names = publication.metastore->ListPartitionNames(publication.table.full_name(), {});
  std::erase_if(names, [&](const std::string& name) {
    const auto pairs = storage::ParsePartitionName(name).value_or(std::vector<storage::PartitionKeyValue>{});
    for (size_t i = 0; i < spec.size(); ++i) {
      if (spec[i] && (i >= pairs.size() || pairs[i].value != *spec[i])) return true;
    }
    return false;
  });
  return names;
}

FolderChange ChangeOf(const Publication& publication, storage::Files& files, const std::string& name,
                      const Partition& partition) {
  const std::string& location = partition.storage.location;
  return {.folder = location.empty() ? storage::JoinPath(publication.folder, name) : files.Resolve(location),
          .partition_name = name,
          .values = partition.values};
}

Record RecordForExisting(const Table& table, const Partition& partition, const std::string& name, bool replaces) {
  // Spark reads all partitions of a datasource table in the table's format.
  if (table.parameters.contains("spark.sql.sources.provider")) return Record::kKeep;
  if (HaveOneEncoding(table.storage, partition.storage)) {
    return replaces && !StartsWithColumns(partition.storage.columns, table.storage.columns) ? Record::kReformat
                                                                                            : Record::kKeep;
  }
  if (replaces) return Record::kReformat;
  throw SqlError(
      kUnsupported,
      "The partition {} of {} is in another format than its table, so it can be overwritten but not added to", name,
      table.full_name().ToString());
}

void ListOutgoing(std::vector<FolderChange>& changes, storage::Files& files) {
  std::vector<std::string> folders;
  std::set<std::string_view> incoming;
  for (const FolderChange& change : changes) {
    if (storage::IsWithin(files.warehouse(), change.folder)) {
      throw SqlError(kInvalidOperation, "{} holds the whole warehouse, so skep will not empty it", change.folder);
    }
    folders.push_back(change.folder);
    for (const IncomingFile& file : change.incoming) incoming.insert(file.file.path);
  }
  std::vector<std::vector<storage::FileInfo>> listed = storage::ListDataFiles(files, folders);
  for (size_t i = 0; i < changes.size(); ++i) {
    // LOAD DATA may name files that are in the table's folder already.
    std::erase_if(listed[i], [&](const storage::FileInfo& file) { return incoming.contains(file.path); });
    changes[i].outgoing = std::move(listed[i]);
  }
}

/// Rows committed after the statement listed a partition are not among those that it has written back.
void CheckUnchangedSinceScan(const Publication& publication, const storage::ScanSource& scan,
                             std::span<const std::string> earlier_partitions) {
  const std::span<const Field> keys = std::span(scan.columns).last(scan.partition_key_count);
  std::map<std::vector<std::string>, const storage::ScanPartition*> scanned;
  const auto spell = [&](const Value& value) {
    return value.is_null() ? std::string(storage::kDefaultPartition) : ToText(value, *scan.zone);
  };
  for (const storage::ScanPartition& partition : scan.partitions) {
    std::vector<std::string> values;
    for (const Value& value : partition.values) values.push_back(spell(value));
    // Two partitions can spell one value, as 2 and 02 do. Neither is then known to be the one replaced.
    if (const auto [place, is_new] = scanned.emplace(values, &partition); !is_new) place->second = nullptr;
  }
  for (const FolderChange& change : publication.changes) {
    std::vector<std::string> values;
    for (size_t i = 0; i < keys.size(); ++i)
      values.push_back(spell(ParseValue(change.values[i], keys[i].type, *scan.zone)));
    const auto found = scanned.find(values);
    const bool was_scanned = found != scanned.end();
    const bool is_new =
        !was_scanned && !keys.empty() && !std::ranges::binary_search(earlier_partitions, change.partition_name);
    if (change.record == Record::kAdd || !(is_new || (was_scanned && found->second))) continue;
    const auto filled_paths = [](const std::vector<storage::FileInfo>& files) {
      std::set<std::string_view> paths;
      for (const storage::FileInfo& file : files) {
        if (file.size > 0) paths.insert(file.path);
      }
      return paths;
    };
    const std::set<std::string_view> seen = is_new ? std::set<std::string_view>() : filled_paths(found->second->files);
    if (seen != filled_paths(change.outgoing)) {
      throw SqlError(kConflict,
                     "{} was written to while this statement read it, and overwriting it would lose that "
                     "write; run the statement again",
                     publication.table.full_name().ToString());
    }
  }
}

bool EraseStatistics(metastore::Parameters& parameters) {
  return 0 < std::erase_if(parameters, [](const auto& entry) {
           const std::string& key = entry.first;
           return key == "numRows" || key == "rawDataSize" || key == "numFiles" || key == "totalSize" ||
                  key == "COLUMN_STATS_ACCURATE" || key.starts_with("spark.sql.statistics.");
         });
}

}  // namespace

Table RereadTable(metastore::Metastore& metastore, const Table& seen) {
  std::optional<Table> table = metastore.FindTable(seen.full_name());
  const bool is_same = table && table->id == seen.id && table->create_time == seen.create_time &&
                       table->storage.location == seen.storage.location &&
                       HaveOneEncoding(table->storage, seen.storage) &&
                       StartsWithColumns(table->storage.columns, seen.storage.columns) &&
                       StartsWithColumns(table->partition_keys, seen.partition_keys);
  if (is_same) return std::move(*table);
  throw SqlError(kConflict,
                 "The table {} was dropped, renamed or altered while this statement ran; nothing was written",
                 seen.full_name().ToString());
}

void PlanWrite(Publication& publication, storage::Files& files, std::vector<IncomingPartition> incoming,
               const WriteOptions& options) {
  const Table& table = publication.table;
  std::vector<FolderChange>& changes = publication.changes;
  const bool replaces = options.replace != Replace::kNothing;
  const auto fixed_keys = std::ranges::count_if(options.spec, [](const auto& value) { return value.has_value(); });
  const bool is_fixed = static_cast<size_t>(fixed_keys) == table.partition_keys.size();
  if (is_fixed && incoming.empty()) incoming.push_back({.values = std::vector<std::string>(fixed_keys)});

  if (table.partition_keys.empty()) {
    changes.push_back({.folder = publication.folder, .incoming = std::move(incoming.front().files)});
  } else {
    std::vector<std::string> names;
    for (IncomingPartition& partition : incoming) {
      for (size_t i = 0; i < options.spec.size(); ++i)
        partition.values[i] = options.spec[i].value_or(partition.values[i]);
      names.push_back(NameOf(table, partition.values));
    }
    if (options.replace == Replace::kMatchingPartitions && !is_fixed) {
      names.append_range(MatchingNames(publication, options.spec));
    }
    const std::set<std::string> distinct(names.begin(), names.end());
    std::map<std::string, Partition> existing;
    if (!publication.creates_table)
      existing = FindPartitions(publication, std::vector(distinct.begin(), distinct.end()));
    if (options.if_not_exists && !existing.empty()) return;
    for (size_t i = 0; i < incoming.size(); ++i) {
      if (const auto found = existing.extract(names[i])) {
        changes.push_back(ChangeOf(publication, files, names[i], found.mapped()));
        changes.back().record = RecordForExisting(table, found.mapped(), names[i], replaces);
      } else {
        changes.push_back(ChangeOf(publication, files, names[i], {.values = std::move(incoming[i].values)}));
        changes.back().record = Record::kAdd;
      }
      changes.back().incoming = std::move(incoming[i].files);
    }
    for (const auto& [name, partition] : existing) {
      changes.push_back(ChangeOf(publication, files, name, partition));
      changes.back().record = Record::kDrop;
    }
  }
  if (!replaces) return;
  ListOutgoing(changes, files);
  for (const storage::ScanSource* scan : options.scans) {
    CheckUnchangedSinceScan(publication, *scan, options.earlier_partitions);
  }
}

void PlanTruncate(Publication& publication, storage::Files& files, const PartitionSpec& spec) {
  if (publication.table.partition_keys.empty()) {
    publication.changes.push_back({.folder = publication.folder});
  } else {
    for (const auto& [name, partition] : FindPartitions(publication, MatchingNames(publication, spec))) {
      publication.changes.push_back(ChangeOf(publication, files, name, partition));
    }
  }
  ListOutgoing(publication.changes, files);
}

void ForgetStatistics(const Publication& publication) {
  constexpr int kAttempts = 10;
  metastore::Metastore& metastore = *publication.metastore;
  const metastore::TableName name = publication.table.full_name();
  Table table = publication.table;
  for (int attempt = 1; EraseStatistics(table.parameters); ++attempt) {
    try {
      metastore.AlterTable(name, table, {});
    } catch (const SqlError& error) {
      if (error.kind() != kConflict || attempt == kAttempts) throw;
      table = RereadTable(metastore, publication.table);
    }
  }
  std::vector<std::string> names;
  for (const FolderChange& change : publication.changes) {
    if (!change.partition_name.empty() && change.record != Record::kAdd) names.push_back(change.partition_name);
  }
  std::vector<Partition> stale;
  for (auto& [partition_name, partition] : FindPartitions(publication, names)) {
    if (EraseStatistics(partition.parameters)) stale.push_back(std::move(partition));
  }
  if (!stale.empty()) metastore.AlterPartitions(name, std::move(stale));
}

}  // namespace skep::write
