#include "engine/local/bridge.h"

#include <duckdb/execution/expression_executor.hpp>
#include <duckdb/main/extension/extension_loader.hpp>
#include <duckdb/planner/expression/bound_function_expression.hpp>
#include <duckdb/storage/buffer_manager.hpp>

#include "engine/local/printer.h"
#include "engine/local/statement_state.h"
#include "engine/local/vectors.h"

namespace skep::local {
namespace {

using duckdb::idx_t;
using duckdb::unique_ptr;
using duckdb::Vector;
using Operands = duckdb::vector<unique_ptr<duckdb::Expression>>;

/// Counts what an aggregate's accumulators hold against the engine's memory limit. Any thread may call.
class HeldMemory {
 public:
  explicit HeldMemory(duckdb::BufferManager& buffers) : buffers_(buffers) {}
  ~HeldMemory() { buffers_.FreeReservedMemory(reserved_); }

  /// Growth throws once the engine has spilled what it can.
  void Change(int64_t bytes) {
    if (bytes == 0) return;
    const std::scoped_lock lock(mutex_);
    held_ += bytes;
    if (held_ > reserved_ && bytes < 0) return;
    held_ > reserved_ ? buffers_.ReserveMemory(held_ - reserved_) : buffers_.FreeReservedMemory(reserved_ - held_);
    reserved_ = held_;
  }

 private:
  duckdb::BufferManager& buffers_;
  std::mutex mutex_;  // Guards the two below.
  int64_t held_ = 0;
  int64_t reserved_ = 0;
};

struct KernelData final : duckdb::FunctionData {
  KernelData(StatementState& statement, const BoundKernel& kernel) : statement(statement), kernel(kernel) {}

  unique_ptr<FunctionData> Copy() const override { return duckdb::make_uniq<KernelData>(*this); }
  bool Equals(const FunctionData& other) const override { return &kernel == &other.Cast<KernelData>().kernel; }

  StatementState& statement;
  const BoundKernel& kernel;
  // A worker thread may destroy a window's accumulators after the connection has gone, and the two above with it.
  // What that needs is owned here.
  std::shared_ptr<const AggregateKernel> aggregate = kernel.aggregate;
  std::shared_ptr<HeldMemory> memory;
};

// The handle stays among the operands, because DuckDB binds again when it copies a plan.
template <typename Function>
unique_ptr<duckdb::FunctionData> BindKernel(duckdb::ClientContext& context, Function& function, Operands& operands) {
  StatementState& statement = StatementState::Of(context);
  const duckdb::Value handle = duckdb::ExpressionExecutor::EvaluateScalar(context, *operands[0]);
  const auto& kernel = statement.handles.Get<BoundKernel>(handle.GetValue<int32_t>());
  statement.Guard([&] {
    function.varargs = duckdb::LogicalType::INVALID;
    function.arguments.resize(1);
    for (const DataType& type : kernel.parameters) function.arguments.push_back(EngineType(type));
    function.SetReturnType(EngineType(kernel.result));
  });
  if (kernel.is_volatile) function.SetStability(duckdb::FunctionStability::VOLATILE);
  auto data = duckdb::make_uniq<KernelData>(statement, kernel);
  // The instance's buffer manager, which outlives the connection's.
  if (kernel.aggregate) data->memory = std::make_shared<HeldMemory>(context.db->GetBufferManager());
  return data;
}

void RunKernel(const BoundKernel& kernel, Vector* operands, size_t rows, Vector& result) {
  const VectorViews inputs(operands, rows, kernel.parameters);
  Column output(kernel.result, rows);
  kernel.scalar->Run(inputs.views(), rows, output);
  if (output.size() != rows)
    throw SqlError(kInternalError, "A function gave {} values for {} rows", output.size(), rows);
  Fill(result, output);
}

/// A kernel's results for every entry of a file's dictionary, worked out once for all the rows that use it.
class DictionaryResults final : public duckdb::FunctionLocalState {
 public:
  /// `varying` is the one operand that is not constant.
  bool TryRun(const BoundKernel& kernel, std::span<Vector> operands, Vector& varying, size_t rows, Vector& result) {
    using duckdb::DictionaryVector;
    if (varying.GetVectorType() != duckdb::VectorType::DICTIONARY_VECTOR || kernel.result.Is(kStruct) ||
        varying.GetType().IsNested()) {
      return false;
    }
    const duckdb::optional_idx size = DictionaryVector::DictionarySize(varying);
    if (!size.IsValid() || size.GetIndex() > kMaxEntries || DictionaryVector::DictionaryId(varying).empty())
      return false;
    if (id_ != DictionaryVector::DictionaryId(varying)) {
      id_ = DictionaryVector::DictionaryId(varying);
      results_.reset();
      rows_seen_ = 0;
    }
    // Behind a selective filter, the rows may never outnumber the entries.
    const bool pays_now = rows_seen_ < size.GetIndex() && rows_seen_ + rows >= size.GetIndex();
    rows_seen_ += rows;
    if (pays_now) Compute(kernel, operands, varying, size.GetIndex());
    if (results_) result.Dictionary(results_, DictionaryVector::SelVector(varying));
    return results_ != nullptr;
  }

