#include "transport/sasl.h"

#include <algorithm>

#include "common/error.h"

namespace skep::transport {
namespace {

using Status = SaslMessage::Status;

constexpr size_t kMaxPayloadBytes = 64 << 10;

/// Frames that each hold one wrapped piece.
class WrappedStream final : public Stream {
 public:
  WrappedStream(Stream& inner, std::unique_ptr<auth::SaslMechanism> mechanism, size_t max_frame_bytes)
      : frames_(inner, max_frame_bytes), mechanism_(std::move(mechanism)) {}

  size_t Read(std::span<char> buffer) override {
    while (true) {
      if (const size_t count = unread_.Read(buffer)) return count;
      piece_.clear();
      piece_.shrink_to_fit();
      const std::string frame = frames_.ReadFrame();
      if (frame.empty()) return 0;
      piece_ = mechanism_->Unwrap(frame);
      unread_ = MemoryStream(piece_);
    }
  }

  void Write(std::string_view head, std::string_view body) override {
    const size_t step = std::max<size_t>(mechanism_->outcome().max_piece_bytes, 1);
    for (const std::string_view part : {head, body}) {
      for (size_t start = 0; start < part.size(); start += step) {
        frames_.Write({}, mechanism_->Wrap(part.substr(start, step)));
      }
    }
  }

 private:
  FramedStream frames_;
  const std::unique_ptr<auth::SaslMechanism> mechanism_;
  std::string piece_;
  MemoryStream unread_;
};

/// Sends a step, after `start` if that is not empty, and gives the server's.
SaslMessage Exchange(Stream& stream, std::string_view start, const SaslMessage& step) {
  stream.Write(start, step.Encode());
  SaslMessage reply = SaslMessage::Receive(stream);
  if (reply.status == Status::kComplete || (reply.status == Status::kOk && step.status == Status::kOk)) return reply;
  throw SqlError(kAuthenticationFailed, "The server refused the login: {}", reply.payload);
}

std::string Start(std::string_view mechanism) { return SaslMessage{Status::kStart, std::string(mechanism)}.Encode(); }

}  // namespace

SaslMessage SaslMessage::Receive(Stream& stream) {
  const std::string header = stream.ReadExactly(5);
  const auto status = static_cast<Status>(header.front());
  const size_t size = DecodeLength(std::string_view(header).substr(1));
  if (status < Status::kStart || status > Status::kComplete || size > kMaxPayloadBytes) {
    throw SqlError(kConnectionFailed, "The other end does not speak SASL");
  }
  return {status, stream.ReadExactly(size)};
}

SaslMessage SaslMessage::Step(std::string payload, bool is_last) {
  return {is_last ? Status::kComplete : Status::kOk, std::move(payload)};
}

std::string SaslMessage::Encode() const { return static_cast<char>(status) + EncodeLength(payload.size()) + payload; }

std::unique_ptr<Stream> AfterSasl(Stream& inner, std::unique_ptr<auth::SaslMechanism> mechanism,
                                  size_t max_frame_bytes) {
  if (!mechanism || mechanism->outcome().protection == auth::kLoginOnly) {
    // Only a wrapped frame is held whole. Reading into a plain one lets a refusal name the call that it answers.
    return std::make_unique<FramedStream>(inner, INT32_MAX);
  }
  return std::make_unique<WrappedStream>(inner, std::move(mechanism), max_frame_bytes);
}

std::string OrAnonymous(std::string_view text) { return std::string(text.empty() ? "anonymous" : text); }

void LogInWithSasl(Stream& stream, std::string_view name, auth::SaslMechanism& mechanism) {
  SaslMessage reply{Status::kOk};
  for (std::string start = Start(name); reply.status == Status::kOk; start.clear()) {
    std::string step = mechanism.Step(reply.payload);
    reply = Exchange(stream, start, SaslMessage::Step(std::move(step), mechanism.outcome().is_complete));
  }
  // With DIGEST-MD5 the server's proof comes last.
  if (!mechanism.outcome().is_complete && !reply.payload.empty()) mechanism.Step(reply.payload);
  if (!mechanism.outcome().is_complete) throw SqlError(kAuthenticationFailed, "The server did not prove who it is");
}

void LogInWithSaslPlain(Stream& stream, std::string_view user, std::string_view password) {
  Exchange(stream, Start(kPlainMechanism),
           {Status::kComplete, '\0' + OrAnonymous(user) + '\0' + OrAnonymous(password)});
}

}  // namespace skep::transport
