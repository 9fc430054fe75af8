#include "engine/local/local_engine.h"

#include <filesystem>
#include <mutex>

#include "common/log.h"
#include "engine/local/bridge.h"
#include "engine/local/io/io.h"
#include "engine/local/pipe.h"
#include "engine/local/printer.h"
#include "engine/local/statement_state.h"
#include "engine/local/vectors.h"

// This follows the wrapper that the headers above include.
#include <duckdb/storage/temporary_memory_manager.hpp>

namespace skep::local {
namespace {

/// The analyzer has its own, lower limits; this one only has to stay out of their way.
constexpr int64_t kMaxExpressionDepth = 100'000;
constexpr double kDefaultMemoryShare = 0.7;
/// The optimiser passes that are new in DuckDB 1.5. Its tracker has wrong answers from the first three in this release:
/// rows lost under a filter on row_number, running sums over whole partitions, UNION branches that get mixed up.
constexpr const char* kUntrustedPasses =
    "top_n_window_elimination,window_self_join,common_subplan,join_elimination,row_group_pruner";

struct EngineOptions {
  int64_t memory_bytes;
  int64_t threads;
  std::string spill_folder;
};

/// An operator plans on most of the memory, and needs more than that while it begins to spill. So some is kept out of
/// the plans.
class DatabaseWithHeadroom final : public duckdb::DuckDB {
 public:
  explicit DatabaseWithHeadroom(duckdb::DBConfig& config) : DuckDB(nullptr, &config) {
    constexpr duckdb::idx_t kBytesPerThread = 96 << 20;
    const duckdb::idx_t bytes = std::min(NumberOfThreads() * kBytesPerThread, config.options.maximum_memory / 3);
    const duckdb::Connection connection(*this);
    headroom_ = duckdb::TemporaryMemoryManager::Get(*connection.context).Register(*connection.context);
    headroom_->SetMinimumReservation(bytes);
    headroom_->SetRemainingSizeAndUpdateReservation(*connection.context, bytes);
  }

 private:
  duckdb::unique_ptr<duckdb::TemporaryMemoryState> headroom_;
};

std::shared_ptr<duckdb::DuckDB> OpenInstance(const EngineOptions& options) {
  duckdb::DBConfig config;
  config.SetOptionByName("autoinstall_known_extensions", false);
  config.SetOptionByName("autoload_known_extensions", false);
  // These caches cannot tell that a file was rewritten within the same second.
  config.SetOptionByName("enable_external_file_cache", false);
  config.SetOptionByName("max_expression_depth", duckdb::Value::UBIGINT(kMaxExpressionDepth));
  config.SetOptionByName("disabled_optimizers", kUntrustedPasses);
  config.SetOptionByName("temp_directory", options.spill_folder);
  // DuckDB knows a container's limit as well as the machine's.
  const auto available =
      static_cast<double>(duckdb::DBConfig::GetSystemAvailableMemory(*duckdb::FileSystem::CreateLocal()));
  config.options.maximum_memory =
      options.memory_bytes > 0 ? options.memory_bytes : static_cast<int64_t>(available * kDefaultMemoryShare);
  if (options.threads > 0) config.options.maximum_threads = options.threads;

  auto database = std::make_shared<DatabaseWithHeadroom>(config);
  RegisterBridge(*database->instance);
  RegisterIo(*database->instance);
  RegisterPipe(*database->instance);
  const auto confined = duckdb::Connection(*database).Query(
      Format("SET allowed_directories = ['{}']; SET enable_external_access = false; SET lock_configuration = true",
             kEnginePathPrefix));
  if (confined->HasError()) throw SqlError(kInternalError, "The engine did not start: {}", confined->GetError());
  return database;
}

/// One statement, on a connection of its own.
class Execution {
 public:
  Execution(std::shared_ptr<duckdb::DuckDB> database, std::stop_token stop)
      : database_(std::move(database)),
        connection_(*database_),
        state_(StatementState::Of(*connection_.context)),
        stop_(std::move(stop)) {}

  // While an exception unwinds, DuckDB would free the query without waiting for the threads that still run it.
  ~Execution() {
    try {
      connection_.Interrupt();
      connection_.context->Destroy();
    } catch (...) {
      LogWarning("The engine could not end a query: {}", CurrentError().message());
    }
  }

  Handles& handles() { return state_.handles; }

  std::string Print(const plan::Query& query, const ScanSources& sources) {
    return PrintQuery(*query.root, handles(),
                      [&](const plan::Scan& scan) { return PrintScan(sources.at(scan.id), handles()); });
  }

