#include "transport/thrift_server.h"

#include <gtest/gtest.h>
#include <thrift/TProcessor.h>

#include "common/error.h"
#include "transport/thrift_connection.h"

namespace skep::transport {
namespace {

namespace protocol = apache::thrift::protocol;

/// Answers a message that is only a name with one whose name is "user:name".
class Echo : public apache::thrift::TProcessor {
 public:
  explicit Echo(std::string user) : user_(std::move(user)) {}

  bool process(std::shared_ptr<protocol::TProtocol> in, std::shared_ptr<protocol::TProtocol> out, void*) override {
    Send(*out, user_ + ":" + Receive(*in));
    return true;
  }

  static void Send(protocol::TProtocol& wire, const std::string& name) {
    wire.writeMessageBegin(name, protocol::T_CALL, 0);
    wire.getTransport()->flush();
  }

  static std::string Receive(protocol::TProtocol& wire) {
    std::string name;
    protocol::TMessageType type{};
    int32_t sequence = 0;
    wire.readMessageBegin(name, type, sequence);
    if (type == protocol::T_EXCEPTION) throw SqlError(kLimitExceeded, "The server refused the call");
    wire.getTransport()->readEnd();
    return name;
  }

 private:
  std::string user_;
};

ThriftServer StartEcho(ServerOptions options) {
  options.http_paths = {"cliservice"};
  return {std::move(options), [](const Caller& caller) { return std::make_shared<Echo>(caller.user); }};
}

/// The last of three replies on one connection, or the kind of the failure.
std::string Ask(const ThriftServer& server, ClientOptions options, const std::string& name = "hi") {
  options.host = "127.0.0.1";
  options.port = server.port();
  try {
    const ThriftConnection connection(options);
    std::string reply;
    for (int turn = 0; turn < 3; ++turn) {
      Echo::Send(*connection.protocol(), name);
      reply = Echo::Receive(*connection.protocol());
    }
    return reply;
  } catch (const SqlError& error) {
    return std::string(error.kind().name);
  }
}

TEST(ThriftServer, EveryWireAndEncodingSharesOnePort) {
  const ThriftServer server = StartEcho({.compact = true});
  for (const bool compact : {false, true}) {
    EXPECT_EQ(Ask(server, {.wire = Wire::kBare, .compact = compact}), ":hi");
    EXPECT_EQ(Ask(server, {.wire = Wire::kFramed, .compact = compact}), ":hi");
    EXPECT_EQ(Ask(server, {.wire = Wire::kSaslPlain, .compact = compact, .user = "ada"}), "ada:hi");
    EXPECT_EQ(Ask(server, {.wire = Wire::kHttp, .compact = compact, .user = "ada"}), "ada:hi");
  }
}

// The callers that cannot log in are turned away at once, not left waiting.
TEST(ThriftServer, WithPasswordsOnlyCallersWhoLogInAreServed) {
  const auto check = [](std::string_view user, std::string_view password) {
    if (password != "honey") throw SqlError(kAuthenticationFailed, "The password is wrong");
    return std::string(user);
  };
  const ThriftServer server = StartEcho({.security = {.gate = {.check_password = check}}});
  EXPECT_EQ(Ask(server, {.wire = Wire::kBare}), kConnectionFailed.name);
  EXPECT_EQ(Ask(server, {.wire = Wire::kFramed}), kConnectionFailed.name);
  for (const Wire wire : {Wire::kSaslPlain, Wire::kHttp}) {
    EXPECT_EQ(Ask(server, {.wire = wire, .user = "ada", .password = "honey"}), "ada:hi");
    EXPECT_EQ(Ask(server, {.wire = wire, .user = "ada", .password = "jam"}), kAuthenticationFailed.name);
  }
}

TEST(ThriftServer, TheSizeLimitIsForEachMessageAndNotForTheConnection) {
  const ThriftServer server = StartEcho({.limits = {.message_bytes = 100'000}});
  const std::string fits(90'000, 'x');
  for (const Wire wire : {Wire::kBare, Wire::kFramed, Wire::kHttp}) {
    EXPECT_TRUE(Ask(server, {.wire = wire}, fits).ends_with(":" + fits));
    EXPECT_EQ(Ask(server, {.wire = wire}, fits + fits), kLimitExceeded.name);
  }
}

TEST(ThriftServer, CallersPastTheLimitAreTurnedAway) {
  const ThriftServer server = StartEcho({.max_connections = 1});
  const ThriftConnection first({.host = "127.0.0.1", .port = server.port(), .wire = Wire::kSaslPlain});
  EXPECT_EQ(Ask(server, {}), kConnectionFailed.name);
  EXPECT_FALSE(first.IsStale());
}

}  // namespace
}  // namespace skep::transport
