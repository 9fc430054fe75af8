#include "transport/thrift_server.h"

#include <thrift/TProcessor.h>

#include "common/error.h"
#include "common/log.h"
#include "transport/channel.h"
#include "transport/inbound.h"
#include "transport/oversized.h"
#include "transport/sasl.h"
#include "transport/sasl_server.h"
#include "transport/tcp_server.h"
#include "transport/thrift_http.h"

namespace skep::transport {

class ThriftServer::Impl {
 public:
  Impl(ServerOptions options, ProcessorFactory make_processor)
      : options_(std::move(options)),
        make_processor_(std::move(make_processor)),
        endpoint_(options_, make_processor_),
        http_(options_.limits.message_bytes, [this](const HttpRequest& request) { return endpoint_.Answer(request); }),
        tcp_(options_.host, options_.port, options_.max_connections,
             [this](Socket& socket, const std::stop_token& hung_up) {
               ServeInbound(socket, options_.security,
                            [&](PeekableStream& stream, uint8_t mark) { Serve(socket, stream, mark, hung_up); });
             }) {}

  int port() const { return tcp_.port(); }

 private:
  void Serve(Socket& socket, PeekableStream& stream, uint8_t mark, const std::stop_token& hung_up) {
    constexpr uint8_t kHighestFrameMark = 0x07;
    if (mark >= 'A' && mark <= 'Z' && !options_.http_paths.empty()) return http_.Serve(socket, stream, hung_up);

    const PortSecurity& security = options_.security;
    Caller caller{.address = socket.peer(), .transport = "binary", .hung_up = hung_up, .gate = &security.gate};
    if (mark == kSaslMark) {
      caller.transport = "sasl";
      socket.SetTimeout(kLoginMillis);
      socket.SetDeadline(kLoginMillis);
      const std::unique_ptr<Stream> frames = AcceptSasl(stream, security, options_.limits.message_bytes, caller);
      socket.SetTimeout(0);
      socket.SetDeadline(0);
      if (frames) Converse(socket, *frames, caller);
      return;
    }
    if (security.gate.requires_login()) return caller.ReportRefusal("The caller did not log in: it spoke without SASL");
    if (mark == kBinaryMark || mark == kCompactMark) return Converse(socket, stream, caller);
    if (mark > kHighestFrameMark) throw SqlError(kConnectionFailed, "The caller does not speak Thrift");
    FramedStream frames(stream, INT32_MAX);  // The protocol holds each message to the limit.
    Converse(socket, frames, caller);
  }

  void Converse(Socket& socket, Stream& stream, const Caller& caller) {
    const auto protocol = DetectProtocol(stream, options_.compact, options_.limits);
    if (!protocol) return;
    const auto processor = make_processor_(caller);
    try {
      while (protocol->getTransport()->peek() && processor->process(protocol, protocol, nullptr)) {
      }
    } catch (...) {
      if (!RefuseIfOversized(*protocol, options_.limits)) throw;
      LogWarning("Dropped {}: its request is too large", socket.peer());
      DiscardRest(socket);
    }
  }

  const ServerOptions options_;
  const ProcessorFactory make_processor_;
  const ThriftHttpEndpoint endpoint_;
  HttpService http_;
  TcpServer tcp_;  // Last, so that its threads end before what they use.
};

ThriftServer::ThriftServer(ServerOptions options, ProcessorFactory make_processor)
    : impl_(std::make_unique<Impl>(std::move(options), std::move(make_processor))) {}

ThriftServer::~ThriftServer() = default;

int ThriftServer::port() const { return impl_->port(); }

}  // namespace skep::transport
