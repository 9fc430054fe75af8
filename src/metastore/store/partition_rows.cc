#include "metastore/store/partition_rows.h"

#include <algorithm>

#include "common/format.h"
#include "metastore/errors.h"
#include "metastore/partition_matcher.h"
#include "metastore/partition_names.h"
#include "metastore/store/claims.h"
#include "metastore/wire.h"

namespace skep::metastore {

namespace {

constexpr int64_t kPageSize = 1024;

/// FNV-1a, halved so that counting on from it cannot overflow. Ids are stored, so std::hash will not do.
int64_t StableHash(std::string_view bytes) {
  uint64_t hash = 14695981039346656037U;
  for (const char c : bytes) hash = (hash ^ static_cast<unsigned char>(c)) * 1099511628211U;
  return static_cast<int64_t>(hash >> 2);
}

void SortNames(std::vector<std::string>& names) { std::sort(names.begin(), names.end()); }

constexpr std::string_view kSelectRows = "SELECT name, descriptor_id, record FROM skep_partitions WHERE table_id = $1";
constexpr std::string_view kSelectIndexed =
    "SELECT name FROM skep_partition_keys WHERE table_id = $1 AND key_number = $2";
/// Most tables have one descriptor, so a few come along with the rows, under an empty name, to save a round trip.
constexpr std::string_view kWithDescriptors =
    " UNION ALL SELECT substr(record, 1, 0), id, record "
    "FROM (SELECT id, record FROM skep_descriptors WHERE table_id = $1 LIMIT 2) AS descriptors";

/// The keys whose index can narrow the search, each with its ranges.
std::vector<std::pair<int64_t, std::vector<KeyRange>>> IndexedKeys(const Table& table,
                                                                   const PartitionMatcher& matcher) {
  std::vector<std::pair<int64_t, std::vector<KeyRange>>> keys;
  for (size_t key = 0; key < table.partition_keys.size(); ++key) {
    if (auto ranges = matcher.RangesOf(key)) keys.emplace_back(key, std::move(*ranges));
  }
  return keys;
}

}  // namespace

struct PartitionRows::Found {
  struct Row {
    std::string name;
    int64_t descriptor_id;
    /// The partition with only the location of its storage descriptor, and without what its name and table tell.
    std::string record;
  };

