#include <algorithm>

#include "common/strings.h"
#include "execution/alter_table.h"
#include "execution/definitions.h"

namespace skep {
namespace {

catalog::TypedColumns DataColumns(const catalog::Table& table) {
  for (const auto& [column, type] : table.unknown_types) {
    throw SqlError(kUnsupported, "skep cannot change the columns of {}: `{}` is of type {}", table.full_name(), column,
                   type);
  }
  return {.columns = {table.data_columns().begin(), table.data_columns().end()}, .defaults = table.defaults};
}

void Store(const catalog::Table& table, catalog::TypedColumns schema, metastore::Table& record) {
  schema.columns.insert(schema.columns.end(), table.partition_keys().begin(), table.partition_keys().end());
  CheckColumns(schema.columns, table.partition_key_count, record);
  catalog::WriteColumns(schema, table.partition_key_count, record);
}

// Spark refuses these for its own tables, whose files name their columns; only Hive's tables have Hive's meaning.
void RequireHiveTable(const catalog::Table& table, std::string_view action) {
  if (table.provider.empty()) return;
  throw SqlError(kUnsupported, "A table USING {} cannot {}. Copy it with CREATE TABLE ... AS SELECT", table.provider,
                 action);
}

}  // namespace

void AlterColumns(Context& context, const catalog::Table& table, const ast::alter::AddColumns& add,
                  metastore::Table& record) {
  if (add.replaces) RequireHiveTable(table, "have its columns replaced");
  catalog::TypedColumns schema = add.replaces ? catalog::TypedColumns{} : DataColumns(table);
  for (ast::ColumnDefinition column : add.columns) {
    if (column.not_null) throw SqlError(kUnsupported, column.position, "A column that is added cannot be NOT NULL");
    if (column.default_value && table.provider.empty()) {
      throw SqlError(kUnsupported, column.position, "A column that is added to a Hive table cannot have a DEFAULT");
    }
    column.place.reset();  // As in Spark: in the middle, it would shift the columns of text files.
    AddColumn(context, column, schema);
  }
  Store(table, std::move(schema), record);
}

void AlterColumns(Context& context, const catalog::Table& table, const ast::alter::ChangeColumn& change,
                  metastore::Table& record) {
  catalog::TypedColumns schema = DataColumns(table);
  const size_t index = table.GetColumn(change.column);
  if (index >= schema.columns.size()) {
    throw SqlError(kInvalidOperation, "`{}` is a partition key, which cannot be changed", change.column);
  }
  if (change.not_null) throw SqlError(kUnsupported, "Tables in a Hive metastore have no NOT NULL to set or drop");
  Field column = schema.columns[index];
  const bool renames = change.new_name && !EqualsIgnoreCase(*change.new_name, column.name);
  const bool retypes = change.type && !EqualsIgnoreCase(change.type->ToString(), column.type.ToString());
  if (renames || retypes || change.place) {
    RequireHiveTable(table, "have a column renamed, moved or retyped");
    if (!change.new_name || !change.type) {
      throw SqlError(kUnsupported,
                     "To rename, move or retype a column of a Hive table, use CHANGE COLUMN old new type");
    }
  }
  const std::optional<catalog::Bucketing> bucketing = table.bucketing();
  if ((renames || retypes) && bucketing && std::ranges::contains(bucketing->columns, ToLower(column.name))) {
    throw SqlError(kInvalidOperation, "{} is bucketed by `{}`, which cannot be changed", table.full_name(),
                   column.name);
  }

  catalog::ColumnDefault value = table.DefaultOf(column);
  schema.defaults.erase(ToLower(column.name));
  if (renames) column.name = *change.new_name;
  if (retypes) column.type = *change.type;
  if (change.comment) column.comment = *change.comment;
  if (change.drops_default) value.current.clear();
  if (change.default_value) value.current = MakeDefault(context, *change.default_value, column).current;
  if (!value.current.empty() || !value.existing.empty()) schema.defaults[ToLower(column.name)] = value;

  if (change.place) {
    schema.columns.erase(schema.columns.begin() + static_cast<ptrdiff_t>(index));
    PlaceColumn(std::move(column), change.place, schema.columns);
  } else {
    schema.columns[index] = std::move(column);
  }
  Store(table, std::move(schema), record);
}

}  // namespace skep
