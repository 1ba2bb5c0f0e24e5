// Each agent's models: what it prefers, with which parameters, and which others it may switch to.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "../syntax/json5.hpp"
#include "../variables.hpp"
#include "built_in.hpp"
#include "catalog.hpp"
#include "stated_facts.hpp"

namespace crewd::config {
namespace {

std::optional<std::string> read_thinking(const Setting& setting) {
  return setting.choice<std::string>({{"off", "off"},
                                      {"minimal", "minimal"},
                                      {"low", "low"},
                                      {"medium", "medium"},
                                      {"high", "high"},
                                      {"xhigh", "xhigh"},
                                      {"adaptive", "adaptive"},
                                      {"max", "max"},
                                      {"ultra", "ultra"}});
}

Parameters read_parameters(const Setting& section) {
  Parameters parameters{
      .temperature = section["temperature"].number(0, 2),
      .max_tokens = section["maxTokens"].otherwise(section["max_tokens"]).integer(1, 10'000'000),
      .num_ctx = read_num_ctx(section),
      .cache = section["cacheRetention"].choice<CacheRetention>(
          {{"none", CacheRetention::none}, {"short", CacheRetention::brief}, {"long", CacheRetention::extended}}),
      .thinking = read_thinking(section["thinking"])};
  const Setting extra = section["extra_body"].otherwise(section["extraBody"]);
  if (!extra.members().empty()) parameters.extra_body = to_text(to_json(extra.node()));
  return parameters;
}

Preferences read_preferences(const Setting& section) {
  Preferences preferences{.parameters = read_parameters(section["params"]),
                          .thinking = read_thinking(section["thinkingDefault"])};
  for (const Setting& entry : section["models"].members()) {
    const std::string ref = canonical_ref(entry.key());
    Parameters& parameters = preferences.parameters_by_ref[ref] = read_parameters(entry["params"]);
    parameters.runtime = read_runtime(entry);
    if (const auto alias = entry["alias"].text()) preferences.aliases[lower(trim(*alias))] = ref;
  }
  if (const Setting list = section.guard("modelPolicy").guard("allow")) {
    preferences.allowed = list.doubtful() ? std::vector<std::string>{} : list.texts();
    // An empty list would allow everything, which is not what one that cannot be read was meant to do.
    const bool meant_empty = !list.doubtful() && list.is(Node::Kind::array) && list.node().children.empty();
    if (preferences.allowed->empty() && !meant_empty) preferences.allowed->emplace_back("/");
  }
  return preferences;
}

/// Until OpenClaw has migrated a file that it wrote, the keys of agents.defaults.models are its allowlist.
void keep_old_allowlist(const Node& file, Preferences& defaults) {
  const Node* meta = file.find("meta");
  if (defaults.allowed || !meta || !meta->find("lastTouchedVersion")) return;
  if (const Node* done = meta->find("migrations"); done && done->find("modelPolicyAllowlist")) return;
  defaults.allowed.emplace();
  for (const auto& [ref, parameters] : defaults.parameters_by_ref) defaults.allowed->push_back(ref);
}

/// OpenClaw generates this file, so its faults are not the user's to hear about.
Providers read_generated_providers(const fs::path& path, const Sources& sources, const Environment& environment) {
  const std::string text = sources.inputs.side_text(path);
  Report unheard;
  const std::optional<Node> tree = text.empty() ? std::nullopt : parse_json5(text, path.string(), unheard);
  if (!tree) return {};
  Marks marks{unheard};
  Providers providers = read_providers(Setting(*tree, marks)["providers"], sources.secrets, environment);
  for (auto& [id, provider] : providers) {
    const std::string key = provider.configured_key ? provider.configured_key->value_or("") : "";
    // In place of a key that it manages elsewhere, OpenClaw writes a marker or a variable's name.
    if (is_variable_name(key) || key.starts_with("secretref-") || key.contains("oauth"))
      provider.configured_key.reset();
  }
  return providers;
}

/// auth.profiles only describes OpenClaw's own store, so nothing in it is worth a warning.
std::set<Engine::Kind> read_logins(const Node& file) {
  std::set<Engine::Kind> logins;
  const Node* auth = file.find("auth");
  const Json profiles = auth ? member(to_json(*auth), "profiles") : Json();
  for (const Json& profile : profiles) {
    const auto kind = engine_of_vendor(lower(text_at(profile, "provider")));
    if (kind && (text_at(profile, "mode") == "oauth" || text_at(profile, "mode") == "token")) logins.insert(*kind);
  }
  return logins;
}

std::size_t bytes_of(const Model& model) {
  constexpr std::size_t bytes_per_model = 4096;
  std::size_t bytes = bytes_per_model + model.base_url.size() + model.api_key.size() + model.extra_body.size();
  for (const auto& header : model.headers) bytes += sizeof(header) + header.first.size() + header.second.size();
  return bytes;
}

Model read_model(const Setting& setting, const Catalog& catalog, const Agent& agent) {
  const Result<std::string> name = setting.filled_in();
  if (!name) return {.provider = "unknown", .id = "unknown", .unusable = name.error().message};
  Model model = catalog.resolve(agent, *name);
  if (!model.unusable.empty())
    setting.warn(fmt::format("names {}, which cannot be used. {}", model.ref(), model.unusable));
  return model;
}

/// `model` is a name, or {primary, fallbacks}. An agent that names its own primary does not inherit fallbacks.
std::vector<Model> read_model_chain(const Setting& own, const Setting& common, const Catalog& catalog,
                                    const Agent& agent) {
  const auto primary_of = [](const Setting& model) { return model.is(Node::Kind::object) ? model["primary"] : model; };
  const auto fallbacks_of = [](const Setting& model) {
    return model.is(Node::Kind::object) ? std::optional(model["fallbacks"]) : std::nullopt;
  };
  const Setting primary = primary_of(own).otherwise(primary_of(common));
  std::vector<Model> models{primary ? read_model(primary, catalog, agent) : catalog.resolve(agent, default_model)};
  primary.charge(bytes_of(models.front()));
  const std::optional<Setting> inherited = fallbacks_of(common);
  std::optional<Setting> fallbacks = fallbacks_of(own);
  if (!primary_of(own) && !(fallbacks && *fallbacks)) fallbacks = inherited;
  for (const Setting& item : fallbacks ? fallbacks->items() : std::vector<Setting>{}) {
    Model model = read_model(item, catalog, agent);
    item.charge(bytes_of(model));
    const auto is_same = [&](const Model& other) { return other.id == model.id && other.provider == model.provider; };
    if (std::ranges::none_of(models, is_same)) models.push_back(std::move(model));
  }
  return models;
}

}  // namespace

void read_models(const Sources& sources, Snapshot& snapshot) {
  const Setting defaults = sources.openclaw["agents"]["defaults"];
  const auto catalog = std::make_shared<Catalog>();
  catalog->providers = read_providers(sources.openclaw["models"]["providers"], sources.secrets, snapshot.environment);
  catalog->defaults = read_preferences(defaults);
  catalog->defaults.keys = read_shared_keys(snapshot, sources);
  keep_old_allowlist(sources.openclaw.node(), catalog->defaults);
  defaults["compaction"]["model"].read(catalog->compaction_model);
  for (const Setting& order : sources.openclaw["auth"]["order"].members()) {
    catalog->key_order[lower(order.key())] = order.texts();
  }
  catalog->logins = read_logins(sources.openclaw.node());
  auto engines = read_engines(sources, snapshot);
  catalog->defaults.engines = engines[""];
  for (Agent& agent : snapshot.agents) {
    const Setting entry = agent_entry(sources, agent.id);
    Preferences& own = catalog->by_agent[agent.id] = read_preferences(entry);
    own.engines = std::move(engines[agent.id]);
    own.keys = read_agent_keys(snapshot.paths, agent, sources);
    own.generated = read_generated_providers(agent.agent_dir / "models.json", sources, snapshot.environment);
    agent.models = read_model_chain(entry["model"], defaults["model"], *catalog, agent);
  }
  snapshot.catalog = catalog;
}

}  // namespace crewd::config
