#include "auth/digest_sasl.h"

#include <dlfcn.h>
#include <openssl/provider.h>
#include <sasl/sasl.h>
#include <sasl/saslplug.h>

#include <array>
#include <cstring>
#include <mutex>
#include <optional>

#include "auth/delegation_tokens.h"
#include "common/binary_text.h"
#include "common/error.h"
#include "common/strings.h"

namespace skep::auth {
namespace {

// Hive's two ends name no service, which Java writes as "null", and this host.
constexpr const char* kService = "null";
constexpr const char* kHost = "default";
constexpr unsigned kLongestFrame = 0xFFFFFF;
constexpr size_t kLengthBytes = 4;

// Cyrus measures a protection by the bits of its key, with 1 for signing. Only RC4 has this many. The other ciphers
// are weaker, and on OpenSSL 3 Cyrus crashes at the first message in DES or 3DES.
constexpr sasl_ssf_t kCipherBits = 128;

[[noreturn]] void RejectCipher() { throw SqlError(kAuthenticationFailed, "DIGEST-MD5 must use the cipher rc4"); }

/// Cyrus takes only a range of strengths, so beside a weaker protection it offers every cipher. Java would pick 3DES.
std::string WithOnlyRc4(std::string challenge) {
  constexpr std::string_view kList = "cipher=\"";
  if (const size_t found = challenge.find(kList); found != std::string::npos) {
    const size_t start = found + kList.size();
    challenge.replace(start, challenge.find('"', start) - start, "rc4");
  }
  return challenge;
}

template <typename Function>
sasl_callback_t Callback(unsigned id, Function* function, void* context = nullptr) {
  return {id, reinterpret_cast<int (*)()>(reinterpret_cast<void (*)()>(function)), context};
}

constexpr sasl_callback_t kNoMoreCallbacks{SASL_CB_LIST_END};

/// Beside the library, wherever that has been moved to.
int FindPlugins(void*, const char** path) {
  static const std::string kFolder = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(sasl_server_init), &library);
    const std::string_view file = library.dli_fname;
    return Format("{}/sasl2", file.substr(0, file.rfind('/')));
  }();
  *path = kFolder.c_str();
  return SASL_OK;
}

/// No other plug-in, and no configuration of the machine's, has a say.
int LoadOnlyDigest(void*, const char* file, sasl_verify_type_t) {
  return std::string_view(file).contains("/libdigestmd5.") ? SASL_OK : SASL_CONTINUE;
}

int DropLog(void*, int, const char*) { return SASL_OK; }

int LookUpPassword(void*, sasl_server_params_t* parameters, unsigned flags, const char* user, unsigned size);

int AddPasswordSource(const sasl_utils_t*, int, int* version, sasl_auxprop_plug_t** plugin, const char*) {
  static sasl_auxprop_plug_t source{.auxprop_lookup = LookUpPassword, .name = const_cast<char*>("skep")};
  *version = SASL_AUXPROP_PLUG_VERSION;
  *plugin = &source;
  return SASL_OK;
}

/// Gives the protections that can be had.
Protections StartCyrus() {
  static const OSSL_PROVIDER* const kOldCiphers = [] {
    sasl_set_mutex([]() -> void* { return new std::mutex; },
                   [](void* mutex) { return static_cast<std::mutex*>(mutex)->lock(), SASL_OK; },
                   [](void* mutex) { return static_cast<std::mutex*>(mutex)->unlock(), SASL_OK; },
                   [](void* mutex) { delete static_cast<std::mutex*>(mutex); });
    static const std::array kCallbacks = {Callback(SASL_CB_GETPATH, FindPlugins),
                                          Callback(SASL_CB_VERIFYFILE, LoadOnlyDigest), Callback(SASL_CB_LOG, DropLog),
                                          kNoMoreCallbacks};
    if (sasl_client_init(kCallbacks.data()) != SASL_OK || sasl_server_init(kCallbacks.data(), "skep") != SASL_OK ||
        sasl_auxprop_add_plugin("skep", AddPasswordSource) != SASL_OK) {
      throw SqlError(kAuthenticationFailed, "Cyrus SASL does not start");
    }
    // RC4 is old, and Cyrus crashes in it if OpenSSL has not loaded it.
    return OSSL_PROVIDER_try_load(nullptr, "legacy", /*retain_fallbacks=*/1);
  }();
  return kOldCiphers ? kAnyProtection : kLoginOnly | kSigned;
}

