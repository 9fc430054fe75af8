#include "shell/completer.h"

#include <algorithm>

#include "common/format.h"
#include "common/strings.h"
#include "shell/commands.h"
#include "sql/parser/lexer.h"

namespace skep::shell {
namespace {

constexpr std::string_view kKeywords =
    "ADD ALL ALTER ANALYZE AND ANTI ARRAY AS ASC BETWEEN BIGINT BINARY BOOLEAN BY CASCADE CASE CAST CLUSTER COLUMN "
    "COLUMNS COMMENT COMPUTE CREATE CROSS CUBE CURRENT DATA DATABASE DATABASES DATE DECIMAL DELIMITED DESC DESCRIBE "
    "DIRECTORY DISTINCT DISTRIBUTE DOUBLE DROP ELSE END EXCEPT EXISTS EXPLAIN EXTENDED EXTERNAL FALSE FIELDS FLOAT "
    "FOLLOWING FORMAT FORMATTED FROM FULL FUNCTION FUNCTIONS GROUP GROUPING HAVING IF IN INNER INPATH INSERT INT "
    "INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LIKE LIMIT LOAD LOCAL LOCATION MAP MSCK NOT NULL ON OR ORC ORDER "
    "OUTER OVER OVERWRITE PARQUET PARTITION PARTITIONED PARTITIONS PRECEDING RENAME REPAIR REPLACE RIGHT RLIKE ROLLUP "
    "ROW ROWS SELECT SEMI SET SHOW SMALLINT SORT STATISTICS STORED STRING STRUCT TABLE TABLES TBLPROPERTIES TEMPORARY "
    "TERMINATED TEXTFILE THEN TIMESTAMP TINYINT TRUE TRUNCATE UNBOUNDED UNION USE USING VALUES VARCHAR VIEW VIEWS "
    "WHEN WHERE WINDOW WITH";

// Where JDBC's layouts have the name.
constexpr size_t kDatabaseNameColumn = 0;
constexpr size_t kTableNameColumn = 2;
constexpr size_t kColumnNameColumn = 3;

}  // namespace

const Completer::Names& Completer::Ask(const std::string& key, size_t column,
                                       const std::function<client::Operation(client::Connection&)>& call) {
  const auto [answer, is_new] = answers_.try_emplace(key);
  if (!is_new || !connections_.is_open()) return answer->second;
  try {
    client::Operation operation = call(connections_.current());
    while (const auto batch = operation.Fetch()) {
      if (column >= batch->columns.size() || !batch->columns[column].type().Is(kString)) break;
      const ColumnView names = batch->columns[column].View();
      for (size_t row = 0; row < batch->rows(); ++row) {
        // A name with control characters would command the terminal.
        const auto is_control = [](unsigned char c) { return c < ' '; };
        if (!names.IsNull(row) && std::ranges::none_of(names.GetString(row), is_control))
          answer->second.emplace_back(names.GetString(row));
      }
    }
  } catch (const client::Error&) {
    // The user's next statement will show what is wrong.
  }
  return answer->second;
}

const std::string& Completer::CurrentDatabase() {
  Ask("current", 0, [](client::Connection& server) { return server.Execute("SELECT current_database()"); });
  Names& names = answers_["current"];
  names.resize(1);
  return names.front();
}

const Completer::Names& Completer::Databases() {
  return Ask("databases", kDatabaseNameColumn, [](client::Connection& server) { return server.Databases(); });
}

const Completer::Names& Completer::Tables(const std::string& database) {
  return Ask("tables " + database, kTableNameColumn,
             [&](client::Connection& server) { return server.Tables(database, "%"); });
}

Completer::Names Completer::ColumnsIn(std::string_view statement) {
  Names columns;
  const std::vector<ast::Token> tokens = ast::Tokenize(statement);
  const auto name_at = [&](size_t index) { return ToLower(ReplaceAll(tokens[index].text, "`", "")); };
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool is_qualified = i >= 2 && tokens[i - 1].text == "." && std::ranges::contains(Databases(), name_at(i - 2));
    const std::string database = is_qualified ? name_at(i - 2) : CurrentDatabase();
    const std::string table = name_at(i);
    if (!std::ranges::contains(Tables(database), table)) continue;
    columns.append_range(Ask(Format("columns {}.{}", database, table), kColumnNameColumn,
                             [&](client::Connection& server) { return server.Columns(database, table); }));
  }
  return columns;
}

std::vector<std::string> Completer::Complete(std::string_view word, std::string_view statement) {
  const std::string_view qualifier = word.substr(0, word.rfind('.') + 1);
  Names names;
  if (word.starts_with('!')) {
    names = CommandNames();
  } else if (qualifier.empty()) {
    const bool is_lower = word == ToLower(word);
    for (const std::string_view keyword : Split(kKeywords, ' '))
      names.push_back(is_lower ? ToLower(keyword) : std::string(keyword));
    names.append_range(Databases());
    names.append_range(Tables(CurrentDatabase()));
    names.append_range(ColumnsIn(statement));
  } else {
    const std::string owner = ToLower(qualifier.substr(0, qualifier.size() - 1));
    names = std::ranges::contains(Databases(), owner) ? Tables(owner) : ColumnsIn(statement);
    for (std::string& name : names) name.insert(0, qualifier);
  }
  std::erase_if(names, [&](const std::string& name) { return !EqualsIgnoreCase(name.substr(0, word.size()), word); });
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

void Completer::Forget() { answers_.clear(); }

}  // namespace skep::shell
