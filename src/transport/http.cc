#include "transport/http.h"

#define CPPHTTPLIB_EXPECT_100_THRESHOLD 0  // Asking leave before each long statement would cost a round trip.
#define CPPHTTPLIB_OPENSSL_SUPPORT
#include <httplib.h>

#include "common/error.h"
#include "common/strings.h"
#include "transport/oversized.h"

namespace skep::transport {
namespace {

// impyla and PyHive fail their next call if the server has closed an idle connection, so this is long.
constexpr time_t kIdleSeconds = 12 * 3600;
constexpr int64_t kStallMillis = 60'000;
constexpr size_t kLongestPath = 256;

std::string_view Find(const HttpFields& fields, std::string_view name) {
  for (const auto& [key, value] : fields) {
    if (EqualsIgnoreCase(key, name)) return value;
  }
  return {};
}

/// A connection in the shape that httplib reads and writes.
class SocketAdapter final : public httplib::Stream {
 public:
  SocketAdapter(Socket& socket, transport::Stream& bytes) : socket_(socket), bytes_(bytes) {}

  bool is_readable() const override { return socket_.IsReadable(); }
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  ssize_t read(char* target, size_t size) override { return static_cast<ssize_t>(bytes_.Read({target, size})); }

  ssize_t write(const char* bytes, size_t size) override {
    bytes_.Write({}, {bytes, size});
    return static_cast<ssize_t>(size);
  }

  void get_remote_ip_and_port(std::string&, int&) const override {}
  void get_local_ip_and_port(std::string&, int&) const override {}
  socket_t socket() const override { return socket_.descriptor(); }
  time_t duration() const override { return 0; }

 private:
  Socket& socket_;
  transport::Stream& bytes_;
};

/// Between requests, a connection that ends in any way is no failure.
bool AwaitRequest(PeekableStream& bytes) try { return bytes.Peek().has_value(); } catch (const SqlError&) {
  return false;
}

/// The connection that this thread is serving. httplib's handlers have no argument that could carry it.
struct Exchange {
  Socket* socket = nullptr;
  std::stop_token hung_up;
  /// Whether the handler asked for the last request's body, as it does for no stranger.
  bool is_trusted = false;
  bool is_oversized = false;
  bool must_close = false;
};

thread_local Exchange exchange;

std::string ReadBody(const httplib::ContentReader& reader, httplib::Response& response, size_t max_bytes) {
  constexpr size_t kStartBytes = 1024;
  std::string body;
  const bool is_whole = reader([&](const char* bytes, size_t size) {
    body.append(bytes, size);
    return body.size() <= max_bytes;
  });
  if (is_whole) return body;
  response.set_header("Connection", "close");
  exchange.is_oversized = body.size() > max_bytes;
  if (exchange.is_oversized) throw Oversized(max_bytes, body.substr(0, kStartBytes));
  throw SqlError(kConnectionFailed, "The request's body is cut short");
}

}  // namespace

std::string_view HttpRequest::Header(std::string_view name) const { return Find(headers, name); }
std::string_view HttpRequest::Parameter(std::string_view name) const { return Find(parameters, name); }

class HttpService::Impl : public httplib::Server {
 public:
  Impl(size_t max_body_bytes, HttpService::Handler handler) : handler_(std::move(handler)) {
    // At its own limit httplib discards the handler's reply, so ReadBody must come to the real one first.
    set_payload_max_length(max_body_bytes + 2 * CPPHTTPLIB_RECV_BUFSIZ);
    set_keep_alive_timeout(kIdleSeconds);
    set_keep_alive_max_count(INT32_MAX);
    Get(".*", [this](const httplib::Request& in, httplib::Response& out) { Answer(in, out, nullptr); });
    Post(".*", [this, max_body_bytes](const httplib::Request& in, httplib::Response& out,
                                      const httplib::ContentReader& reader) {
      Answer(in, out, [&] {
        exchange.is_trusted = true;
        exchange.socket->SetDeadline(0);
        return ReadBody(reader, out, max_body_bytes);
      });
    });
    // httplib would keep the body of any other request, and of one whose path those patterns do not match.
    set_pre_routing_handler([](const httplib::Request& in, httplib::Response& out) {
      const bool is_routed = in.path.size() <= kLongestPath && in.path.find_first_of("\r\n") == std::string::npos;
      if (is_routed && (in.method == "POST" || !httplib::detail::expect_content(in))) return HandlerResponse::Unhandled;
      out.status = is_routed ? 405 : 404;
      return HandlerResponse::Handled;
    });
    // httplib announces a close after every error, and what is left of a refused request must not be read as another.
    set_post_routing_handler([](const httplib::Request&, httplib::Response& response) {
      exchange.must_close = response.get_header_value("Connection") == "close";
    });
  }

