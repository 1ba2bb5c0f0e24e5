#include "protocol.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/wildcard.hpp"
#include "crewd/net/base64.hpp"

namespace crewd::mcp {
namespace {

constexpr std::size_t max_name = 64;
constexpr std::size_t max_prefix = 30;
constexpr std::size_t max_description = 4'000;
constexpr std::size_t max_schema = 100'000;
constexpr std::size_t max_result_text = 50'000;
constexpr std::size_t max_image_base64 = 5'000'000;
constexpr std::size_t max_images = 8;

std::string model_safe(std::string_view name) {
  std::string safe(name);
  std::ranges::replace_if(safe, [](unsigned char c) { return c > 127 || (std::isalnum(c) == 0 && c != '_'); }, '-');
  return safe;
}

/// Ends in an FNV-1a hash of the original, which no other tool can change, so a standing rule keeps its meaning.
std::string marked_name(std::string_view safe, std::string_view original, std::size_t limit) {
  std::uint32_t hash = 2'166'136'261;
  for (const char c : original) hash = (hash ^ static_cast<unsigned char>(c)) * 16'777'619;
  return fmt::format("{}-{:08x}", safe.substr(0, limit - 9), hash);
}

bool passes_filter(const config::McpServer& settings, std::string_view name) {
  return !name.empty() && (settings.include.empty() || matches_any_wildcard(settings.include, name)) &&
         !matches_any_wildcard(settings.exclude, name);
}

std::string header_text(const std::string& value) {
  const bool plain = std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~'; }) && trim(value) == value &&
                     !value.starts_with("=?base64?");
  return plain ? value : "=?base64?" + net::to_base64(value) + "?=";
}

void add_argument_headers(const Json& schema, const Json& arguments, net::Headers& headers) {
  const Json& properties = member(schema, "properties");
  if (!properties.is_object()) return;
  for (const auto& property : properties.items()) {
    const Json& value = member(arguments, property.key());
    const std::string& name = text_at(property.value(), "x-mcp-header");
    if (value.is_object()) add_argument_headers(property.value(), value, headers);
    if (name.empty() || value.is_null() || value.is_structured()) continue;
    headers.push_back(
        {"Mcp-Param-" + name, header_text(value.is_string() ? value.get<std::string>() : to_text(value))});
  }
}

std::string content_text(const Json& part, std::vector<model::Media>& media) {
  const std::string& type = text_at(part, "type");
  if (type == "text") return text_at(part, "text");
  if (type == "resource_link") return fmt::format("[{}]({})", text_at(part, "name"), text_at(part, "uri"));
  const Json& item = type == "resource" ? member(part, "resource") : part;
  if (const std::string& text = text_at(item, "text"); !text.empty()) return text_at(item, "uri") + ":\n" + text;
  const std::string& data = text_at(item, type == "resource" ? "blob" : "data");
  const std::string media_type = lower(text_at(item, "mimeType"));
  const auto shown = std::to_array<std::string>({"image/png", "image/jpeg", "image/gif", "image/webp"});
  if (!contains_ignoring_case(shown, media_type) || data.empty() || data.size() > max_image_base64 ||
      media.size() == max_images)
    return fmt::format("[{} of type {}, not shown]", type, media_type);
  media.push_back({media_type, "image", data});
  return "[image]";
}

/// Servers are asked to repeat their data as text. Python's SDK wraps what is not an object as {"result": ...}, and
/// gives each item of a list a text of its own.
bool is_told_by(std::span<const std::string> texts, const Json& data) {
  const auto tells = [](const std::string& text, const Json& value) {
    return value.is_string() ? value == text : parse_json_or_null(text) == value;
  };
  const auto is_told = [&](const Json& value) {
    return !value.is_null() && std::ranges::any_of(texts, [&](const std::string& text) { return tells(text, value); });
  };
  if (is_told(data)) return true;
  const Json& wrapped = member(data, "result");
  return data.size() == 1 && !texts.empty() &&
         (is_told(wrapped) || std::ranges::equal(texts, array_at(data, "result"), tells));
}

}  // namespace

std::string name_prefix(std::string_view server) {
  std::string safe = replace_all(model_safe(server), "__", "--");
  if (safe.ends_with('_')) safe.back() = '-';
  if (safe.empty() || std::isalpha(static_cast<unsigned char>(safe.front())) == 0) safe.insert(0, "mcp-");
  const bool loses_much =
      safe.size() > max_prefix || std::ranges::any_of(server, [](unsigned char c) { return c > 127; });
  return (loses_much ? marked_name(safe, server, max_prefix) : safe) + "__";
}

std::vector<RemoteTool> offered_tools(const config::McpServer& settings, const std::vector<Json>& listed) {
  std::map<std::string, const Json*> by_name;
  std::map<std::string, int> uses;
  for (const Json& tool : listed) {
    const std::string& name = text_at(tool, "name");
    if (by_name.emplace(name, &tool).second) ++uses[model_safe(name)];
  }
  const std::string prefix = name_prefix(settings.name);
  std::vector<RemoteTool> tools;
  for (const auto& [name, tool] : by_name) {
    if (!passes_filter(settings, name)) continue;
    if (text_at(member(*tool, "execution"), "taskSupport") == "required") continue;  // It refuses a plain call.
    const std::string safe = model_safe(name);
    const bool fits = prefix.size() + safe.size() <= max_name && (safe == name || uses[safe] == 1);
    const Json& schema = member(*tool, "inputSchema");
    model::ToolSpec spec{fits ? prefix + safe : marked_name(prefix + safe, name, max_name),
                         abridge(mask_secrets(text_at(*tool, "description")), max_description),
                         schema.is_object() ? mask_secrets(to_text(schema)) : R"({"type":"object"})"};
    if (spec.parameters.size() > max_schema) {
      log::warn("The MCP tool {} is left out: its schema is over {} bytes.", spec.name, max_schema);
    } else {
      tools.push_back({name, std::move(spec)});
    }
  }
  return tools;
}

net::Headers call_headers(const RemoteTool& tool, const Json& arguments) {
  net::Headers headers{{"Mcp-Name", header_text(tool.name)}};
  add_argument_headers(parse_json_or_null(tool.spec.parameters), arguments, headers);
  return headers;
}

agent::ToolResult tool_result(const Json& result) {
  if (text_at(result, "resultType") == "input_required")
    return agent::ToolResult::error("The tool asks for further input in a way that crewd does not support.");
  agent::ToolResult read{.is_error = flag_at(result, "isError")};
  std::vector<std::string> parts;
  for (const Json& part : array_at(result, "content")) parts.push_back(content_text(part, read.media));
  const Json& structured = member(result, "structuredContent");
  if (!structured.is_null() && !is_told_by(parts, structured)) parts.push_back(to_text(structured));
  read.text = parts.empty() ? "(no output)" : abridge(mask_secrets(join(parts, "\n")), max_result_text);
  return read;
}

}  // namespace crewd::mcp
