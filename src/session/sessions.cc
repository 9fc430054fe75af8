#include "session/sessions.h"

#include <algorithm>
#include <thread>

#include "common/log.h"
#include "common/pause.h"
#include "common/text_limit.h"
#include "execution/cluster_settings.h"
#include "execution/session_settings.h"
#include "session/session_table.h"

namespace skep {
namespace {

constexpr Setting kMaxSessions{"skep.sessions.max", "10000", "The most sessions that may be open at once."};
constexpr Setting kIdleSessionTimeout{"hive.server2.idle.session.timeout", "14400000ms",
                                      "A session that has been idle this long is closed; 0 is never."};
constexpr Setting kIdleOperationTimeout{"hive.server2.idle.operation.timeout", "7200000ms",
                                        "A result that nobody has touched for this long is dropped; 0 is never."};

constexpr std::chrono::milliseconds kSweepInterval(200);
constexpr size_t kLongestUserName = 1024;
constexpr size_t kLongestRecordedSql = 16 << 10;

/// Rows that come from a function instead of from SQL.
class ComputedRows final : public Statement {
 public:
  ComputedRows(Schema schema, std::function<Batch()> make_rows)
      : schema_(std::move(schema)), make_rows_(std::move(make_rows)) {}

  const Schema& schema() const override { return schema_; }
  const std::string& time_zone() const override { return time_zone_; }
  bool uses_engine() const override { return false; }
  std::string DescribePlan() const override { return {}; }

  std::optional<int64_t> Run(const StatementSinks& sinks, std::stop_token) override {
    sinks.rows(make_rows_());
    return std::nullopt;
  }

 private:
  const Schema schema_;
  const std::function<Batch()> make_rows_;
  const std::string time_zone_ = "UTC";
};

void Configure(SessionState& state, const Settings::Entries& configuration) {
  for (const auto& [key, value] : configuration) {
    if (key == "use:database") {
      if (!value.empty() && value != state.database()) state.Use(value);
    } else if (!key.starts_with("use:") && !key.ends_with("hive.server2.proxy.user")) {
      state.Set(std::string_view(key).substr(key.starts_with("set:") ? 4 : 0), value);
    }
  }
}

/// The shortest of the limits that are set, so that a session cannot lift the server's.
int64_t TimeoutOf(int64_t requested_ms, const Settings& statement, const Settings& server) {
  int64_t shortest = std::max<int64_t>(requested_ms, 0);
  for (const Settings* settings : {&statement, &server}) {
    for (const Setting& setting : {kHiveQueryTimeout, kSparkQueryTimeout}) {
      if (!settings->Find(setting.name)) continue;
      const int64_t limit = settings->GetMillis(setting);
      if (limit > 0 && (shortest == 0 || limit < shortest)) shortest = limit;
    }
  }
  return shortest;
}

std::string RecordedText(std::string_view sql) { return Abridge(MaskSecrets(sql), kLongestRecordedSql); }

bool IsPast(int64_t idle_micros, int64_t limit_ms) { return limit_ms > 0 && idle_micros / 1000 >= limit_ms; }

}  // namespace

Session::Session(const Services& services, ClientIdentity client)
    : client_(std::move(client)), state_(services, client_.user) {}

class Sessions::Impl {
 public:
  using OperationPtr = SessionTable::OperationPtr;

  Impl(const Services& all_services, const std::string& spool_folder, const EngineFactory& make_engine,
       std::vector<SessionListener*> all_listeners)
      : services(all_services),
        listeners(std::move(all_listeners)),
        max_sessions(services.settings->GetInt(kMaxSessions)),
        space(*services.settings, spool_folder),
        pools(MakePools(*services.settings, make_engine)),
        idle_session_ms_(services.settings->GetMillis(kIdleSessionTimeout)),
        idle_operation_ms_(std::abs(services.settings->GetMillis(kIdleOperationTimeout))) {
    sweeper_ = std::jthread([this](const std::stop_token& stop) { SweepUntil(stop); });
  }

  ~Impl() {
    sweeper_ = {};
    std::vector<Handle> open;
    table.ForEach([&](const SessionTable::Entry& entry) { open.push_back(entry.session->handle()); });
    for (const Handle& handle : open) CloseSession(handle, "the server is stopping");
  }

