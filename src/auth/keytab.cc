#include "auth/keytab.h"

#include <cstdlib>
#include <mutex>
#include <thread>

#include "auth/krb5_context.h"
#include "common/log.h"
#include "common/pause.h"

namespace skep::auth {
namespace {

using Clock = std::chrono::system_clock;
using std::chrono::seconds;

constexpr const char* kCache = "MEMORY:skep";
constexpr seconds kPause(2);

/// Puts a new ticket in the cache, in one step. Gives how long it lasts.
seconds LogIn(const Keytab& keys) try {
  const Krb5Context library;
  krb5_principal principal = nullptr;
  library.Call(krb5_parse_name, keys.principal.c_str(), &principal);
  const auto own_principal = library.Own(principal, krb5_free_principal);
  krb5_keytab keytab = nullptr;
  library.Call(krb5_kt_resolve, keys.path.c_str(), &keytab);
  const auto own_keytab = library.Own(keytab, krb5_kt_close);
  krb5_ccache cache = nullptr;
  library.Call(krb5_cc_resolve, kCache, &cache);
  const auto own_cache = library.Own(cache, krb5_cc_close);
  krb5_get_init_creds_opt* options = nullptr;
  library.Call(krb5_get_init_creds_opt_alloc, &options);
  const auto own_options = library.Own(options, krb5_get_init_creds_opt_free);
  library.Call(krb5_get_init_creds_opt_set_out_ccache, options, cache);

  krb5_creds ticket{};
  library.Call(krb5_get_init_creds_keytab, &ticket, principal, keytab, 0, nullptr, options);
  const auto own_ticket = library.Own(&ticket, krb5_free_cred_contents);
  return seconds(static_cast<uint32_t>(ticket.times.endtime) - static_cast<uint32_t>(ticket.times.authtime));
} catch (const SqlError& error) {
  throw SqlError(kAuthenticationFailed, "Cannot log in as {} from {}: {}", keys.principal, keys.path, error.message());
}

}  // namespace

/// It logs in anew instead of renewing, which a KDC allows only for so long. Half of a ticket's life is left for the
/// KDC to come back in.
class KeytabLogin::Impl {
 public:
  explicit Impl(Keytab keys) : keys_(std::move(keys)), due_(Clock::now() + LogIn(keys_) / 2) {
    setenv("KRB5CCNAME", kCache, /*replace=*/1);
    thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
  }

 private:
  // Tickets end by the wall clock, which may jump, so it is read after each short pause.
  void Run(const std::stop_token& stop) {
    while (Pause(kPause, stop)) {
      if (Clock::now() >= due_) Refresh();
    }
  }

  void Refresh() {
    try {
      due_ = Clock::now() + LogIn(keys_) / 2;
      if (!last_failure_.empty()) LogInfo("Logged in again as {}", keys_.principal);
      last_failure_.clear();
    } catch (...) {
      const std::string failure = CurrentError().message();
      if (failure != last_failure_) LogWarning("{}. skep keeps trying", failure);
      last_failure_ = failure;
    }
  }

  const Keytab keys_;
  Clock::time_point due_;
  std::string last_failure_;
  std::jthread thread_;
};

KeytabLogin::KeytabLogin(Keytab keys) : impl_(std::make_unique<Impl>(std::move(keys))) {}

KeytabLogin::~KeytabLogin() = default;

}  // namespace skep::auth