  std::vector<Row> rows;
  std::map<int64_t, std::string> descriptors;
  size_t bytes = 0;
};

std::vector<std::string> PartitionRows::FindNames(const PartitionFilter& filter) {
  const PartitionMatcher matcher(table_.partition_keys, filter);
  const auto candidates = IndexedKeys(table_, matcher);

  std::vector<std::string> names;
  int64_t budget = 0;
  const RowHandler keep_matches = [&](const SqlRow& row) {
    --budget;
    if (matcher.Matches(row.Bytes(0))) names.emplace_back(row.Bytes(0));
  };
  if (candidates.empty()) {
    transaction_.Run("SELECT name FROM skep_partitions WHERE table_id = $1 ORDER BY name", {table_.id}, keep_matches);
    return names;
  }

  // With no statistics to tell which key is the most selective, each is tried within a budget of rows that grows.
  for (int64_t limit = candidates.size() == 1 ? INT64_MAX : 256;; limit *= 8) {
    for (const auto& [key, ranges] : candidates) {
      names.clear();
      budget = limit;
      for (auto range = ranges.begin(); range != ranges.end() && budget > 0; ++range) {
        transaction_.Run(
            "SELECT name FROM skep_partition_keys "
            "WHERE table_id = $1 AND key_number = $2 AND sort_key >= $3 AND sort_key < $4 LIMIT $5",
            {table_.id, key, range->low, range->high, budget}, keep_matches);
      }
      if (budget == 0) continue;
      SortNames(names);
      return names;
    }
  }
}

std::vector<std::string> PartitionRows::Existing(std::span<const std::string> names) {
  std::vector<std::string> found;
  transaction_.RunForKeys("SELECT name FROM skep_partitions WHERE table_id = $1 AND name", {table_.id}, names,
                          [&](const SqlRow& row) { found.emplace_back(row.Bytes(0)); });
  SortNames(found);
  return found;
}

RowHandler PartitionRows::Collect(Found& found, size_t max_bytes) const {
  return [this, &found, max_bytes](const SqlRow& row) {
    if (row.Bytes(0).empty()) {
      found.descriptors.emplace(row.Integer(1), row.Bytes(2));
      return;
    }
    found.rows.push_back({std::string(row.Bytes(0)), row.Integer(1), std::string(row.Bytes(2))});
    CheckReplySize(table_, found.bytes += row.Bytes(2).size(), max_bytes);
  };
}

std::vector<Partition> PartitionRows::Read(std::span<const std::string> names, size_t max_bytes) {
  Found found;
  transaction_.RunForKeys(Format("{} AND name", kSelectRows), {table_.id}, names, Collect(found, max_bytes),
                          kWithDescriptors);
  return Assemble(std::move(found), max_bytes);
}

std::vector<Partition> PartitionRows::Find(const PartitionFilter& filter, size_t max_bytes) {
  const PartitionMatcher matcher(table_.partition_keys, filter);
  const auto keys = IndexedKeys(table_, matcher);
  Found found;
  const RowHandler collect = Collect(found, max_bytes);
  if (filter.MatchesAll()) {
    transaction_.Run(Format("{}{}", kSelectRows, kWithDescriptors), {table_.id}, collect);
  } else if (keys.size() == 1 && keys[0].second.size() <= 2) {
    // One comparison of an integer or a date key has two ranges.
    std::vector<KeyRange> ranges = keys[0].second;
    ranges.resize(2);
    transaction_.Run(Format("{0} AND name {1}({2} AND sort_key >= $3 AND sort_key < $4 "
                            "UNION ALL {2} AND sort_key >= $5 AND sort_key < $6)){3}",
                            kSelectRows, transaction_.dialect().among, kSelectIndexed, kWithDescriptors),
                     {table_.id, keys[0].first, ranges[0].low, ranges[0].high, ranges[1].low, ranges[1].high},
                     [&](const SqlRow& row) {
                       if (row.Bytes(0).empty() || matcher.Matches(row.Bytes(0))) collect(row);
                     });
  } else {
    return Read(FindNames(filter), max_bytes);
  }
  return Assemble(std::move(found), max_bytes);
}

std::vector<Partition> PartitionRows::Assemble(Found found, size_t max_bytes) {
  std::vector<Found::Row>& rows = found.rows;
  if (!std::ranges::is_sorted(rows, {}, &Found::Row::name)) std::ranges::sort(rows, {}, &Found::Row::name);
  std::map<int64_t, StorageDescriptor> descriptors;
  for (const Found::Row& row : rows) {
    std::string& record = found.descriptors[row.descriptor_id];
    if (record.empty()) {
      record = transaction_
                   .FindBytes("SELECT record FROM skep_descriptors WHERE table_id = $1 AND id = $2",
                              {table_.id, row.descriptor_id})
                   .value();
    }
    const auto [entry, is_new] = descriptors.try_emplace(row.descriptor_id);
    if (is_new) entry->second = wire::Decode<StorageDescriptor>(record);
    CheckReplySize(table_, found.bytes += record.size(), max_bytes);
  }

  const PartitionNames partition_names(table_);
  std::vector<Partition> partitions;
  partitions.reserve(rows.size());
  for (const Found::Row& row : rows) {
    Partition& partition = partitions.emplace_back(wire::Decode<Partition>(row.record));
    partition.values = partition_names.ValuesOf(row.name).value();
    partition.database = table_.database;
    partition.table = table_.name;
    std::string location = std::move(partition.storage.location);
    partition.storage = descriptors[row.descriptor_id];
    partition.storage.location = std::move(location);
  }
  return partitions;
}

void PartitionRows::ForEachPage(const std::function<void(std::span<const std::string>, std::span<Partition>)>& visit) {
  if (table_.partition_keys.empty()) return;
  for (std::string after;;) {
    const auto names = transaction_.ListBytes(
        "SELECT name FROM skep_partitions WHERE table_id = $1 AND name > $2 ORDER BY name LIMIT $3",
        {table_.id, after, kPageSize});
    if (names.empty()) return;
    std::vector<Partition> partitions = Read(names);
    visit(names, partitions);
    after = names.back();
  }
}

void PartitionRows::Insert(std::span<const std::string> names, std::span<const Partition> partitions) {
  InsertRecords(names, partitions);
  for (size_t key = 0; key < table_.partition_keys.size(); ++key) {
    const KeyKind kind = KindOfKey(table_.partition_keys[key]);
    std::vector<std::string> sort_keys(names.size());
    std::vector<SqlValue> rows;
    for (size_t i = 0; i < names.size(); ++i) {
      sort_keys[i] = SortKey(kind, partitions[i].values[key]);
      rows.insert(rows.end(), {table_.id, static_cast<int64_t>(key), sort_keys[i], names[i]});
    }
    transaction_.InsertRows("INSERT INTO skep_partition_keys", 4, rows);
  }
}

void PartitionRows::InsertRecords(std::span<const std::string> names, std::span<const Partition> partitions) {
  struct Use {
    int64_t count = 0;
    int64_t id = 0;
  };
  std::map<std::string, Use> descriptors;
  std::vector<const Use*> descriptor_of;
  std::vector<std::string> records;
  StorageDescriptor shared;
  for (const Partition& partition : partitions) {
    shared = partition.storage;
    shared.location.clear();
    Use& use = descriptors[wire::Encode(shared)];
    ++use.count;
    descriptor_of.push_back(&use);
    records.push_back(wire::Encode(Partition{.create_time = partition.create_time,
                                             .last_access_time = partition.last_access_time,
                                             .storage = {.location = partition.storage.location},
                                             .parameters = partition.parameters,
                                             .other_fields = partition.other_fields}));
  }
  for (auto& [record, use] : descriptors) use.id = UseDescriptor(record, use.count);

  std::vector<SqlValue> rows;
  for (size_t i = 0; i < names.size(); ++i)
    rows.insert(rows.end(), {table_.id, names[i], descriptor_of[i]->id, records[i]});
  transaction_.InsertRows("INSERT INTO skep_partitions", 4, rows);
  IndexLocations(transaction_, table_, partitions);
}

int64_t PartitionRows::UseDescriptor(const std::string& record, int64_t uses) {
  for (int64_t id = StableHash(record);; ++id) {
    const auto taken = transaction_.FindInteger(
        "INSERT INTO skep_descriptors VALUES ($1, $2, $3, $4) ON CONFLICT (table_id, id) "
        "DO UPDATE SET uses = skep_descriptors.uses + $3 WHERE skep_descriptors.record = $4 RETURNING id",
        {table_.id, id, uses, record});
    if (taken) return id;
  }
}

void PartitionRows::Replace(std::span<const std::string> names, std::span<const Partition> partitions) {
  DeleteRecords(names);
  InsertRecords(names, partitions);
}

void PartitionRows::DeleteRecords(std::span<const std::string> names) {
  std::map<int64_t, int64_t> uses;
  transaction_.RunForKeys(
      "DELETE FROM skep_partitions WHERE table_id = $1 AND name", {table_.id}, names,
      [&](const SqlRow& row) { ++uses[row.Integer(0)]; }, "RETURNING descriptor_id");
  for (const auto& [id, count] : uses) {
    const auto left = transaction_.FindInteger(
        "UPDATE skep_descriptors SET uses = uses - $3 WHERE table_id = $1 AND id = $2 RETURNING uses",
        {table_.id, id, count});
    if (left == 0) transaction_.Run("DELETE FROM skep_descriptors WHERE table_id = $1 AND id = $2", {table_.id, id});
  }
}

void PartitionRows::Delete(std::span<const std::string> names) {
  DeleteRecords(names);
  transaction_.RunForKeys("DELETE FROM skep_statistics WHERE table_id = $1 AND partition_name", {table_.id}, names);
  // The index is ordered by value, so its rows go in one statement for each distinct value.
  const PartitionNames partition_names(table_);
  std::map<std::pair<size_t, std::string>, std::vector<std::string>> names_by_value;
  for (const std::string& name : names) {
    const auto values = partition_names.ValuesOf(name).value();
    for (size_t key = 0; key < values.size(); ++key) {
      names_by_value[{key, SortKey(KindOfKey(table_.partition_keys[key]), values[key])}].push_back(name);
    }
  }
  for (const auto& [value, group] : names_by_value) {
    transaction_.RunForKeys(
        "DELETE FROM skep_partition_keys WHERE table_id = $1 AND key_number = $2 AND sort_key = $3 AND name",
        {table_.id, static_cast<int64_t>(value.first), value.second}, group);
  }
}

void PartitionRows::DeleteAll() {
  if (table_.partition_keys.empty()) return;
  transaction_.Run("DELETE FROM skep_partition_keys WHERE table_id = $1", {table_.id});
  transaction_.Run("DELETE FROM skep_partitions WHERE table_id = $1", {table_.id});
  transaction_.Run("DELETE FROM skep_descriptors WHERE table_id = $1", {table_.id});
}

}  // namespace skep::metastore
