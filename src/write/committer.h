#pragma once

#include <stop_token>

#include "metastore/catalogs.h"
#include "storage/scan_source.h"
#include "storage/trash.h"
#include "storage/write_target.h"

namespace skep::write {

/// A stored table, as the statement found it.
struct TableRef {
  /// A key of Catalogs::named, or empty for the main metastore.
  std::string catalog;
  metastore::Table record;
  /// The table's true folder: for some of Spark's tables that is not the record's location.
  std::string location;
  /// For a table in a metastore that is not among the catalogs, such as a session's temporary ones.
  metastore::Metastore* private_metastore = nullptr;
};

/// Holds a table still until it is destroyed, on any thread.
class TableLock {
 public:
  virtual ~TableLock() = default;
};

/// A hidden folder for the files of one write. Destroying this removes whatever was not committed.
class Staging {
 public:
  virtual ~Staging() = default;

  virtual const std::string& folder() const = 0;
  /// For the committer.
  virtual void MarkCommitted() const = 0;
};

/// For each partition key, the value that the statement fixes, as the metastore keeps it. May be empty for none.
using PartitionSpec = std::vector<std::optional<std::string>>;

/// What a write does to the rows that are there. An unpartitioned table counts as one partition, and a partition whose
/// keys are all fixed counts as written even if it gets no row.
enum class Replace : uint8_t {
  kNothing,
  /// Hive's overwrite, and Spark's dynamic one.
  kWrittenPartitions,
  /// Spark's static overwrite: also drops the other partitions that match the spec.
  kMatchingPartitions,
};

struct WriteOptions {
  Replace replace = Replace::kNothing;
  PartitionSpec spec;
  /// Does nothing if the partition, whose keys are all fixed, exists.
  bool if_not_exists = false;
  /// The statement's own scans of this table. An overwrite throws kConflict rather than discard rows that were
  /// committed after they were listed.
  std::vector<const storage::ScanSource*> scans;
  /// The partitions that were there before those scans, sorted. It tells one that they pruned from one that is new.
  std::vector<std::string> earlier_partitions;
};

/// Publishes writes, each all or nothing whenever the process dies. Replaced files go to the trash.
/// Any thread may call. A call that throws has changed nothing. `stop` ends only the wait for a table's lock.
class Committer {
 public:
  /// `state_folder` is a local folder that is this process's alone, and the same after a restart.
  /// `trash` and `catalogs` must outlive this.
  Committer(storage::Trash& trash, const metastore::Catalogs& catalogs, const std::string& state_folder);
  ~Committer();

  /// Call once at start. Settles the writes that the last run left unfinished and removes their staging folders,
  /// then keeps expiring the trash in the background. What cannot be reached now is logged and tried again later.
  void Start();

  /// Hold this from before fetching a table's partitions until their files are listed, for all of a statement's scans
  /// of the table together. Release it before the query runs.
  [[nodiscard]] std::unique_ptr<TableLock> LockForListing(const TableRef& table, std::stop_token stop);
  /// Hold this around DDL that moves or drops a table's or a partition's folder.
  [[nodiscard]] std::unique_ptr<TableLock> LockForChange(const TableRef& table, std::stop_token stop);

  /// For files bound for the table or directory at `location`, which need not exist.
  [[nodiscard]] std::unique_ptr<Staging> Stage(const std::string& location);

  /// INSERT. Adds the partitions that are new, and clears statistics that would be stale.
  void Insert(const TableRef& table, const Staging& staging, const storage::WriteResult& written,
              const WriteOptions& options, std::stop_token stop);

  /// CREATE TABLE AS SELECT: `table` is the record to create. Refuses a location that holds data.
  void Create(const TableRef& table, const Staging& staging, const storage::WriteResult& written, std::stop_token stop);

  /// LOAD DATA. `source` is a file, a folder or a pattern; its files are copied if `keep_source`, else moved.
  /// The spec fixes every key. Refuses files that are plainly not in the format.
  void Load(const TableRef& table, storage::FormatKind format, const std::string& source, bool keep_source,
            const WriteOptions& options, std::stop_token stop);

  /// Empties the partitions that match, and keeps their records.
  void Truncate(const TableRef& table, const PartitionSpec& spec, std::stop_token stop);

  /// INSERT OVERWRITE DIRECTORY. Refuses a directory that holds a database or other tables' folders.
  void OverwriteDirectory(const std::string& location, const Staging& staging, const storage::WriteResult& written,
                          std::stop_token stop);

  /// Puts back the data of a storage::Trash entry. What is in its place goes to the trash in turn.
  void Restore(std::string_view trash_id, std::stop_token stop);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace skep::write
