// Replies from OpenAI's Responses API.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/model/usage.hpp"

#include "dialect.hpp"

namespace crewd::model {
namespace {

bool is_reasoning(const Json& item) { return text_at(item, "type") == "reasoning"; }

class ResponsesDecoder final : public Decoder {
 public:
  bool feed(const Json& event) override {
    const std::string& type = text_at(event, "type");
    if (type == "response.output_text.delta" || type == "response.refusal.delta") {
      keep(text_, text_at(event, "delta"));
    } else if (type == "response.output_item.done") {
      kept_.add(items_.emplace_back(member(event, "item")));
    } else if (type == "response.completed" || type == "response.incomplete") {
      conclude(member(event, "response"));
    }
    return type.starts_with("response.") && type != "response.in_progress" && type != "response.queued";
  }

  void feed_whole(const Json& body) override {
    const std::string& status = text_at(body, "status");
    if (status == "completed" || status == "incomplete") conclude(body);
  }

  [[nodiscard]] std::string_view text() const override { return text_; }

  Ending finish(ReplyBuilder& builder) override {
    for (const Json& item : items_) refused_ = refused_ || holds_refusal(item);
    std::erase_if(items_, [](const Json& item) {
      return !is_reasoning(item) && text_at(item, "type") != "function_call" && trim(text_of(item)).empty();
    });
    // Reasoning needs its encrypted content and the item that followed it. An item's id needs its reasoning.
    while (!items_.empty() && is_reasoning(items_.back())) items_.pop_back();
    const bool linked = std::ranges::any_of(items_, is_reasoning) && std::ranges::none_of(items_, [](const Json& item) {
                          return is_reasoning(item) && text_at(item, "encrypted_content").empty();
                        });
    for (const Json& item : items_) add_item(item, linked, builder);
    if (builder.text().empty()) builder.add_text(text_);
    if (refused_) return Ending::refused;
    return incomplete_ ? Ending::length : Ending::finished;
  }

 private:
  void conclude(const Json& response) {
    if (const auto& output = array_at(response, "output"); output.size() > items_.size()) items_ = output;
    incomplete_ = text_at(response, "status") == "incomplete";
    refused_ = text_at(member(response, "incomplete_details"), "reason") == "content_filter";
    usage_ = openai_usage(member(response, "usage"), "input_tokens", "output_tokens");
    phase_ = Phase::closed;
  }

  static bool holds_refusal(const Json& item) {
    return std::ranges::any_of(array_at(item, "content"),
                               [](const Json& part) { return text_at(part, "type") == "refusal"; });
  }

  static std::string text_of(const Json& item) {
    std::string text;
    for (const Json& part : array_at(item, "content")) text += text_at(part, "text") + text_at(part, "refusal");
    return text;
  }

  static void add_item(const Json& item, bool linked, ReplyBuilder& builder) {
    Json fields;
    if (linked && !text_at(item, "id").empty()) fields["id"] = text_at(item, "id");
    if (is_reasoning(item)) {
      if (!linked) return;
      fields["type"] = "reasoning";
      fields["summary"] = array_at(item, "summary");
      fields["encrypted_content"] = text_at(item, "encrypted_content");
      builder.add_opaque(std::move(fields));
    } else if (text_at(item, "type") == "function_call") {
      builder.add_call({text_at(item, "call_id"), text_at(item, "name"), text_at(item, "arguments")},
                       std::move(fields));
    } else {
      if (!text_at(item, "phase").empty()) fields["phase"] = text_at(item, "phase");
      builder.add_text(text_of(item), std::move(fields), "\n\n");
    }
  }

  std::vector<Json> items_;
  std::string text_;
  bool incomplete_ = false;
  bool refused_ = false;
};

}  // namespace

std::unique_ptr<Decoder> make_responses_decoder() { return std::make_unique<ResponsesDecoder>(); }

}  // namespace crewd::model
