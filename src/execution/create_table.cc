#include <algorithm>

#include "catalog/formats.h"
#include "common/log.h"
#include "common/strings.h"
#include "execution/access.h"
#include "execution/commands.h"
#include "execution/definitions.h"
#include "execution/file_tables.h"
#include "execution/handled_tables.h"
#include "execution/session_settings.h"
#include "execution/writes.h"
#include "metastore/store/store.h"
#include "privileges/paths.h"
#include "storage/listing.h"

namespace skep {
namespace {

struct Shape {
  catalog::TypedColumns schema;
  size_t partition_key_count = 0;
  std::optional<catalog::Bucketing> bucketing;
};

// The session's store for temporary tables, which is made when first needed and has that database.
catalog::Store TemporaryStore(Context& context, const std::string& database) {
  std::shared_ptr<metastore::Metastore> store = context.session.Snapshot()->temporary_tables;
  if (!store) {
    storage::Files& files = context.files();
    const std::string folder = storage::JoinPath(context.services.temporary_folder, storage::UniqueName());
    const std::shared_ptr<metastore::Metastore> owner = metastore::OpenTemporaryStore(folder, context.services.trash);
    store.reset(owner.get(), [owner, folder, &files](metastore::Metastore*) {
      try {
        files.Remove(folder);
      } catch (const SqlError& error) {
        LogWarning("The temporary tables in {} were not removed: {}", folder, error.what());
      }
    });
    context.session.Update([&](SessionData& data) {
      if (!data.temporary_tables) data.temporary_tables = store;
    });
    store = context.session.Snapshot()->temporary_tables;
  }
  Ignoring(true, kDatabaseExists, [&] { store->CreateDatabase({.name = database}); });
  return {.metastore = store, .is_temporary = true};
}

void SetFormat(const Context& context, const ast::CreateTable& create, const catalog::Table* like,
               metastore::Table& record) {
  if (!create.format.handler.empty()) return SetHandler(create, record);
  if (like && !like->record.IsView() && !NamesFormat(create.format)) {
    catalog::CheckReadableFiles(*like);
    record.storage = like->record.storage;
    if (!like->provider.empty()) catalog::SetProvider(like->provider, record);
    return;
  }
  ast::StorageFormat format = create.format;
  // Spark has no EXTERNAL table without a location, nor TEMPORARY one without USING: those are Hive's statements.
  const bool is_hive =
      context.settings->GetBool(kHiveTableByDefault) || create.is_temporary || (create.is_external && !create.location);
  if (!NamesFormat(format) && !is_hive) format.provider = ToLower(context.settings->Get(kDefaultProvider));
  ApplyFormat(context, format, record);
}

Shape ShapeOf(Context& context, const ast::CreateTable& create, const catalog::Table* like,
              const Schema& query_columns) {
  if (like)
    return {catalog::TypedColumns{.columns = like->columns, .defaults = like->defaults}, like->partition_key_count,
            like->bucketing()};
  Shape shape{.schema = {.columns = query_columns},
              .partition_key_count = create.partition_columns.size() + create.partition_names.size()};
  Schema& columns = shape.schema.columns;
  for (const ast::ColumnDefinition& column : create.columns) AddColumn(context, column, shape.schema);
  for (const ast::ColumnDefinition& key : create.partition_columns) AddColumn(context, key, shape.schema);
  catalog::CheckDistinctNames(catalog::NamesOf(columns));
  catalog::CheckDistinctNames(create.partition_names);
  for (const std::string& name : create.partition_names) {
    const std::optional<size_t> index = catalog::FindField(columns, name);
    if (!index) throw SqlError(kUnresolvedColumn, "The partition key `{}` is not one of the table's columns", name);
    const auto key = columns.begin() + static_cast<ptrdiff_t>(*index);
    std::rotate(key, key + 1, columns.end());
  }
  if (create.bucketing) {
    shape.bucketing =
        MakeBucketing(*create.bucketing, std::span(columns).first(columns.size() - shape.partition_key_count));
  }
  return shape;
}

Shape InferredShape(const Context& context, const ast::CreateTable& create, const metastore::Table& record) {
  if (!create.partition_columns.empty() || !create.partition_names.empty() || create.bucketing) {
    throw SqlError(kInvalidQuery,
                   "A table that takes its columns from its files takes its partition keys from them too");
  }
  auto [columns, key_count] = InferColumns(context.services, *context.settings, *catalog::ReadTable({}, record));
  return {{.columns = std::move(columns)}, key_count};
}

// The table that is to be, without a location unless the statement names one.
catalog::TablePtr Define(Context& context, const ast::CreateTable& create, const ObjectName& name,
                         const Schema& query_columns) {
  const catalog::TablePtr like = create.like ? context.names.GetForDisplay(*create.like) : nullptr;
  metastore::Table record = NewRecord(context, name);
  SetFormat(context, create, like.get(), record);
  std::optional<std::string> location = create.location;
  for (const auto& [key, value] : create.format.options) {
    if (!EqualsIgnoreCase(key, catalog::kPathKey)) continue;
    if (location) throw SqlError(kInvalidQuery, "Give either LOCATION or the option `path`, not both");
    location = value;
  }
  catalog::WriteLocation(location ? Locations(context, name.database.store).Resolve(*location) : "", record);
  context.names.access().RequireLocations(record.storage);

  const bool is_inferred =
      location && create.columns.empty() && !like && !create.query && record.parameters.contains(catalog::kProviderKey);
  const Shape shape =
      is_inferred ? InferredShape(context, create, record) : ShapeOf(context, create, like.get(), query_columns);
  CheckColumns(shape.schema.columns, shape.partition_key_count, record);
  catalog::WriteColumns(shape.schema, shape.partition_key_count, record);
  catalog::WriteBucketing(shape.bucketing, record);
  if (record.parameters.contains(catalog::kProviderKey) && shape.partition_key_count > 0) {
    record.parameters.emplace(catalog::kPartitionProviderKey, "catalog");
  }

  ApplyProperties(create.properties, record);
  if (create.is_external || location) ApplyProperties({{"EXTERNAL", "TRUE"}}, record);
  if (create.comment) record.parameters[std::string(kCommentKey)] = *create.comment;
  return catalog::ReadTable(name.database.store, std::move(record));
}

// Gives the table its store and its folder. Nothing if it exists and the statement allows that.
catalog::TablePtr Place(Context& context, const ast::CreateTable& create, const catalog::Table& table) {
  const catalog::Store store = create.is_temporary ? TemporaryStore(context, table.database) : table.store;
  if (store->FindTable(table.record.full_name())) {
    if (create.if_not_exists) return nullptr;
    throw SqlError(kTableExists, create.name.position, "The table or view {} already exists", table.full_name());
  }
  metastore::Table record = table.record;
  if (table.location.empty()) {
    const metastore::Database database = store->GetDatabase(table.database);
    if (!store.is_temporary)
      privileges::RequireDefaultLocation(context.names.access().rights(store), database, table.name);
    const std::string location = DefaultLocation(database, table.name);
    // Dropping the new table would delete files that were never its own.
    if (!record.IsExternal() && !storage::ListDataFiles(context.files(), location).empty()) {
      throw SqlError(kInvalidOperation,
                     "The folder {} already holds files. To use them, create an EXTERNAL table; else move them away",
                     location);
    }
    catalog::WriteLocation(location, record);
  }
  return catalog::ReadTable(store, std::move(record));
}

Command CompileFromQuery(Context& context, const ast::CreateTable& create, const ObjectName& name) {
  if (!create.columns.empty() || !create.partition_columns.empty()) {
    throw SqlError(kInvalidQuery,
                   "CREATE TABLE AS SELECT takes its columns from the query, and may only name its keys");
  }
  const Schema given = AnalyzeQuery(*create.query, context.analyzer()).schema;
  const catalog::TablePtr defined = Define(context, create, name, given);
  std::vector<ColumnSource> sources;
  for (const Field& column : defined->columns) sources.emplace_back(*catalog::FindField(given, column.name));
  const plan::Query query =
      AnalyzeInsertQuery(*create.query, defined->columns, sources, given.size(), context.analyzer());

  return {.queries = {query}, .run = [&context, &create, defined, query] {
            const catalog::TablePtr table = Place(context, create, *defined);
            if (!table) return int64_t{0};
            CheckWritable(*table);
            const StagedRows rows = StageRows(context, *table, query);
            // Somebody may have made a table at its LOCATION while the query ran.
            context.names.access().RequireLocations(defined->record.storage);
            Ignoring(create.if_not_exists, kTableExists, [&] {
              context.services.committer.Create(RefOf(*table), *rows.staging, rows.written, context.stop);
            });
            return rows.written.rows();
          }};
}

std::string_view KindName(bool is_view, bool is_materialized) {
  if (is_materialized) return "MATERIALIZED VIEW";
  return is_view ? "VIEW" : "TABLE";
}

}  // namespace

Command Compile(Context& context, const ast::CreateTable& create) {
  if (create.or_replace) {
    throw SqlError(kUnsupported, "Tables in a Hive metastore have no REPLACE. Use DROP TABLE, then CREATE TABLE");
  }
  const ObjectName name = context.names.Resolve(create.name);
  context.names.GetRecord(name.database);
  if (create.is_temporary && !name.database.store.catalog.empty()) {
    throw SqlError(kUnsupported, "A temporary table cannot be in the catalog {}", name.database.store.catalog);
  }
  if (create.query) return CompileFromQuery(context, create, name);
  return {.run = [&context, &create, defined = Define(context, create, name, {})] {
    if (const catalog::TablePtr table = Place(context, create, *defined)) {
      Ignoring(create.if_not_exists, kTableExists, [&] { CreateRecord(context, *table); });
    }
    return std::nullopt;
  }};
}

void Execute(Context& context, const ast::DropTable& drop) {
  if (!drop.is_materialized && context.names.FindTemporaryView(drop.name.parts)) {
    return UpdateTemporaryViews(context, drop.name.parts.size() > 1,
                                [&](ByName<ViewPtr>& views) { views.erase(ToLower(drop.name.parts.back())); });
  }
  const catalog::TablePtr table = context.names.FindStored(context.names.Resolve(drop.name));
  if (!table) {
    if (drop.if_exists) return;
    throw context.names.NoSuchTable(drop.name);
  }
  const std::string_view kind = KindName(table->record.IsView(), table->record.type == catalog::kMaterializedView);
  if (kind != KindName(drop.is_view, drop.is_materialized)) {
    if (drop.if_exists) return;  // As in Hive, whose clients drop a name as each kind in turn.
    throw SqlError(kInvalidOperation, drop.name.position, "{} is a {}. Use DROP {}", table->full_name(), ToLower(kind),
                   kind);
  }
  const auto lock = LockIfOwned(context, *table);
  Ignoring(drop.if_exists, kTableNotFound,
           [&] { DropRecord(context, *table, {.purge = drop.purge || table->store.is_temporary}); });
}

}  // namespace skep
