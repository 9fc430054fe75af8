#include "transport/channel.h"

#include <thrift/TApplicationException.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TVirtualTransport.h>

#include "common/error.h"
#include "transport/oversized.h"

namespace skep::transport {
namespace {

namespace thrift = apache::thrift;

/// What a reply repeats of its call.
struct CallHeader {
  std::string method;
  int32_t sequence = 0;
};

/// Thrift's view of a Stream: buffered both ways, and holding each incoming message to its limit.
class Channel final : public thrift::transport::TVirtualTransport<Channel> {
 public:
  Channel(Stream& stream, const Limits& limits)
      : TVirtualTransport(std::make_shared<thrift::TConfiguration>(limits.message_bytes)),
        stream_(stream),
        max_message_bytes_(limits.message_bytes) {}

  bool isOpen() const override { return true; }
  bool peek() override { return !unread_.empty() || Fill(); }
  uint8_t next_byte() const { return unread_.front(); }
  /// Of the message that is being read.
  CallHeader& header() { return header_; }

  uint32_t read(uint8_t* target, uint32_t size) {
    if (!peek()) throw SqlError(kConnectionFailed, "The other end closed the connection");
    const size_t count = unread_.copy(reinterpret_cast<char*>(target), size);
    unread_.remove_prefix(count);
    return count;
  }

  uint32_t readAll(uint8_t* target, uint32_t size) {
    if (size > unread_.size()) return thrift::transport::readAll(*this, target, size);
    std::memcpy(target, unread_.data(), size);
    unread_.remove_prefix(size);
    return size;
  }

  const uint8_t* borrow(uint8_t*, uint32_t* size) {
    return *size <= unread_.size() ? reinterpret_cast<const uint8_t*>(unread_.data()) : nullptr;
  }

  void consume(uint32_t size) { unread_.remove_prefix(size); }

  uint32_t readEnd() override {
    message_bytes_ = 0;
    header_ = {};
    return 0;
  }

  void write(const uint8_t* bytes, uint32_t size) { output_.append(reinterpret_cast<const char*>(bytes), size); }

  void flush() override {
    stream_.Write({}, output_);
    output_.clear();
    // An idle connection must not keep the room of its largest message.
    if (output_.capacity() > kBufferBytes) output_.shrink_to_fit();
  }

 private:
  static constexpr size_t kBufferBytes = 32 << 10;

  bool Fill() {
    unread_ = {input_.get(), stream_.Read({input_.get(), kBufferBytes})};
    message_bytes_ += unread_.size();
    if (message_bytes_ > max_message_bytes_) throw Oversized(max_message_bytes_);
    return !unread_.empty();
  }

  Stream& stream_;
  const size_t max_message_bytes_;
  size_t message_bytes_ = 0;
  const std::unique_ptr<char[]> input_ = std::make_unique_for_overwrite<char[]>(kBufferBytes);
  std::string_view unread_;
  std::string output_;
  CallHeader header_;
};

/// One of Thrift's encodings, which also tells the channel of each message's header.
template <typename Encoding>
class Protocol final : public Encoding {
 public:
  using Encoding::Encoding;

  uint32_t readMessageBegin_virt(std::string& method, thrift::protocol::TMessageType& type,
                                 int32_t& sequence) override {
    constexpr size_t kLongestMethod = 256;
    const uint32_t size = Encoding::readMessageBegin(method, type, sequence);
    this->trans_->header() = {method.substr(0, kLongestMethod), sequence};
    return size;
  }
};

bool IsCurrentErrorOversized() {
  try {
    throw;
  } catch (const Oversized&) {
    return true;
  } catch (const thrift::protocol::TProtocolException& error) {
    return error.getType() == thrift::protocol::TProtocolException::SIZE_LIMIT;
  } catch (const thrift::transport::TTransportException& error) {
    return std::string_view(error.what()).contains("MaxMessageSize");  // It has no type of its own.
  } catch (...) {
    return false;
  }
}

std::shared_ptr<thrift::protocol::TProtocol> Encode(const std::shared_ptr<Channel>& channel, bool compact,
                                                    const Limits& limits) {
  using Binary = Protocol<thrift::protocol::TBinaryProtocolT<Channel>>;
  using Compact = Protocol<thrift::protocol::TCompactProtocolT<Channel>>;
  if (compact) return std::make_shared<Compact>(channel, limits.message_bytes, limits.container_items);
  return std::make_shared<Binary>(channel, limits.message_bytes, limits.container_items, /*strict_read=*/true,
                                  /*strict_write=*/true);
}

}  // namespace

std::shared_ptr<thrift::protocol::TProtocol> MakeProtocol(Stream& stream, bool compact, const Limits& limits) {
  return Encode(std::make_shared<Channel>(stream, limits), compact, limits);
}

std::shared_ptr<thrift::protocol::TProtocol> DetectProtocol(Stream& stream, bool allow_compact, const Limits& limits) {
  const auto channel = std::make_shared<Channel>(stream, limits);
  if (!channel->peek()) return nullptr;
  return Encode(channel, allow_compact && channel->next_byte() == kCompactMark, limits);
}

bool RefuseIfOversized(thrift::protocol::TProtocol& protocol, const Limits& limits) {
  if (!IsCurrentErrorOversized()) return false;
  const SqlError refusal(kLimitExceeded, "A request may have at most {} bytes, and {} items in one list or map",
                         limits.message_bytes, limits.container_items);
  const auto channel = std::static_pointer_cast<Channel>(protocol.getTransport());
  protocol.writeMessageBegin(channel->header().method, thrift::protocol::T_EXCEPTION, channel->header().sequence);
  thrift::TApplicationException(thrift::TApplicationException::PROTOCOL_ERROR, refusal.what()).write(&protocol);
  protocol.writeMessageEnd();
  channel->flush();
  return true;
}

}  // namespace skep::transport
