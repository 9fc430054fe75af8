#include "write/committer.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <thread>

#include "common/error.h"
#include "common/log.h"
#include "common/pause.h"
#include "storage/listing.h"
#include "storage/partition_name.h"
#include "write/load_files.h"
#include "write/staging.h"
#include "write/table_changes.h"

namespace skep::write {
namespace {

using storage::FileInfo;

/// In a journal, stands for a metastore that is not among the catalogs. No catalog can have this name.
constexpr std::string_view kPrivateCatalog = "(private)";

std::string HostName() {
  char name[HOST_NAME_MAX + 1] = {};
  gethostname(name, HOST_NAME_MAX);
  return name;
}

std::vector<IncomingPartition> Incoming(const storage::WriteResult& written) {
  std::vector<IncomingPartition> partitions;
  for (const storage::WrittenPartition& partition : written.partitions) {
    partitions.push_back({.values = partition.values});
    for (const FileInfo& file : partition.files) {
      partitions.back().files.push_back({file, std::string(storage::FileName(file.path))});
    }
  }
  return partitions;
}

std::vector<IncomingFile> FilesUnder(storage::Files& files, const std::string& folder) {
  std::vector<IncomingFile> found;
  for (const FileInfo& file : storage::ListDataFiles(files, folder)) {
    found.push_back({file, std::string(storage::RelativePath(file.path, folder)), false});
  }
  return found;
}

}  // namespace

struct Committer::State {
  State(storage::Trash& trash, const metastore::Catalogs& catalogs, const std::string& state_folder)
      : trash(trash),
        files(trash.files()),
        catalogs(catalogs),
        locks(HostName() + storage::NormalizePath(state_folder)),
        staging(files, state_folder) {}

  metastore::Metastore* FindCatalog(std::string_view name) const {
    if (name.empty()) return catalogs.main.get();
    const auto found = catalogs.named.find(name);
    return found == catalogs.named.end() ? nullptr : found->second.get();
  }

  metastore::Metastore& MetastoreOf(const TableRef& table) const {
    metastore::Metastore* found = table.private_metastore ? table.private_metastore : FindCatalog(table.catalog);
    if (!found) throw SqlError(kDatabaseNotFound, "There is no catalog `{}`", table.catalog);
    return *found;
  }

  /// No write can be under way where skep may not go.
  bool CanWrite(const TableRef& table) const { return !table.location.empty() && files.IsAllowed(table.location); }

  /// The exclusive lock on a folder that has no journal.
  std::unique_ptr<FolderLock> LockSettled(const std::string& folder, metastore::Metastore& metastore,
                                          std::stop_token stop) {
    std::unique_ptr<FolderLock> lock = locks.Lock(folder, Access::kExclusive, metastore, std::move(stop));
    const auto find = [&](std::string_view catalog) {
      return catalog == kPrivateCatalog && &metastore != catalogs.main.get() ? &metastore : FindCatalog(catalog);
    };
    Journal::Settle(trash, folder, find, [&] { lock->Confirm(); });
    return lock;
  }

  /// Commits what `plan` works out under the lock.
  void Commit(Publication publication, const Staging& staged, std::stop_token stop,
              const std::function<void(Publication&)>& plan) {
    if (publication.metastore && !publication.creates_table && !files.Exists(publication.folder)) {
      RereadTable(*publication.metastore, publication.table);
    }
    files.MakeFolders(publication.folder);
    metastore::Metastore& metastore = publication.metastore ? *publication.metastore : *catalogs.main;
    const std::unique_ptr<FolderLock> lock = LockSettled(publication.folder, metastore, stop);
    const bool changes_table = publication.metastore && !publication.creates_table;
    if (changes_table) publication.table = RereadTable(metastore, publication.table);
    plan(publication);
    if (changes_table && publication.changes.empty()) return staged.MarkCommitted();
    if (stop.stop_requested()) throw SqlError(kCancelled, "The statement was cancelled");
    if (changes_table) ForgetStatistics(publication);
    Publish(publication, trash, *lock);
    staged.MarkCommitted();
  }

  Publication Begin(const TableRef& table, std::string_view reason) {
    return {.folder = files.Resolve(table.location),
            .catalog = table.private_metastore ? std::string(kPrivateCatalog) : table.catalog,
            .metastore = &MetastoreOf(table),
            .table = table.record,
            .reason = std::string(reason)};
  }

  void ReplaceDirectory(const std::string& folder, std::string_view reason, std::vector<IncomingFile> incoming,
                        const Staging& staged, std::stop_token stop) {
    const auto plan = [&](Publication& publication) {
      publication.changes.push_back(
          {.folder = folder, .incoming = std::move(incoming), .outgoing = storage::ListDataFiles(files, folder)});
    };
    Commit({.folder = folder, .reason = std::string(reason)}, staged, std::move(stop), plan);
  }

