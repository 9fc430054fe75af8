#include "transport/thrift_http.h"

#include <thrift/TProcessor.h>

#include <algorithm>

#include "auth/kerberos_client.h"
#include "common/error.h"
#include "common/strings.h"
#include "transport/channel.h"
#include "transport/oversized.h"
#include "transport/sasl.h"

namespace skep::transport {
namespace {

constexpr std::string_view kThriftType = "application/x-thrift";

std::string_view WithoutOuterSlashes(std::string_view path) {
  while (path.starts_with('/')) path.remove_prefix(1);
  while (path.ends_with('/')) path.remove_suffix(1);
  return path;
}

/// The reply to a call of which only the start has been read. Call it while the Oversized is being handled.
std::string RefuseBody(std::string_view start, const ServerOptions& options) {
  MemoryStream stream(start);
  const bool is_compact = options.compact && start.starts_with(static_cast<char>(kCompactMark));
  const auto protocol = MakeProtocol(stream, is_compact, options.limits);
  try {
    std::string method;
    apache::thrift::protocol::TMessageType type{};
    int32_t sequence = 0;
    protocol->readMessageBegin(method, type, sequence);
  } catch (const std::exception&) {
    // The refusal then names no call, which most clients do not mind.
  }
  return RefuseIfOversized(*protocol, options.limits) ? stream.TakeOutput() : "";
}

}  // namespace

HttpResponse ThriftHttpEndpoint::Answer(const HttpRequest& request) const {
  // Browsers add an Origin to every POST, and drivers never do. Without this, any web page could run SQL on loopback.
  if (!request.Header("Origin").empty()) {
    options_.security.gate.on_refusal({request.peer, "", "A web page tried to make a Thrift call"});
    return {.status = 403, .body = "Web pages may not call this port.\n"};
  }
  if (request.method != "POST") {
    return {.status = 405, .body = "This port takes Thrift calls from drivers.\n", .headers = {{"Allow", "POST"}}};
  }
  if (!std::ranges::contains(options_.http_paths, WithoutOuterSlashes(request.path))) {
    return {.status = 404, .body = Format("Thrift calls go to /{}.\n", options_.http_paths.front())};
  }
  if (!request.Header("Content-Type").contains("thrift")) {
    return {.status = 415, .body = Format("The Content-Type must be {}.\n", kThriftType)};
  }
  auto admission = login_.Admit(request);
  if (!admission) return std::move(admission.error());

  // Clients show a Thrift exception only if it comes with the status 200.
  HttpResponse reply{.content_type = std::string(kThriftType), .headers = std::move(admission->headers)};
  std::string body;
  try {
    body = request.read_body();
  } catch (const Oversized& oversized) {
    reply.body = RefuseBody(oversized.start(), options_);
    return reply;
  }
  MemoryStream stream(body);
  const auto protocol = DetectProtocol(stream, options_.compact, options_.limits);
  try {
    if (!protocol || !make_processor_(admission->caller)->process(protocol, protocol, nullptr)) {
      return {.status = 400, .body = "The body is not a Thrift call.\n"};
    }
  } catch (...) {
    if (!RefuseIfOversized(*protocol, options_.limits)) {
      return {.status = 400, .body = Format("The body is not a Thrift call: {}.\n", CurrentError().message())};
    }
  }
  reply.body = stream.TakeOutput();
  return reply;
}

ThriftHttpStream::ThriftHttpStream(const ClientOptions& options)
    : client_(options.host, options.port, options.connect_timeout_ms, options.call_timeout_ms,
              options.limits.message_bytes, options.tls),
      path_(Format("/{}", WithoutOuterSlashes(options.http_path))),
      headers_(options.http_headers) {
  const auto is_authorization = [](const auto& header) { return EqualsIgnoreCase(header.first, "Authorization"); };
  if (options.kerberos.token) {
    headers_.emplace_back(kTokenHeader, options.kerberos.token->ToText());
  } else if (options.kerberos.is_used()) {
    principal_ = options.kerberos.principal;
  } else if (std::ranges::none_of(headers_, is_authorization)) {
    headers_.emplace_back("Authorization",
                          Credentials("Basic", OrAnonymous(options.user) + ':' + OrAnonymous(options.password)));
  }
  headers_.emplace_back("X-XSRF-HEADER", "true");
}

void ThriftHttpStream::Write(std::string_view head, std::string_view body) {
  HttpFields headers = headers_;
  if (!principal_.empty()) {
    headers.emplace_back("Authorization", Credentials("Negotiate", auth::MakeNegotiateToken(principal_)));
  }
  if (!cookie_.empty()) headers.emplace_back("Cookie", cookie_);
  HttpResponse response = client_.Post(path_, headers, kThriftType, std::string(head).append(body));
  if (response.status == 401) throw SqlError(kAuthenticationFailed, "The server refused the login (HTTP 401)");
  if (response.status == 403) {
    throw SqlError(kAuthenticationFailed, "The server refused the caller (HTTP 403): {:.200}", Trim(response.body));
  }
  if (response.status != 200) throw SqlError(kConnectionFailed, "The server answered HTTP {}", response.status);

  // Sending cookies back saves the server a login, and keeps a load balancer to one server.
  std::vector<std::string> cookies;
  for (const auto& [name, value] : response.headers) {
    if (EqualsIgnoreCase(name, "Set-Cookie")) cookies.emplace_back(Split(value, ';').front());
  }
  if (!cookies.empty()) cookie_ = Join(cookies, "; ");
  reply_ = std::move(response.body);
  unread_ = MemoryStream(reply_);
}

}  // namespace skep::transport
