#include "providers.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/config/vendors.hpp"

#include "../secrets/sensitive.hpp"
#include "../variables.hpp"
#include "built_in.hpp"
#include "engines.hpp"
#include "known_models.hpp"
#include "stated_facts.hpp"

namespace crewd::config {
namespace {

constexpr Duration self_hosted_idle_timeout = 300s;

std::string without_final_slash(std::string url) {
  url.erase(url.find_last_not_of('/') + 1);
  return url;
}

std::string ending_in(const std::string& url, std::string_view suffix) {
  return url.ends_with(suffix) ? url : url + std::string(suffix);
}

/// Ollama's own API is at the root, beside the compatible ones under /v1.
std::string without_api_path(const std::string& url) {
  return url.ends_with("/v1") || url.ends_with("/api") ? url.substr(0, url.rfind('/')) : url;
}

/// OLLAMA_HOST is a host, a host and port, or a URL.
std::string ollama_url(const std::string& host) {
  if (host.contains("://")) return without_api_path(without_final_slash(host));
  const bool has_port = host.contains(':') && !host.ends_with(']');
  return fmt::format("http://{}{}{}", host.starts_with(':') ? "127.0.0.1" : "", without_final_slash(host),
                     has_port ? "" : ":11434");
}

Provider built_in(const BuiltInProvider& row, const Environment& environment) {
  Provider provider{.common = {.provider = std::string(row.id), .api = row.api, .base_url = std::string(row.base_url)},
                    .needs_key = row.id != "ollama" && row.api != Api::rehearsal};
  for (const std::string_view name : split(row.key_variables, ' ')) {
    if (provider.key_variable.empty()) provider.key_variable = name;
    const std::string value = variable(environment, name);
    if (provider.key_from_variable.empty() && !is_placeholder(value)) provider.key_from_variable = value;
  }
  if (row.id == "ollama") {
    provider.common.idle_timeout = self_hosted_idle_timeout;
    if (const auto host = variable(environment, "OLLAMA_HOST"); !host.empty())
      provider.common.base_url = ollama_url(host);
  }
  return provider;
}

void mark_unusable(Model& model, std::string reason) {
  if (model.unusable.empty()) model.unusable = std::move(reason);
}

void read_base_url(const Setting& setting, Model& model) {
  if (!setting) return;
  Result<std::string> url = setting.filled_in();
  if (url && !url->starts_with("http://") && !url->starts_with("https://")) {
    url = setting.refuse("must start with https:// or http://.");
  }
  if (!url) return mark_unusable(model, url.error().message);
  model.base_url = without_final_slash(*url);
}

/// People give Azure's endpoint bare, or with any of the paths that its portal shows.
std::string azure_url(const std::string& url) {
  const std::size_t path = url.find("/openai/", url.find("://") + 3);
  if (path != std::string::npos) return url.substr(0, path) + "/openai/v1";
  return url.ends_with("/v1") ? url : ending_in(url, "/openai") + "/v1";
}

/// An Ollama is spoken to in its own API whatever `api` says, since the others cut a long prompt in silence.
void prefer_ollama_api(Model& model) {
  const std::string root = without_api_path(model.base_url);
  if (model.api != Api::ollama && model.provider != "ollama" && !root.ends_with(":11434")) return;
  model.api = Api::ollama;
  model.base_url = root;
}

bool is_login_api(std::string_view name) {
  return name == "openai-codex-responses" || name == "openai-chatgpt-responses";
}

/// Google is called through its OpenAI-compatible endpoint.
void use_api(const std::string& name, const Setting& setting, Model& model) {
  model.api = Api::openai_completions;
  if (name == "ollama") {
    model.api = Api::ollama;
  } else if (name == "anthropic-messages") {
    model.api = Api::anthropic_messages;
  } else if (name == "openai-responses" || name == "azure-openai-responses") {
    model.api = Api::openai_responses;
    if (name != "openai-responses") model.base_url = azure_url(model.base_url);
  } else if (name == "google-generative-ai") {
    if (model.base_url.ends_with("googleapis.com")) model.base_url += "/v1beta";
    model.base_url = ending_in(model.base_url, "/openai");
  } else if (is_login_api(name)) {
    mark_unusable(model, subscription_message("The API " + name));
  } else if (name != "openai-completions" && name != "openai") {
    mark_unusable(model, setting
                             .refuse("is not an API that crewd speaks. Use anthropic-messages, openai-responses, "
                                     "openai-completions, azure-openai-responses, "
                                     "google-generative-ai or ollama.")
                             .error()
                             .message);
  }
}

void read_endpoint(const Setting& section, Provider& provider) {
  Model& common = provider.common;
  const std::string usual_url = common.base_url;
  read_base_url(section["baseUrl"], common);
  const bool moved = common.base_url != usual_url && common.base_url + "/v1" != usual_url;
  if (moved) provider.needs_key = false;
  if (const Setting api = section["api"]) {
    use_api(api.text().value_or(""), api, common);
    provider.by_login = is_login_api(api.text().value_or(""));
  } else if (common.provider == "ollama" || common.provider == "google") {
    use_api(common.provider == "ollama" ? "ollama" : "google-generative-ai", api, common);
  } else if (moved && common.api == Api::openai_responses) {
    common.api = Api::openai_completions;
  }
  prefer_ollama_api(common);
  if (common.api == Api::ollama || common.base_url.contains("://localhost") || common.base_url.contains("://127.")) {
    common.idle_timeout = self_hosted_idle_timeout;
  }
  if (const auto seconds = section["timeoutSeconds"].integer(1, 86'400)) common.idle_timeout = *seconds * 1s;
}

void read_headers(const Setting& section, SecretRefs& secrets, Model& model) {
  for (const Setting& header : section.members()) {
    const bool is_secret = names_a_secret(header.key()) || header.is(Node::Kind::object);
    Result<std::string> value = is_secret ? secrets.read(header) : header.filled_in();
    if (value && (header.key() + *value).find_first_of("\r\n") != std::string::npos) {
      value = header.refuse("must be on one line.");
    }
    if (value) model.headers.emplace_back(header.key(), *value);
    if (!value) mark_unusable(model, value.error().message);
  }
}

void read_authentication(const Setting& section, SecretRefs& secrets, Provider& provider) {
  Model& common = provider.common;
  section["authHeader"].read(common.bearer_auth);
  read_headers(section["headers"], secrets, common);
  read_headers(section["request"]["headers"], secrets, common);
  // Calling the server without these would send traffic by a route that the user has ruled out.
  for (const char* key : {"proxy", "tls", "auth"}) {
    if (const Setting setting = section["request"][key]) {
      const char* reason = "is not supported, so this provider is not used. Use headers, HTTPS_PROXY or SSL_CERT_FILE.";
      mark_unusable(common, setting.refuse(reason).error().message);
    }
  }
  const std::string method = section["auth"].text().value_or("api-key");
  if (method == "token") common.bearer_auth = true;
  provider.by_login |= method == "oauth";
  if (provider.by_login) mark_unusable(common, subscription_message("The provider " + common.provider));
  provider.runtimes[""] = read_runtime(section);

  if (const Setting key = section["apiKey"]) provider.configured_key = secrets.read(key);
}

void read_compatibility(const Setting& section, Compatibility& compatibility) {
  section["supportsDeveloperRole"].read(compatibility.developer_role);
  section["supportsUsageInStreaming"].read(compatibility.usage_in_streaming);
  section["requiresStringContent"].read(compatibility.string_content_only);
  section["maxTokensField"].read(compatibility.max_tokens_field);
}

/// With the catalog's facts, and what the provider's section says of all its models.
Model with_usual_facts(const Provider& provider, Model model) {
  apply_known_facts(model);
  state_fact(model.max_tokens, model.sources.max_tokens, provider.max_tokens);
  if (model.api == Api::ollama) state_fact(model.context_tokens, model.sources.context_tokens, provider.num_ctx);
  return model;
}

Model read_described_model(const Setting& entry, const Provider& provider, const std::string& id) {
  Model model = provider.common;
  model.id = id;
  read_base_url(entry["baseUrl"], model);
  if (const Setting api = entry["api"]) use_api(api.text().value_or(""), api, model);
  prefer_ollama_api(model);
  read_compatibility(entry["compat"], model.compatibility);
  model = with_usual_facts(provider, std::move(model));
  read_stated_facts(entry, model);
  return model;
}

void read_provider(const Setting& section, SecretRefs& secrets, Provider& provider) {
  if (!section["baseUrl"] && provider.common.base_url.empty() && provider.common.api != Api::rehearsal &&
      !engine_named(provider.common.provider)) {
    mark_unusable(provider.common, section.refuse("needs a baseUrl.").error().message);
  }
  read_endpoint(section, provider);
  read_authentication(section, secrets, provider);
  if (provider.common.base_url.starts_with("https://api.openai.com/")) {
    provider.common.compatibility.max_tokens_field = "max_completion_tokens";
  }
  provider.max_tokens = section["maxTokens"].integer(1, max_stated_tokens);
  provider.num_ctx = read_num_ctx(section["params"]);
  for (const Setting& entry : section["models"].items()) {
    const Result<std::string> id = entry["id"] ? entry["id"].filled_in() : entry.refuse("needs an id.");
    if (!id) continue;
    const std::string normal = normal_model_id(provider.common.provider, *id);
    provider.runtimes[normal] = read_runtime(entry);
    provider.models.emplace(normal, read_described_model(entry, provider, normal));
  }
}

}  // namespace

Model Provider::model(const std::string& id) const {
  if (const auto described = models.find(id); described != models.end()) return described->second;
  Model model = common;
  model.id = id;
  return with_usual_facts(*this, std::move(model));
}

Providers read_providers(const Setting& section, SecretRefs& secrets, const Environment& environment) {
  Providers providers;
  for (const BuiltInProvider& row : built_in_providers()) providers.emplace(row.id, built_in(row, environment));
  for (const Setting& entry : section.members()) {
    Provider& provider = providers[lower(entry.key())];
    provider.common.provider = lower(entry.key());
    read_provider(entry, secrets, provider);
  }
  return providers;
}

std::string subscription_message(std::string_view what) {
  return fmt::format(
      "{} needs a subscription login that crewd cannot use. It runs on Claude's and ChatGPT's, as claude-cli/MODEL and "
      "codex/MODEL. Choose one of those, or a provider that takes an API key.",
      what);
}

std::string read_runtime(const Setting& section) {
  const std::string runtime = lower(section["agentRuntime"]["id"].text().value_or("auto"));
  return runtime == "auto" ? "" : runtime;
}

Environment with_dotenv_files(Environment environment, const Paths& paths) {
  Inputs inputs;
  Report left_to_the_first_load;
  add_dotenv_files(environment, paths, inputs, left_to_the_first_load);
  return environment;
}

std::string key_variable_set(const Environment& environment, std::string_view provider) {
  for (const BuiltInProvider& row : built_in_providers()) {
    if (row.id != provider) continue;
    for (const std::string_view name : split(row.key_variables, ' ')) {
      const std::string value = variable(environment, name);
      if (!value.empty() && !is_placeholder(value)) return std::string(name);
    }
  }
  return {};
}

std::string key_variable(std::string_view provider) {
  const auto row = std::ranges::find(built_in_providers(), provider, &BuiltInProvider::id);
  if (row == built_in_providers().end()) return {};
  return std::string(row->key_variables.substr(0, row->key_variables.find(' ')));
}

std::string ollama_root(const Environment& environment) {
  const auto row = std::ranges::find(built_in_providers(), "ollama", &BuiltInProvider::id);
  return built_in(*row, environment).common.base_url;
}

}  // namespace crewd::config
