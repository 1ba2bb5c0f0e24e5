// A vendor's API with no I/O: a request becomes bytes, and events become a reply.
#pragma once

#include <memory>
#include <string_view>

#include "crewd/base/json.hpp"
#include "crewd/model/client.hpp"

#include "byte_count.hpp"
#include "replay.hpp"

namespace crewd::model {

/// How the thinking and sampling settings are sent. A model that refuses one form is asked in a later one.
enum class SettingsForm { current, token_budget, omitted };

struct Query {
  const config::Model& model;
  const Request& request;
  SettingsForm form = SettingsForm::current;
  /// The model's last try was garbled, so it is told how to answer.
  bool reminded = false;
  /// The server has refused a reply of the assistant's that had no `reasoning_content`.
  bool pads_reasoning = false;
  /// What the model had said when it paused its turn.
  const Entry* paused = nullptr;
};

enum class Ending { finished, length, refused, paused, abandoned };

/// Reads one response. Errors never reach it.
class Decoder {
 public:
  enum class Phase {
    open,
    concluded,  ///< The reply is whole, though its usage may follow.
    closed,
  };

  virtual ~Decoder() = default;
  /// False for an event that shows no work, such as a ping.
  virtual bool feed(const Json& event) = 0;
  /// For a server that answers with one JSON document. The phase stays open unless it is a reply.
  virtual void feed_whole(const Json& body) = 0;
  /// The `[DONE]` line.
  virtual void feed_done() {}
  /// The text so far.
  [[nodiscard]] virtual std::string_view text() const = 0;
  /// Adds what was said to `builder`. Call it once, when the phase is no longer open.
  virtual Ending finish(ReplyBuilder& builder) = 0;

  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] const Usage& usage() const { return usage_; }
  [[nodiscard]] std::size_t kept_bytes() const { return kept_.bytes(); }

 protected:
  void keep(std::string& text, const std::string& more) {
    kept_.add(more);
    text += more;
  }

  Phase phase_ = Phase::open;
  Usage usage_;
  ByteCount kept_;
};

enum class Framing { server_sent_events, json_lines };

struct Dialect {
  /// Fills in the URL, the API's own headers and the body.
  net::Request (*encode)(const Query& query);
  std::unique_ptr<Decoder> (*make_decoder)();
  Framing framing = Framing::server_sent_events;
};

[[nodiscard]] net::Request encode_messages(const Query& query);
[[nodiscard]] net::Request encode_responses(const Query& query);
[[nodiscard]] net::Request encode_completions(const Query& query);
[[nodiscard]] net::Request encode_ollama(const Query& query);
[[nodiscard]] std::unique_ptr<Decoder> make_messages_decoder();
[[nodiscard]] std::unique_ptr<Decoder> make_responses_decoder();
[[nodiscard]] std::unique_ptr<Decoder> make_completions_decoder();
[[nodiscard]] std::unique_ptr<Decoder> make_ollama_decoder();

[[nodiscard]] constexpr Dialect dialect_of(config::Api api) {
  if (api == config::Api::anthropic_messages) return {encode_messages, make_messages_decoder};
  if (api == config::Api::openai_responses) return {encode_responses, make_responses_decoder};
  if (api == config::Api::ollama) return {encode_ollama, make_ollama_decoder, Framing::json_lines};
  return {encode_completions, make_completions_decoder};
}

}  // namespace crewd::model