class DigestMechanism : public SaslMechanism {
 public:
  DigestMechanism(const DigestMechanism&) = delete;
  ~DigestMechanism() override { sasl_dispose(&connection_); }

  // Cyrus puts a frame's length before it, and expects it there.
  std::string Wrap(std::string_view piece) final { return Run(sasl_encode, piece).substr(kLengthBytes); }

  std::string Unwrap(std::string_view frame) final {
    std::string framed;
    for (size_t i = kLengthBytes; i-- > 0;) framed += static_cast<char>(frame.size() >> 8 * i);
    return Run(sasl_decode, framed.append(frame));
  }

 protected:
  explicit DigestMechanism(Protections acceptable) : acceptable_(acceptable & StartCyrus()) {
    if (acceptable_ == 0)
      throw SqlError(kAuthenticationFailed, "auth-conf with a token needs OpenSSL's legacy provider");
  }

  void Check(int status) const {
    if (status == SASL_OK || status == SASL_CONTINUE) return;
    throw SqlError(kAuthenticationFailed, "The login by delegation token failed: {}",
                   connection_ ? sasl_errdetail(connection_) : sasl_errstring(status, nullptr, nullptr));
  }

  void RequireProtection() {
    const sasl_security_properties_t range{
        .min_ssf = acceptable_ & kLoginOnly ? 0 : (acceptable_ & kSigned ? 1 : kCipherBits),
        .max_ssf = acceptable_ & kEncrypted ? kCipherBits : (acceptable_ & kSigned ? 1 : 0),
        .maxbufsize = kLongestFrame};
    Check(sasl_setprop(connection_, SASL_SEC_PROPS, &range));
  }

  /// Takes one step of the login.
  template <typename Function>
  std::string Advance(Function function, std::string_view received) {
    int status = SASL_FAIL;
    std::string answer = Run([&](auto... arguments) { return status = function(arguments...); }, received);
    if (status != SASL_OK) return answer;
    const unsigned bits = Property(SASL_SSF);
    if (bits > 1 && bits != kCipherBits) RejectCipher();
    outcome_.protection = bits == 0 ? kLoginOnly : (bits == 1 ? kSigned : kEncrypted);
    if (!(outcome_.protection & acceptable_)) {
      throw SqlError(kAuthenticationFailed, "The other end does not take {}", DescribeProtections(acceptable_));
    }
    outcome_.max_piece_bytes = Property(SASL_MAXOUTBUF);
    outcome_.is_complete = true;
    return answer;
  }

  sasl_conn_t* connection_ = nullptr;

 private:
  template <typename Function>
  std::string Run(Function function, std::string_view input) {
    const char* output = nullptr;
    unsigned size = 0;
    Check(function(connection_, input.empty() ? nullptr : input.data(), static_cast<unsigned>(input.size()), &output,
                   &size));
    return std::string(std::string_view(output, size));
  }

  unsigned Property(int name) const {
    const void* value = nullptr;
    Check(sasl_getprop(connection_, name, &value));
    return *static_cast<const unsigned*>(value);
  }

  const Protections acceptable_;
};

std::string Base64(std::string_view bytes) {
  std::string text;
  AppendBase64(text, bytes);
  return text;
}

/// The user's name and the password are the token's identifier and password, in Base64.
class TokenClient final : public DigestMechanism {
 public:
  TokenClient(const Token& token, Protections acceptable)
      : DigestMechanism(acceptable), name_(Base64(token.identifier)), password_(Base64(token.password)) {
    // With no function, these are asked for as prompts.
    static constexpr std::array<sasl_callback_t, 4> kPrompts = {
        {{SASL_CB_AUTHNAME}, {SASL_CB_USER}, {SASL_CB_PASS}, kNoMoreCallbacks}};
    Check(sasl_client_new(kService, kHost, nullptr, nullptr, kPrompts.data(), SASL_SUCCESS_DATA, &connection_));
    RequireProtection();
    sasl_interact_t* prompts = nullptr;
    Check(sasl_client_start(connection_, kDigestMechanism.data(), &prompts, nullptr, nullptr, nullptr));
  }

