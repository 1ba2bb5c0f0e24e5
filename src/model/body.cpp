#include "body.hpp"

#include "crewd/base/json_reuse.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"

namespace crewd::model {
namespace {

/// Enough for most bodies, so that a long one is not copied as it grows.
std::size_t expected_bytes(const Request& request) {
  constexpr std::size_t framing = 128;
  std::size_t bytes = request.system.size() + framing;
  for (const Entry& entry : request.entries) {
    bytes += entry.text.size() + entry.text.size() / 8 + entry.replay.size() + framing;
    for (const Media& media : entry.media) bytes += media.base64.size() + framing;
    for (const ToolCall& call : entry.calls) bytes += call.arguments.size() + call.arguments.size() / 4 + framing;
  }
  return bytes;
}

/// OpenAI allows 64 characters. Session keys differ at their ends.
std::string_view short_cache_key(std::string_view key) { return tail(key, 64); }

}  // namespace

Body::Body(const Query& query, Json settings, ToolForm tool_form, const char* list_name) {
  settings["model"] = query.model.id;
  settings["stream"] = true;
  if (!query.model.extra_body.empty()) {
    if (const Json extra = parse_json_or_null(query.model.extra_body); extra.is_object()) {
      settings.merge_patch(extra);
      settings.erase(list_name);
      if (extra.contains("tools")) tool_form = nullptr;
    }
  }
  text_ = to_text(settings);
  text_.pop_back();
  if (!settings.empty()) text_ += ',';
  if (tool_form != nullptr && !query.request.tools.empty()) {
    text_.append(R"("tools":)").append(tool_list(query.request.tools, tool_form)) += ',';
  }
  text_ += fmt::format("\"{}\":[", list_name);
  text_.reserve(text_.size() + expected_bytes(query.request));
}

std::string& Body::next_item() { return text_.back() == '[' ? text_ : text_ += ','; }

void Body::add(const Json& item) { append_json(next_item(), item); }

void Body::add_message(std::string_view role, const Json& content) {
  append_json(next_item() += R"({"content":)", content);
  end_message(role);
}

void Body::add_text(std::string_view role, std::string_view text) {
  append_json_string(next_item() += R"({"content":)", text);
  end_message(role);
}

void Body::end_message(std::string_view role) { text_.append(R"(,"role":")").append(role).append(R"("})"); }

std::string Body::finish() && {
  text_ += "]}";
  return std::move(text_);
}

Json text_part(std::string_view text, const char* type) {
  Json part;
  part["type"] = type;
  part["text"] = text;
  return part;
}

Json function_tool(const ToolSpec& tool, Json schema) {
  Json function{{"name", tool.name}, {"description", tool.description}};
  if (!schema.is_null()) function["parameters"] = std::move(schema);
  return {{"type", "function"}, {"function", std::move(function)}};
}

Vendor vendor_of(const config::Model& model) {
  const std::string host = "." + net::host_of(model.base_url);
  if (host.ends_with(".anthropic.com")) return Vendor::anthropic;
  if (host.ends_with(".azure.com") || model.provider.starts_with("azure")) return Vendor::azure;
  if (model.provider == "openai" || host.ends_with(".openai.com")) return Vendor::openai;
  if (model.provider == "google" || host.ends_with(".googleapis.com")) return Vendor::google;
  if (model.provider == "deepseek" || host.ends_with(".deepseek.com")) return Vendor::deepseek;
  if (model.provider == "moonshot" || host.contains(".moonshot.") || host.ends_with(".kimi.com"))
    return Vendor::moonshot;
  if (model.provider == "xiaomi" || host.ends_with(".xiaomimimo.com")) return Vendor::xiaomi;
  if (model.provider == "openrouter" || host.ends_with(".openrouter.ai")) return Vendor::openrouter;
  if (model.provider == "mistral" || host.ends_with(".mistral.ai")) return Vendor::mistral;
  return Vendor::other;
}

bool caches_on_request(const config::Model& model) {
  return model.api == config::Api::anthropic_messages ||
         (model.id.starts_with("anthropic/") && vendor_of(model) == Vendor::openrouter);
}

void mark_for_cache(Json& block, config::CacheRetention retention) {
  if (retention == config::CacheRetention::none) return;
  block["cache_control"] = {{"type", "ephemeral"}};
  if (retention == config::CacheRetention::extended) block["cache_control"]["ttl"] = "1h";
}

std::string_view reasoning_effort(const Query& query) {
  const std::string_view level = query.model.thinking;
  if (!query.model.reasoning || query.form == SettingsForm::omitted || level == "adaptive") return {};
  if (level == "off") return "none";
  return level == "ultra" ? "max" : level;
}

void add_openai_settings(const Query& query, Json& settings) {
  const config::Model& model = query.model;
  const bool openai = vendor_of(model) == Vendor::openai;
  if (model.temperature && query.form != SettingsForm::omitted && !(openai && model.reasoning)) {
    settings["temperature"] = *model.temperature;
  }
  if (openai && model.cache != config::CacheRetention::none && !query.request.cache_key.empty()) {
    settings["prompt_cache_key"] = short_cache_key(query.request.cache_key);
  }
}

std::string endpoint(const config::Model& model, std::string_view path) {
  std::string url = model.base_url;
  return url.insert(std::min(url.size(), url.find('?')), path);
}

net::Headers bearer_header(const config::Model& model) {
  if (model.api_key.empty()) return {};
  net::Headers headers{{"Authorization", "Bearer " + model.api_key}};
  // Azure's older paths take a key only under this name.
  if (vendor_of(model) == Vendor::azure) headers.push_back({"api-key", model.api_key});
  return headers;
}

}  // namespace crewd::model
