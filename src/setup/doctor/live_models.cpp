// `doctor --live`: each model in use is asked to call a tool, and is given the result.
#include <map>
#include <set>
#include <tuple>

#include <boost/asio/this_coro.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/messaging.hpp"
#include "crewd/config/schedules.hpp"
#include "crewd/engines/client.hpp"
#include "crewd/engines/pool.hpp"
#include "crewd/model/facts.hpp"
#include "crewd/setup/doctor.hpp"

namespace crewd::setup {
namespace {

/// Enough for a local server to load a model.
constexpr Duration time_for_a_model = 3min;

struct ModelUse {
  std::string purpose;  ///< "cto's heartbeat model"
  Result<config::Model> model;
};

std::vector<ModelUse> models_of(const config::Snapshot& config, const config::Agent& agent) {
  std::vector<ModelUse> uses;
  for (const config::Model& model : agent.models)
    uses.push_back({fmt::format("{}'s {}", agent.id, uses.empty() ? "model" : "fallback"), model});
  const auto add = [&](std::string_view purpose, const std::string& name) {
    if (!name.empty())
      uses.push_back({fmt::format("{}'s {} model", agent.id, purpose), config.find_model(agent, name)});
  };
  for (const config::Heartbeat& heartbeat : config.schedules->heartbeats) {
    if (heartbeat.agent == agent.id) add("heartbeat", heartbeat.model);
  }
  add("sub-agent", config.messaging->subagents.at(agent.id).model);
  add("compaction", config.turns.compaction.model);
  return uses;
}

Finding failed_call(const std::string& name, const model::Fault& fault, const std::string& reason) {
  return {Finding::Level::error, fmt::format("{} failed: {}", name, reason),
          fault.kind == model::Failure::rejected
              ? "Check the model's id and parameters, and its provider's baseUrl and api, against that reason."
              : fault.message};
}

/// The second call shows that the server takes its own reply back, with whatever reasoning came with it.
/// `reason` is kept up to date with the last attempt that failed.
Task<Finding> try_model(net::Client& http, engines::Pool& programs, config::Model model, std::string name,
                        std::string& reason) {
  model::apply_report(co_await model::ask_server(http, model), model);
  engines::Client client(model::make_client(http, system_clock()));
  client.pool = &programs;
  const std::vector<model::ToolSpec> tools{
      {"get_weather", "Get the current weather in a city.",
       R"({"type":"object","properties":{"city":{"type":"string","description":"The city's name"}},"required":["city"]})"}};
  std::vector<model::Entry> entries{{.text = "What is the weather in Paris?"}};
  model::Request request{.system = "Use the tool, and then answer in one line.", .tools = tools, .entries = entries};
  request.on_error = [&](std::string_view detail) { reason = excerpt(mask_secrets(std::string(detail)), 400); };
  const auto first = co_await client.ask({&model, 1}, request);
  if (!first) co_return failed_call(name, first.error(), reason);
  if (first->entry.calls.empty()) {
    co_return Finding{
        Finding::Level::warning,
        fmt::format("{} answers, but {}.", name,
                    model.compatibility.tools ? "did not call the tool that it was given" : "has no tools"),
        "Agents need tools to read, run and delegate. Choose a model that was trained to call them, and "
        "on your own server turn tool calling on."};
  }
  entries.push_back(first->entry);
  for (const model::ToolCall& call : first->entry.calls)
    entries.push_back({.role = model::Role::tool, .text = "Sunny.", .call_id = call.id});
  request.entries = entries;
  const auto second = co_await client.ask({&model, 1}, request);
  if (!second) co_return failed_call(name + ", given the result of its tool call,", second.error(), reason);
  co_return Finding{.message = name + " called a tool and took its result."};
}

Task<Finding> try_use(net::Client& http, engines::Pool& programs, const ModelUse& use) {
  if (!use.model) co_return Finding{Finding::Level::error, use.purpose + " cannot be used.", use.model.error().message};
  const std::string name = fmt::format("{} ({})", use.model->ref(), use.purpose);
  if (!use.model->unusable.empty())
    co_return Finding{Finding::Level::error, name + " cannot be used.", use.model->unusable};
  std::string reason;
  const auto finding =
      co_await within(system_clock(), time_for_a_model, try_model(http, programs, *use.model, name, reason));
  co_return finding.value_or(
      Finding{Finding::Level::error,
              fmt::format("{} did not answer within {}{}{}", name, describe(time_for_a_model),
                          reason.empty() ? "." : ": ", reason),
              "Check the network and the provider's baseUrl. On your own server, try a smaller model."});
}

}  // namespace

Task<Findings> check_models_live(const config::Snapshot& config, net::Client& http) {
  Scope scope(co_await boost::asio::this_coro::executor);
  engines::Pool programs({scope, system_clock(), "/"});
  Findings findings;
  // Agents can have keys of their own for one model.
  std::set<std::tuple<std::string, std::string, std::string>> seen;
  for (const config::Agent& agent : config.agents) {
    for (const ModelUse& use : models_of(config, agent)) {
      const bool is_new = use.model ? use.model->api != config::Api::rehearsal &&
                                          seen.emplace(use.model->ref(), use.model->base_url, use.model->api_key).second
                                    : seen.emplace(use.model.error().message, "", "").second;
      if (is_new) findings.push_back(co_await try_use(http, programs, use));
    }
  }
  co_await scope.stop();
  co_return findings;
}

Task<Findings> prove_models(const config::Snapshot& config, std::span<const std::string> agents, net::Client& http) {
  Scope scope(co_await boost::asio::this_coro::executor);
  engines::Pool programs({scope, system_clock(), "/"});
  std::map<std::tuple<std::string, std::string, std::string>, bool> answers;
  Findings findings;
  for (const std::string& agent : agents) {
    bool answered = false;
    for (const config::Model& model : config.find_agent(agent)->models) {
      if (answered) break;
      const auto [known, is_new] = answers.try_emplace({model.ref(), model.base_url, model.api_key}, true);
      if (is_new && model.api != config::Api::rehearsal) {
        const ModelUse use{agent + "'s model", model};
        Finding& finding = findings.emplace_back(co_await try_use(http, programs, use));
        known->second = finding.level != Finding::Level::error;
        finding.level = std::min(finding.level, Finding::Level::warning);
      }
      answered = known->second;
    }
    if (!answered) findings.push_back({Finding::Level::error, fmt::format("No model of {} answers.", agent), ""});
  }
  co_await scope.stop();
  co_return findings;
}

}  // namespace crewd::setup
