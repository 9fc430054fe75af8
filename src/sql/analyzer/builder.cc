#include "sql/analyzer/builder.h"

#include <algorithm>
#include <unordered_set>

namespace skep::analyzer {
namespace {

void FindRepeatedVolatile(const ExprPtr& expression, std::unordered_set<const Expr*>& seen, Exprs& repeated) {
  if (!expression->is_volatile || expression->As<expr::Lambda>()) return;
  if (seen.insert(expression.get()).second) {
    ForEachChild(*expression, [&](const ExprPtr& child) { FindRepeatedVolatile(child, seen, repeated); });
  } else if (!std::ranges::contains(repeated, expression)) {
    repeated.push_back(expression);
  }
}

/// The operands and keys of window functions that hold window functions themselves.
void FindInnerWindows(const ExprPtr& expression, std::unordered_set<const Expr*>& seen, Exprs& inner) {
  if (!expression->has_window || !seen.insert(expression.get()).second) return;
  ForEachChild(*expression, [&](const ExprPtr& child) {
    if (!expression->As<expr::Aggregate>()) return FindInnerWindows(child, seen, inner);
    if (child->has_window && !std::ranges::contains(inner, child)) inner.push_back(child);
  });
}

/// Makes columns of the parts of `exprs` that `find` gathers, and has `exprs` read those.
plan::NodePtr ComputeBelow(Analysis& analysis, plan::NodePtr input, Exprs& exprs, decltype(&FindInnerWindows) find) {
  std::unordered_set<const Expr*> seen;
  Exprs parts;
  for (const ExprPtr& each : exprs) find(each, seen, parts);
  if (parts.empty()) return input;
  Exprs columns = parts;
  input = AddColumns(analysis, std::move(input), columns);
  Rewriter rewriter;
  for (size_t i = 0; i < parts.size(); ++i) rewriter.Replace(parts[i], columns[i]);
  for (ExprPtr& each : exprs) each = rewriter.Apply(each);
  return input;
}

plan::NodePtr Project(Analysis& analysis, plan::NodePtr input, std::vector<plan::OutputColumn> output, Exprs added) {
  input = ShareVolatile(analysis, std::move(input), added);
  input = ComputeBelow(analysis, std::move(input), added, FindInnerWindows);
  Exprs exprs = RefsTo(output);
  for (ExprPtr& each : added) {
    output.push_back(analysis.NewColumn(each->type));
    exprs.push_back(std::move(each));
  }
  return plan::MakeNode(plan::Project{std::move(exprs)}, {std::move(input)}, std::move(output));
}

ExprPtr IsPresent(const ExprPtr& value) {
  return MakeOperator(expr::Operator::kNot, {MakeOperator(expr::Operator::kIsNull, {value})});
}

/// Each value behind a flag that is false for NULL.
ExprPtr FlaggedRecord(Analysis& analysis, const Exprs& values) {
  Exprs parts;
  for (const ExprPtr& value : values) parts.append_range(Exprs{IsPresent(value), Sortable(analysis, value)});
  Schema fields;
  for (const ExprPtr& part : parts) fields.push_back({"", part->type});
  return MakeOperator(expr::Operator::kStruct, std::move(parts), DataType::Struct(std::move(fields)));
}

}  // namespace

plan::NodePtr SingleRow() { return plan::MakeNode(plan::SingleRow{}, {}, {}); }

Exprs RefsTo(std::span<const plan::OutputColumn> columns) {
  Exprs refs;
  for (const plan::OutputColumn& column : columns) refs.push_back(column.Ref());
  return refs;
}

Exprs ExprsOf(std::span<const NamedColumn> columns) {
  Exprs exprs;
  for (const NamedColumn& column : columns) exprs.push_back(column.expr);
  return exprs;
}

std::vector<DataType> TypesOf(const Exprs& exprs) {
  std::vector<DataType> types;
  for (const ExprPtr& each : exprs) types.push_back(each->type);
  return types;
}

ExprPtr AllOf(Exprs conditions) {
  return conditions.size() == 1 ? conditions[0] : MakeOperator(expr::Operator::kAnd, std::move(conditions));
}

plan::NodePtr AddProject(Analysis& analysis, plan::NodePtr input, Exprs exprs) {
  return Project(analysis, std::move(input), {}, std::move(exprs));
}

plan::NodePtr AddColumns(Analysis& analysis, plan::NodePtr input, Exprs& exprs) {
  plan::NodePtr extended = Project(analysis, input, input->output, exprs);
  exprs = RefsTo(std::span(extended->output).last(exprs.size()));
  return extended;
}

plan::NodePtr ShareVolatile(Analysis& analysis, plan::NodePtr input, Exprs& exprs) {
  return ComputeBelow(analysis, std::move(input), exprs, FindRepeatedVolatile);
}

plan::NodePtr AddFilter(Analysis& analysis, plan::NodePtr input, ExprPtr condition) {
  Exprs conditions = {std::move(condition)};
  input = ShareVolatile(analysis, std::move(input), conditions);
  return AddStep(std::move(input), plan::Filter{conditions[0]});
}

plan::NodePtr AddStep(plan::NodePtr input, plan::Node::Operation operation) {
  return plan::MakeNode(std::move(operation), {input}, input->output);
}

plan::NodePtr AddSort(Analysis& analysis, plan::NodePtr input, std::vector<SortKey> keys) {
  for (SortKey& key : keys) key.expr = Sortable(analysis, key.expr);
  return AddStep(std::move(input), plan::Sort{std::move(keys)});
}

Rowset Materialize(Analysis& analysis, Rowset rows) {
  const auto is_output = [](const NamedColumn& column, const plan::OutputColumn& output) {
    const auto* ref = column.expr->As<expr::ColumnRef>();
    return ref && ref->id == output.id;
  };
  if (std::ranges::equal(rows.columns, rows.node->output, is_output)) return rows;
  rows.node = AddProject(analysis, rows.node, ExprsOf(rows.columns));
  for (size_t i = 0; i < rows.columns.size(); ++i) rows.columns[i].expr = rows.node->output[i].Ref();
  return rows;
}

ExprPtr Sortable(Analysis& analysis, const ExprPtr& key) {
  const DataType& type = key->type;
  if (type.Contains(kMap) || type.Contains(kCalendarInterval)) {
    throw SqlError(kTypeMismatch, "Values of type {} have no order", type.ToSql());
  }
  if (analysis.services().environment.for_cluster) return key;
  if (type.Is(kStruct)) {
    Exprs fields;
    for (size_t i = 0; i < type.fields().size(); ++i) fields.push_back(MakeGetField(key, i));
    const ExprPtr record = FlaggedRecord(analysis, fields);
    return MakeOperator(expr::Operator::kCase, {IsPresent(key), record, MakeNull(record->type)}, record->type);
  }
  if (!type.Is(kArray)) return key;
  const plan::OutputColumn element = analysis.NewColumn(type.element());
  return ForEachElement(key, element, FlaggedRecord(analysis, {element.Ref()}));
}

ExprPtr ForEachElement(const ExprPtr& array, const plan::OutputColumn& element, const ExprPtr& result) {
  return MakeNative("list_transform($0, $1)", DataType::Array(result->type),
                    {array, MakeExpr(expr::Lambda{{element.id}}, result->type, {result})});
}

void RequireComparable(const DataType& type, std::string_view clause) {
  if (type.Contains(kMap)) throw SqlError(kUnsupported, "{} cannot compare values of type {}", clause, type.ToSql());
}

void Rewriter::Replace(const ExprPtr& from, ExprPtr to) {
  replacements_.try_emplace(Identity(from), from, std::move(to));
}

ExprPtr Rewriter::Apply(const ExprPtr& expression) {
  if (expression->As<expr::Literal>() && !replaces_literals_) return expression;
  std::string identity = Identity(expression);
  if (const auto known = replacements_.find(identity); known != replacements_.end()) return known->second.to;
  ExprPtr result = rule_ ? rule_(expression) : nullptr;
  if (!result) result = MapChildren(expression, [&](const ExprPtr& child) { return Apply(child); });
  replacements_.try_emplace(std::move(identity), expression, result);
  return result;
}

const plan::OutputColumn* FindOutput(const plan::Node& node, const Expr& expression) {
  const auto* ref = expression.As<expr::ColumnRef>();
  if (!ref) return nullptr;
  const auto found = std::ranges::find(node.output, ref->id, &plan::OutputColumn::id);
  return found == node.output.end() ? nullptr : &*found;
}

}  // namespace skep::analyzer
