#include "web/api.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/strings.h"
#include "common/text_limit.h"
#include "common/version.h"
#include "execution/metadata.h"
#include "execution/statement.h"
#include "session/clock.h"
#include "session/event_json.h"
#include "sql/parser/lexer.h"
#include "sql/parser/parser.h"
#include "web/server_metrics.h"

namespace skep::web {
namespace {

constexpr size_t kLongestList = 500;
constexpr size_t kLongestListedText = 300;

NameFilter Only(std::string_view wanted) {
  return [wanted](std::string_view name) { return name == wanted; };
}

bool AnyName(std::string_view) { return true; }

/// The oldest, which is the one to look at, first.
std::vector<StatementInfo> LiveStatements(const Sessions& sessions) {
  std::vector<StatementInfo> live = sessions.DescribeStatements();
  std::ranges::sort(live, {}, &StatementInfo::submitted_at);
  return live;
}

Json WithProgress(const StatementInfo& statement) {
  Json json = ToJson(statement);
  json["progress"] = statement.progress;
  return json;
}

/// Tools such as dbt put a comment first that would fill the line.
std::string_view FromFirstWord(std::string_view sql) {
  const ast::Token first = ast::Tokenize(sql).front();
  return first.kind == ast::TokenKind::kEnd ? sql : sql.substr(first.text.data() - sql.data());
}

void List(const Viewer& viewer, std::vector<StatementInfo> statements, std::string_view wanted, Json& list) {
  const std::string lower = ToLower(wanted);
  for (StatementInfo& each : statements) {
    if (list.size() == kLongestList) return;
    if (!viewer.Sees(each.client)) continue;
    const std::initializer_list<std::string_view> texts = {
        each.sql, each.client.user, each.pool, each.error, each.id, each.session_id, StateName(each.state)};
    if (std::ranges::none_of(texts, [&](std::string_view text) { return ToLower(text).contains(lower); })) continue;
    each.sql = Abridge(FromFirstWord(each.sql), kLongestListedText);
    each.error = Abridge(each.error, kLongestListedText);
    list.push_back(WithProgress(each));
  }
}

Json PoolJson(const PoolInfo& pool) {
  Json json;
  json["name"] = pool.limits.name;
  json["weight"] = pool.limits.weight;
  json["memory_bytes"] = pool.limits.memory_bytes;
  json["running"] = pool.running;
  json["max_running"] = pool.limits.max_running;
  json["queued"] = pool.queued;
  json["max_queued"] = pool.limits.max_queued;
  return json;
}

Json PeriodJson(const History::Period& period) {
  Json json;
  json["at"] = period.start * 1000;
  json["statements"] = period.statements;
  json["failures"] = period.failures;
  json["mean_ms"] =
      static_cast<double>(period.total_micros) / std::max(static_cast<double>(period.statements), 1.0) / 1000;
  json["longest_ms"] = static_cast<double>(period.longest_micros) / 1000;
  return json;
}

/// Its CREATE statement, or why there is none to show.
std::string Definition(SessionState& viewer, std::string_view database, std::string_view table) {
  std::string text;
  const auto collect = [&](const Batch& batch) {
    const ColumnView lines = batch.columns.front().View();
    for (size_t row = 0; row < batch.rows(); ++row) text.append(lines.GetString(row)).push_back('\n');
  };
  try {
    const std::string sql = Format("SHOW CREATE TABLE {}.{}", QuoteName(database), QuoteName(table));
    Prepare(viewer, sql, {{"hive.variable.substitute", "false"}})->Run({.rows = collect}, {});
  } catch (const SqlError& error) {
    text = error.what();
  }
  return MaskSecrets(text);
}

}  // namespace

std::string OverviewJson(const Viewer& viewer, const Sessions& sessions, const History& history, int64_t started_at) {
  const Load load = sessions.DescribeLoad();
  Json json;
  json["version"] = Version();
  json["uptime_ms"] = (WallMicros() - started_at) / 1000;
  json["sessions"] = load.sessions;
  json["memory_bytes"] = ProcessUsage::Read().resident_bytes;
  json["spool_bytes"] = load.spool_memory_bytes + load.spool_disk_bytes;
  json["period_seconds"] = History::kPeriodSeconds;
  for (const PoolInfo& pool : load.pools) json["pools"].push_back(PoolJson(pool));
  for (const History::Period& period : history.Periods()) json["periods"].push_back(PeriodJson(period));
  List(viewer, LiveStatements(sessions), "", json["live"] = Json::array());
  return JsonText(json);
}

std::string SessionsJson(const Viewer& viewer, const Sessions& sessions) {
  std::vector<SessionInfo> open = sessions.DescribeSessions();
  std::erase_if(open, [&](const SessionInfo& session) { return !viewer.Sees(session.client); });
  std::ranges::sort(open, std::greater(), &SessionInfo::active_at);
  Json json;
  json["now"] = WallMicros() / 1000;
  json["total"] = open.size();
  open.resize(std::min(open.size(), kLongestList));
  Json& list = json["sessions"] = Json::array();
  for (const SessionInfo& session : open) list.push_back(ToJson(session));
  return JsonText(json);
}

std::string StatementsJson(const Viewer& viewer, const Sessions& sessions, const History& history,
                           std::string_view wanted) {
  // In this order, so that one which ends meanwhile is not listed twice.
  std::vector<StatementInfo> past = history.Statements();
  Json list = Json::array();
  List(viewer, LiveStatements(sessions), wanted, list);
  List(viewer, std::move(past), wanted, list);
  return JsonText(list);
}

std::optional<std::string> StatementJson(const Viewer& viewer, const Sessions& sessions, const History& history,
                                         std::string_view id) {
  const std::vector<StatementInfo> live = sessions.DescribeStatements();
  const auto found = std::ranges::find(live, id, &StatementInfo::id);
  const auto describe_live = [&] { return History::Record{*found, sessions.DescribePlan(id)}; };
  const std::optional<History::Record> record = found == live.end() ? history.Find(id) : describe_live();
  if (!record || !viewer.Sees(record->statement.client)) return std::nullopt;
  Json json = WithProgress(record->statement);
  json["plan"] = record->plan;
  return JsonText(json);
}

std::string DatabasesJson(const SessionState& viewer) { return JsonText(ListDatabases(viewer, AnyName)); }

std::string TablesJson(const SessionState& viewer, std::string_view database) {
  Json list = Json::array();
  for (const TableSummary& table : ListTables(viewer, Only(database), AnyName)) {
    Json& json = list.emplace_back();
    json["name"] = table.name;
    json["is_view"] = table.is_view;
    json["comment"] = table.comment;
  }
  return JsonText(list);
}

std::string TableJson(SessionState& viewer, std::string_view database, std::string_view table) {
  Json json;
  Json& columns = json["columns"] = Json::array();
  for (const TableSummary& found : ListColumns(viewer, Only(database), Only(table))) {
    for (const Field& column : found.columns) {
      Json& entry = columns.emplace_back();
      entry["name"] = column.name;
      entry["type"] = column.type.ToString();
      entry["comment"] = column.comment;
    }
  }
  json["definition"] = Definition(viewer, database, table);
  return JsonText(json);
}

}  // namespace skep::web
