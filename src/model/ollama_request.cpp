// Requests to Ollama's own API. Its OpenAI-compatible one cannot set the window, and cuts a long prompt in silence.
#include <map>

#include "body.hpp"
#include "schema.hpp"
#include "transcript.hpp"

namespace crewd::model {
namespace {

Json ollama_settings(const Query& query) {
  const config::Model& model = query.model;
  // With `truncate` and `shift` off, a prompt over the window is an error, and a reply that reaches it is marked.
  Json settings{{"truncate", false},
                {"shift", false},
                {"options", {{"num_ctx", model.context_tokens}, {"num_predict", model.max_tokens}}}};
  if (model.temperature && query.form != SettingsForm::omitted) settings["options"]["temperature"] = *model.temperature;
  if (const std::string_view effort = reasoning_effort(query); effort == "none") {
    settings["think"] = false;
  } else if (!effort.empty()) {
    settings["think"] = effort == "minimal" ? "low" : effort == "low" || effort == "medium" ? effort : "high";
  }
  return settings;
}

class OllamaWriter {
 public:
  OllamaWriter(const config::Model& model, Body& body) : model_(model), body_(body) {}

  void add_assistant(const Turn& turn) {
    Json message{{"role", "assistant"}};
    std::string text;
    for (const Entry* entry : turn.entries) {
      for (const Part& part : parts_of(*entry, model_)) {
        if (part.kind == Part::Kind::text) {
          add_paragraph(text, part.text);
        } else if (part.kind == Part::Kind::opaque) {
          message["thinking"] = text_at(part.fields, "thinking");
        } else if (model_.compatibility.tools) {
          message["tool_calls"].push_back(tool_call(*part.call));
        } else {
          add_paragraph(text, call_in_prose(*part.call));
        }
      }
    }
    message["content"] = std::move(text);
    body_.add(message);
  }

  /// Few chat templates show a tool's images, so they follow in the user's message.
  void add_user(const Turn& turn) {
    Json message{{"role", "user"}};
    std::string text;
    for (const Entry* entry : turn.entries) {
      const Content content = content_of(*entry, media_support(model_));
      for (const Media* media : content.media) message["images"].push_back(media->base64);
      add_paragraph(text, entry->role == Role::tool ? add_result(*entry, content) : content.text);
    }
    if (text.empty() && !message.contains("images")) return;
    message["content"] = std::move(text);
    body_.add(message);
  }

 private:
  Json tool_call(const ToolCall& call) {
    const std::string id = ids_.for_call(call.id);
    names_[id] = call_name(call);
    return {{"id", id}, {"function", {{"name", names_[id]}, {"arguments", call_input(call)}}}};
  }

  /// Returns what is left to say in the user's message.
  std::string add_result(const Entry& entry, const Content& content) {
    if (!model_.compatibility.tools) return result_in_prose(entry, content);
    const std::string id = ids_.for_result(entry.call_id);
    body_.add(
        {{"role", "tool"}, {"tool_call_id", id}, {"tool_name", names_[id]}, {"content", result_text(entry, content)}});
    return result_media_caption(id, content);
  }

  const config::Model& model_;
  Body& body_;
  CallIds ids_;
  std::map<std::string, std::string> names_;
};

}  // namespace

net::Request encode_ollama(const Query& query) {
  const config::Model& model = query.model;
  const ToolForm tool_form = [](const ToolSpec& tool) { return function_tool(tool, object_schema(tool.parameters)); };
  Body body(query, ollama_settings(query), model.compatibility.tools ? tool_form : nullptr, "messages");
  if (!query.request.system.empty()) body.add_text("system", query.request.system);
  OllamaWriter writer(model, body);
  for (const Turn& turn : turns_of(query)) {
    if (turn.assistant) {
      writer.add_assistant(turn);
    } else {
      writer.add_user(turn);
    }
  }
  return {.url = model.base_url + "/api/chat", .headers = bearer_header(model), .body = std::move(body).finish()};
}

}  // namespace crewd::model