 private:
  static constexpr size_t kMaxEntries = 50'000;

  void Compute(const BoundKernel& kernel, std::span<Vector> operands, Vector& varying, size_t entries) {
    std::vector<Vector> inputs;
    inputs.reserve(operands.size());
    for (Vector& operand : operands) {
      inputs.emplace_back(&operand == &varying ? duckdb::DictionaryVector::Child(varying) : operand);
    }
    results_ = duckdb::DictionaryVector::CreateReusableDictionary(EngineType(kernel.result), entries);
    try {
      RunKernel(kernel, inputs.data(), entries, results_->data);
    } catch (const SqlError&) {
      results_.reset();  // The failing entry may be one that no row reaches.
    }
  }

  std::string id_;
  size_t rows_seen_ = 0;
  duckdb::buffer_ptr<duckdb::VectorChildBuffer> results_;
};

void Call(duckdb::DataChunk& chunk, duckdb::ExpressionState& state, Vector& result) {
  // The engine looks only between chunks, and nested lambdas can spend minutes on one.
  if (state.HasContext() && state.GetContext().IsInterrupted()) throw duckdb::InterruptException();
  const auto& call = state.expr.Cast<duckdb::BoundFunctionExpression>();
  const auto& data = call.bind_info->Cast<KernelData>();
  const std::span<Vector> operands = std::span(chunk.data).subspan(1);
  size_t varying_count = 0;
  size_t unfoldable_count = 0;
  Vector* varying = nullptr;
  for (size_t i = 0; i < operands.size(); ++i) {
    // A constant vector may hold another value in the next chunk; a literal may not.
    unfoldable_count += call.children[i + 1]->GetExpressionClass() != duckdb::ExpressionClass::BOUND_CONSTANT;
    if (operands[i].GetVectorType() == duckdb::VectorType::CONSTANT_VECTOR) continue;
    ++varying_count;
    varying = &operands[i];
  }
  data.statement.Guard([&] {
    if (!data.kernel.is_volatile && varying_count == 0) {
      RunKernel(data.kernel, operands.data(), 1, result);
      return result.SetVectorType(duckdb::VectorType::CONSTANT_VECTOR);
    }
    auto& dictionary = duckdb::ExecuteFunctionState::GetFunctionState(state)->Cast<DictionaryResults>();
    const bool is_unary = !data.kernel.is_volatile && varying_count == 1 && unfoldable_count == 1;
    if (is_unary && dictionary.TryRun(data.kernel, operands, *varying, chunk.size(), result)) return;
    RunKernel(data.kernel, operands.data(), chunk.size(), result);
  });
}

duckdb::ScalarFunction ScalarBridge() {
  duckdb::ScalarFunction function("skep_call", {duckdb::LogicalType::INTEGER}, duckdb::LogicalType::ANY, Call,
                                  BindKernel<duckdb::ScalarFunction>);
  function.varargs = duckdb::LogicalType::ANY;
  function.SetNullHandling(duckdb::FunctionNullHandling::SPECIAL_HANDLING);
  function.SetFallible();
  function.SetInitStateCallback([](duckdb::ExpressionState&, const duckdb::BoundFunctionExpression&,
                                   duckdb::FunctionData*) -> unique_ptr<duckdb::FunctionLocalState> {
    return duckdb::make_uniq<DictionaryResults>();
  });
  return function;
}

/// The engine's aggregate state.
struct State {
  /// Made on first use.
  Accumulator* accumulator = nullptr;
  /// How much of its memory has been counted.
  int64_t bytes = 0;
};

class Accumulators {
 public:
  Accumulators(Vector& states, size_t count) { states.ToUnifiedFormat(count, format_); }

