// Requests to OpenAI's Responses API. Nothing is stored at the vendor, so each request carries the whole conversation.
#include <algorithm>

#include "body.hpp"
#include "schema.hpp"
#include "transcript.hpp"

namespace crewd::model {
namespace {

Json input_parts(const Content& content) {
  Json parts = Json::array();
  if (!content.text.empty()) parts.push_back(text_part(content.text, "input_text"));
  for (const Media* media : content.media) {
    if (is_pdf(*media)) {
      parts.push_back({{"type", "input_file"}, {"filename", file_name(*media)}, {"file_data", data_url(*media)}});
    } else {
      parts.push_back({{"type", "input_image"}, {"image_url", data_url(*media)}, {"detail", "auto"}});
    }
  }
  return parts;
}

void add_input(Body& body, const Entry& entry, const config::Model& model, CallIds& ids) {
  Content content = content_of(entry, media_support(model));
  if (entry.role == Role::user) return body.add_message("user", input_parts(content));
  content.text = flag_error(entry, std::move(content.text));
  body.add({{"type", "function_call_output"},
            {"call_id", ids.for_result(entry.call_id)},
            {"output", content.media.empty() ? Json(std::move(content.text)) : input_parts(content)}});
}

Json output_item(Part part, CallIds& ids) {
  Json item = std::move(part.fields);
  if (part.kind == Part::Kind::call) {
    item["type"] = "function_call";
    item["call_id"] = ids.for_call(part.call->id);
    item["name"] = call_name(*part.call);
    item["arguments"] = call_arguments(*part.call);
  } else if (part.kind == Part::Kind::text) {
    item["type"] = "message";
    item["role"] = "assistant";
    if (item.contains("id")) {
      item["status"] = "completed";
      item["content"].push_back({{"type", "output_text"}, {"text", part.text}, {"annotations", Json::array()}});
    } else {
      item["content"] = part.text;
    }
  }
  return item;
}

Json responses_tool(const ToolSpec& tool) {
  return {{"type", "function"},
          {"name", tool.name},
          {"description", tool.description},
          {"parameters", object_schema(tool.parameters)},
          {"strict", false}};
}

Json responses_settings(const Query& query) {
  const config::Model& model = query.model;
  Json settings{{"store", false}, {"max_output_tokens", std::max<std::int64_t>(model.max_tokens, 16)}};
  if (!query.request.system.empty()) settings["instructions"] = query.request.system;
  if (model.reasoning) settings["include"].push_back("reasoning.encrypted_content");
  if (const auto effort = reasoning_effort(query); !effort.empty()) settings["reasoning"] = {{"effort", effort}};
  add_openai_settings(query, settings);
  return settings;
}

}  // namespace

net::Request encode_responses(const Query& query) {
  const config::Model& model = query.model;
  Body body(query, responses_settings(query), responses_tool, "input");
  CallIds ids;
  for (const Turn& turn : turns_of(query)) {
    for (const Entry* entry : turn.entries) {
      if (turn.assistant) {
        for (Part& part : parts_of(*entry, model)) body.add(output_item(std::move(part), ids));
      } else {
        add_input(body, *entry, model, ids);
      }
    }
  }
  return {.url = endpoint(model, "/responses"), .headers = bearer_header(model), .body = std::move(body).finish()};
}

}  // namespace crewd::model
