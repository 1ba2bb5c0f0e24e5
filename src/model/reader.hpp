// The body of a 2xx response: bytes in, a reply or an error out. It does no I/O.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "crewd/net/sse.hpp"

#include "dialect.hpp"
#include "error.hpp"

namespace crewd::model {

class Reader {
 public:
  explicit Reader(const Dialect& dialect) : decoder_(dialect.make_decoder()), framing_(dialect.framing) {}

  /// True when the bytes show that the model is working.
  bool feed(std::string_view bytes);
  /// No more bytes will come.
  void end();

  /// Set once the response has turned out to be an error.
  [[nodiscard]] const std::optional<ModelError>& error() const { return error_; }
  [[nodiscard]] Decoder& decoder() { return *decoder_; }

 private:
  /// Told from the first byte, because servers label streams and documents carelessly.
  enum class Form { unknown, events, lines, document };

  bool feed_events(std::string_view bytes);
  bool feed_lines(std::string_view bytes);
  bool feed_event(std::string_view name, std::string_view data);

  std::unique_ptr<Decoder> decoder_;
  Framing framing_;
  Form form_ = Form::unknown;
  net::SseParser parser_;
  /// The whole document, or the line that has not ended yet.
  std::string unread_;
  Json event_;  ///< The latest, whose memory the next one uses.
  std::optional<ModelError> error_;
};

}  // namespace crewd::model