  State& Slot(size_t row) { return *format_.GetData<State*>()[format_.sel->get_index(row)]; }

  Accumulator& Get(size_t row, const BoundKernel& kernel) {
    Accumulator*& slot = Slot(row).accumulator;
    if (!slot) slot = kernel.aggregate->Start().release();
    return *slot;
  }

  std::vector<Accumulator*> GetAll(size_t count, const BoundKernel& kernel) {
    std::vector<Accumulator*> all(count);
    for (size_t row = 0; row < count; ++row) all[row] = &Get(row, kernel);
    return all;
  }

  /// How much the accumulators have grown since they were last asked.
  int64_t Growth(size_t count) {
    int64_t growth = 0;
    for (size_t row = 0; row < count; ++row) {
      State& state = Slot(row);
      const auto bytes = static_cast<int64_t>(state.accumulator ? state.accumulator->HeldBytes() : 0);
      growth += bytes - std::exchange(state.bytes, bytes);
    }
    return growth;
  }

 private:
  duckdb::UnifiedVectorFormat format_;
};

void AddRows(Vector* operands, duckdb::AggregateInputData& input, idx_t, Vector& states, idx_t rows) {
  const auto& data = input.bind_data->Cast<KernelData>();
  const VectorViews inputs(operands + 1, rows, data.kernel.parameters);
  Accumulators accumulators(states, rows);
  data.statement.Guard([&] { data.kernel.aggregate->AddEach(accumulators.GetAll(rows, data.kernel), inputs.views()); });
  data.memory->Change(accumulators.Growth(rows));
}

void MergeStates(Vector& sources, Vector& targets, duckdb::AggregateInputData& input, idx_t count) {
  const auto& data = input.bind_data->Cast<KernelData>();
  const bool may_take = input.combine_type == duckdb::AggregateCombineType::ALLOW_DESTRUCTIVE;
  Accumulators from(sources, count);
  Accumulators to(targets, count);
  data.statement.Guard([&] {
    std::vector<Accumulator*> receivers;
    std::vector<Accumulator*> givers;
    for (size_t i = 0; i < count; ++i) {
      if (may_take && !to.Slot(i).accumulator) std::swap(to.Slot(i), from.Slot(i));
      if (!from.Slot(i).accumulator) continue;
      receivers.push_back(&to.Get(i, data.kernel));
      givers.push_back(from.Slot(i).accumulator);
    }
    if (!givers.empty()) data.kernel.aggregate->MergeEach(receivers, givers);
  });
  data.memory->Change(to.Growth(count));
}

void FinishStates(Vector& states, duckdb::AggregateInputData& input, Vector& result, idx_t count, idx_t offset) {
  const auto& data = input.bind_data->Cast<KernelData>();
  Accumulators accumulators(states, count);
  Column output(data.kernel.result, count);
  data.statement.Guard([&] { data.kernel.aggregate->FinishEach(accumulators.GetAll(count, data.kernel), output); });
  Vector finished(result.GetType(), count);
  Fill(finished, output);
  duckdb::VectorOperations::Copy(finished, result, count, 0, offset);
}

void DestroyStates(Vector& states, duckdb::AggregateInputData& input, idx_t count) {
  Accumulators accumulators(states, count);
  int64_t freed = 0;
  for (size_t i = 0; i < count; ++i) {
    const State state = std::exchange(accumulators.Slot(i), {});
    delete state.accumulator;
    freed += state.bytes;
  }
  if (freed > 0) input.bind_data->Cast<KernelData>().memory->Change(-freed);
}

duckdb::AggregateFunction AggregateBridge() {
  duckdb::AggregateFunction function(
      "skep_aggregate", {duckdb::LogicalType::INTEGER}, duckdb::LogicalType::ANY,
      duckdb::AggregateFunction::StateSize<State>,
      [](const duckdb::AggregateFunction&, duckdb::data_ptr_t state) { new (state) State; }, AddRows, MergeStates,
      FinishStates, duckdb::FunctionNullHandling::SPECIAL_HANDLING, nullptr, BindKernel<duckdb::AggregateFunction>,
      DestroyStates);
  function.varargs = duckdb::LogicalType::ANY;
  return function;
}

struct RowsData final : duckdb::TableFunctionData {
  unique_ptr<FunctionData> Copy() const override { return duckdb::make_uniq<RowsData>(*this); }
  bool Equals(const FunctionData& other) const override { return batch == other.Cast<RowsData>().batch; }

