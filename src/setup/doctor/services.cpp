// What the chat platforms and the model providers say.
#include <set>

#include "crewd/base/process.hpp"
#include "crewd/engines/login.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/platform/adapter.hpp"
#include "crewd/setup/doctor.hpp"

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

Task<Finding> try_provider(const config::Model& model, net::Client& http) {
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
  if (response->status == 200)
    co_return Finding{.message = fmt::format("{} answers, and lists its models.", model.provider)};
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

}  // namespace

Task<Findings> check_accounts(const config::Snapshot& config, const config::Platform& platform, net::Client& http) {
  Findings findings;
  for (const config::Account& account : config.accounts) {
    if (account.platform != &platform) continue;
    const auto own =
        account.credentials.proxy.empty() ? nullptr : platform::client_for_checks(config, account.credentials);
    std::ranges::move(co_await platform::adapter_of(&platform).examine(config, account, own ? *own : http),
                      std::back_inserter(findings));
  }
  if (config.default_account.empty() && &platform == config::platforms().front()) {
    findings.push_back({Finding::Level::note, fmt::format("{} is not set up.", platform.title),
                        "Run `crewd init` on a terminal. --channel chooses another platform."});
  }
  co_return findings;
}

Task<Findings> check_models(const config::Snapshot& config, net::Client& http) {
  Findings findings;
  std::set<std::pair<std::string, std::string>> seen;
  for (const config::Agent& agent : config.agents) {
    for (const config::Model& model : agent.models) {
      if (model.engine) {
        if (seen.emplace(model.engine->title, "").second) findings.push_back(co_await try_engine(*model.engine));
      } else if (model.unusable.empty()) {
        if (seen.emplace(model.base_url, model.api_key).second) findings.push_back(co_await try_provider(model, http));
      } else if (seen.emplace(model.ref(), model.unusable).second) {
        findings.push_back({&model == agent.models.data() ? Finding::Level::error : Finding::Level::warning,
                            fmt::format("{}, a model of {}, cannot be used.", model.ref(), agent.id), model.unusable});
      }
    }
  }
  co_return findings;
}

}  // namespace crewd::setup
