#pragma once

#include <unordered_map>

#include "sql/analyzer/analysis.h"
#include "sql/analyzer/scope.h"

/// Small steps of plan building that several clauses share.
namespace skep::analyzer {

plan::NodePtr SingleRow();
Exprs RefsTo(std::span<const plan::OutputColumn> columns);
Exprs ExprsOf(std::span<const NamedColumn> columns);
std::vector<DataType> TypesOf(const Exprs& exprs);

/// The AND of at least one condition.
ExprPtr AllOf(Exprs conditions);

/// A new column for each expression.
plan::NodePtr AddProject(Analysis& analysis, plan::NodePtr input, Exprs exprs);
/// The input's columns, and one more for each of `exprs`, which become references to them.
plan::NodePtr AddColumns(Analysis& analysis, plan::NodePtr input, Exprs& exprs);
/// In `rand() AS r, r + 1` there is one random value, so it becomes a column, which `exprs` then read.
plan::NodePtr ShareVolatile(Analysis& analysis, plan::NodePtr input, Exprs& exprs);
plan::NodePtr AddFilter(Analysis& analysis, plan::NodePtr input, ExprPtr condition);
/// For an operation that keeps the input's columns: Distinct, Limit.
plan::NodePtr AddStep(plan::NodePtr input, plan::Node::Operation operation);
plan::NodePtr AddSort(Analysis& analysis, plan::NodePtr input, std::vector<SortKey> keys);

/// The same rows, with each named column a column of the plan, in order, and no others.
Rowset Materialize(Analysis& analysis, Rowset rows);

/// A value that the engine orders as Spark orders `key`: NULLs inside arrays and structs come first.
ExprPtr Sortable(Analysis& analysis, const ExprPtr& key);
/// The array of `result`, which refers to `element`, for each element of `array`.
ExprPtr ForEachElement(const ExprPtr& array, const plan::OutputColumn& element, const ExprPtr& result);
/// Throws unless rows can be told apart by a value of this type.
void RequireComparable(const DataType& type, std::string_view clause);

/// Replaces expressions wherever they occur, working through shared parts once.
class Rewriter {
 public:
  /// Gives a node's replacement, or nothing to look inside it.
  using Rule = std::function<ExprPtr(const ExprPtr&)>;

  explicit Rewriter(Rule rule = {}, bool replaces_literals = false)
      : rule_(std::move(rule)), replaces_literals_(replaces_literals) {}

  /// The first replacement for an expression holds.
  void Replace(const ExprPtr& from, ExprPtr to);
  ExprPtr Apply(const ExprPtr& expression);

 private:
  struct Replacement {
    ExprPtr from;  // Its address may be the key.
    ExprPtr to;
  };

  Rule rule_;
  bool replaces_literals_;
  std::unordered_map<std::string, Replacement> replacements_;
};

/// The node's output column that `expression` refers to, if it is such a reference.
const plan::OutputColumn* FindOutput(const plan::Node& node, const Expr& expression);

}  // namespace skep::analyzer
