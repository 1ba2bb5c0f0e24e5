// crewd models list
#include <algorithm>
#include <array>
#include <map>

#include <boost/asio/this_coro.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/model/facts.hpp"
#include "crewd/platform/accounts.hpp"

#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

/// A model, and the agents for which the config gives it these limits.
struct ListedModel {
  config::Model model;
  std::vector<std::string> agents;
};

std::vector<ListedModel> configured_models(const config::Snapshot& config) {
  std::vector<ListedModel> listed;
  const auto add = [&](const config::Model& model) -> ListedModel& {
    const auto same = std::ranges::find_if(listed, [&](const ListedModel& each) {
      const config::Model& other = each.model;
      return other.id == model.id && other.provider == model.provider && other.max_tokens == model.max_tokens &&
             other.context_tokens == model.context_tokens;
    });
    return same != listed.end() ? *same : listed.emplace_back(model);
  };
  for (const config::Agent& agent : config.agents) {
    for (const config::Model& model : agent.models) add(model).agents.push_back(agent.id);
  }
  for (const config::Agent& agent : config.agents) {
    for (const std::string& name : config.model_choices(agent)) {
      if (const auto model = config.find_model(agent, name)) add(*model);
    }
  }
  return listed;
}

Task<> ask_about(net::Client& http, config::Model& model) {
  model::apply_report(co_await model::ask_server(http, model), model);
}

Task<> ask_servers(const config::Snapshot& config, std::vector<ListedModel>& listed) {
  constexpr std::size_t at_once = 8;
  const auto http = platform::client_for_checks(config);
  Scope scope(co_await boost::asio::this_coro::executor);
  std::vector<Job> jobs;
  for (ListedModel& each : listed) {
    if (jobs.size() >= at_once) co_await jobs[jobs.size() - at_once].join();
    jobs.push_back(scope.spawn("model facts", ask_about(*http, each.model)));
  }
  for (const Job& job : jobs) co_await job.join();
}

std::string source_name(config::FactSource source) {
  constexpr std::array names{"assumed", "catalog", "server", "config", "error"};
  return names.at(static_cast<std::size_t>(source));
}

std::string with_source(std::string_view fact, config::FactSource source) {
  return fmt::format("{} ({})", fact, source_name(source));
}

std::string price_text(const config::Model& model) {
  if (!model.prices) return "unknown";
  if (model.prices == config::Prices{}) return with_source("free", model.sources.prices);
  std::string text = fmt::format("${:g}/${:g}", model.prices->input, model.prices->output);
  for (const auto& [above, prices] : model.tiers) {
    text += fmt::format(", ${:g}/${:g} above {}", prices.input, prices.output, above);
  }
  return with_source(text, model.sources.prices);
}

/// "tools, reasoning (catalog); images (config)"
std::string abilities_text(const config::Model& model) {
  const config::FactSources& sources = model.sources;
  std::map<config::FactSource, std::vector<std::string>> by_source;
  by_source[sources.tools].emplace_back(model.compatibility.tools ? "tools" : "no tools");
  if (model.reasoning) by_source[sources.reasoning].emplace_back("reasoning");
  if (model.images) by_source[sources.inputs].emplace_back("images");
  if (model.pdf) by_source[sources.inputs].emplace_back("pdf");
  std::vector<std::string> groups;
  for (const auto& [source, names] : by_source) groups.push_back(with_source(join(names, ", "), source));
  return join(groups, "; ");
}

Json prices_json(const config::Prices& prices) {
  return {{"input", prices.input},
          {"output", prices.output},
          {"cacheRead", prices.cache_read},
          {"cacheWrite", prices.cache_write}};
}

Json model_json(const ListedModel& listed) {
  const config::Model& model = listed.model;
  const config::FactSources& sources = model.sources;
  Json cost;
  if (model.prices) {
    cost = prices_json(*model.prices);
    Json& tiers = cost["tiers"] = Json::array();
    for (const auto& [above, prices] : model.tiers) tiers.emplace_back(prices_json(prices))["above"] = above;
  }
  return {{"model", model.ref()},
          {"agents", listed.agents},
          {"trouble", model.unusable},
          {"contextWindow", model.context_tokens},
          {"maxTokens", model.max_tokens},
          {"cost", cost},
          {"tools", model.compatibility.tools},
          {"reasoning", model.reasoning},
          {"images", model.images},
          {"pdf", model.pdf},
          {"sources",
           {{"contextWindow", source_name(sources.context_tokens)},
            {"maxTokens", source_name(sources.max_tokens)},
            {"cost", model.prices ? source_name(sources.prices) : "unknown"},
            {"tools", source_name(sources.tools)},
            {"reasoning", source_name(sources.reasoning)},
            {"images", source_name(sources.inputs)},
            {"pdf", source_name(sources.inputs)}}}};
}

void print_models(const Call& call, const std::vector<ListedModel>& listed) {
  if (call.has("--json")) {
    Json rows = Json::array();
    for (const ListedModel& each : listed) rows.push_back(model_json(each));
    return print_json(rows);
  }
  Listing listing{"The configuration has no models."};
  for (const auto& [model, agents] : listed) {
    listing.rows.push_back(
        {{"model", "model", model.ref()},
         {"window", "window", with_source(std::to_string(model.context_tokens), model.sources.context_tokens)},
         {"reply", "longest reply", with_source(std::to_string(model.max_tokens), model.sources.max_tokens)},
         {"price", "in/out per million", price_text(model)},
         {"abilities", "abilities", abilities_text(model)},
         {"agents", "used by", model.unusable.empty() ? join(agents, ", ") : model.unusable}});
  }
  print_listing(call, listing);
}

Outcome list_models(const Call& call) {
  CREWD_TRY(const auto& config, read_config(call));
  CREWD_TRY(const auto& db, read_database(call));
  std::vector<ListedModel> listed = configured_models(*config);
  run_loop(ask_servers(*config, listed));
  for (ListedModel& each : listed) model::apply_learned_limits(*db, system_clock().now(), each.model);
  print_models(call, listed);
  return {};
}

}  // namespace

void add_models_verbs(Verbs& verbs) {
  verbs.push_back({.name = "models", .summary = "Show the models"});
  verbs.push_back({.name = "models list",
                   .summary = "List each model's window, price and abilities, and where each fact came from",
                   .options = {json_option()},
                   .run = list_models});
}

}  // namespace crewd::cli
