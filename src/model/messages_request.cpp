// Requests to Anthropic's Messages API.
#include <algorithm>

#include "crewd/base/text.hpp"

#include "body.hpp"
#include "schema.hpp"
#include "transcript.hpp"

namespace crewd::model {
namespace {

void add_content_blocks(const Entry& entry, const config::Model& model, Json& blocks) {
  // A result that is marked as an error may hold only text.
  const Content content = content_of(entry, entry.is_error ? MediaSupport{} : media_support(model));
  for (const Media* media : content.media) {
    Json source{{"type", "base64"}, {"media_type", media->media_type}, {"data", media->base64}};
    blocks.push_back({{"type", is_pdf(*media) ? "document" : "image"}, {"source", std::move(source)}});
  }
  if (!content.text.empty()) blocks.push_back(text_part(content.text));
}

Json result_block(const Entry& entry, const config::Model& model, CallIds& ids) {
  Json block{{"type", "tool_result"}, {"tool_use_id", ids.for_result(entry.call_id)}};
  add_content_blocks(entry, model, block["content"]);
  if (entry.is_error) block["is_error"] = true;
  return block;
}

Json assistant_block(Part part, CallIds& ids) {
  if (part.kind == Part::Kind::text) return text_part(part.text);
  if (part.kind == Part::Kind::opaque) return std::move(part.fields);
  return {{"type", "tool_use"},
          {"id", ids.for_call(part.call->id)},
          {"name", call_name(*part.call)},
          {"input", call_input(*part.call)}};
}

Json blocks_of(const Turn& turn, const config::Model& model, CallIds& ids) {
  Json blocks = Json::array();
  for (const Entry* entry : turn.entries) {
    if (entry->role == Role::assistant) {
      for (Part& part : parts_of(*entry, model)) blocks.push_back(assistant_block(std::move(part), ids));
    } else if (entry->role == Role::tool) {
      blocks.push_back(result_block(*entry, model, ids));
    } else {
      add_content_blocks(*entry, model, blocks);
    }
  }
  return blocks;
}

/// A marker finds a cached prefix only within the 20 blocks before it. After a wider exchange, the place where the
/// previous request ended needs a marker of its own.
bool outruns_look_back(std::span<const Turn> exchange, const config::Model& model) {
  std::size_t blocks = 0;
  for (const Turn& turn : exchange) {
    for (const Entry* entry : turn.entries) {
      blocks += turn.assistant ? parts_of(*entry, model).size() : 1 + entry->media.size();
    }
  }
  return blocks >= 20;
}

/// Models that think to a budget refuse a tool loop whose last step has no thinking.
bool loop_lacks_thinking(std::span<const Turn> turns, const config::Model& model) {
  for (auto turn = turns.rbegin(); turn != turns.rend(); ++turn) {
    if (turn->assistant || turn->entries.front()->role == Role::tool) continue;
    if (turn == turns.rbegin()) return false;
    const auto parts = parts_of(*std::prev(turn)->entries.front(), model);
    return parts.empty() || parts.front().kind != Part::Kind::opaque;
  }
  return false;
}

void add_thinking(const Query& query, std::span<const Turn> turns, Json& settings) {
  const config::Model& model = query.model;
  const std::string_view level = model.thinking;
  if (!model.reasoning || level.empty() || query.form == SettingsForm::omitted) return;
  const std::string_view effort = level == "minimal" ? "low" : level == "ultra" ? "max" : level;
  if (level == "off") {
    settings["thinking"] = {{"type", "disabled"}};
  } else if (query.form == SettingsForm::current) {
    settings["thinking"] = {{"type", "adaptive"}};
    // A summary costs nothing more, and keeps the stream from falling silent.
    if (vendor_of(model) == Vendor::anthropic) settings["thinking"]["display"] = "summarized";
    if (level != "adaptive") settings["output_config"] = {{"effort", effort}};
  } else {
    const std::int64_t wanted = effort == "low" ? 2048 : effort == "medium" || effort == "adaptive" ? 8192 : 16384;
    const std::int64_t budget = std::min(wanted, model.max_tokens / 2);
    if (budget < 1024 || loop_lacks_thinking(turns, model)) return;
    settings["thinking"] = {{"type", "enabled"}, {"budget_tokens", budget}};
  }
}

Json messages_tool(const ToolSpec& tool) {
  return {{"name", tool.name}, {"description", tool.description}, {"input_schema", object_schema(tool.parameters)}};
}

Json messages_settings(const Query& query, std::span<const Turn> turns) {
  Json settings{{"max_tokens", query.model.max_tokens}};
  if (!trim(query.request.system).empty()) {
    settings["system"].push_back(text_part(query.request.system));
    mark_for_cache(settings["system"].back(), query.model.cache);
  }
  add_thinking(query, turns, settings);
  return settings;
}

net::Headers messages_headers(const config::Model& model) {
  net::Headers headers;
  if (model.bearer_auth) {
    headers = bearer_header(model);
  } else if (!model.api_key.empty()) {
    headers.push_back({"x-api-key", model.api_key});
  }
  headers.push_back({"anthropic-version", "2023-06-01"});
  return headers;
}

}  // namespace

net::Request encode_messages(const Query& query) {
  const config::Model& model = query.model;
  const std::vector<Turn> turns = turns_of(query);
  Body body(query, messages_settings(query, turns), messages_tool, "messages");
  CallIds ids;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    Json blocks = blocks_of(turns[i], model, ids);
    if (blocks.empty()) continue;
    const auto later = std::span(turns).subspan(i + 1);
    if (!turns[i].assistant && (later.size() < 2 || (later.size() == 2 && outruns_look_back(later, model)))) {
      mark_for_cache(blocks.back(), model.cache);
    }
    body.add_message(turns[i].assistant ? "assistant" : "user", blocks);
  }
  return {.url = model.base_url + (model.base_url.ends_with("/v1") ? "/messages" : "/v1/messages"),
          .headers = messages_headers(model),
          .body = std::move(body).finish()};
}

}  // namespace crewd::model
