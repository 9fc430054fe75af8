#include "transport/oversized.h"

#include <sys/socket.h>

#include "transport/socket.h"

namespace skep::transport {

void DiscardRest(Socket& socket) try {
  constexpr int64_t kPatienceMillis = 60'000;
  shutdown(socket.descriptor(), SHUT_WR);
  socket.SetTimeout(kPatienceMillis);
  socket.SetDeadline(kPatienceMillis);
  for (std::string dropped(64 << 10, '\0'); socket.Read(dropped) > 0;) {
  }
} catch (const SqlError&) {
  // The connection is over either way.
}

}  // namespace skep::transport