  void CheckHoldsNoTables(const std::string& folder) {
    const auto refuse_if_held = [&](std::string_view what, const std::string& location, bool may_be_equal) {
      if (location.empty() || !files.Holds(folder, location)) return;
      if (may_be_equal && files.Holds(location, folder)) return;
      throw SqlError(kInvalidOperation, "{} holds {}, so it cannot be overwritten", folder, what);
    };
    refuse_if_held("the warehouse", files.warehouse(), false);
    const std::optional<std::vector<FileInfo>> entries = files.List(folder);
    if (!entries) return;
    const bool has_folders = std::ranges::any_of(*entries, [](const FileInfo& entry) {
      return entry.is_folder && !storage::IsHiddenName(storage::FileName(entry.path));
    });
    std::vector<metastore::Metastore*> metastores{catalogs.main.get()};
    for (const auto& [name, named] : catalogs.named) metastores.push_back(named.get());
    for (metastore::Metastore* metastore : metastores) {
      for (const std::string& name : metastore->ListDatabases()) {
        const std::optional<metastore::Database> database = metastore->FindDatabase(name);
        if (database) refuse_if_held(Format("the database {}", name), database->location, false);
        if (!has_folders) continue;
        std::vector<std::string> names;
        for (metastore::TableSummary& table : metastore->ListTables(name)) names.push_back(std::move(table.name));
        for (const metastore::Table& table : metastore->GetTables(name, names)) {
          const std::string what = Format("the table {}", table.full_name().ToString());
          refuse_if_held(what, table.storage.location, table.partition_keys.empty());
          refuse_if_held(what, std::string(metastore::ParameterOf(table.storage.serde.parameters, "path")),
                         table.partition_keys.empty());
        }
      }
    }
  }

  void ClearAbandoned() {
    staging.ClearAbandoned([&](const std::string& folder) {
      const std::unique_ptr<FolderLock> lock = LockSettled(folder, *catalogs.main, stopping.get_token());
      files.Remove(Format("{}{}", Journal::PathIn(folder), storage::kDraftSuffix));
    });
  }

