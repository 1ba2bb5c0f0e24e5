// Replies from Chat Completions.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/model/usage.hpp"

#include "dialect.hpp"

namespace crewd::model {
namespace {

/// Servers add reasons of their own, and Gemini a detail: "function_call_filter: MALFORMED_FUNCTION_CALL".
Ending ending_of_finish_reason(std::string_view reason) {
  static constexpr std::pair<std::string_view, Ending> endings[] = {
      {"length", Ending::length},
      {"max_tokens", Ending::length},
      {"model_length", Ending::length},
      {"model_context_window_exceeded", Ending::length},
      {"content_filter", Ending::refused},
      {"sensitive", Ending::refused},
      {"safety", Ending::refused},
      {"recitation", Ending::refused},
      {"prohibited_content", Ending::refused},
      {"error", Ending::abandoned},
      {"network_error", Ending::abandoned},
      {"insufficient_system_resource", Ending::abandoned},
      {"function_call_filter", Ending::abandoned},
      {"malformed_function_call", Ending::abandoned},
  };
  const std::string name = lower(reason.substr(0, reason.find(':')));
  for (const auto& [known, ending] : endings) {
    if (name == known) return ending;
  }
  return Ending::finished;
}

class CompletionsDecoder final : public Decoder {
 public:
  bool feed(const Json& event) override { return read(event, "delta"); }

  void feed_whole(const Json& body) override {
    read(body, "message");
    feed_done();
  }

  void feed_done() override {
    if (begun_) phase_ = Phase::closed;
  }

  [[nodiscard]] std::string_view text() const override { return text_; }

  Ending finish(ReplyBuilder& builder) override {
    Json fields;
    if (!reasoning_.empty()) fields["reasoning_content"] = std::move(reasoning_);
    if (!details_.empty()) fields["reasoning_details"] = std::move(details_);
    if (!fields.empty()) builder.add_opaque(std::move(fields));
    builder.add_text(text_);
    for (Call& call : calls_) builder.add_call(std::move(call.call), std::move(call.fields));
    return refused_ ? Ending::refused : ending_of_finish_reason(reason_);
  }

 private:
  struct Call {
    std::int64_t index = 0;
    ToolCall call;
    Json fields;
  };

  bool read(const Json& chunk, const char* key) {
    if (const Json& usage = member(chunk, "usage"); usage.is_object()) {
      usage_ = openai_usage(usage, "prompt_tokens", "completion_tokens");
    }
    const auto& choices = array_at(chunk, "choices");
    if (choices.empty()) return false;
    const Json& delta = member(choices.front(), key);
    begun_ = begun_ || delta.is_object();
    keep(text_, text_at(delta, "content"));
    for (const Json& part : array_at(delta, "content")) keep(text_, text_at(part, "text"));
    keep(text_, text_at(delta, "refusal"));
    refused_ = refused_ || !text_at(delta, "refusal").empty();
    keep(reasoning_, text_at(delta, "reasoning_content"));
    for (const Json& detail : array_at(delta, "reasoning_details")) add_detail(detail);
    for (const Json& piece : array_at(delta, "tool_calls")) add_piece(piece);
    if (const std::string& reason = text_at(choices.front(), "finish_reason"); !reason.empty()) {
      reason_ = reason;
      phase_ = Phase::concluded;
      return true;
    }
    return std::ranges::any_of(work_fields, [&](const char* field) {
      return !text_at(delta, field).empty() || !array_at(delta, field).empty();
    });
  }

  /// OpenRouter streams one detail's text in pieces, and its signature last.
  void add_detail(const Json& detail) {
    const std::string& type = text_at(detail, "type");
    const char* key = type == "reasoning.text" ? "text" : type == "reasoning.summary" ? "summary" : nullptr;
    if (key == nullptr || details_.empty() || text_at(details_.back(), "type") != type ||
        integer_at(details_.back(), "index") != integer_at(detail, "index")) {
      kept_.add(detail);
      details_.push_back(detail);
      return;
    }
    Json& known = details_.back();
    if (!known[key].is_string()) known[key] = "";
    keep(known[key].get_ref<std::string&>(), text_at(detail, key));
    if (!text_at(detail, "signature").empty()) known["signature"] = text_at(detail, "signature");
    kept_.add(text_at(detail, "signature"));
  }

  /// Some servers leave out the index or the id, and some give every call the same one.
  Call& call_for(const Json& piece) {
    const std::int64_t index = integer_at(piece, "index", -1);
    const std::string& id = text_at(piece, "id");
    const bool named = !text_at(member(piece, "function"), "name").empty();
    const auto known = std::find_if(calls_.rbegin(), calls_.rend(), [&](const Call& call) {
      return (index < 0 || call.index == index) && (id.empty() || call.call.id.empty() || call.call.id == id);
    });
    if (known != calls_.rend() && !(named && begins_another(known->call, piece))) return *known;
    return calls_.emplace_back(Call{.index = index});
  }

  static bool begins_another(const ToolCall& call, const Json& piece) {
    const Json& arguments = member(member(piece, "function"), "arguments");
    const bool opens = arguments.is_object() || text_at(member(piece, "function"), "arguments").starts_with('{');
    return opens && call.arguments.ends_with('}') && parse_json_or_null(call.arguments).is_object();
  }

  void add_piece(const Json& piece) {
    if (calls_.size() > max_calls_in_reply) return;
    Call& known = call_for(piece);
    const Json& function = member(piece, "function");
    if (known.call.id.empty()) keep(known.call.id, text_at(piece, "id"));
    if (known.call.name.empty()) keep(known.call.name, text_at(function, "name"));
    const Json& arguments = member(function, "arguments");
    keep(known.call.arguments, arguments.is_object() ? to_text(arguments) : text_at(function, "arguments"));
    if (const Json& extra = member(piece, "extra_content"); extra.is_object()) {
      kept_.add(extra);
      known.fields["extra_content"] = extra;
    }
  }

  static constexpr const char* work_fields[] = {"content",   "refusal",           "tool_calls",
                                                "reasoning", "reasoning_content", "reasoning_details"};

  std::string text_;
  std::string reasoning_;
  std::vector<Json> details_;
  std::vector<Call> calls_;
  std::string reason_;
  bool begun_ = false;
  bool refused_ = false;
};

}  // namespace

std::unique_ptr<Decoder> make_completions_decoder() { return std::make_unique<CompletionsDecoder>(); }

}  // namespace crewd::model
