#include "transport/stream.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "common/error.h"
#include "transport/oversized.h"

namespace skep::transport {
namespace {

constexpr size_t kLengthBytes = 4;

[[noreturn]] void ThrowCutShort() { throw SqlError(kConnectionFailed, "The connection closed within a message"); }

}  // namespace

std::string EncodeLength(size_t length) {
  if (length > size_t{std::numeric_limits<int32_t>::max()}) {
    throw SqlError(kLimitExceeded, "A message of {} bytes is too long to send", length);
  }
  return {static_cast<char>(length >> 24), static_cast<char>(length >> 16), static_cast<char>(length >> 8),
          static_cast<char>(length)};
}

size_t DecodeLength(std::string_view bytes) {
  size_t length = 0;
  for (const char byte : bytes) length = length << 8 | static_cast<uint8_t>(byte);
  return length;
}

std::string Stream::ReadExactly(size_t size) {
  std::string bytes(size, '\0');
  for (std::span<char> rest = bytes; !rest.empty();) {
    const size_t count = Read(rest);
    if (count == 0) ThrowCutShort();
    rest = rest.subspan(count);
  }
  return bytes;
}

size_t MemoryStream::Read(std::span<char> buffer) {
  const size_t count = input_.copy(buffer.data(), buffer.size());
  input_.remove_prefix(count);
  return count;
}

void MemoryStream::Write(std::string_view head, std::string_view body) { output_.append(head).append(body); }

bool FramedStream::AwaitFrame() {
  while (unread_ == 0) {
    char first = 0;
    if (inner_.Read({&first, 1}) == 0) return false;
    unread_ = DecodeLength(first + inner_.ReadExactly(kLengthBytes - 1));
    if (unread_ > max_frame_bytes_) throw Oversized(max_frame_bytes_);
  }
  return true;
}

std::string FramedStream::ReadFrame() { return AwaitFrame() ? inner_.ReadExactly(std::exchange(unread_, 0)) : ""; }

size_t FramedStream::Read(std::span<char> buffer) {
  if (!AwaitFrame()) return 0;
  const size_t count = inner_.Read(buffer.first(std::min(buffer.size(), unread_)));
  if (count == 0) ThrowCutShort();
  unread_ -= count;
  return count;
}

void FramedStream::Write(std::string_view head, std::string_view body) {
  inner_.Write(EncodeLength(head.size() + body.size()).append(head), body);
}

}  // namespace skep::transport
