#include "execution/alter_table.h"

#include "catalog/formats.h"
#include "common/overloaded.h"
#include "common/strings.h"
#include "execution/access.h"
#include "execution/commands.h"
#include "execution/definitions.h"
#include "execution/partition_specs.h"
#include "execution/writes.h"

namespace skep {
namespace {

namespace alter = ast::alter;

template <typename... Actions>
bool IsAnyOf(const ast::AlterTable& statement) {
  return (std::holds_alternative<Actions>(statement.action) || ...);
}

void Rename(Context& context, const catalog::TablePtr& table, const ast::QualifiedName& new_name) {
  // A bare name stays in the table's own database.
  ObjectName to = context.names.Resolve(new_name);
  if (new_name.parts.size() == 1) to.database = {table->store, table->database};
  if (to.database.store.catalog != table->store.catalog ||
      (table->store.is_temporary && to.database.name != table->database)) {
    throw SqlError(kInvalidOperation, "{} cannot move to {}", table->full_name(), to.database.ToString());
  }
  to.database.store = table->store;
  CheckObjectName(to.name);
  const metastore::Database database = context.names.GetRecord(to.database);
  if (table->store->FindTable(to.ToTableName())) {
    throw SqlError(kTableExists, new_name.position, "The table or view {} already exists", to.ToTableName().ToString());
  }

  const auto lock = LockIfOwned(context, *table);
  // The metastore moves a managed table's folder, but does not know that Spark keeps the path a second time.
  const bool path_follows = !table->provider.empty() && !table->record.IsExternal();
  const std::string home = DefaultLocation(table->store->GetDatabase(table->database), table->name);
  UpdateTable(table, [&](const catalog::Table& old, metastore::Table& record) {
    record.database = to.database.name;
    record.name = to.name;
    if (path_follows && storage::NormalizePath(old.location) == home) {
      record.storage.serde.parameters[std::string(catalog::kPathKey)] = DefaultLocation(database, to.name);
    }
  });
  if (!path_follows) return;
  const catalog::TablePtr moved = catalog::ReadTable(table->store, table->store->GetTable(to.ToTableName()));
  if (moved->record.storage.location.empty() || moved->location == moved->record.storage.location) return;
  UpdateTable(moved, [](const catalog::Table& now, metastore::Table& record) {
    catalog::WriteLocation(now.record.storage.location, record);
  });
}

// The actions that apply to a partition as they do to a table.
void AlterStorage(Context& context, const catalog::Table& table, const ast::AlterTable& statement,
                  metastore::StorageDescriptor& storage, metastore::Parameters& parameters) {
  const auto* serde = std::get_if<alter::SetSerde>(&statement.action);
  const auto* format = std::get_if<alter::SetFileFormat>(&statement.action);
  if (!table.provider.empty() && (format || (serde && (!serde->serde.empty() || !statement.partition.empty())))) {
    throw SqlError(kUnsupported, "A table USING {} has no SerDe or file format to change", table.provider);
  }
  if (serde) ApplyHiveFormat({.serde = serde->serde, .serde_properties = serde->properties}, storage);
  if (format) ApplyHiveFormat(format->format, storage);
  if (const auto* unset = std::get_if<alter::UnsetSerdeProperties>(&statement.action)) {
    for (const std::string& key : unset->keys) storage.serde.parameters.erase(key);
  }
  if (const auto* set = std::get_if<alter::SetLocation>(&statement.action)) {
    storage.location = Locations(context, table.store).Resolve(set->location);
    // Hive and Spark would go on trusting the figures of the old files.
    std::erase_if(parameters, [](const auto& parameter) {
      return parameter.first == "COLUMN_STATS_ACCURATE" || parameter.first.starts_with("spark.sql.statistics.");
    });
  }
}

void AlterPartition(Context& context, const catalog::Table& table, const ast::AlterTable& statement) {
  if (IsAnyOf<alter::AddColumns, alter::ChangeColumn>(statement)) {
    throw SqlError(kUnsupported, "skep reads every partition with the table's columns. Leave the PARTITION clause out");
  }
  metastore::Partition partition = GetPartition(context, table, statement.partition);
  partition.parameters.erase("transient_lastDdlTime");
  AlterStorage(context, table, statement, partition.storage, partition.parameters);
  if (IsAnyOf<alter::SetLocation, alter::SetSerde>(statement)) {
    context.names.access().RequireLocationsFor(table, metastore::LocationsOf(partition.storage));
  }
  table.store->AlterPartitions(table.record.full_name(), {std::move(partition)});
}

void AlterRecord(Context& context, const catalog::Table& table, const ast::AlterTable& statement,
                 metastore::Table& record) {
  const Overloaded apply{
      [&](const alter::SetProperties& set) { ApplyProperties(set.properties, record); },
      [&](const alter::UnsetProperties& unset) {
        for (const std::string& key : unset.keys) {
          CheckUserProperty(key);
          if (key == "EXTERNAL") throw SqlError(kInvalidOperation, "To make a table managed, set 'EXTERNAL'='FALSE'");
          record.parameters.erase(key);
        }
      },
      [&](const alter::AddColumns& add) { AlterColumns(context, table, add, record); },
      [&](const alter::ChangeColumn& change) { AlterColumns(context, table, change, record); },
      [&](const alter::DropColumns&) {
        throw SqlError(kUnsupported, "Tables in a Hive metastore have no DROP COLUMN. {}",
                       table.provider.empty() ? "Use REPLACE COLUMNS" : "Copy it with CREATE TABLE ... AS SELECT");
      },
      [&](const alter::SetOwner& set) {
        if (set.is_role) throw SqlError(kUnsupported, "A table's owner must be a user");
        record.owner = set.owner;
      },
      [&](const alter::SetBucketing& set) {
        std::optional<catalog::Bucketing> bucketing;
        if (set.bucketing) bucketing = MakeBucketing(*set.bucketing, table.data_columns());
        catalog::WriteBucketing(bucketing, record);
      },
      [&](const alter::SetQuery& query) { RedefineView(context, table, query, record); },
      [&](const auto&) {
        AlterStorage(context, table, statement, record.storage, record.parameters);
        catalog::WriteLocation(IsAnyOf<alter::SetLocation>(statement) ? record.storage.location : table.location,
                               record);
      }};
  std::visit(apply, statement.action);
  context.names.access().RequireLocationsFor(table, metastore::LocationsOf(record.storage));
}

bool Cascades(const ast::AlterTable& statement) {
  const auto* add = std::get_if<alter::AddColumns>(&statement.action);
  const auto* change = std::get_if<alter::ChangeColumn>(&statement.action);
  return (add && add->cascade) || (change && change->cascade);
}

void CheckKind(const catalog::Table& table, const ast::AlterTable& statement) {
  if (table.record.IsView() != statement.is_view) {
    throw SqlError(kInvalidOperation, statement.name.position, "{} is a {}. Use ALTER {}",
                   Join(statement.name.parts, "."), statement.is_view ? "table" : "view",
                   statement.is_view ? "TABLE" : "VIEW");
  }
  const bool suits_both =
      IsAnyOf<alter::Rename, alter::SetProperties, alter::UnsetProperties, alter::SetOwner>(statement);
  if (!suits_both && IsAnyOf<alter::SetQuery>(statement) != statement.is_view) {
    throw SqlError(kInvalidOperation, "A {} cannot be altered in that way", statement.is_view ? "view" : "table");
  }
}

}  // namespace

void Execute(Context& context, const ast::AlterTable& statement) {
  const catalog::TablePtr table = context.names.GetForDisplay(statement.name);
  CheckKind(*table, statement);
  if (const ViewPtr view = context.names.FindTemporaryView(statement.name.parts)) {
    AlterTemporaryView(context, *view, statement);
  } else if (const auto* rename = std::get_if<alter::Rename>(&statement.action)) {
    Rename(context, table, rename->new_name);
  } else if (const auto* add = std::get_if<alter::AddPartitions>(&statement.action)) {
    AddPartitions(context, *table, *add);
  } else if (const auto* drop = std::get_if<alter::DropPartitions>(&statement.action)) {
    DropPartitions(context, *table, *drop);
  } else if (const auto* move = std::get_if<alter::RenamePartition>(&statement.action)) {
    RenamePartition(context, *table, statement.partition, move->new_spec);
  } else if (!statement.partition.empty()) {
    AlterPartition(context, *table, statement);
  } else {
    const auto change = [&](const catalog::Table& now, metastore::Table& record) {
      AlterRecord(context, now, statement, record);
    };
    UpdateTable(table, change, {.cascade = Cascades(statement)});
  }
}

}  // namespace skep
