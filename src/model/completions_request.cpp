// Requests to Chat Completions, as OpenAI and the servers that copy it take them.
#include <functional>

#include "crewd/base/text.hpp"

#include "body.hpp"
#include "schema.hpp"
#include "transcript.hpp"

namespace crewd::model {
namespace {

Json media_part(const Media& media) {
  if (!is_pdf(media)) return {{"type", "image_url"}, {"image_url", {{"url", data_url(media)}}}};
  return {{"type", "file"}, {"file", {{"filename", file_name(media)}, {"file_data", data_url(media)}}}};
}

ToolForm completions_tool_form(const config::Model& model, Vendor vendor) {
  if (!model.compatibility.tools) return nullptr;
  if (vendor == Vendor::google)
    return [](const ToolSpec& tool) { return function_tool(tool, gemini_schema(tool.parameters)); };
  return [](const ToolSpec& tool) { return function_tool(tool, object_schema(tool.parameters)); };
}

Json completions_settings(const Query& query, Vendor vendor) {
  const config::Model& model = query.model;
  Json settings;
  settings[vendor == Vendor::openai ? "max_completion_tokens" : model.compatibility.max_tokens_field] =
      model.max_tokens;
  // Mistral counts without being asked, and refuses fields that it does not know.
  if (model.compatibility.usage_in_streaming && vendor != Vendor::mistral) {
    settings["stream_options"] = {{"include_usage", true}};
  }
  if (caches_on_request(model)) mark_for_cache(settings, model.cache);
  if (const auto effort = reasoning_effort(query); vendor == Vendor::deepseek && effort == "none") {
    settings["thinking"] = {{"type", "disabled"}};
  } else if (vendor == Vendor::openrouter && !effort.empty()) {
    settings["reasoning"] = {{"effort", effort}};
  } else if (!effort.empty()) {
    settings["reasoning_effort"] = effort;
  }
  add_openai_settings(query, settings);
  return settings;
}

/// Some servers refuse a call that comes without `reasoning_content`, though it was another model's or its reasoning
/// went with a compaction. This is what they get instead. All but DeepSeek take an empty text for a missing one.
std::optional<std::string_view> stand_in_reasoning(const Query& query, Vendor vendor) {
  const auto is_by = [&](std::string_view maker) { return query.model.id.starts_with(maker); };
  const bool relayed = vendor == Vendor::openrouter && (is_by("deepseek/") || is_by("moonshotai/") || is_by("xiaomi/"));
  if (query.pads_reasoning || relayed || vendor == Vendor::moonshot || vendor == Vendor::xiaomi) return " ";
  if (vendor == Vendor::deepseek) return "";
  return std::nullopt;
}

/// The turn's only entry, if that is nothing but text, as most of a long thread is. Null otherwise.
const Entry* words_alone(const Turn& turn) {
  const Entry& entry = *turn.entries.front();
  const bool is_plain = entry.role != Role::tool && entry.calls.empty() && entry.media.empty() && entry.replay.empty();
  return turn.entries.size() == 1 && is_plain && !trim(entry.text).empty() ? &entry : nullptr;
}

/// One message for each side's turn, since some chat templates demand that roles alternate. A model that has no tools
/// is told of earlier calls in plain text.
class MessageWriter {
 public:
  MessageWriter(const Query& query, Vendor vendor, Body& body)
      : model_(query.model), vendor_(vendor), reasoning_(stand_in_reasoning(query, vendor)), body_(body) {}