  void CloseSession(const Handle& handle, std::string_view reason) {
    const std::optional<SessionTable::Entry> entry = table.RemoveSession(handle);
    if (!entry) return;
    for (const auto& [guid, operation] : entry->operations) {
      operation->Kill(Format("its session ended, because {}", reason));
    }
    const SessionInfo info = entry->Describe();
    for (SessionListener* listener : listeners) listener->SessionClosed(info, reason);
  }

  void CloseOperation(const Handle& handle, std::string_view reason) {
    if (const OperationPtr operation = table.RemoveOperation(handle)) operation->Kill(reason);
  }

  /// Spark makes up a pool for a name that it does not know, so such a name is no error here either.
  Pool& ChoosePool(std::string_view name) const {
    const auto found = std::ranges::find(pools, name, &Pool::name);
    return found == pools.end() ? *pools.front() : **found;
  }

  OperationPtr Register(Session& session, std::string text, int64_t timeout_ms, Pool& pool) {
    StatementInfo info{.session_id = session.handle().id(),
                       .client = session.client(),
                       .database = session.state().database(),
                       .sql = std::move(text)};
    auto operation = std::make_shared<StatementOperation>(std::move(info), timeout_ms, pool, space, listeners);
    if (const OperationPtr evicted = table.Add(session, operation)) evicted->Kill("its session left too many open");
    return operation;
  }

  void Start(StatementOperation& operation, StatementOperation::Preparer prepare, const std::stop_token& stop) {
    try {
      operation.Start(std::move(prepare), stop);
    } catch (...) {
      table.RemoveOperation(operation.handle());
      throw;
    }
  }

  std::vector<OperationPtr> LiveOperations() const {
    std::vector<OperationPtr> live;
    table.ForEach([&](const SessionTable::Entry& entry) {
      for (const auto& [guid, operation] : entry.operations) {
        if (operation->is_live()) live.push_back(operation);
      }
    });
    return live;
  }

  OperationPtr FindLive(std::string_view id) const {
    for (const OperationPtr& operation : LiveOperations()) {
      if (operation->handle().id() == id) return operation;
    }
    return nullptr;
  }

  const Services services;
  const std::vector<SessionListener*> listeners;
  const size_t max_sessions;
  SpoolSpace space;
  const std::vector<std::unique_ptr<Pool>> pools;  // Destroying these waits for their statements.
  SessionTable table;

 private:
  void SweepUntil(const std::stop_token& stop) {
    while (Pause(kSweepInterval, stop)) {
      try {
        Sweep();
      } catch (...) {
        LogWarning("Could not expire sessions: {}", CurrentError().message());
      }
    }
  }

  void Sweep() {
    for (const OperationPtr& operation : LiveOperations()) operation->EnforceTimeout();
    std::vector<Handle> idle_sessions;
    std::vector<Handle> idle_operations;
    table.ForEach([&](const SessionTable::Entry& entry) {
      if (IsPast(entry.IdleMicros(), idle_session_ms_)) return idle_sessions.push_back(entry.session->handle());
      for (const auto& [guid, operation] : entry.operations) {
        if (IsPast(operation->IdleMicros(), idle_operation_ms_)) idle_operations.push_back(operation->handle());
      }
    });
    for (const Handle& handle : idle_sessions) CloseSession(handle, "it was idle too long");
    for (const Handle& handle : idle_operations) CloseOperation(handle, "nobody fetched its rows");
  }

