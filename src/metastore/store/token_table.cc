#include "metastore/store/token_table.h"

#include "common/format.h"
#include "metastore/store/store.h"
#include "metastore/store/transaction.h"

namespace skep::metastore {

namespace {

using enum Transaction::Mode;

/// The table is outside the store's schema and has no version, so other columns would need a table of another name.
class TokenTable final : public auth::TokenStore {
 public:
  explicit TokenTable(SqlDriver driver) : pool_(std::move(driver)) {
    Transaction write(pool_, kWrite);
    write.RunScript(
        Format("CREATE TABLE IF NOT EXISTS skep_tokens (identifier {0} PRIMARY KEY, password {0}, expires_ms BIGINT);"
               "CREATE INDEX IF NOT EXISTS skep_tokens_by_expiry ON skep_tokens (expires_ms)",
               pool_.dialect().bytes_type));
    write.Commit();
  }

  void Add(std::string_view identifier, std::string_view password, int64_t expires_ms) override {
    Transaction write(pool_, kWrite);
    write.Run("DELETE FROM skep_tokens WHERE expires_ms <= $1", {write.Now()});
    write.Run("INSERT INTO skep_tokens VALUES ($1, $2, $3)", {identifier, password, expires_ms});
    write.Commit();
  }

  std::optional<std::string> FindPassword(std::string_view identifier) override {
    Transaction read(pool_, kOneRead);
    return read.FindBytes("SELECT password FROM skep_tokens WHERE identifier = $1 AND expires_ms > $2",
                          {identifier, read.Now()});
  }

  void SetExpiry(std::string_view identifier, int64_t expires_ms) override {
    Change("UPDATE skep_tokens SET expires_ms = $1 WHERE identifier = $2", {expires_ms, identifier});
  }

  void Remove(std::string_view identifier) override {
    Change("DELETE FROM skep_tokens WHERE identifier = $1", {identifier});
  }

  int64_t Now() override { return Transaction(pool_, kOneRead).Now(); }

 private:
  void Change(std::string_view sql, Transaction::Values parameters) {
    Transaction write(pool_, kWrite);
    write.Run(sql, parameters);
    write.Commit();
  }

  ConnectionPool pool_;
};

}  // namespace

std::unique_ptr<auth::TokenStore> OpenTokenStore(const Settings& settings, std::string_view data_dir) {
  SqlDriver driver = settings.Get(kConnectionUrl).empty() ? SqliteDriver(Format("{}/tokens.sqlite", data_dir))
                                                          : ConfiguredDriver(settings, data_dir);
  driver.max_connections = 2;
  return std::make_unique<TokenTable>(std::move(driver));
}

}  // namespace skep::metastore
