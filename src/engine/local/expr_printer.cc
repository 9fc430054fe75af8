#include "engine/local/expr_printer.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "common/overloaded.h"
#include "common/strings.h"
#include "engine/local/long_lists.h"
#include "sql/expr/array_kernel.h"

namespace skep::local {
namespace {

/// Aliases and macros are expanded in place, so a short statement can stand for an enormous one.
constexpr size_t kMaxExpressionBytes = size_t{8} << 20;
/// An operand that a pattern repeats is computed once if its text is longer than this.
constexpr size_t kMaxRepeatedBytes = 2000;
/// DuckDB takes twice as long to bind each further level.
constexpr size_t kMaxNestedLambdas = 16;
/// Its optimiser takes cubic time in an expression's depth, and quadratic time in the length of an AND or OR.
constexpr int kDeepestOptimised = 150;
constexpr size_t kLongestOptimised = 200;

class ConstantKernel final : public Kernel {
 public:
  explicit ConstantKernel(Value value) : value_(std::move(value)) {}

  void Run(std::span<const ColumnView>, size_t rows, Column& out) const override {
    for (size_t row = 0; row < rows; ++row) out.AppendValue(value_);
  }

 private:
  Value value_;
};

bool IsPlainText(std::string_view text) {
  for (size_t i = 0; i < text.size();) {
    UChar32 code = 0;
    U8_NEXT(text.data(), i, text.size(), code);
    if (code <= 0) return false;
  }
  return true;
}

std::string CastTo(std::string_view sql, const DataType& type) {
  return Format("CAST({} AS {})", sql, EngineTypeName(type));
}

/// The same value, without making the array that it is an element of. Null if there is no such way.
ExprPtr AsOneElement(const expr::Native& native, const Expr& call) {
  if (native.pattern != kElementPattern || call.is_volatile) return nullptr;
  const auto* array = call.args[0]->As<expr::KernelCall>();
  const auto* position = call.args[1]->As<expr::Literal>();
  const auto* maker = array && position ? dynamic_cast<const ArrayKernel*>(array->kernel.get()) : nullptr;
  std::shared_ptr<const Kernel> element = maker ? maker->Element(position->value.integer()) : nullptr;
  return element ? MakeKernelCall(std::move(element), call.type, call.args[0]->args) : nullptr;
}

}  // namespace

std::string ExprPrinter::Print(const ExprPtr& expression) {
  const Expr& call = *expression;
  // The optimiser must still see the operators that filters and joins are made of.
  const bool hides = call.depth > kDeepestOptimised && call.As<expr::Native>() && call.has_column && !hidden_columns_ &&
                     enclosing_lambdas_.empty() && !call.has_subquery && !call.has_window && !call.has_aggregate;
  return hides ? PrintHidden(call) : PrintCall(call);
}

// The optimiser does not look inside a lambda. The columns go in as its parameter, since it cannot reach an outer
// query's.
std::string ExprPrinter::PrintHidden(const Expr& call) {
  hidden_columns_.emplace();
  const std::string body = PrintCall(call);
  std::string fields = "unused := true";
  for (const ColumnId id : *hidden_columns_) fields += Format(", {0} := {0}", ColumnName(id));
  hidden_columns_.reset();
  return Format("list_transform([struct_pack({})], lambda passed: {})[1]", fields, body);
}

std::string ExprPrinter::PrintColumn(ColumnId id) {
  const auto declares = [&](const expr::Lambda* lambda) { return std::ranges::contains(lambda->parameters, id); };
  if (!hidden_columns_ || std::ranges::any_of(enclosing_lambdas_, declares)) return ColumnName(id);
  hidden_columns_->insert(id);
  return Format("struct_extract(passed, '{}')", ColumnName(id));
}

std::string ExprPrinter::PrintLambda(const expr::Lambda& lambda, const ExprPtr& body) {
  if (enclosing_lambdas_.size() == kMaxNestedLambdas) {
    throw SqlError(kLimitExceeded, "Lambdas, or arrays that are sorted, nest more than {} deep", kMaxNestedLambdas);
  }
  std::vector<std::string> names;
  for (const ColumnId id : lambda.parameters) names.push_back(ColumnName(id));
  enclosing_lambdas_.push_back(&lambda);
  std::string sql = Format("lambda {}: {}", Join(names, ", "), Print(body));
  enclosing_lambdas_.pop_back();
  return sql;
}

std::string ExprPrinter::PrintCall(const Expr& call) {
  std::string sql = std::visit(
      Overloaded{
          [&](const expr::Literal& literal) { return PrintLiteral(literal.value); },
          [&](const expr::ColumnRef& column) { return PrintColumn(column.id); },
          [&](expr::Operator op) { return PrintOperator(op, call); },
          [&](const expr::GetField& field) {
            return Format("struct_extract_at({}, {})", Print(call.args[0]), field.index + 1);
          },
          [&](const expr::Native& native) {
            const ExprPtr element = AsOneElement(native, call);
            return element ? Print(made_.emplace_back(element)) : PrintNative(native.pattern, call);
          },
          [&](const expr::KernelCall& kernel) {
            return Format("skep_call({})", PrintKernelOperands({.scalar = kernel.kernel}, call));
          },
          [&](const expr::Aggregate& aggregate) { return PrintAggregate(aggregate, call); },
          [&](const expr::Lambda& lambda) { return PrintLambda(lambda, call.args[0]); },
          [&](const expr::Generator&) -> std::string { throw SqlError(kInternalError, "A generator was not planned"); },
          [&](const expr::Subquery& subquery) { return PrintSubquery(subquery, call); },
          [&](const expr::SparkCall& spark) {
            if (!spark.local) throw SqlError(kUnsupported, "Only the cluster has the function {}", spark.name);
            return Print(spark.local);
          },
      },
      call.node);
  if (sql.size() > kMaxExpressionBytes) {
    throw SqlError(kLimitExceeded, "An expression is larger than {} bytes once its aliases and macros are expanded",
                   kMaxExpressionBytes);
  }
  return sql;
}

// A cast keeps the engine from choosing a literal's type by its context, or taking a number for a position.
std::string ExprPrinter::PrintLiteral(const Value& value) {
  const DataType& type = value.type();
  if (value.is_null()) return CastTo("NULL", type);
  if (type.Is(kBoolean)) return value.boolean() ? "true" : "false";
  if (type.IsIntegral()) return CastTo(Format("{}", value.integer()), type);
  if (type.Is(kString) && IsPlainText(value.string())) {
    return CastTo(Format("'{}'", ReplaceAll(value.string(), "'", "''")), type);
  }
  // Every other value crosses as it is, with no text in between. The engine folds the call.
  const auto [known, is_new] = known_handles_.try_emplace(&value);
  if (is_new)
    known->second = handles_.Add(BoundKernel{.scalar = std::make_shared<ConstantKernel>(value), .result = type});
  return Format("skep_call({})", known->second);
}

std::string ExprPrinter::PrintOperator(expr::Operator op, const Expr& call) {
  if (op == expr::Operator::kOr) return PrintConnective(op, MergeEqualities(call.args));
  if (op == expr::Operator::kAnd) return PrintConnective(op, call.args);
  const ExprPtr lookup = op == expr::Operator::kIn ? AsSetLookup(call) : nullptr;
  return lookup ? Print(made_.emplace_back(lookup)) : ExprSyntax::PrintOperator(op, call);
}

// The optimiser does not take apart what is inside a coalesce.
std::string ExprPrinter::PrintConnective(expr::Operator op, const Exprs& operands) {
  const std::string_view word = op == expr::Operator::kOr ? " OR " : " AND ";
  if (operands.size() <= kLongestOptimised) return Format("({})", PrintList(operands, word));
  if (op == expr::Operator::kOr) return Format("coalesce({}, NULL)", PrintList(operands, word));
  Exprs shown;
  Exprs hidden;
  for (const ExprPtr& each : operands) {
    // An equality may be a join's key.
    (shown.size() < kLongestOptimised || each->Is(expr::Operator::kEqual) ? shown : hidden).push_back(each);
  }
  if (hidden.empty()) return Format("({})", PrintList(shown, word));
  return Format("({} AND coalesce({}, NULL))", PrintList(shown, word), PrintList(hidden, word));
}

std::string ExprPrinter::PrintStruct(const Expr& call) {
  const Exprs& args = call.args;
  if (args.empty()) return CastTo("struct_pack(f0 := NULL)", call.type);
  std::vector<std::string> fields;
  for (const ExprPtr& arg : args) fields.push_back(Format("f{} := {}", fields.size(), Print(arg)));
  return Format("struct_pack({})", Join(fields, ", "));
}

std::string ExprPrinter::PrintNative(std::string_view pattern, const Expr& call) {
  std::vector<int> uses(call.args.size());
  WalkPattern(pattern, [](std::string_view) {}, [&](size_t index) { ++uses.at(index); });

  // A lambda over a one-element list is the engine's only way to name a value inside an expression.
  // It cannot hold a subquery or a window function.
  std::vector<std::string> operands;
  std::string prefix;
  std::string suffix;
  for (size_t i = 0; i < uses.size(); ++i) {
    const Expr& arg = *call.args[i];
    operands.push_back(uses[i] == 0 ? "" : Print(call.args[i]));
    if (uses[i] < 2 || arg.As<expr::Lambda>() || call.has_subquery || call.has_window) continue;
    if (!arg.is_volatile && operands[i].size() <= kMaxRepeatedBytes) continue;
    const std::string name = Format("v{}", shared_operands_++);
    prefix += Format("list_transform([{}], lambda {}: ", std::exchange(operands[i], name), name);
    suffix += ")[1]";
  }
  std::string sql = std::move(prefix);
  WalkPattern(pattern, [&](std::string_view text) { sql += text; }, [&](size_t index) { sql += operands[index]; });
  sql += suffix;
  // The optimiser looks for conditions before it removes idle casts.
  return call.type.Is(kBoolean) ? Format("({})", sql) : CastTo(sql, call.type);
}

std::string ExprPrinter::PrintKernelOperands(BoundKernel kernel, const Expr& call) {
  const void* identity = kernel.scalar ? static_cast<const void*>(kernel.scalar.get()) : kernel.aggregate.get();
  for (const ExprPtr& arg : call.args) kernel.parameters.push_back(arg->type);
  kernel.result = call.type;
  kernel.is_volatile = call.is_volatile;
  auto [known, is_new] = known_handles_.try_emplace(identity);
  if (!is_new) {
    const auto& earlier = handles_.Get<BoundKernel>(known->second);
    is_new = earlier.result != kernel.result || earlier.parameters != kernel.parameters;
  }
  if (is_new) known->second = handles_.Add(std::move(kernel));
  const size_t handle = known->second;
  return Format("{}{}{}", handle, call.args.empty() ? "" : ", ", PrintList(call.args));
}

std::string ExprPrinter::PrintAggregate(const expr::Aggregate& aggregate, const Expr& call) {
  std::string operands =
      aggregate.kernel ? PrintKernelOperands({.aggregate = aggregate.kernel}, call) : PrintList(call.args);
  if (operands.empty() && aggregate.native_name == "count") operands = "*";
  std::string sql = Format("{}({}{}", aggregate.kernel ? "skep_aggregate" : aggregate.native_name,
                           aggregate.distinct ? "DISTINCT " : "", operands);
  if (!aggregate.order_by.empty()) sql += " ORDER BY " + PrintSortKeys(aggregate.order_by);
  sql += aggregate.ignore_nulls ? " IGNORE NULLS)" : ")";
  if (aggregate.filter) sql += Format(" FILTER (WHERE {})", Print(aggregate.filter));
  if (aggregate.over) sql += PrintWindow(*aggregate.over);
  return CastTo(sql, call.type);
}

}  // namespace skep::local
