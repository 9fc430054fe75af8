#include <algorithm>

#include "common/overloaded.h"
#include "common/strings.h"
#include "functions/cast.h"
#include "sql/analyzer/builder.h"
#include "sql/analyzer/file_names.h"
#include "sql/analyzer/from.h"
#include "sql/analyzer/queries.h"
#include "sql/parser/parser.h"

namespace skep::analyzer {
namespace {

Rowset PlanCteRef(const CteScope& cte, const Context& context) {
  if (cte.columns.empty()) {
    throw SqlError(kUnsupported, "`{}` can refer to itself only in the second of two branches of a plain UNION ALL",
                   cte.name);
  }
  ++cte.references;
  std::vector<plan::OutputColumn> output;
  NamedColumns columns;
  for (const NamedColumn& column : cte.columns) {
    output.push_back(context.analysis.NewColumn(column.expr->type));
    if (!column.is_hidden)
      columns.push_back({column.name, output.back().Ref(), {std::string(cte.name)}, false, column.declaration});
  }
  return {plan::MakeNode(plan::CteRef{cte.id}, {}, std::move(output)), std::move(columns), cte.is_sorted};
}

Rowset PlanScan(const plan::TablePtr& table, const Context& context) {
  std::vector<plan::OutputColumn> output;
  NamedColumns columns;
  for (const Field& field : table->columns) {
    output.push_back(context.analysis.NewColumn(field.type.WithoutStringLimits()));
    columns.push_back({field.name, output.back().Ref(), {table->database, table->name}, false, &field});
  }
  if (context.analysis.file_names == Analysis::FileNames::kScanned) {
    for (const auto& [name, type] : {std::pair(kFileNameColumn, kString), std::pair(kFileSizeColumn, kBigInt)}) {
      output.push_back(context.analysis.NewColumn(type));
      columns.push_back({.name = std::string(name),
                         .expr = output.back().Ref(),
                         .qualifier = {table->database, table->name},
                         .is_hidden = true,
                         .is_virtual = true});
    }
  }
  return {plan::MakeNode(plan::Scan{context.analysis.NewId(), table}, {}, std::move(output)), std::move(columns)};
}

/// The query's columns as the view declares them. Its tables may have gained columns since it was made.
NamedColumns DeclaredColumns(const View& view, const NamedColumns& found, const Context& context) {
  NamedColumns columns;
  for (size_t i = 0; i < view.columns.size(); ++i) {
    const NamedColumn* source = view.query_column_names.empty() && i < found.size() ? &found[i] : nullptr;
    if (!view.query_column_names.empty()) {
      const auto is_wanted = [&](std::string_view name) {
        return EqualsIgnoreCase(name, view.query_column_names.at(i));
      };
      auto namesakes_before = std::ranges::count_if(std::span(view.query_column_names).first(i), is_wanted);
      for (const NamedColumn& column : found) {
        if (is_wanted(column.name) && namesakes_before-- == 0) source = &column;
      }
    }
    const Field& declared = view.columns[i];
    if (!source) throw SqlError(kUnresolvedColumn, "Its query no longer gives the column `{}`", declared.name);
    const ExprPtr value =
        MakeCast(source->expr, declared.type.WithoutStringLimits(), context.environment, CastMode::kStore);
    columns.push_back(
        {.name = declared.name, .expr = value, .declaration = value == source->expr ? source->declaration : nullptr});
  }
  return columns;
}

Rowset PlanView(const View& view, const Context& context) {
  Settings settings = context.environment.settings;
  for (const auto& [name, value] : view.settings) settings.Set(name, value);
  const auto zone = view.settings.find(kSessionTimeZone.name);
  const SqlEnvironment& session = context.environment;
  const SqlEnvironment environment{settings,           zone == view.settings.end() ? session.time_zone : zone->second,
                                   session.user,       session.database,
                                   session.now_micros, session.for_cluster};
  Context inner = context.InDefinition(environment);
  inner.default_database = view.default_database;
  inner.sees_temporary = view.database.empty();
  if (!view.database.empty()) inner.stored_view = &view;
  try {
    Rowset rows = PlanQuery(*ParseQuery(view.sql), inner);
    if (!view.columns.empty()) rows.columns = DeclaredColumns(view, rows.columns, inner);
    for (NamedColumn& column : rows.columns) column.qualifier = {view.database, view.name};
    return Materialize(context.analysis, std::move(rows));
  } catch (const SqlError& error) {
    if (context.definition_depth > 0 && error.kind() == kLimitExceeded) throw;
    throw SqlError(error.kind(), "In the view `{}`: {}", view.name, error.message());
  }
}

}  // namespace

Rowset PlanTableName(const ast::QualifiedName& name, const Context& context) {
  Catalog& catalog = context.analysis.catalog();
  std::optional<Relation> relation;
  if (name.parts.size() == 1) {
    for (const CteScope* cte = context.ctes; cte; cte = cte->next) {
      if (EqualsIgnoreCase(cte->name, name.parts[0])) return PlanCteRef(*cte, context);
    }
    if (context.sees_temporary) relation = catalog.FindTemporary(ToLower(name.parts[0]));
  }
  if (!relation) relation = catalog.Get(name.parts, context.default_database, context.stored_view);
  return std::visit(Overloaded{[&](const plan::TablePtr& table) { return PlanScan(table, context); },
                               [&](const View& view) { return PlanView(view, context); }},
                    *relation);
}

}  // namespace skep::analyzer
