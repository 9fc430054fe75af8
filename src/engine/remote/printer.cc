#include "engine/remote/printer.h"

#include <algorithm>
#include <unordered_set>

#include "common/format.h"
#include "common/strings.h"
#include "engine/remote/cannot_travel.h"
#include "engine/remote/expr_printer.h"
#include "engine/remote/spelling.h"
#include "engine/select_printer.h"

namespace skep::remote {
namespace {

constexpr size_t kMaxStatementBytes = size_t{16} << 20;
constexpr double kMostTinyRows = 1e6;

using Columns = std::span<const plan::OutputColumn>;

using ColumnIds = std::unordered_set<ColumnId>;

void AddUses(const plan::Node& node, bool is_taken_whole, ColumnIds& used);

void AddUses(const ExprPtr& expression, ColumnIds& used, std::unordered_set<const Expr*>& seen) {
  if (!seen.insert(expression.get()).second) return;
  if (const auto* column = expression->As<expr::ColumnRef>()) used.insert(column->id);
  if (const auto* subquery = expression->As<expr::Subquery>()) AddUses(*subquery->plan, true, used);
  ForEachChild(*expression, [&](const ExprPtr& child) { AddUses(child, used, seen); });
}

/// The columns that some expression names, and those that are taken by their position.
void AddUses(const plan::Node& node, bool is_taken_whole, ColumnIds& used) {
  if (is_taken_whole) {
    for (const plan::OutputColumn& column : node.output) used.insert(column.id);
  }
  const bool picks_by_name = node.As<plan::Filter>() || node.As<plan::Project>() || node.As<plan::Join>() ||
                             node.As<plan::Aggregate>() || node.As<plan::Sort>() || node.As<plan::Limit>();
  for (const plan::NodePtr& input : node.inputs) AddUses(*input, !picks_by_name, used);
  std::unordered_set<const Expr*> seen;
  plan::ForEachExpr(node, [&](const ExprPtr& each) { AddUses(each, used, seen); });
}

std::vector<std::string> NamesOf(Columns columns) {
  std::vector<std::string> names;
  for (const plan::OutputColumn& column : columns) names.push_back(ColumnName(column.id));
  return names;
}

class Printer final : public SelectPrinter {
 public:
  Printer(Engine& local, const ScanPrinter& print_scan)
      : print_scan_(print_scan), exprs_(local, [this](const plan::Node& node) { return Sql(node); }) {}

  PrintedQuery PrintWhole(const plan::Node& root, const ItemPrinter& print_items) {
    AddUses(root, true, used_);
    Select select = SelectPrinter::Build(root);
    // The items take the place of the root's own, unless they would repeat one that has to be computed.
    std::vector<std::string> columns = NamesOf(root.output);
    const auto* project = root.As<plan::Project>();
    const auto is_cheap = [](const ExprPtr& each) { return !each->type.IsNested() || each->As<expr::ColumnRef>(); };
    // Beside ORDER BY, Spark would work them out for every row, and not only for those that LIMIT keeps.
    const bool keeps_top = !select.order_by.empty() && !select.limit.empty();
    if (!keeps_top && project && std::ranges::all_of(project->exprs, is_cheap)) {
      columns = exprs_.PrintEach(project->exprs);
    } else if (keeps_top || !select.items.empty() || select.distinct) {
      select = Nest(std::move(select), root);
    }
    // Left unnamed, a cast would take its operand's name, and ORDER BY would sort by it instead.
    std::vector<std::string> items = print_items(columns);
    for (size_t i = 0; i < items.size(); ++i) items[i] += Format(" AS r{}", i);
    select.items = Join(items, ", ");
    std::string sql = Finish(std::move(select), root);
    if (sql.size() > kMaxStatementBytes) throw CannotTravel("its text is too large to send");
    PrintedQuery printed{std::move(sql), exprs_.settings()};
    // A few rows that the statement itself holds keep their order on the local engine. In one task they do here too.
    if (is_tiny_) printed.settings["spark.sql.leafNodeDefaultParallelism"] = "1";
    return printed;
  }

 private:
  ExprSyntax& exprs() override { return exprs_; }
  std::string CteHead(const plan::With&) override { return "AS"; }
  std::string OneGroup() override { return ""; }

  bool NeedsLateral(const plan::Node& join) override {
    ColumnIds used;
    AddUses(*join.inputs[1], false, used);
    return std::ranges::any_of(join.inputs[0]->output, [&](const auto& column) { return used.contains(column.id); });
  }

