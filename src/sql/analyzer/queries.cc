#include "sql/analyzer/queries.h"

#include <algorithm>

#include "common/overloaded.h"
#include "common/strings.h"
#include "functions/cast.h"
#include "functions/row_kernel.h"
#include "sql/analyzer/builder.h"
#include "sql/analyzer/limits.h"
#include "sql/analyzer/select.h"
#include "sql/analyzer/values.h"

namespace skep::analyzer {
namespace {

constexpr Setting kRecursionLimit{"spark.sql.cteRecursionLevelLimit", "100",
                                  "How many times a recursive CTE may recur; -1 for no limit."};

void RequireWidth(const Rowset& rows, size_t width, Position position) {
  if (rows.columns.size() == width) return;
  throw SqlError(kColumnCountMismatch, position, "The first query has {} columns, but this one has {}", width,
                 rows.columns.size());
}

/// Casts one column of every branch to their common type. Branches join one by one, so a value may be cast several
/// times: 1, then 2.5, then 'a' makes '1.0'.
DataType Widen(std::span<Rowset> branches, size_t column, const ast::SetOperation& set, const Context& context) {
  DataType common = branches[0].columns[column].expr->type;
  for (size_t next = 1; next < branches.size(); ++next) {
    const std::vector<DataType> pair = {common, branches[next].columns[column].expr->type};
    const std::optional<DataType> wider = CommonType(pair);
    if (!wider) {
      throw SqlError(kTypeMismatch, set.inputs[next]->position, "Column {} is {} here, but {} before", column + 1,
                     pair[1].ToSql(), pair[0].ToSql());
    }
    for (size_t i = *wider == common ? next : 0; i <= next; ++i) {
      ExprPtr& value = branches[i].columns[column].expr;
      value = MakeCast(value, *wider, context.environment);
    }
    common = *wider;
  }
  return common;
}

/// The CHAR or VARCHAR limit of a column in the first branch.
const Field* SharedDeclaration(std::span<const Rowset> branches, size_t column, const ast::SetOperation& set,
                               Analysis& analysis) {
  const Field* first = branches[0].columns[column].declaration;
  if (!first || first->type.limit() == StringLimit::kNone) return nullptr;
  const auto agrees = [&](const Rowset& branch) {
    const Field* own = branch.columns[column].declaration;
    const auto is_own = [&](const Field& field) { return &field == own; };
    return own && own->type == first->type && std::ranges::none_of(analysis.loose_declarations, is_own);
  };
  if (set.kind != ast::SetOperation::Kind::kUnion || std::ranges::all_of(branches, agrees)) return first;
  return &analysis.loose_declarations.emplace_back(*first);
}

Rowset PlanSetOperation(const ast::SetOperation& set, const Context& context) {
  CheckBranches(set.inputs.size());
  std::vector<Rowset> branches;
  for (const ast::QueryPtr& input : set.inputs) {
    branches.push_back(PlanQuery(*input, context));
    RequireWidth(branches.back(), branches.front().columns.size(), input->position);
  }
  const bool compares_rows = set.kind != ast::SetOperation::Kind::kUnion || !set.keeps_duplicates;
  NamedColumns columns;
  std::vector<plan::OutputColumn> output;
  for (const NamedColumn& first : branches.front().columns) {
    const DataType common = Widen(branches, columns.size(), set, context);
    if (compares_rows) RequireComparable(common, "A set operation");
    output.push_back(context.analysis.NewColumn(common));
    const Field* declaration =
        common.Is(kString) ? SharedDeclaration(branches, columns.size(), set, context.analysis) : nullptr;
    columns.push_back({.name = first.name, .expr = output.back().Ref(), .declaration = declaration});
  }
  std::vector<plan::NodePtr> inputs;
  for (Rowset& branch : branches) inputs.push_back(Materialize(context.analysis, std::move(branch)).node);
  const plan::SetOperation operation{static_cast<plan::SetOperation::Kind>(set.kind), set.keeps_duplicates};
  return {plan::MakeNode(operation, std::move(inputs), std::move(output)), std::move(columns)};
}

Rowset PlanBody(const ast::Query& query, const Context& context) {
  const auto finish = [&](Rowset rows) { return PlanOrdering(std::move(rows), query, context); };
  return std::visit(Overloaded{
                        [&](const ast::Select& select) { return PlanSelect(select, query, context); },
                        [&](const ast::SetOperation& set) { return finish(PlanSetOperation(set, context)); },
                        [&](const ast::Values& values) { return finish(PlanValues(values, context)); },
                        [&](const ast::NestedQuery& nested) { return finish(PlanQuery(*nested.query, context)); },
                    },
                    query.body);
}

/// The level of the rows that a recursive step is making: one more than that of those it reads.
ExprPtr NextLevel(plan::CteId id, std::span<const plan::OutputColumn> columns, int64_t limit, const Context& context) {
  std::vector<plan::OutputColumn> read;
  for (const plan::OutputColumn& column : columns) read.push_back(context.analysis.NewColumn(column.type));
  const ExprPtr deepest = MakeAggregate({.native_name = "max"}, kBigInt, {read.back().Ref()});
  const plan::NodePtr level =
      plan::MakeNode(plan::Aggregate{.aggregates = {deepest}}, {plan::MakeNode(plan::CteRef{id}, {}, read)},
                     {context.analysis.NewColumn(kBigInt)});
  return RowCall(
      kBigInt, {MakeExpr(expr::Subquery{expr::Subquery::Kind::kScalar, level}, kBigInt, {})}, [limit](int64_t last) {
        if (last < limit || limit < 0) return last + 1;
        throw SqlError(kLimitExceeded, "A recursive CTE went past {} levels; see {}", limit, kRecursionLimit.name);
      });
}

/// Nothing if the CTE does not refer to itself.
std::optional<Rowset> PlanRecursion(const ast::Cte& cte, const Context& context) {
  const ast::Query& query = *cte.query;
  const auto* set = query.As<ast::SetOperation>();
  if (!set || set->kind != ast::SetOperation::Kind::kUnion || set->inputs.size() != 2 || !query.with.empty()) {
    return std::nullopt;
  }
  Analysis& analysis = context.analysis;
  Rowset rows = PlanQuery(*set->inputs[0], context);
  ApplyColumnAliases(rows.columns, cte.column_aliases, cte.position);
  rows.columns.push_back({.expr = MakeLiteral(Value::Integer(1, kBigInt)), .is_hidden = true});
  rows = Materialize(analysis, std::move(rows));

  size_t references = 0;
  const CteScope self{cte.name, analysis.NewId(), rows.columns, false, references, context.ctes};
  Context inner = context;
  inner.ctes = &self;
  Rowset step = PlanQuery(*set->inputs[1], inner);
  if (references == 0) return std::nullopt;
  if (!set->keeps_duplicates || query.limit || query.offset || !query.order_by.empty()) {
    throw SqlError(kUnsupported, cte.position, "A recursive CTE must be one plain UNION ALL");
  }
  RequireWidth(step, rows.columns.size() - 1, set->inputs[1]->position);
  for (size_t i = 0; i < step.columns.size(); ++i) {
    const std::vector<DataType> pair = {rows.columns[i].expr->type, step.columns[i].expr->type};
    if (CommonType(pair) != pair[0]) {
      throw SqlError(kTypeMismatch, set->inputs[1]->position,
                     "Column {} of `{}` starts as {}, but recurs as {}; add a CAST", i + 1, cte.name, pair[0].ToSql(),
                     pair[1].ToSql());
    }
    step.columns[i].expr = MakeCast(step.columns[i].expr, pair[0], context.environment);
  }
  const int64_t limit = cte.max_recursion.value_or(context.environment.settings.GetInt(kRecursionLimit));
  step.columns.push_back({.expr = context.environment.for_cluster
                                      ? MakeNull(kBigInt)
                                      : NextLevel(self.id, rows.node->output, limit, context)});
  const plan::NodePtr next = Materialize(analysis, std::move(step)).node;
  rows.node = plan::MakeNode(plan::Recursion{self.id, limit}, {rows.node, next}, rows.node->output);
  rows.columns.pop_back();
  return Materialize(analysis, std::move(rows));
}

/// The CTE's name is its own throughout its query, and never a table's. Without columns, it cannot be read.
Rowset PlanRecursiveCte(const ast::Cte& cte, const Context& context) {
  size_t references = 0;
  const CteScope unreadable{.name = cte.name, .references = references, .next = context.ctes};
  Context inner = context;
  inner.ctes = &unreadable;
  if (std::optional<Rowset> rows = PlanRecursion(cte, inner)) return *std::move(rows);
  return PlanQuery(*cte.query, inner);
}

Rowset PlanWith(const ast::Query& query, size_t first_cte, const Context& context) {
  CheckStackRoom();
  if (first_cte == query.with.size()) return PlanBody(query, context);
  const ast::Cte& cte = query.with[first_cte];
  const auto is_namesake = [&](const ast::Cte& other) { return EqualsIgnoreCase(other.name, cte.name); };
  if (std::ranges::any_of(std::span(query.with).first(first_cte), is_namesake)) {
    throw SqlError(kInvalidQuery, cte.position, "WITH defines `{}` twice", cte.name);
  }
  Rowset definition = query.is_recursive ? PlanRecursiveCte(cte, context) : PlanQuery(*cte.query, context);
  ApplyColumnAliases(definition.columns, cte.column_aliases, cte.position);

  size_t references = 0;
  const CteScope scope{cte.name,    context.analysis.NewId(), definition.columns, definition.is_sorted, references,
                       context.ctes};
  Context inner = context;
  inner.ctes = &scope;
  Rowset rows = PlanWith(query, first_cte + 1, inner);
  if (references > 0) {
    rows.node = plan::MakeNode(plan::With{scope.id, references}, {definition.node, rows.node}, rows.node->output);
  }
  return rows;
}

}  // namespace

Rowset PlanQuery(const ast::Query& query, const Context& context) try {
  CheckCtes(query.with.size());
  Rowset rows = PlanWith(query, 0, context);
  CheckPlanSize(context.analysis);
  if (!query.limit && !query.offset) return rows;
  plan::Limit limit;
  if (query.limit) limit.count = BindCount(*query.limit, context, "LIMIT");
  if (query.offset) limit.offset = BindCount(*query.offset, context, "OFFSET");
  rows.node = AddStep(rows.node, limit);
  return rows;
} catch (const SqlError& error) {
  if (error.position().line != 0) throw;
  throw error.At(query.position);
}

void ApplyColumnAliases(NamedColumns& columns, const ast::Names& aliases, Position position) {
  if (aliases.empty()) return;
  if (aliases.size() != columns.size()) {
    throw SqlError(kColumnCountMismatch, position, "There are {} aliases for {} columns", aliases.size(),
                   columns.size());
  }
  for (size_t i = 0; i < columns.size(); ++i) columns[i].name = aliases[i];
}

}  // namespace skep::analyzer