  void Stream(const std::string& sql, std::span<const plan::OutputColumn> columns, const BatchSink& sink) {
    const std::stop_callback interrupt(stop_, [this] { connection_.Interrupt(); });
    const duckdb::unique_ptr<duckdb::QueryResult> result = Start(sql);
    std::vector<DataType> types;
    for (const plan::OutputColumn& column : columns) {
      if (result->types.at(types.size()) != EngineType(column.type)) {
        throw SqlError(kInternalError, "Column {} was not computed as {}", types.size() + 1, column.type.ToSql());
      }
      types.push_back(column.type);
    }
    while (const duckdb::unique_ptr<duckdb::DataChunk> chunk = Fetch(*result)) {
      const VectorViews vectors(chunk->data.data(), chunk->size(), types);
      Batch batch;
      for (const ColumnView& view : vectors.views()) {
        batch.columns.emplace_back(*view.type, chunk->size()).AppendRange(view, 0, chunk->size());
      }
      sink(std::move(batch));
    }
    handles().ForEach<BoundKernel>([](const BoundKernel& kernel) {
      if (kernel.scalar) kernel.scalar->EndQuery();
    });
  }

 private:
  duckdb::unique_ptr<duckdb::QueryResult> Start(const std::string& sql) {
    ThrowIfStopped();
    const auto pending = connection_.PendingQuery(sql, duckdb::QueryResultOutputType::ALLOW_STREAMING);
    Check(*pending);
    ThrowIfStopped();  // Beginning a query forgets an earlier interrupt.
    auto result = pending->Execute();
    Check(*result);
    return result;
  }

  // A failure on another thread interrupts the query, and a fetch that sees the interrupt first discards the cause.
  void AwaitChunk(duckdb::StreamQueryResult& stream) {
    try {
      for (auto step = stream.ExecuteTask(); !stream.IsChunkReady(step); step = stream.ExecuteTask()) {
        if (step == duckdb::StreamExecutionResult::BLOCKED) stream.WaitForTask();
      }
    } catch (const duckdb::InterruptException&) {
      ThrowIfStopped();
      throw state_.Translate(connection_.context->GetExecutor().GetError());
    }
    Check(stream);
  }

  duckdb::unique_ptr<duckdb::DataChunk> Fetch(duckdb::QueryResult& result) {
    if (result.type == duckdb::QueryResultType::STREAM_RESULT) AwaitChunk(result.Cast<duckdb::StreamQueryResult>());
    duckdb::unique_ptr<duckdb::DataChunk> chunk;
    duckdb::ErrorData failure;
    if (!result.TryFetch(chunk, failure) && failure.HasError()) throw state_.Translate(failure);
    ThrowIfStopped();
    if (result.HasError() && result.GetErrorType() == duckdb::ExceptionType::INTERRUPT) {
      throw SqlError(kInternalError, "The query failed, and the engine lost the cause. Running it again will show it");
    }
    Check(result);
    return chunk && chunk->size() > 0 ? std::move(chunk) : nullptr;
  }

  void Check(duckdb::BaseQueryResult& result) {
    if (result.HasError()) throw state_.Translate(result.GetErrorObject());
  }

  void ThrowIfStopped() const {
    if (stop_.stop_requested()) throw SqlError(kCancelled, "The statement was cancelled");
  }

  std::shared_ptr<duckdb::DuckDB> database_;
  duckdb::Connection connection_;
  StatementState& state_;
  std::stop_token stop_;
};

class LocalEngine final : public Engine {
 public:
  explicit LocalEngine(EngineOptions options) : options_(std::move(options)) {
    std::filesystem::remove_all(options_.spill_folder);
    Instance();
  }

  void Run(const plan::Query& query, const ScanSources& sources, const BatchSink& sink, std::stop_token stop) override {
    Execution execution(Instance(), std::move(stop));
    execution.Stream(execution.Print(query, sources), query.root->output, sink);
  }

  storage::WriteResult Write(const plan::Query& query, const ScanSources& sources, const storage::WriteTarget& target,
                             std::stop_token stop) override {
    QueryWrite write(target, stop);
    Execution execution(Instance(), std::move(stop));
    execution.Stream(write.Print(execution.Print(query, sources), execution.handles()), {}, [](Batch) {});
    return write.Finish();
  }

  Schema ReadColumns(const storage::ScanSource& source) override {
    const duckdb::Connection connection(*Instance());
    return local::ReadColumns(*connection.context, source);
  }

 private:
  std::shared_ptr<duckdb::DuckDB> Instance() {
    const std::lock_guard lock(mutex_);
    if (!database_ || duckdb::ValidChecker::IsInvalidated(*database_->instance)) {
      if (database_) LogWarning("Replacing the engine, which an internal error has broken");
      // The broken instance may still be winding down, and removes its own folder when it has.
      EngineOptions options = options_;
      std::filesystem::create_directories(options.spill_folder);
      options.spill_folder += Format("/{}", ++instances_);
      database_ = OpenInstance(options);
    }
    return database_;
  }

  const EngineOptions options_;
  std::mutex mutex_;
  std::shared_ptr<duckdb::DuckDB> database_;  // Guarded by mutex_.
  int instances_ = 0;                         // Guarded by mutex_.
};

}  // namespace
}  // namespace skep::local

namespace skep {

std::unique_ptr<Engine> MakeLocalEngine(const Settings& settings, const std::string& spill_folder) {
  return std::make_unique<local::LocalEngine>(
      local::EngineOptions{settings.GetBytes(kEngineMemory), settings.GetInt(kEngineThreads), spill_folder});
}

}  // namespace skep
