// What the APIs' requests have in common.
#pragma once

#include <string>
#include <string_view>

#include "dialect.hpp"
#include "schema.hpp"

namespace crewd::model {

/// A request body that ends in its one growing list, so that a longer conversation repeats a shorter one's bytes and
/// no document is ever built of the whole.
class Body {
 public:
  /// The model's `extra_body` is merged into `settings`. Without a `tool_form`, no tools are sent.
  Body(const Query& query, Json settings, ToolForm tool_form, const char* list_name);
  void add(const Json& item);
  /// The same as adding `{role, content}`, without the cost of building that object for every turn of a long thread.
  void add_message(std::string_view role, const Json& content);
  /// The same for content that is a string.
  void add_text(std::string_view role, std::string_view text);
  [[nodiscard]] std::string finish() &&;

 private:
  std::string& next_item();
  void end_message(std::string_view role);

  std::string text_;
};

/// `{type, text}`
[[nodiscard]] Json text_part(std::string_view text, const char* type = "text");

/// A tool as Chat Completions and Ollama describe it. A null `schema` is left out.
[[nodiscard]] Json function_tool(const ToolSpec& tool, Json schema);

/// Servers that need something of their own, known by the provider's name or its host.
enum class Vendor { anthropic, openai, azure, google, deepseek, moonshot, xiaomi, openrouter, mistral, other };
[[nodiscard]] Vendor vendor_of(const config::Model& model);

/// Anthropic's models cache a prompt only up to a mark.
[[nodiscard]] bool caches_on_request(const config::Model& model);
/// `block` is where the cached part ends, or the request's settings for all of it.
void mark_for_cache(Json& block, config::CacheRetention retention);

/// The thinking level in OpenAI's words ("none" to "max"); empty when none is to be sent.
[[nodiscard]] std::string_view reasoning_effort(const Query& query);
/// Adds `temperature` and `prompt_cache_key` where they apply.
void add_openai_settings(const Query& query, Json& settings);
/// `path` goes before any query of the base URL, where Azure has its `api-version`.
[[nodiscard]] std::string endpoint(const config::Model& model, std::string_view path);
[[nodiscard]] net::Headers bearer_header(const config::Model& model);

}  // namespace crewd::model
