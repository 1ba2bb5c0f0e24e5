#include "crewd/setup/model_choice.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/vendors.hpp"

namespace crewd::setup {
namespace {

constexpr Duration time_for_ollama = 2s;

/// In order of preference.
constexpr std::array starter_models{
    "anthropic/claude-sonnet-5-5",
    "openai/gpt-6-sol",
    "google/gemini-3.1-pro-preview",
    "openrouter/anthropic/claude-sonnet-5.5",
    "xai/grok-4.7",
    "deepseek/deepseek-v4-pro",
    "groq/openai/gpt-oss-120b",
    "zai/glm-5.2",
};

Task<Result<std::string>> first_ollama_model(net::Client& http, std::string url) {
  net::Request request{.method = "GET", .url = url + "/api/tags", .timeout = time_for_ollama};
  const auto response = co_await http.send(std::move(request));
  if (!response || response->status != 200) co_return fail("no Ollama answers at {}", url);
  const Json tags = parse_json_or_null(response->body);
  for (const Json& model : array_at(tags, "models")) {
    const std::string& name = text_at(model, "name");
    const bool only_embeds =
        lower(name).contains("embed") || text_at(member(model, "details"), "family").contains("bert");
    if (!name.empty() && !only_embeds) co_return name;
  }
  co_return fail("the Ollama at {} has no chat model", url);
}

}  // namespace

Task<ModelChoice> choose_model(const config::Environment& environment, net::Client& http) {
  for (const std::string_view ref : starter_models) {
    const std::string variable = config::key_variable_set(environment, ref.substr(0, ref.find('/')));
    if (variable.empty()) continue;
    co_return ModelChoice{
        .ref = std::string(ref),
        .why = fmt::format("{} is set. The key is not copied, so the gateway needs that variable too", variable)};
  }
  const std::string url = config::ollama_root(environment);
  const auto local = co_await first_ollama_model(http, url);
  if (local) co_return ModelChoice{.ref = "ollama/" + *local, .why = "Ollama is running at " + url, .ollama_url = url};
  co_return ModelChoice{
      .ref = "rehearsal/demo",
      .why = fmt::format("no provider key such as ANTHROPIC_API_KEY is set, and {}. Its replies are scripted",
                         local.error().message)};
}

}  // namespace crewd::setup
