#pragma once

#include <memory>

#include "transport/message_limits.h"
#include "transport/stream.h"

namespace apache::thrift::protocol {
class TProtocol;
}

namespace skep::transport {

/// The first byte of a message in each of Thrift's encodings.
inline constexpr uint8_t kBinaryMark = 0x80;
inline constexpr uint8_t kCompactMark = 0x82;

/// A Thrift protocol over `stream`, which must outlive its use. Each flush is one Stream::Write.
std::shared_ptr<apache::thrift::protocol::TProtocol> MakeProtocol(Stream& stream, bool compact, const Limits& limits);

/// The same for a server: waits for the first message, and speaks its encoding. Null if the stream ends first.
std::shared_ptr<apache::thrift::protocol::TProtocol> DetectProtocol(Stream& stream, bool allow_compact,
                                                                    const Limits& limits);

/// For a server's catch block, with a protocol from above. If the exception is that the call is past its limits, this
/// answers the call with a Thrift exception that says so. Nothing more can be read from the protocol.
[[nodiscard]] bool RefuseIfOversized(apache::thrift::protocol::TProtocol& protocol, const Limits& limits);

}  // namespace skep::transport