  std::shared_ptr<const Batch> batch;
};

struct RowsCursor final : duckdb::GlobalTableFunctionState {
  size_t next_row = 0;
};

unique_ptr<duckdb::FunctionData> BindRows(duckdb::ClientContext& context, duckdb::TableFunctionBindInput& input,
                                          duckdb::vector<duckdb::LogicalType>& types,
                                          duckdb::vector<std::string>& names) {
  StatementState& statement = StatementState::Of(context);
  auto data = duckdb::make_uniq<RowsData>();
  data->batch = statement.handles.Get<plan::Rows>(input.inputs[0].GetValue<int32_t>()).batch;
  for (const Column& column : data->batch->columns) {
    types.push_back(statement.Guard([&] { return EngineType(column.type()); }));
    names.push_back(Format("r{}", names.size()));
  }
  return data;
}

void ReadRows(duckdb::ClientContext&, duckdb::TableFunctionInput& input, duckdb::DataChunk& chunk) {
  const Batch& batch = *input.bind_data->Cast<RowsData>().batch;
  size_t& next_row = input.global_state->Cast<RowsCursor>().next_row;
  const size_t rows = std::min<size_t>(STANDARD_VECTOR_SIZE, batch.rows() - next_row);
  FillChunk(chunk, batch, next_row, rows);
  next_row += rows;
}

duckdb::TableFunction RowsBridge() {
  duckdb::TableFunction function("skep_rows", {duckdb::LogicalType::INTEGER}, ReadRows, BindRows);
  function.init_global = [](duckdb::ClientContext&,
                            duckdb::TableFunctionInitInput&) -> unique_ptr<duckdb::GlobalTableFunctionState> {
    return duckdb::make_uniq<RowsCursor>();
  };
  function.cardinality = [](duckdb::ClientContext&, const duckdb::FunctionData* data) {
    const size_t rows = data->Cast<RowsData>().batch->rows();
    return duckdb::make_uniq<duckdb::NodeStatistics>(rows, rows);
  };
  return function;
}

}  // namespace

void RegisterBridge(duckdb::DatabaseInstance& database) {
  duckdb::ExtensionLoader loader(database, "skep");
  loader.RegisterFunction(ScalarBridge());
  loader.RegisterFunction(AggregateBridge());
  loader.RegisterFunction(RowsBridge());
}

}  // namespace skep::local
