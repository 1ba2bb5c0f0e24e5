// Replies from Ollama's own API: one JSON object a line, with each tool call whole.
#include "crewd/model/usage.hpp"

#include "dialect.hpp"

namespace crewd::model {
namespace {

class OllamaDecoder final : public Decoder {
 public:
  bool feed(const Json& event) override {
    const Json& message = member(event, "message");
    keep(text_, text_at(message, "content"));
    keep(thinking_, text_at(message, "thinking"));
    for (const Json& call : array_at(message, "tool_calls")) add_call(call);
    if (flag_at(event, "done")) {
      reason_ = text_at(event, "done_reason");
      usage_ = {.input = tokens_at(event, "prompt_eval_count"), .output = tokens_at(event, "eval_count")};
      phase_ = Phase::closed;
    }
    return message.is_object() || phase_ == Phase::closed;
  }

  void feed_whole(const Json& body) override { feed(body); }

  [[nodiscard]] std::string_view text() const override { return text_; }

  Ending finish(ReplyBuilder& builder) override {
    if (!thinking_.empty()) builder.add_opaque({{"thinking", std::move(thinking_)}});
    builder.add_text(text_);
    for (ToolCall& call : calls_) builder.add_call(std::move(call));
    return reason_ == "length" ? Ending::length : Ending::finished;
  }

 private:
  void add_call(const Json& call) {
    if (calls_.size() > max_calls_in_reply) return;
    kept_.add(call);
    const Json& function = member(call, "function");
    const Json& arguments = member(function, "arguments");
    calls_.push_back({text_at(call, "id"), text_at(function, "name"),
                      arguments.is_object() ? to_text(arguments) : text_at(function, "arguments")});
  }

  std::string text_;
  std::string thinking_;
  std::vector<ToolCall> calls_;
  std::string reason_;
};

}  // namespace

std::unique_ptr<Decoder> make_ollama_decoder() { return std::make_unique<OllamaDecoder>(); }

}  // namespace crewd::model
