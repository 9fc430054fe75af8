#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <map>

#include "common/error.h"
#include "common/strings.h"
#include "metastore/store/sql_driver.h"

namespace skep::metastore {

namespace {

constexpr SqlDialect kDialect{
    .bytes_type = "BLOB",
    .clustered = "WITHOUT ROWID",
    .begin_read = "BEGIN",
    .begin_write = "BEGIN IMMEDIATE",
    .select_now = "SELECT CAST(unixepoch('subsec') * 1000 AS INTEGER)",
    .among = "IN (SELECT * FROM ",
};

constexpr int kBusyTimeoutMs = 120'000;

using Handle = std::unique_ptr<sqlite3, decltype(&sqlite3_close)>;
using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

/// The store holds passwords. SQLite gives its other files this one's permissions, and reports it if this fails.
void CreatePrivateFile(const std::string& path) {
  // A file that exists must not be opened, as closing it would release this process's locks on it.
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file >= 0) close(file);
}

class SqliteRow final : public SqlRow {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  int64_t Integer(int column) const override { return sqlite3_column_int64(statement_, column); }

  std::string_view Bytes(int column) const override {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

class SqliteConnection final : public SqlConnection {
 public:
  SqliteConnection(std::string path, SqliteUse use) : path_(std::move(path)) {
    if (use != SqliteUse::kRead && path_ != kInMemory) CreatePrivateFile(path_);
    sqlite3* handle = nullptr;
    const int access = use == SqliteUse::kRead ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    const int code = sqlite3_open_v2(path_.c_str(), &handle, access | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(handle);
    Check(code);
    sqlite3_busy_timeout(handle, kBusyTimeoutMs);
    if (use != SqliteUse::kShare) return;
    // With a write-ahead log readers never wait. FULL syncs it at each commit.
    RunScript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864");
  }

  void Run(std::string_view sql, std::span<const SqlValue> parameters, const RowHandler& on_row) override {
    // A full disk has rolled back already. An error here would close the connection, and opening one takes room.
    if (sql == "ROLLBACK" && sqlite3_get_autocommit(handle_.get())) return;
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> running(Prepare(sql), sqlite3_reset);
    int index = 0;
    for (const SqlValue& parameter : parameters) Check(Bind(running.get(), ++index, parameter));
    const SqliteRow row(running.get());
    int code = sqlite3_step(running.get());
    for (; code == SQLITE_ROW; code = sqlite3_step(running.get())) {
      if (on_row) on_row(row);
    }
    if (code != SQLITE_DONE) Check(code);
  }

  void RunScript(std::string_view sql) override {
    Check(sqlite3_exec(handle_.get(), std::string(sql).c_str(), nullptr, nullptr, nullptr));
  }

  bool IsAlive() override { return true; }

 private:
  static int Bind(sqlite3_stmt* statement, int index, const SqlValue& value) {
    if (const auto* integer = std::get_if<int64_t>(&value)) return sqlite3_bind_int64(statement, index, *integer);
    const auto bytes = std::get<std::string_view>(value);
    // A null pointer would bind NULL.
    return sqlite3_bind_blob64(statement, index, bytes.empty() ? "" : bytes.data(), bytes.size(), SQLITE_STATIC);
  }

  sqlite3_stmt* Prepare(std::string_view sql) {
    if (const auto found = statements_.find(sql); found != statements_.end()) return found->second.get();
    sqlite3_stmt* statement = nullptr;
    const std::string text = ReplaceAll(sql, "$", "?");
    Check(sqlite3_prepare_v3(handle_.get(), text.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
    statements_.emplace(sql, Statement(statement, sqlite3_finalize));
    return statement;
  }

  void Check(int code) const {
    if (code == SQLITE_OK) return;
    const int cause = code == SQLITE_IOERR ? sqlite3_system_errno(handle_.get()) : 0;
    const bool is_full = code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT;
    throw SqlError(is_full ? kDiskFull : kMetastoreError, "The metastore's file {} cannot be used: {}", path_,
                   sqlite3_errmsg(handle_.get()));
  }

  std::string path_;
  Handle handle_{nullptr, sqlite3_close};
  std::map<std::string, Statement, std::less<>> statements_;
};

}  // namespace

SqlDriver SqliteDriver(std::string path, SqliteUse use) {
  SqlDriver driver{kDialect, [path, use] { return std::make_unique<SqliteConnection>(path, use); }};
  // Each connection to memory would be a database of its own.
  if (path == kInMemory) driver.max_connections = 1;
  return driver;
}

}  // namespace skep::metastore
