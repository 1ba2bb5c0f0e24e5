// What the providers and the vendors' programs say of the models.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/process.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/model_names.hpp"
#include "crewd/engines/login.hpp"

#include "parts.hpp"

namespace crewd::setup {
namespace {

/// Listing a provider's models needs the key and costs nothing.
net::Request model_list_request(const config::Model& model) {
  const bool is_anthropic = model.api == config::Api::anthropic_messages;
  const bool may_name_root = is_anthropic || model.api == config::Api::ollama;
  net::Request request{
      .method = "GET",
      .url = model.base_url + (may_name_root && !model.base_url.ends_with("/v1") ? "/v1/models" : "/models"),
      .timeout = 15s};
  if (is_anthropic) request.headers.push_back({"anthropic-version", "2023-06-01"});
  if (!model.api_key.empty()) {
    request.headers.push_back(is_anthropic && !model.bearer_auth
                                  ? net::Header{"x-api-key", model.api_key}
                                  : net::Header{"Authorization", "Bearer " + model.api_key});
  }
  for (const auto& [name, value] : model.headers) request.headers.push_back({name, value});
  return request;
}

/// `listed` is given its models' ids.
Task<Finding> try_provider(const config::Model& model, net::Client& http, std::vector<std::string>& listed) {
  if (model.api == config::Api::rehearsal) {
    co_return Finding{Finding::Level::warning, fmt::format("{} only gives scripted replies.", model.ref()),
                      "Put a provider's key in the state folder's .env, and set agents.defaults.model.primary."};
  }
  const auto response = co_await http.send(model_list_request(model));
  if (!response) {
    co_return Finding{Finding::Level::error,
                      fmt::format("{} cannot be reached: {}", model.provider, response.error().message),
                      fmt::format("Check the network, and models.providers.{}.baseUrl.", model.provider)};
  }
  if (response->status == 401) {
    co_return Finding{
        Finding::Level::error, fmt::format("{} refuses the key.", model.provider),
        fmt::format("Replace it in the state folder's .env, or in models.providers.{}.apiKey.", model.provider)};
  }
  if (response->status == 200) {
    if (const Json list = parse_json_or_null(response->body); !flag_at(list, "has_more")) {
      for (const Json& each : array_at(list, "data")) listed.push_back(text_at(each, "id"));
    }
    co_return Finding{.message = fmt::format("{} answers, and lists its models.", model.provider)};
  }
  co_return Finding{
      Finding::Level::note,
      fmt::format("The key for {} is untried: its list of models gave HTTP {}.", model.provider, response->status),
      "Send a message with `crewd chat` to try it."};
}

Task<Finding> try_engine(const config::Engine& engine) {
  const Result<engines::Login> login = co_await engines::check_login(engine);
  if (!login)
    co_return Finding{Finding::Level::error, login.error().message,
                      fmt::format("Run `{}` to see why.", engine.command)};
  if (*login == engines::Login::signed_in) {
    co_return Finding{.message = fmt::format("{} is signed in ({}).", engine.title,
                                             find_program(engine.command, engine.environment).string())};
  }
  co_return Finding{
      Finding::Level::error,
      fmt::format("{} is not {}.", engine.title, *login == engines::Login::signed_out ? "signed in" : "installed"),
      engines::repair_for(engine, *login)};
}

/// A list may have a model with a folder before its name, or a date or a tag after it. A tag may also be a variant.
bool is_listed_as(std::string_view id, std::string_view listed) {
  if (listed.starts_with("models/")) listed.remove_prefix(listed.find('/') + 1);
  const std::string_view rest = listed.starts_with(id) ? listed.substr(id.size()) : "?";
  return rest.empty() || rest == ":latest" || rest.starts_with("-20") || id.substr(0, id.find(':')) == listed;
}

std::optional<Finding> check_listed(const config::Model& model, std::span<const std::string> listed) {
  const auto matches = [&](const std::string& each) { return is_listed_as(lower(model.id), lower(each)); };
  if (std::ranges::any_of(listed, matches)) return std::nullopt;
  // Some servers answer to any name, and vendors have names that they do not list.
  const std::string suggestion = did_you_mean(model.id, listed);
  const bool is_typo = !suggestion.empty() && model.sources.context_tokens != config::FactSource::catalog;
  return Finding{is_typo ? Finding::Level::error : Finding::Level::warning,
                 fmt::format("{} does not list the model {}.{}", model.provider, model.id, suggestion),
                 "Correct the name, or try it with `crewd doctor --live`."};
}

/// For a provider that gives no list: a name that nothing describes, beside one that the config or the catalog does.
std::optional<Finding> check_spelling(const config::Model& model, const Json& written) {
  if (model.sources.context_tokens != config::FactSource::assumed) return std::nullopt;
  std::vector<std::string> known = config::catalog_names(model.provider);
  for (const Json& each : array_at(member(member(member(written, "models"), "providers"), model.provider), "models"))
    known.push_back(text_at(each, "id"));
  const std::string suggestion = contains_ignoring_case(known, model.id) ? "" : did_you_mean(model.id, known);
  if (suggestion.empty()) return std::nullopt;
  return Finding{Finding::Level::warning,
                 fmt::format("Neither the config nor crewd describes {}.{}", model.ref(), suggestion),
                 "Correct the name, or try it with `crewd doctor --live`."};
}

}  // namespace

Task<ModelChecks::Provider> ModelChecks::ask(const config::Model& model) {
  Provider provider;
  provider.finding = co_await (model.engine ? try_engine(*model.engine) : try_provider(model, http_, provider.models));
  co_return provider;
}

Task<Finding> ModelChecks::check(const config::Model& model) {
  if (!model.engine && !model.unusable.empty())
    co_return Finding{Finding::Level::error, fmt::format("{} cannot be used.", model.ref()), model.unusable};
  const std::pair key(model.engine ? std::string(model.engine->title) : model.base_url, model.api_key);
  if (!providers_.contains(key)) providers_.emplace(key, co_await ask(model));
  const Provider& provider = providers_.at(key);
  if (provider.finding.level == Finding::Level::error) co_return provider.finding;
  co_return (provider.models.empty() ? check_spelling(model, written_) : check_listed(model, provider.models))
      .value_or(provider.finding);
}

}  // namespace crewd::setup