  std::string Step(std::string_view received) override {
    if (received.empty()) return "";  // The server speaks first.
    const auto step = [this](sasl_conn_t* connection, const char* input, unsigned size, auto... output) {
      sasl_interact_t* prompts = nullptr;
      const int status = sasl_client_step(connection, input, size, &prompts, output...);
      if (status != SASL_INTERACT) return status;
      for (sasl_interact_t* prompt = prompts; prompt->id != SASL_CB_LIST_END; ++prompt) {
        const char* answer = prompt->id == SASL_CB_AUTHNAME ? name_.c_str()
                             : prompt->id == SASL_CB_PASS   ? password_.c_str()
                                                            : "";
        prompt->result = answer;
        prompt->len = std::strlen(answer);
      }
      return sasl_client_step(connection, input, size, &prompts, output...);
    };
    return Advance(step, received);
  }

 private:
  const std::string name_;
  const std::string password_;
};

class TokenServer final : public DigestMechanism {
 public:
  TokenServer(const DelegationTokens& tokens, Protections offered) : DigestMechanism(offered), tokens_(tokens) {
    Check(sasl_server_new(kService, kHost, nullptr, nullptr, nullptr, callbacks_.data(), SASL_SUCCESS_DATA,
                          &connection_));
    RequireProtection();
  }

  std::string Step(std::string_view received) override {
    if (!std::exchange(has_started_, true)) {
      // A first message could only be an attempt to resume an earlier login.
      const auto start = [](sasl_conn_t* connection, auto... rest) {
        return sasl_server_start(connection, kDigestMechanism.data(), rest...);
      };
      return WithOnlyRc4(Advance(start, ""));
    }
    // Cyrus would set up that cipher before it is refused, and never free it.
    if (ReplaceAll(ToLower(received), "\"", "").contains("cipher=3des")) RejectCipher();
    try {
      return Advance(sasl_server_step, received);
    } catch (const SqlError& error) {
      throw lookup_failure_.value_or(error);
    }
  }

  /// Called from C, so it keeps its failure for Step to throw.
  std::optional<std::string> FindPassword(std::string_view name) noexcept {
    try {
      std::string identifier;
      DecodeStrictBase64(identifier, name.substr(0, name.find('@')));
      const std::string password = tokens_.PasswordOf(identifier);
      outcome_.user = TokenIdentifier::Decode(identifier).owner;
      return Base64(password);
    } catch (...) {
      lookup_failure_ = CurrentError();
      return std::nullopt;
    }
  }

 private:
  const DelegationTokens& tokens_;
  /// The first is never called: it is how LookUpPassword finds this.
  const std::array<sasl_callback_t, 2> callbacks_ = {Callback(SASL_CB_PASS, DropLog, this), kNoMoreCallbacks};
  bool has_started_ = false;
  std::optional<SqlError> lookup_failure_;
};

int LookUpPassword(void*, sasl_server_params_t* parameters, unsigned flags, const char* user, unsigned size) {
  if (flags & SASL_AUXPROP_AUTHZID) return SASL_OK;
  const sasl_utils_t& cyrus = *parameters->utils;
  sasl_callback_ft unused = nullptr;
  void* server = nullptr;
  if (cyrus.getcallback(cyrus.conn, SASL_CB_PASS, &unused, &server) != SASL_OK) return SASL_FAIL;
  const std::optional<std::string> password = static_cast<TokenServer*>(server)->FindPassword({user, size});
  if (!password) return SASL_NOUSER;
  return cyrus.prop_set(parameters->propctx, SASL_AUX_PASSWORD, password->data(), static_cast<int>(password->size()));
}

}  // namespace

std::unique_ptr<SaslMechanism> StartTokenClient(const Token& token, Protections acceptable) {
  return std::make_unique<TokenClient>(token, acceptable);
}

std::unique_ptr<SaslMechanism> StartTokenServer(const DelegationTokens& tokens, Protections offered) {
  return std::make_unique<TokenServer>(tokens, offered);
}

}  // namespace skep::auth
