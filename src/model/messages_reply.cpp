// Replies from Anthropic's Messages API.
#include <map>

#include "crewd/model/usage.hpp"

#include "dialect.hpp"

namespace crewd::model {
namespace {

Ending ending_of_stop_reason(std::string_view reason) {
  if (reason == "max_tokens" || reason == "model_context_window_exceeded") return Ending::length;
  if (reason == "refusal") return Ending::refused;
  if (reason == "pause_turn") return Ending::paused;
  if (reason == "schema_enforcement_failed") return Ending::abandoned;
  return Ending::finished;
}

class MessagesDecoder final : public Decoder {
 public:
  bool feed(const Json& event) override {
    const std::string& type = text_at(event, "type");
    if (type == "content_block_delta") {
      extend(integer_at(event, "index"), member(event, "delta"));
    } else if (type == "content_block_start") {
      start(integer_at(event, "index"), member(event, "content_block"));
    } else if (type == "message_start") {
      count(member(member(event, "message"), "usage"));
      may_work_unseen_ = true;
    } else if (type == "message_delta") {
      count(member(event, "usage"));
      if (const std::string& reason = text_at(member(event, "delta"), "stop_reason"); !reason.empty()) {
        stop_reason_ = reason;
        phase_ = Phase::concluded;
        may_work_unseen_ = false;
      }
    } else if (type == "message_stop") {
      phase_ = Phase::closed;
    } else {
      return type == "ping" && may_work_unseen_;
    }
    return true;
  }

  void feed_whole(const Json& body) override {
    if (!member(body, "content").is_array()) return;
    for (const Json& block : array_at(body, "content")) start(std::ssize(blocks_), block);
    count(member(body, "usage"));
    stop_reason_ = text_at(body, "stop_reason");
    phase_ = Phase::closed;
  }

  [[nodiscard]] std::string_view text() const override { return text_; }

  Ending finish(ReplyBuilder& builder) override {
    bool after_text = false;
    for (auto& [index, block] : blocks_) {
      const bool is_text = text_at(block.fields, "type") == "text";
      if (is_text) {
        builder.add_text(block.streamed, {}, after_text ? "" : "\n\n");
      } else {
        add_block(std::move(block), builder);
      }
      after_text = is_text;
    }
    return ending_of_stop_reason(stop_reason_);
  }

 private:
  struct Block {
    Json fields;
    std::string streamed;  ///< Its text, its thinking or its input.
    std::string signature;
  };

  void start(std::int64_t index, const Json& fields) {
    kept_.add(fields);
    may_work_unseen_ = text_at(fields, "type") != "text";
    blocks_[index] = {fields, text_at(fields, "text") + text_at(fields, "thinking"), text_at(fields, "signature")};
    text_ += text_at(fields, "text");
  }

  void extend(std::int64_t index, const Json& delta) {
    if (!blocks_.contains(index)) start(index, {});
    Block& block = blocks_[index];
    for (const char* key : {"text", "thinking", "partial_json"}) keep(block.streamed, text_at(delta, key));
    keep(block.signature, text_at(delta, "signature"));
    text_ += text_at(delta, "text");
  }

  /// The counts are cumulative.
  void count(const Json& usage) {
    usage_ = {.input = tokens_at(usage, "input_tokens", usage_.input),
              .output = tokens_at(usage, "output_tokens", usage_.output),
              .cache_read = tokens_at(usage, "cache_read_input_tokens", usage_.cache_read),
              .cache_write = tokens_at(usage, "cache_creation_input_tokens", usage_.cache_write)};
  }

  static void add_block(Block block, ReplyBuilder& builder) {
    const std::string type = text_at(block.fields, "type");
    if (type == "tool_use") {
      const Json& input = member(block.fields, "input");
      if (block.streamed.empty() && input.is_object()) block.streamed = to_text(input);
      builder.add_call({text_at(block.fields, "id"), text_at(block.fields, "name"), std::move(block.streamed)});
    } else if (type == "thinking") {
      if (block.signature.empty()) return;
      builder.add_opaque({{"type", type}, {"thinking", block.streamed}, {"signature", block.signature}});
    } else if (!type.empty()) {
      if (!block.streamed.empty()) block.fields["input"] = parse_json_or_null(block.streamed);
      builder.add_opaque(std::move(block.fields));
    }
  }

  std::map<std::int64_t, Block> blocks_;
  std::string text_;
  std::string stop_reason_;
  /// Thinking is hidden by default, and an argument is sent only once it is whole. Meanwhile there are only pings.
  bool may_work_unseen_ = false;
};

}  // namespace

std::unique_ptr<Decoder> make_messages_decoder() { return std::make_unique<MessagesDecoder>(); }

}  // namespace crewd::model