  void add_assistant(const Turn& turn) {
    if (const Entry* said = words_alone(turn); said != nullptr && !reasoning_)
      return body_.add_text("assistant", said->text);
    Json message;
    if (reasoning_) message["reasoning_content"] = *reasoning_;
    std::string text;
    for (const Entry* entry : turn.entries) {
      for (Part& part : parts_of(*entry, model_)) {
        if (part.kind == Part::Kind::text) {
          add_paragraph(text, part.text);
        } else if (part.kind == Part::Kind::opaque) {
          message.merge_patch(part.fields.is_object() ? part.fields : Json::object());
        } else if (model_.compatibility.tools) {
          Json& calls = message["tool_calls"];
          calls.push_back(tool_call(std::move(part), calls.empty()));
        } else {
          add_paragraph(text, call_in_prose(*part.call));
        }
      }
    }
    message["role"] = "assistant";
    message["content"] = text.empty() && !model_.compatibility.string_content_only ? Json() : Json(std::move(text));
    body_.add(message);
  }

  /// Tool messages are text only, so their media follow in the user's message.
  void add_user(const Turn& turn) {
    if (const Entry* said = words_alone(turn)) return body_.add_text("user", said->text);
    Content said;
    for (const Entry* entry : turn.entries) {
      const Content content = content_of(*entry, media_support(model_));
      said.media.insert(said.media.end(), content.media.begin(), content.media.end());
      add_paragraph(said.text, entry->role == Role::tool ? add_result(*entry, content) : content.text);
    }
    // Mistral lets only the assistant speak after a tool.
    if (vendor_ == Vendor::mistral && model_.compatibility.tools && turn.entries.front()->role == Role::tool &&
        !said.text.empty()) {
      body_.add_text("assistant", "(Results received.)");
    }
    if (!said.media.empty()) {
      Json parts = Json::array();
      if (!said.text.empty()) parts.push_back(text_part(said.text));
      for (const Media* media : said.media) parts.push_back(media_part(*media));
      body_.add_message("user", parts);
    } else if (!said.text.empty()) {
      body_.add_text("user", said.text);
    }
  }

 private:
  /// Mistral takes only ids of exactly nine letters and digits.
  [[nodiscard]] std::string accepted_id(std::string id) const {
    if (vendor_ != Vendor::mistral) return id;
    return fmt::format("{:09x}", std::hash<std::string>{}(id) & 0xF'FFFF'FFFFULL);
  }

  Json tool_call(Part part, bool first) {
    Json call = std::move(part.fields);
    // Gemini wants a signature on a message's first call, and takes this one for calls that it did not make.
    if (vendor_ == Vendor::google && first && call.empty()) {
      call["extra_content"]["google"]["thought_signature"] = "skip_thought_signature_validator";
    }
    call["id"] = accepted_id(ids_.for_call(part.call->id));
    call["type"] = "function";
    call["function"] = {{"name", call_name(*part.call)}, {"arguments", call_arguments(*part.call)}};
    return call;
  }

  /// Returns what is left to say in the user's message.
  std::string add_result(const Entry& entry, const Content& content) {
    if (!model_.compatibility.tools) return result_in_prose(entry, content);
    const std::string id = accepted_id(ids_.for_result(entry.call_id));
    body_.add({{"role", "tool"}, {"tool_call_id", id}, {"content", result_text(entry, content)}});
    return result_media_caption(id, content);
  }

  const config::Model& model_;
  Vendor vendor_;
  std::optional<std::string_view> reasoning_;
  Body& body_;
  CallIds ids_;
};

}  // namespace

net::Request encode_completions(const Query& query) {
  const config::Model& model = query.model;
  const Vendor vendor = vendor_of(model);
  Body body(query, completions_settings(query, vendor), completions_tool_form(model, vendor), "messages");
  if (const std::string_view system = query.request.system; !system.empty()) {
    body.add_text(model.compatibility.developer_role ? "developer" : "system", system);
  }
  MessageWriter writer(query, vendor, body);
  for (const Turn& turn : turns_of(query)) {
    if (turn.assistant) {
      writer.add_assistant(turn);
    } else {
      writer.add_user(turn);
    }
  }
  return {
      .url = endpoint(model, "/chat/completions"), .headers = bearer_header(model), .body = std::move(body).finish()};
}

}  // namespace crewd::model
