#include <algorithm>

#include "common/strings.h"
#include "execution/commands.h"
#include "execution/inventory.h"
#include "execution/listing.h"
#include "execution/partition_specs.h"
#include "execution/queries.h"
#include "execution/restore.h"
#include "execution/session_settings.h"
#include "execution/statement_text.h"
#include "execution/table_details.h"
#include "metastore/catalogs.h"
#include "sql/parser/parser.h"

namespace skep {
namespace {

using Kind = ast::Show::Kind;

bool IsSpark(const Context& context) { return LayoutOf(context) == Layout::kSpark; }

Listing OneColumn(std::string_view column, std::span<const std::string> values,
                  const std::optional<std::string>& pattern = std::nullopt) {
  Listing listing{column};
  for (const std::string& value : values) {
    if (MatchesPattern(value, pattern)) listing.Add({value});
  }
  return listing;
}

Listing ShowDatabases(Context& context, const ast::Show& show) {
  ast::QualifiedName in_catalog = show.database;
  in_catalog.parts.emplace_back(metastore::kDefaultDatabase);
  const catalog::Store store = context.names.ResolveDatabase(in_catalog).store;
  return OneColumn(IsSpark(context) ? "namespace" : "database_name", store->ListDatabases(), show.pattern);
}

Listing ShowCatalogs(Context& context, const ast::Show& show) {
  std::vector<std::string> names{std::string(kMainCatalog)};
  for (const auto& [name, store] : context.services.catalogs.named) names.push_back(name);
  return OneColumn("catalog", names, show.pattern);
}

Listing ShowCurrentDatabase(Context& context) {
  const DatabaseName database = context.names.ResolveDatabase({});
  Listing listing{"catalog", "namespace"};
  listing.Add({database.store.catalog.empty() ? kMainCatalog : database.store.catalog, database.name});
  return listing;
}

std::vector<ListedTable> MatchingTables(Context& context, const ast::Show& show) {
  const NameFilter wanted = [&](std::string_view name) { return MatchesPattern(name, show.pattern); };
  const bool is_global =
      show.database.parts.size() == 1 && EqualsIgnoreCase(show.database.parts[0], kGlobalViewDatabase);
  std::vector<ListedTable> tables = is_global ? TemporaryViews(context.services.global_views->Snapshot(), wanted)
                                              : TablesIn(context.names, context.names.GetDatabase(show.database),
                                                         wanted, show.kind == Kind::kTableExtended);
  for (ListedTable& table : tables) {
    if (is_global) table.summary.database = kGlobalViewDatabase;
  }
  // In Hive's one column a temporary view would pass for a table of the database that was asked about.
  if (show.database.parts.empty() || IsSpark(context)) {
    for (ListedTable& view : TemporaryViews(context.names.data().views, wanted)) tables.push_back(std::move(view));
  }
  if (show.kind == Kind::kViews) std::erase_if(tables, [](const ListedTable& table) { return !table.summary.is_view; });
  return tables;
}

Schema SparkTableColumns(const std::string& name) {
  return {{"namespace", kString}, {name, kString}, {"isTemporary", kBoolean}};
}

Listing ShowTables(Context& context, const ast::Show& show) {
  const bool is_spark = IsSpark(context);
  const std::string name = show.kind == Kind::kViews ? "viewName" : "tableName";
  Listing listing = is_spark ? Listing(SparkTableColumns(name)) : Listing{"tab_name"};
  for (const ListedTable& table : MatchingTables(context, show)) {
    if (is_spark) {
      listing.Add({table.summary.database, table.summary.name, table.is_temporary ? "true" : "false"});
    } else {
      listing.Add({table.summary.name});
    }
  }
  return listing;
}

std::string Information(Context& context, const catalog::Table& table, const ast::PartitionSpec& spec) {
  Details details = spec.empty() ? SparkDetails(table) : SparkDetails(table, GetPartition(context, table, spec));
  if (spec.empty()) {
    if (table.partition_key_count > 0) {
      details.emplace_back("Partition Columns", QuotedList(catalog::NamesOf(table.partition_keys())));
    }
    details.emplace_back("Schema", catalog::SparkSchemaTree(table.columns));
  }
  std::string text;
  for (const auto& [key, value] : details) text += Format("{}: {}\n", key, value);
  return text;
}

void AddHiveInformation(Context& context, const catalog::Table& table, const ast::PartitionSpec& spec,
                        Listing& listing) {
  const auto columns = [&](std::span<const Field> fields) {
    std::vector<std::string> parts;
    for (const Field& field : fields) parts.push_back(table.TypeName(field) + " " + field.name);
    return Join(parts, ", ");
  };
  const metastore::StorageDescriptor storage =
      spec.empty() ? table.record.storage : GetPartition(context, table, spec).storage;
  listing.Add({"tableName:" + table.name});
  listing.Add({"owner:" + table.record.owner});
  listing.Add({"location:" + (spec.empty() ? table.location : storage.location)});
  listing.Add({"inputformat:" + storage.input_format});
  listing.Add({"outputformat:" + storage.output_format});
  listing.Add({Format("columns:struct columns {{ {}}}", columns(table.data_columns()))});
  listing.Add({Format("partitioned:{}", table.partition_key_count > 0)});
  listing.Add({Format("partitionColumns:struct partition_columns {{ {}}}", columns(table.partition_keys()))});
  listing.Add({""});
}

Listing ShowTableExtended(Context& context, const ast::Show& show) {
  const bool is_hive = LayoutOf(context) == Layout::kHive;
  Schema columns = SparkTableColumns("tableName");
  columns.push_back({"information", kString});
  Listing listing = is_hive ? Listing{"tab_name"} : Listing(columns);
  const std::vector<ListedTable> tables = MatchingTables(context, show);
  if (tables.empty() && !show.partition.empty()) throw context.names.NoSuchTable({{show.pattern.value_or("")}});
  for (const auto& [summary, is_temporary, table] : tables) {
    if (is_hive) {
      AddHiveInformation(context, *table, show.partition, listing);
    } else {
      listing.Add({summary.database, summary.name, is_temporary ? "true" : "false",
                   Information(context, *table, show.partition)});
    }
  }
  return listing;
}

Listing ShowColumns(Context& context, const ast::Show& show) {
  ast::QualifiedName name = show.table;
  if (name.parts.size() == 1) {
    name.parts.insert(name.parts.begin(), show.database.parts.begin(), show.database.parts.end());
  } else if (!show.database.parts.empty() && context.names.ResolveDatabase(show.database).ToString() !=
                                                 context.names.Resolve(name).database.ToString()) {
    throw SqlError(kInvalidName, show.database.position, "SHOW COLUMNS names two different databases");
  }
  const catalog::TablePtr table = context.names.GetForDisplay(name);
  return OneColumn(IsSpark(context) ? "col_name" : "Field", catalog::NamesOf(table->columns), show.pattern);
}

// Hive's WHERE, ORDER BY and LIMIT, run as a query over the partitions' values.
std::vector<std::string> QueryPartitions(Context& context, const catalog::Table& table, const ast::Show& show,
                                         const std::vector<std::string>& names) {
  const auto literal = [](Value value) { return std::make_shared<ast::Expr>(ast::Literal{std::move(value)}); };
  ast::Values values;
  for (const std::string& name : names) {
    ast::Exprs& row = values.rows.emplace_back(ast::Exprs{literal(Value::String(name))});
    for (const std::string& stored : catalog::ValuesInName(table, name)) {
      row.push_back(
          literal(catalog::TypedPartitionValue(stored, table.partition_keys()[row.size() - 1].type, context.zone)));
    }
  }
  ast::Names columns = table.PartitionKeyNames();
  columns.insert(columns.begin(), "partition name");
  const ast::ExprPtr name = ParseExpression(QuoteName(columns.front()));
  const ast::FromItem from{.node = ast::DerivedTable{std::make_shared<ast::Query>(std::move(values))},
                           .alias = table.name,
                           .column_aliases = columns};
  ast::Query query{
      .body = ast::Select{.items = {name}, .from = std::make_shared<ast::FromItem>(from), .where = show.where},
      .order_by = show.order_by,
      .limit = show.limit};
  query.order_by.push_back({name});
  std::vector<std::string> kept;
  AnalyzerServices locally = context.analyzer();
  locally.cluster = nullptr;
  for (const auto& row : FetchRows(context, AnalyzeQuery(query, locally))) kept.push_back(row[0].string());
  return kept;
}

Listing ShowPartitions(Context& context, const ast::Show& show) {
  const catalog::TablePtr table = context.names.GetTable(show.table);
  auto lock = context.services.committer.LockForListing(RefOf(*table), context.stop);
  std::vector<std::string> names = SelectPartitionNames(context, *table, show.partition);
  lock.reset();
  if (!names.empty() && (show.where || show.limit || !show.order_by.empty())) {
    names = QueryPartitions(context, *table, show, names);
  }
  // The metastore has the keys in lower case, and Spark shows them as they were declared.
  for (const Field& key : table->partition_keys()) {
    const std::string lower = ToLower(key.name);
    for (size_t i = 0; lower != key.name && i < names.size(); ++i) {
      names[i] = ReplaceAll("/" + names[i], "/" + lower + "=", "/" + key.name + "=").substr(1);
    }
  }
  return OneColumn("partition", names);
}

Listing ShowTableProperties(Context& context, const ast::Show& show) {
  const catalog::TablePtr table = context.names.GetForDisplay(show.table);
  const metastore::Parameters properties = VisibleProperties(table->record.parameters);
  Listing listing = IsSpark(context) ? Listing{"key", "value"} : Listing{"prpt_name", "prpt_value"};
  for (const auto& [key, value] : properties) {
    if (!show.key || key == *show.key) listing.Add({key, value});
  }
  if (show.key && !properties.contains(*show.key)) {
    listing.Add({*show.key, Format("Table {} does not have property: {}", table->full_name(), *show.key)});
  }
  return listing;
}

Listing ShowCreateTable(Context& context, const ast::Show& show) {
  if (context.names.FindTemporaryView(show.table.parts)) {
    throw SqlError(kInvalidOperation, show.table.position, "SHOW CREATE TABLE cannot show a temporary view");
  }
  const catalog::TablePtr table = context.names.GetStored(show.table);
  if (show.modifier == "SERDE" && !table->provider.empty()) {
    throw SqlError(kInvalidOperation, "{} is a table USING {}, which has no SerDe", table->full_name(),
                   table->provider);
  }
  return OneColumn("createtab_stmt", std::array{CreateStatement(*table)});
}

Listing ShowFunctions(Context& context, const ast::Show& show) {
  const DatabaseName database = context.names.GetDatabase(show.database);
  std::set<std::string> names;
  const auto add = [&](const std::vector<FunctionSummary>& functions) {
    for (const FunctionSummary& function : functions) {
      const std::string_view bare = Split(function.name, '.').back();
      if (MatchesPattern(function.name, show.pattern) || MatchesPattern(bare, show.pattern))
        names.insert(function.name);
    }
  };
  if (show.modifier != "USER") add(SystemFunctions());
  if (show.modifier != "SYSTEM") add(UserFunctions(context.names, database));
  return OneColumn(IsSpark(context) ? "function" : "tab_name", std::vector(names.begin(), names.end()));
}

Listing ShowConf(const std::string& key) {
  const auto setting = std::ranges::find(KnownSettings(), key, &Setting::name);
  if (setting == KnownSettings().end()) throw SqlError(kInvalidSetting, "skep has no session setting {}", key);
  Listing listing{"default", "type", "desc"};
  listing.Add({setting->default_value, "STRING", setting->help});
  return listing;
}

Listing Show(Context& context, const ast::Show& show) {
  switch (show.kind) {
    case Kind::kDatabases: return ShowDatabases(context, show);
    case Kind::kCatalogs: return ShowCatalogs(context, show);
    case Kind::kCurrentDatabase: return ShowCurrentDatabase(context);
    case Kind::kTables:
    case Kind::kViews: return ShowTables(context, show);
    case Kind::kTableExtended: return ShowTableExtended(context, show);
    case Kind::kColumns: return ShowColumns(context, show);
    case Kind::kPartitions: return ShowPartitions(context, show);
    case Kind::kTableProperties: return ShowTableProperties(context, show);
    case Kind::kCreateTable: return ShowCreateTable(context, show);
    case Kind::kCreateDatabase:
      return OneColumn(
          "createdb_stmt",
          std::array{CreateStatement(context.names.GetRecord(context.names.ResolveDatabase(show.database)))});
    case Kind::kFunctions: return ShowFunctions(context, show);
    case Kind::kTrash: return ShowTrash(context, show);
    case Kind::kConf: return ShowConf(show.key.value_or(""));
  }
  std::unreachable();
}

}  // namespace

Command Compile(Context& context, const ast::Show& show) {
  if (show.kind != Kind::kPartitions) return Show(context, show).Finish(context);
  // It waits for a lock and may run a query, and only a statement that is running can be stopped.
  return {.schema = {{"partition", kString}}, .run = [&] { return Show(context, show).Finish(context).run(); }};
}

}  // namespace skep
