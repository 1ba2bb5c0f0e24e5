#include "replay.hpp"

#include <algorithm>
#include <optional>

#include "crewd/base/text.hpp"

namespace crewd::model {
namespace {

std::string maker_tag(const config::Model& model) {
  const char* api = model.api == config::Api::anthropic_messages ? "messages"
                    : model.api == config::Api::openai_responses ? "responses"
                    : model.api == config::Api::ollama           ? "ollama"
                                                                 : "completions";
  return fmt::format("{}:{}", api, model.provider);
}

/// Empty when the layout does not describe this entry.
std::optional<std::vector<Part>> recorded_parts(const Entry& entry, const Json& replay) {
  const std::string_view text = entry.text;
  // Text that was edited after it was said, to mask a secret for example, goes whole in its first place.
  const bool edited = integer_at(replay, "size") != std::ssize(text);
  bool has_text = false;
  std::size_t calls = 0;
  std::vector<Part> parts;
  for (const Json& recorded : array_at(replay, "parts")) {
    Part part{.kind = Part::Kind::opaque, .fields = member(recorded, "fields")};
    if (flag_at(recorded, "call")) {
      if (calls == entry.calls.size()) return std::nullopt;
      part.kind = Part::Kind::call;
      part.call = &entry.calls[calls++];
    } else if (recorded.contains("from")) {
      if (edited && has_text) return std::nullopt;
      const auto from = std::min(static_cast<std::size_t>(integer_at(recorded, "from")), text.size());
      part.kind = Part::Kind::text;
      part.text = edited ? text : text.substr(from, static_cast<std::size_t>(integer_at(recorded, "bytes")));
      has_text = true;
    }
    parts.push_back(std::move(part));
  }
  if (calls != entry.calls.size() || (edited && !has_text)) return std::nullopt;
  return parts;
}

std::vector<Part> plain_parts(const Entry& entry) {
  std::vector<Part> parts{Part{.text = entry.text}};
  for (const ToolCall& call : entry.calls) parts.push_back({.kind = Part::Kind::call, .call = &call});
  return parts;
}

}  // namespace

void ReplyBuilder::add_text(std::string_view text, Json fields, std::string_view separator) {
  if (text.empty()) return;
  if (!entry_.text.empty()) entry_.text += separator;
  add_part({{"from", entry_.text.size()}, {"bytes", text.size()}}, std::move(fields));
  entry_.text += text;
}

void ReplyBuilder::add_call(ToolCall call, Json fields) {
  if (entry_.calls.size() > max_calls_in_reply) return;
  const auto same_id = [&](const ToolCall& other) { return other.id == call.id; };
  if (call.id.empty() || std::ranges::any_of(entry_.calls, same_id)) call.id = "call_" + random_id();
  if (trim(call.arguments).empty()) call.arguments = "{}";
  entry_.calls.push_back(std::move(call));
  add_part({{"call", true}}, std::move(fields));
}

void ReplyBuilder::add_opaque(Json fields) { add_part(Json::object(), std::move(fields)); }

void ReplyBuilder::replace_text(std::string text) {
  if (text == entry_.text) return;
  std::size_t bytes = text.size();
  for (Json& part : parts_) {
    if (part.contains("from")) part.update({{"from", 0}, {"bytes", std::exchange(bytes, 0)}});
  }
  entry_.text = std::move(text);
}

void ReplyBuilder::add_part(Json part, Json fields) {
  if (!fields.empty()) {
    part["fields"] = std::move(fields);
    has_fields_ = true;
  }
  parts_.push_back(std::move(part));
}

Entry ReplyBuilder::entry(const config::Model& maker) const {
  Entry made = entry_;
  if (has_fields_) made.replay = to_text({{"maker", maker_tag(maker)}, {"size", made.text.size()}, {"parts", parts_}});
  return made;
}

std::vector<Part> parts_of(const Entry& entry, const config::Model& model) {
  std::optional<std::vector<Part>> parts;
  if (!entry.replay.empty()) {
    const Json replay = parse_json_or_null(entry.replay);
    if (text_at(replay, "maker") == maker_tag(model)) parts = recorded_parts(entry, replay);
  }
  if (!parts) parts = plain_parts(entry);
  std::erase_if(*parts, [](const Part& part) { return part.kind == Part::Kind::text && trim(part.text).empty(); });
  return std::move(*parts);
}

}  // namespace crewd::model