  void KeepTidy(const std::stop_token& stop) {
    const std::stop_callback pass_on(stop, [&] { stopping.request_stop(); });
    const std::chrono::milliseconds pause(std::clamp<int64_t>(trash.retention_millis(), 1000, 60'000));
    do {
      try {
        ClearAbandoned();
        trash.Expire();
      } catch (const std::exception& error) {
        LogWarning("The trash was not emptied: {}", error.what());
      }
    } while (Pause(pause, stop));
  }

  storage::Trash& trash;
  storage::Files& files;
  const metastore::Catalogs& catalogs;
  FolderLocks locks;
  StagingArea staging;
  std::stop_source stopping;
  std::jthread tidier;
};

Committer::Committer(storage::Trash& trash, const metastore::Catalogs& catalogs, const std::string& state_folder)
    : state_(std::make_unique<State>(trash, catalogs, state_folder)) {}

Committer::~Committer() = default;

void Committer::Start() {
  state_->ClearAbandoned();
  state_->tidier = std::jthread([state = state_.get()](const std::stop_token& stop) { state->KeepTidy(stop); });
}

std::unique_ptr<TableLock> Committer::LockForListing(const TableRef& table, std::stop_token stop) {
  if (!state_->CanWrite(table)) return std::make_unique<TableLock>();
  const std::string folder = state_->files.Resolve(table.location);
  metastore::Metastore& metastore = state_->MetastoreOf(table);
  std::unique_ptr<FolderLock> lock = state_->locks.Lock(folder, Access::kShared, metastore, stop);
  while (state_->files.Exists(Journal::PathIn(folder))) {
    lock.reset();
    state_->LockSettled(folder, metastore, stop);
    lock = state_->locks.Lock(folder, Access::kShared, metastore, stop);
  }
  return lock;
}

std::unique_ptr<TableLock> Committer::LockForChange(const TableRef& table, std::stop_token stop) {
  if (!state_->CanWrite(table)) return std::make_unique<TableLock>();
  return state_->LockSettled(state_->files.Resolve(table.location), state_->MetastoreOf(table), std::move(stop));
}

std::unique_ptr<Staging> Committer::Stage(const std::string& location) {
  return state_->staging.Stage(state_->files.Resolve(location));
}

void Committer::Insert(const TableRef& table, const Staging& staging, const storage::WriteResult& written,
                       const WriteOptions& options, std::stop_token stop) {
  state_->Commit(state_->Begin(table, "INSERT OVERWRITE"), staging, std::move(stop),
                 [&](Publication& publication) { PlanWrite(publication, state_->files, Incoming(written), options); });
}

void Committer::Create(const TableRef& table, const Staging& staging, const storage::WriteResult& written,
                       std::stop_token stop) {
  Publication creation = state_->Begin(table, "CREATE TABLE");
  creation.creates_table = true;
  state_->Commit(std::move(creation), staging, std::move(stop), [&](Publication& publication) {
    const metastore::TableName name = publication.table.full_name();
    if (publication.metastore->FindTable(name)) throw SqlError(kTableExists, "The table {} exists", name.ToString());
    if (!storage::ListDataFiles(state_->files, publication.folder).empty()) {
      throw SqlError({"LOCATION_ALREADY_EXISTS", "42710"}, "The table {} cannot be made in {}, which holds other data",
                     name.ToString(), publication.folder);
    }
    PlanWrite(publication, state_->files, Incoming(written), {});
  });
}

void Committer::Load(const TableRef& table, storage::FormatKind format, const std::string& source, bool keep_source,
                     const WriteOptions& options, std::stop_token stop) {
  const std::unique_ptr<Staging> staging = Stage(table.location);
  IncomingPartition partition{.values = std::vector<std::string>(options.spec.size()),
                              .files = GatherLoadFiles(state_->files, source, format,
                                                       keep_source ? std::optional(staging->folder()) : std::nullopt)};
  state_->Commit(state_->Begin(table, "LOAD DATA OVERWRITE"), *staging, std::move(stop),
                 [&](Publication& publication) { PlanWrite(publication, state_->files, {partition}, options); });
}

void Committer::Truncate(const TableRef& table, const PartitionSpec& spec, std::stop_token stop) {
  state_->Commit(state_->Begin(table, "TRUNCATE"), *Stage(table.location), std::move(stop),
                 [&](Publication& publication) { PlanTruncate(publication, state_->files, spec); });
}

void Committer::OverwriteDirectory(const std::string& location, const Staging& staging,
                                   const storage::WriteResult& written, std::stop_token stop) {
  const std::string folder = state_->files.Resolve(location);
  state_->CheckHoldsNoTables(folder);
  std::vector<IncomingFile> incoming;
  for (const IncomingPartition& partition : Incoming(written)) incoming.append_range(partition.files);
  state_->ReplaceDirectory(folder, "INSERT OVERWRITE DIRECTORY", std::move(incoming), staging, std::move(stop));
}

void Committer::Restore(std::string_view trash_id, std::stop_token stop) {
  const std::optional<storage::TrashEntry> entry = state_->trash.Find(trash_id);
  if (!entry) throw SqlError(kPathNotFound, "The trash has no entry '{}'; SHOW TRASH lists them", trash_id);
  if (!state_->files.Exists(entry->location))
    throw SqlError(kPathNotFound, "The data of '{}' is not in the trash", trash_id);
  const std::optional<ReplacedPartitions> replaced = ReplacedPartitions::Of(*entry);
  if (!replaced || entry->table.empty()) {
    state_->CheckHoldsNoTables(entry->origin);
    state_->ReplaceDirectory(entry->origin, "RESTORE", FilesUnder(state_->files, entry->location),
                             *Stage(entry->origin), std::move(stop));
    return state_->trash.Erase(entry->id);
  }
  const size_t dot = entry->table.find('.');
  TableRef table{.catalog = replaced->catalog};
  table.record = state_->MetastoreOf(table).GetTable({entry->table.substr(0, dot), entry->table.substr(dot + 1)});
  table.location = storage::ParentPath(entry->held_by);
  state_->Commit(
      state_->Begin(table, "RESTORE"), *Stage(table.location), std::move(stop), [&](Publication& publication) {
        if (!state_->trash.Find(trash_id)) throw SqlError(kPathNotFound, "The trash no longer has '{}'", trash_id);
        std::vector<IncomingPartition> incoming;
        for (const ReplacedPartitions::Partition& partition : replaced->partitions) {
          incoming.push_back(
              {.files = FilesUnder(state_->files, storage::JoinPath(entry->location, partition.folder))});
          for (auto& pair :
               storage::ParsePartitionName(partition.name).value_or(std::vector<storage::PartitionKeyValue>{})) {
            incoming.back().values.push_back(std::move(pair.value));
          }
          if (incoming.back().values.size() != publication.table.partition_keys.size()) {
            throw SqlError(kInvalidOperation, "{} no longer has the partition keys that this data had", entry->table);
          }
        }
        PlanWrite(publication, state_->files, std::move(incoming), {.replace = Replace::kWrittenPartitions});
      });
  state_->trash.Erase(entry->id);
}

}  // namespace skep::write