  void Serve(Socket& socket, PeekableStream& bytes, const std::stop_token& hung_up) {
    SocketAdapter stream(socket, bytes);
    exchange = {&socket, hung_up};
    for (bool closed = false; !closed && !exchange.must_close;) {
      socket.SetDeadline(0);
      socket.SetTimeout(std::exchange(exchange.is_trusted, false) ? kIdleSeconds * 1000 : kStallMillis);
      if (!AwaitRequest(bytes)) return;
      socket.SetTimeout(kStallMillis);
      socket.SetDeadline(kStallMillis);
      if (!process_request(stream, socket.peer(), 0, "", 0, /*close_connection=*/false, closed, nullptr)) break;
    }
    if (exchange.is_oversized) DiscardRest(socket);
  }

 private:
  void Answer(const httplib::Request& in, httplib::Response& out, std::function<std::string()> read_body) const {
    HttpResponse response;
    try {
      response = handler_({.method = in.method == "POST" ? "POST" : "GET",
                           .path = in.path,
                           .headers = {in.headers.begin(), in.headers.end()},
                           .parameters = {in.params.begin(), in.params.end()},
                           .read_body = std::move(read_body),
                           .peer = in.remote_addr,
                           .hung_up = exchange.hung_up});
    } catch (...) {
      response = {.status = 500, .body = CurrentError().what()};
    }
    out.status = response.status;
    for (const auto& [name, value] : response.headers) out.set_header(name, value);
    out.set_content(std::move(response.body), response.content_type);
  }

  const HttpService::Handler handler_;
};

HttpService::HttpService(size_t max_body_bytes, Handler handler)
    : impl_(std::make_unique<Impl>(max_body_bytes, std::move(handler))) {}

HttpService::~HttpService() = default;

void HttpService::Serve(Socket& socket, PeekableStream& stream, const std::stop_token& hung_up) {
  impl_->Serve(socket, stream, hung_up);
}

struct HttpClient::Impl {
  static std::unique_ptr<httplib::ClientImpl> Make(const std::string& host, int port,
                                                   const std::optional<TlsOptions>& tls) {
    if (!tls) return std::make_unique<httplib::ClientImpl>(host, port);
    const std::string& own = tls->identity;
    auto secure =
        own.empty()
            ? std::make_unique<httplib::SSLClient>(host, port)
            : std::make_unique<httplib::SSLClient>(
                  host, port, httplib::SSLClient::PemMemory{own.data(), own.size(), own.data(), own.size(), nullptr});
    if (!secure->is_valid()) throw SqlError(kInvalidSetting, "The client's key cannot be used");
    secure->load_ca_cert_store(tls->trusted.data(), tls->trusted.size());
    // As in Java, a trusted certificate need not be a root.
    X509_STORE_set_flags(SSL_CTX_get_cert_store(static_cast<SSL_CTX*>(secure->tls_context())),
                         X509_V_FLAG_PARTIAL_CHAIN);
    return secure;
  }

  std::unique_ptr<httplib::ClientImpl> client;
};

HttpClient::HttpClient(const std::string& host, int port, int64_t connect_timeout_ms, int64_t call_timeout_ms,
                       size_t max_reply_bytes, const std::optional<TlsOptions>& tls)
    : impl_(std::make_unique<Impl>(Impl::Make(host, port, tls))) {
  constexpr int64_t kLongestWait = INT32_MAX - 1000;  // httplib has no "for ever".
  const std::chrono::milliseconds call_timeout(call_timeout_ms > 0 ? call_timeout_ms : kLongestWait);
  impl_->client->set_connection_timeout(
      std::chrono::milliseconds(connect_timeout_ms > 0 ? connect_timeout_ms : kLongestWait));
  impl_->client->set_read_timeout(call_timeout);
  impl_->client->set_write_timeout(call_timeout);
  impl_->client->set_payload_max_length(max_reply_bytes);
  impl_->client->set_keep_alive(true);
  impl_->client->set_tcp_nodelay(true);
}

HttpClient::~HttpClient() = default;

HttpResponse HttpClient::Post(const std::string& path, const HttpFields& headers, std::string_view content_type,
                              std::string_view body) {
  httplib::Result result = impl_->client->Post(path, httplib::Headers(headers.begin(), headers.end()), body.data(),
                                               body.size(), std::string(content_type));
  if (!result) {
    throw SqlError(kConnectionFailed, "The request to {}{} failed: {}",
                   HostAndPort(impl_->client->host(), impl_->client->port()), path, httplib::to_string(result.error()));
  }
  return {.status = result->status,
          .content_type = result->get_header_value("Content-Type"),
          .body = std::move(result->body),
          .headers = {result->headers.begin(), result->headers.end()}};
}

void HttpClient::Abort() { impl_->client->stop(); }

}  // namespace skep::transport
