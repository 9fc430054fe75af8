#include "execution/restore.h"

#include "common/time/time_text.h"
#include "execution/access.h"
#include "execution/commands.h"
#include "execution/writes.h"
#include "metastore/wire.h"
#include "privileges/paths.h"
#include "storage/partition_name.h"
#include "write/publication.h"

namespace skep {
namespace {

// Only a commit's entry names a catalog. Those of drops come from the main metastore.
std::string CatalogOf(const storage::TrashEntry& entry) {
  const std::optional<write::ReplacedPartitions> replaced = write::ReplacedPartitions::Of(entry);
  return replaced ? replaced->catalog : "";
}

void CheckNotHidden(const Context& context, const ObjectName& name) {
  const catalog::TablePtr table = context.names.FindStored(name);
  if (!table || !table->store.is_temporary) return;
  throw SqlError(kInvalidOperation, "{} is a temporary table here, and RESTORE is for stored ones", name.ToString());
}

storage::TrashEntry FindEntry(Context& context, const ast::Restore& restore) {
  std::optional<ObjectName> name;
  if (!restore.table.parts.empty()) CheckNotHidden(context, name.emplace(context.names.Resolve(restore.table)));
  for (storage::TrashEntry& entry : context.services.trash.List()) {
    const bool is_meant =
        name ? entry.table == name->ToTableName().ToString() && CatalogOf(entry) == name->database.store.catalog
             : entry.id == restore.trash_id;
    if (is_meant) return std::move(entry);
  }
  throw SqlError(kPathNotFound,
                 "The trash holds nothing for {}. SHOW TRASH lists what it has; a view or external table is not kept",
                 name ? name->ToString() : restore.trash_id);
}

// An entry is its table's owner's. The name alone proves nothing, as another table may have it by now.
bool IsOwn(Context& context, const storage::TrashEntry& entry) {
  return context.names.access().rights().Meets(privileges::kOwnership, {}, entry.owner);
}

void RequireMayRestore(Context& context, const storage::TrashEntry& entry) {
  privileges::Rights& rights = context.names.access().rights();
  if (rights.IsAdmin()) return;
  if (!IsOwn(context, entry)) throw rights.Refusal(Format("lacks ownership of the trash entry {}", entry.id));
  const size_t dot = entry.table.find('.');
  const metastore::TableName name{entry.table.substr(0, dot), entry.table.substr(dot + 1)};
  if (entry.reason == "DROP TABLE") {
    rights.RequireOwner(rights.store().GetDatabase(name.database));
  } else if (const std::optional<metastore::Table> table = rights.store().FindTable(name)) {
    rights.Require(privileges::kOwnership, *table);
  }
  privileges::RequirePaths(rights, privileges::kOwnership, {&entry.origin, 1});
}

void MoveBack(Context& context, const storage::TrashEntry& entry) {
  storage::Files& files = context.files();
  if (!files.Exists(entry.location)) return;  // An earlier attempt got this far.
  if (!files.RemoveIfEmpty(entry.origin)) {
    throw SqlError(kInvalidOperation, "{} holds other files now. Move them away first", entry.origin);
  }
  files.Move(entry.location, entry.origin);
}

ast::QualifiedName NameOf(const std::string& database, const std::string& table) {
  return {{std::string(kMainCatalog), database, table}};
}

void RestoreDroppedTable(Context& context, const storage::TrashEntry& entry) {
  auto record = metastore::wire::Decode<metastore::Table>(entry.note);
  const ast::RepairTable repair{NameOf(record.database, record.name)};
  const ObjectName name = context.names.Resolve(repair.table);
  context.names.GetRecord(name.database);
  if (context.names.FindStored(name)) {
    throw SqlError(kTableExists, "There is another table {} now. Rename it first", entry.table);
  }
  MoveBack(context, entry);
  const bool is_partitioned = !record.partition_keys.empty();
  name.database.store->CreateTable(std::move(record));
  if (is_partitioned) Compile(context, repair).run();
}

void RestoreDroppedPartition(Context& context, const storage::TrashEntry& entry) {
  auto partition = metastore::wire::Decode<metastore::Partition>(entry.note);
  const ast::QualifiedName name = NameOf(partition.database, partition.table);
  CheckNotHidden(context, context.names.Resolve(name));
  const catalog::TablePtr table = context.names.GetTable(name);
  if (partition.values.size() != table->partition_key_count) {
    throw SqlError(kInvalidOperation, "{} no longer has the partition keys that this data had", entry.table);
  }
  const auto lock = LockIfOwned(context, *table);
  const std::vector names{storage::PartitionName(table->PartitionKeyNames(), partition.values)};
  if (!table->store->GetPartitionsByName(table->record.full_name(), names).empty()) {
    throw SqlError(kPartitionExists, "{} has another partition {} now. Rename it first", entry.table, names[0]);
  }
  MoveBack(context, entry);
  table->store->AddPartitions(table->record.full_name(), {std::move(partition)}, false);
}

}  // namespace

Listing ShowTrash(Context& context, const ast::Show& show) {
  Listing listing{"id", "time", "reason", "table", "origin"};
  for (const storage::TrashEntry& entry : context.services.trash.List()) {
    if (!MatchesPattern(entry.table, show.pattern) || !IsOwn(context, entry)) continue;
    std::string time;
    AppendTimestamp(time, context.zone.ToLocal(entry.created_millis * 1000));
    listing.Add({entry.id, time, entry.reason, entry.table, entry.origin});
  }
  return listing;
}

void Execute(Context& context, const ast::Restore& restore) {
  const storage::TrashEntry entry = FindEntry(context, restore);
  RequireMayRestore(context, entry);
  const bool was_dropped = entry.reason == "DROP TABLE" || entry.reason == "DROP PARTITION";
  if (!was_dropped || entry.note.empty()) return context.services.committer.Restore(entry.id, context.stop);
  context.stop = {};  // Once files have moved, the records must follow.
  if (entry.reason == "DROP TABLE") {
    RestoreDroppedTable(context, entry);
  } else {
    RestoreDroppedPartition(context, entry);
  }
  context.services.trash.Erase(entry.id);
}

}  // namespace skep
