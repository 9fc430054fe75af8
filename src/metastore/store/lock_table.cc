#include "metastore/store/lock_table.h"

#include "common/strings.h"
#include "metastore/errors.h"
#include "metastore/pattern.h"
#include "metastore/wire.h"

namespace skep::metastore {

namespace {

using enum Transaction::Mode;

constexpr size_t kMaxRequests = 10'000;

struct StoredLock {
  int64_t id;
  int64_t heartbeat_ms;
  LockRequest request;
};

std::vector<StoredLock> ReadUpTo(Transaction& transaction, int64_t last_id) {
  std::vector<StoredLock> locks;
  transaction.Run("SELECT id, heartbeat_ms, record FROM skep_locks WHERE id <= $1 ORDER BY id", {last_id},
                  [&](const SqlRow& row) {
                    locks.push_back({row.Integer(0), row.Integer(1), wire::Decode<LockRequest>(row.Bytes(2))});
                  });
  return locks;
}

bool Overlap(const std::string& a, const std::string& b) { return a.empty() || b.empty() || a == b; }

bool Conflict(const LockComponent& a, const LockComponent& b) {
  if (a.database != b.database || !Overlap(a.table, b.table) || !Overlap(a.partition, b.partition)) return false;
  if (a.type != LockType::kSharedRead && b.type != LockType::kSharedRead) return true;
  const auto& [reader, other] = a.type == LockType::kSharedRead ? std::tie(a, b) : std::tie(b, a);
  // Reading a database only keeps it from being dropped.
  return other.type == LockType::kExclusive && (!reader.table.empty() || other.table.empty());
}

/// Of the last of these, which are in order of arrival.
LockState StateOfLast(std::span<const StoredLock> locks) {
  for (const StoredLock& earlier : locks.first(locks.size() - 1)) {
    for (const LockComponent& held : earlier.request.components) {
      for (const LockComponent& wanted : locks.back().request.components) {
        if (Conflict(held, wanted)) return LockState::kWaiting;
      }
    }
  }
  return LockState::kAcquired;
}

}  // namespace

void LockTable::Expire(Transaction& write) const {
  write.Run("DELETE FROM skep_locks WHERE heartbeat_ms < $1", {write.Now() - timeout_ms_});
}

LockStatus LockTable::Lock(const LockRequest& request) {
  LockRequest stored = request;
  for (LockComponent& component : stored.components) {
    component.database = ToLower(component.database);
    component.table = ToLower(component.table);
  }
  Transaction write(pool_, kWrite);
  Expire(write);
  const int64_t id = write.Next("lock");
  write.Run("INSERT INTO skep_locks VALUES ($1, $2, $3)", {id, write.Now(), wire::Encode(stored)});
  const auto locks = ReadUpTo(write, id);
  if (locks.size() > kMaxRequests) throw SqlError(kLimitExceeded, "There are already {} locks", kMaxRequests);
  write.Commit();
  return {id, StateOfLast(locks)};
}

LockStatus LockTable::Check(int64_t id) {
  Transaction write(pool_, kWrite);
  Expire(write);
  write.Run("UPDATE skep_locks SET heartbeat_ms = $1 WHERE id = $2", {write.Now(), id});
  const auto locks = ReadUpTo(write, id);
  write.Commit();
  if (locks.empty() || locks.back().id != id)
    throw SqlError(kLockNotFound, "The lock {} was released or has expired", id);
  return {id, StateOfLast(locks)};
}

void LockTable::Unlock(int64_t id) {
  Transaction write(pool_, kWrite);
  write.Run("DELETE FROM skep_locks WHERE id = $1", {id});
  write.Commit();
}

std::vector<LockInfo> LockTable::List(std::string_view database, std::string_view table) {
  Transaction write(pool_, kWrite);
  Expire(write);
  const auto locks = ReadUpTo(write, INT64_MAX);
  write.Commit();

  std::vector<LockInfo> found;
  for (size_t i = 0; i < locks.size(); ++i) {
    const auto& [id, heartbeat_ms, request] = locks[i];
    std::optional<LockState> state;
    for (const LockComponent& component : request.components) {
      if (!MatchesNamePattern(database, component.database) || !MatchesNamePattern(table, component.table)) continue;
      if (!state) state = StateOfLast(std::span(locks).first(i + 1));
      found.push_back({id, component.database, component.table, component.partition, *state, component.type,
                       heartbeat_ms, request.user, request.host, request.agent});
    }
  }
  return found;
}

}  // namespace skep::metastore