  const int64_t idle_session_ms_;
  const int64_t idle_operation_ms_;
  std::jthread sweeper_;
};

Sessions::Sessions(const Services& services, const std::string& spool_folder, const EngineFactory& make_engine,
                   std::vector<SessionListener*> listeners)
    : impl_(std::make_unique<Impl>(services, spool_folder, make_engine, std::move(listeners))) {}

Sessions::~Sessions() = default;

std::shared_ptr<Session> Sessions::Open(ClientIdentity client, const Settings::Entries& configuration) {
  if (client.user.size() > kLongestUserName) {
    throw SqlError(kLimitExceeded, "A user's name may have at most {} bytes", kLongestUserName);
  }
  auto session = std::make_shared<Session>(impl_->services, std::move(client));
  Configure(session->state(), configuration);
  const SessionInfo info = impl_->table.Add(session, impl_->max_sessions);
  for (SessionListener* listener : impl_->listeners) listener->SessionOpened(info);
  return session;
}

void Sessions::CloseSession(const Handle& handle, std::string_view reason) { impl_->CloseSession(handle, reason); }

std::shared_ptr<Operation> Sessions::Execute(const std::shared_ptr<Session>& session, StatementRequest request,
                                             const std::stop_token& stop) {
  Settings settings(session->state().settings());
  for (const auto& [name, value] : request.overlay) settings.Set(name, value);
  const int64_t timeout_ms = TimeoutOf(request.timeout_ms, settings, *impl_->services.settings);
  const std::string pool_name = settings.Get(kSchedulerPool);
  Pool& pool = impl_->ChoosePool(pool_name);

  const auto operation = impl_->Register(*session, RecordedText(request.sql), timeout_ms, pool);
  if (pool.name() != pool_name) operation->Log(Format("There is no pool {}: using {}", pool_name, pool.name()));
  if (!pool.limits().engine.empty() && !session->state().settings()->IsOwn(kEngineChoice.name)) {
    request.overlay.try_emplace(std::string(kEngineChoice.name), pool.limits().engine);
  }
  auto prepare = [session, request = std::move(request), engine = pool.engine()] {
    return Prepare(session->state(), request.sql, request.overlay, engine);
  };
  impl_->Start(*operation, std::move(prepare), stop);
  return operation;
}

std::shared_ptr<Operation> Sessions::Answer(const std::shared_ptr<Session>& session, std::string description,
                                            Schema schema, std::function<Batch()> make_rows) {
  const auto operation = impl_->Register(*session, RecordedText(description), 0, *impl_->pools.front());
  auto prepare = [session, schema = std::move(schema), make_rows = std::move(make_rows)] {
    return std::make_unique<ComputedRows>(schema, make_rows);
  };
  impl_->Start(*operation, std::move(prepare), {});
  return operation;
}

void Sessions::CloseOperation(const Handle& handle) { impl_->CloseOperation(handle, "its client closed it"); }

std::shared_ptr<Session> Sessions::FindSession(const Handle& handle) { return impl_->table.FindSession(handle); }

std::pair<std::shared_ptr<Session>, std::shared_ptr<Operation>> Sessions::FindOperation(const Handle& handle) {
  return impl_->table.FindOperation(handle);
}

void Sessions::NameApplication(const Session& session, std::string_view name) {
  impl_->table.NameApplication(session, name);
}

std::vector<SessionInfo> Sessions::DescribeSessions() const {
  std::vector<SessionInfo> sessions;
  impl_->table.ForEach([&](const SessionTable::Entry& entry) { sessions.push_back(entry.Describe()); });
  return sessions;
}

std::vector<StatementInfo> Sessions::DescribeStatements() const {
  std::vector<StatementInfo> statements;
  for (const auto& operation : impl_->LiveOperations()) statements.push_back(operation->Describe());
  return statements;
}

Load Sessions::DescribeLoad() const {
  Load load{.sessions = static_cast<int64_t>(impl_->table.session_count()),
            .operations = static_cast<int64_t>(impl_->table.operation_count()),
            .spool_memory_bytes = impl_->space.memory.used(),
            .spool_disk_bytes = impl_->space.disk.used()};
  for (const auto& pool : impl_->pools) load.pools.push_back(pool->Describe());
  return load;
}

std::string Sessions::DescribePlan(std::string_view id) const {
  const auto operation = impl_->FindLive(id);
  return operation ? operation->DescribePlan() : "";
}

bool Sessions::Kill(std::string_view id, std::string_view reason) {
  const auto operation = impl_->FindLive(id);
  if (operation) operation->Kill(reason);
  return operation != nullptr;
}

void Sessions::CheckHealth() {
  SessionState state(impl_->services, "skep");
  state.Use("default");
  for (const auto& pool : impl_->pools) {
    pool->workers().Call([&] {
      Prepare(state, "SELECT sum(id) FROM range(10)", {{std::string(kEngineChoice.name), "local"}}, pool->engine())
          ->Run({.rows = [](const Batch&) {}}, {});
    });
  }
}

}  // namespace skep
