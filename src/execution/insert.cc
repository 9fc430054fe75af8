#include <algorithm>

#include "catalog/formats.h"
#include "common/strings.h"
#include "execution/access.h"
#include "execution/commands.h"
#include "execution/definitions.h"
#include "execution/partition_specs.h"
#include "execution/session_settings.h"
#include "execution/writes.h"
#include "sql/parser/parser.h"

namespace skep {
namespace {

/// One branch of an INSERT. A directory is written as a table that has no record.
struct Branch {
  catalog::TablePtr table;
  plan::Query query;
  write::WriteOptions options;
  bool is_directory = false;
};

void CheckDynamicKeys(const Context& context, const catalog::Table& table, const ast::InsertIntoTable& insert,
                      const catalog::PartitionSpec& spec) {
  if (!insert.partition.empty() && insert.partition.size() != spec.size()) {
    throw SqlError(kInvalidQuery, "The PARTITION clause must name every key of {}: {}", table.full_name(),
                   Join(table.PartitionKeyNames(), ", "));
  }
  if (FixesEveryKey(spec)) return;
  if (!std::ranges::is_partitioned(spec, &std::optional<std::string>::has_value)) {
    throw SqlError(kInvalidQuery, "A partition key with a value cannot come after one without. The keys of {} are: {}",
                   table.full_name(), Join(table.PartitionKeyNames(), ", "));
  }
  if (insert.if_not_exists) throw SqlError(kInvalidQuery, "IF NOT EXISTS needs a value for every partition key");
  if (!table.provider.empty()) return;
  if (!context.settings->GetBool(kDynamicPartitions)) {
    throw SqlError(kInvalidQuery, "Every partition key needs a value while {} is false", kDynamicPartitions.name);
  }
  if (!spec.front() && EqualsIgnoreCase(context.settings->Get(kDynamicPartitionMode), "strict")) {
    throw SqlError(kInvalidQuery, "The first partition key needs a value while {} is strict",
                   kDynamicPartitionMode.name);
  }
}

write::Replace ReplaceMode(const Context& context, const catalog::Table& table, bool overwrite) {
  if (!overwrite) return write::Replace::kNothing;
  if (table.provider.empty()) return write::Replace::kWrittenPartitions;
  const std::string mode = catalog::FormatOf(table, table.record.storage)
                               .Get("partitionOverwriteMode", context.settings->Get(kOverwriteMode));
  return EqualsIgnoreCase(Trim(mode), "static") ? write::Replace::kMatchingPartitions
                                                : write::Replace::kWrittenPartitions;
}

ast::ExprPtr DefaultExpression(const catalog::Table& table, const Field& column) {
  const std::string sql = table.DefaultOf(column).current;
  return ParseExpression(
      Format("CAST({}\n AS {})", sql.empty() ? "NULL" : sql, catalog::TypeToSql(column.type.WithoutStringLimits())));
}

// Puts the column's default where the word DEFAULT stands in a row of VALUES or in the select list.
ast::Query ExpandDefaults(ast::Query query, const catalog::Table& table, std::span<const size_t> targets) {
  const auto expand = [&](ast::Exprs& row) {
    for (size_t i = 0; i < row.size() && row.size() == targets.size(); ++i) {
      const auto* name = row[i]->As<ast::ColumnName>();
      if (name && !name->is_quoted && name->parts.size() == 1 && EqualsIgnoreCase(name->parts[0], "default")) {
        row[i] = DefaultExpression(table, table.columns[targets[i]]);
      }
    }
  };
  if (auto* values = std::get_if<ast::Values>(&query.body)) std::ranges::for_each(values->rows, expand);
  if (auto* select = std::get_if<ast::Select>(&query.body)) expand(select->items);
  return query;
}

// BY NAME pairs the fields of structs by name too, and a cast pairs them by position.
void CheckFieldOrder(const DataType& from, const Field& column, const DataType& to) {
  if (from.kind() != to.kind()) return;
  for (size_t i = 0; i < std::min(from.fields().size(), to.fields().size()); ++i) {
    if (!EqualsIgnoreCase(from.fields()[i].name, to.fields()[i].name)) {
      throw SqlError(kUnsupported, "The fields for the column `{}` must have the table's names and order: {}",
                     column.name, to.ToSql());
    }
    CheckFieldOrder(from.fields()[i].type, column, to.fields()[i].type);
  }
}

// For each column of the query, the column of the table that it fills.
std::vector<size_t> TargetColumns(Context& context, const catalog::Table& table, const ast::InsertIntoTable& insert,
                                  const ast::Query& query, const std::vector<bool>& is_fixed) {
  const Schema given = insert.by_name ? AnalyzeQuery(query, context.analyzer()).schema : Schema();
  for (const Field& column : given)
    CheckFieldOrder(column.type, column, table.columns[table.GetColumn(column.name)].type);
  const ast::Names names = insert.by_name ? catalog::NamesOf(given) : insert.columns;
  catalog::CheckDistinctNames(names);
  std::vector<size_t> targets;
  for (const std::string& name : names) {
    targets.push_back(table.GetColumn(name));
    if (is_fixed[targets.back()]) {
      throw SqlError(kInvalidQuery, "The column `{}` has its value in the PARTITION clause already", name);
    }
  }
  for (size_t i = 0; i < is_fixed.size() && names.empty(); ++i) {
    if (!is_fixed[i]) targets.push_back(i);
  }
  return targets;
}

Branch CompileBranch(Context& context, const ast::InsertIntoTable& insert, const ast::QueryPtr& syntax) {
  const catalog::TablePtr table = context.names.GetTable(insert.table);
  CheckWritable(*table);
  const catalog::PartitionSpec spec = ResolveSpec(context, *table, insert.partition);
  CheckDynamicKeys(context, *table, insert, spec);

  const Schema& columns = table->columns;
  const size_t first_key = table->data_columns().size();
  std::vector<bool> is_fixed(first_key);
  for (const std::optional<std::string>& value : spec) is_fixed.push_back(value.has_value());
  const std::vector<size_t> targets = TargetColumns(context, *table, insert, *syntax, is_fixed);
  const ast::Query query = ExpandDefaults(*syntax, *table, targets);

  std::vector<ColumnSource> sources;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (const auto target = std::ranges::find(targets, i); target != targets.end()) {
      sources.emplace_back(static_cast<size_t>(target - targets.begin()));
    } else if (is_fixed[i]) {
      sources.emplace_back(catalog::TypedPartitionValue(*spec[i - first_key], columns[i].type, context.zone));
    } else {
      sources.emplace_back(
          AnalyzeConstant(*DefaultExpression(*table, columns[i]), context.analyzer(), columns[i].type));
    }
  }
  return {.table = table,
          .query = AnalyzeInsertQuery(query, columns, sources, targets.size(), context.analyzer()),
          .options = write::WriteOptions{.replace = ReplaceMode(context, *table, insert.overwrite),
                                         .spec = spec,
                                         .if_not_exists = insert.if_not_exists}};
}

Branch CompileBranch(Context& context, const ast::InsertIntoDirectory& insert, const ast::QueryPtr& syntax) {
  std::string path = insert.path;
  for (const auto& [key, value] : insert.format.options) {
    if (EqualsIgnoreCase(key, catalog::kPathKey)) path = value;
  }
  Branch branch{.query = AnalyzeQuery(*syntax, context.analyzer()), .is_directory = true};
  metastore::Table record{.database = "directory", .name = path};
  ApplyFormat(context, insert.format, record);
  catalog::Table table = *catalog::ReadTable({}, std::move(record));
  table.location =
      context.names.access().ResolvePath(insert.is_local ? storage::NormalizePath(path) : path, privileges::kOwnership);
  table.columns = branch.query.schema;
  if (catalog::FormatOf(table, table.record.storage).kind != storage::FormatKind::kDelimited) {
    catalog::CheckDistinctNames(catalog::NamesOf(table.columns));
    CheckColumns(table.columns, 0, table.record);
  }
  branch.table = std::make_shared<catalog::Table>(std::move(table));
  return branch;
}

std::vector<plan::ScanId> ScansOfTarget(const Branch& branch) {
  std::vector<plan::ScanId> scans;
  for (const plan::TableScan& scan : plan::FindScans(branch.query)) {
    if (static_cast<const catalog::Table&>(*scan.table).location == branch.table->location) scans.push_back(scan.id);
  }
  return scans;
}

void NoteEarlierPartitions(Branch& branch) {
  const catalog::Table& table = *branch.table;
  const bool replaces_partitions = branch.options.replace != write::Replace::kNothing && table.partition_key_count > 0;
  if (!replaces_partitions || ScansOfTarget(branch).empty()) return;
  branch.options.earlier_partitions = table.store->ListPartitionNames(table.record.full_name(), {});
  std::ranges::sort(branch.options.earlier_partitions);
}

void Commit(Context& context, const Branch& branch, const StagedRows& rows) {
  write::Committer& committer = context.services.committer;
  if (branch.is_directory) {
    // Somebody may have made a table there while the query ran.
    context.names.access().ResolvePath(branch.table->location, privileges::kOwnership);
    return committer.OverwriteDirectory(branch.table->location, *rows.staging, rows.written, context.stop);
  }
  write::WriteOptions options = branch.options;
  for (const plan::ScanId scan : ScansOfTarget(branch)) options.scans.push_back(&rows.sources.at(scan));
  committer.Insert(RefOf(*branch.table), *rows.staging, rows.written, options, context.stop);
}

// Every query runs before anything is committed, so that no branch reads another's rows or outlives its failure.
int64_t RunBranches(Context& context, std::vector<Branch> branches) {
  std::erase_if(branches, [&](const Branch& branch) {
    return branch.options.if_not_exists && branch.table->partition_key_count > 0 &&
           !catalog::MatchPartitions(*branch.table, branch.options.spec, context.zone).empty();
  });
  std::ranges::for_each(branches, NoteEarlierPartitions);
  std::vector<StagedRows> staged;
  for (const Branch& branch : branches) staged.push_back(StageRows(context, *branch.table, branch.query));
  context.CheckStop();
  int64_t rows = 0;
  for (size_t i = 0; i < branches.size(); ++i) {
    Commit(context, branches[i], staged[i]);
    context.stop = {};  // The statement has begun to take effect, so it goes on to the end.
    rows += staged[i].written.rows();
  }
  return rows;
}

}  // namespace

Command Compile(Context& context, const ast::Insert& insert) {
  Command command;
  std::vector<Branch> branches;
  for (const ast::Insert::Branch& branch : insert.branches) {
    try {
      const auto compile = [&](const auto& target) { return CompileBranch(context, target, branch.query); };
      branches.push_back(std::visit(compile, branch.target));
    } catch (const SqlError& error) {
      throw error.At(branch.position);
    }
    command.queries.push_back(branches.back().query);
  }
  command.run = [&context, branches = std::move(branches)] { return RunBranches(context, branches); };
  return command;
}

}  // namespace skep
