#pragma once

#include <string>

#include "common/error.h"

namespace skep::transport {

class Socket;

/// An incoming message is past its limit, and the rest of it has not been read. To a client it is a failed connection;
/// a server answers it before closing.
class Oversized : public SqlError {
 public:
  explicit Oversized(size_t max_bytes, std::string start = "")
      : SqlError(kConnectionFailed, "A message is over the limit of {} bytes", max_bytes), start_(std::move(start)) {}

  /// Of an HTTP body: its first bytes.
  const std::string& start() const { return start_; }

 private:
  std::string start_;
};

/// Ends the sending, and drops what arrives until the caller closes, for a minute at most. A caller reads no reply
/// before it has sent its whole request, and closing with that unread would reset the connection.
void DiscardRest(Socket& socket);

}  // namespace skep::transport