  // Spark's planning takes milliseconds for each level and each list of aliases, and more for each column in them.
  Select Nest(Select select, const plan::Node& node) override {
    if (select.items.empty()) select.items = UsedItems(NamesOf(node.output), node);
    return {.from = Format("({}) AS n{}", Finish(std::move(select), node), nests_++)};
  }

  std::string UsedItems(std::span<const std::string> values, const plan::Node& node) const {
    std::vector<std::string> items;
    for (size_t i = 0; i < values.size(); ++i) {
      const std::string name = ColumnName(node.output[i].id);
      if (used_.contains(node.output[i].id)) items.push_back(values[i] == name ? name : values[i] + " AS " + name);
    }
    return items.empty() ? "1" : Join(items, ", ");
  }

  std::string CteHead(const plan::Recursion& recursion) override {
    return Format("MAX RECURSION LEVEL {} AS", recursion.max_levels < 0 ? INT32_MAX : recursion.max_levels);
  }

  Select Build(const plan::Scan& scan, const plan::Node& node) override {
    is_tiny_ = false;
    if (node.output.size() != scan.table->columns.size()) throw CannotTravel("it asks for the names of files");
    const PrintedTable table = print_scan_(scan);
    return Nest({.from = table.name, .items = UsedItems(table.columns, node)}, node);
  }

  Select Build(const plan::Range& range, const plan::Node& node) override {
    is_tiny_ &= (static_cast<double>(range.end) - range.start) / range.step <= kMostTinyRows;
    return SelectPrinter::Build(range, node);
  }

  Select Build(const plan::Rows& rows, const plan::Node& node) override {
    std::vector<std::string> tuples(rows.batch->rows());
    if (tuples.empty()) throw CannotTravel("it has a table of no rows");
    for (const Column& column : rows.batch->columns) {
      const ColumnView view = column.View();
      for (size_t row = 0; row < tuples.size(); ++row) {
        tuples[row].append(tuples[row].empty() ? "" : ", ").append(SpellValue(view.GetValue(row)));
      }
    }
    // Spark takes the fields of a lone struct for the row's columns.
    const bool is_struct = node.output.size() == 1 && node.output[0].type.Is(kStruct);
    const std::string_view open = is_struct ? "struct(" : "(";
    return From(Format("(VALUES {}{}))", open, Join(tuples, Format("), {}", open))), node);
  }

  Select Build(const plan::Unnest& unnest, const plan::Node& node) override {
    Select select = BuildTable(*node.inputs[0]);
    std::vector<std::string> items = NamesOf(node.output);
    std::vector<std::string> generated = NamesOf(Columns(node.output).last(unnest.arrays.size()));
    const Expr& first = *unnest.arrays[0];
    const auto* call = first.As<expr::SparkCall>();
    std::string generator;
    if (call && (call->name == "explode" || call->name == "posexplode" || call->name == "json_tuple")) {
      // Spark's own generator gives the fields of what the plan takes for an element.
      generator = Format("{}({})", call->name, exprs_.PrintList(first.args));
      const std::span<const Field> fields = first.type.element().fields();
      generated.clear();
      while (generated.size() < fields.size()) generated.push_back(Format("{}_{}", items.back(), generated.size()));
      items.back() = SpellStruct(fields, generated);
    } else {
      generator = exprs_.PrintList(unnest.arrays);
      generator =
          generated.size() == 1 ? Format("explode({})", generator) : Format("inline(arrays_zip({}))", generator);
    }
    select.from += Format(" LATERAL VIEW {}{} g{} AS {}", unnest.is_outer ? "OUTER " : "", generator,
                          node.output.back().id, Join(generated, ", "));
    select.items = Items(items, node);
    return select;
  }

  Select Build(const plan::Pipe&, const plan::Node&) override {
    throw CannotTravel("it runs a script or a user's table function");
  }

  const ScanPrinter& print_scan_;
  ExprPrinter exprs_;
  ColumnIds used_;
  size_t nests_ = 0;
  bool is_tiny_ = true;
};

}  // namespace

PrintedQuery PrintQuery(const plan::Node& root, Engine& local, const ScanPrinter& print_scan,
                        const ItemPrinter& print_items) {
  return Printer(local, print_scan).PrintWhole(root, print_items);
}

}  // namespace skep::remote
