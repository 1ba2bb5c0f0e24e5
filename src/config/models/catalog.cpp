#include "catalog.hpp"

#include <algorithm>
#include <set>

#include "crewd/base/text.hpp"
#include "crewd/phrases/models.hpp"

#include "built_in.hpp"
#include "known_models.hpp"
#include "stated_facts.hpp"

namespace crewd::config {
namespace {

template <class Map>
const typename Map::mapped_type* value_in(const Map& map, std::string_view key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

void apply_parameters(const Parameters* parameters, Model& model) {
  if (!parameters) return;
  if (parameters->temperature) model.temperature = parameters->temperature;
  state_fact(model.max_tokens, model.sources.max_tokens, parameters->max_tokens);
  if (model.api == Api::ollama) state_fact(model.context_tokens, model.sources.context_tokens, parameters->num_ctx);
  model.cache = parameters->cache.value_or(model.cache);
  model.thinking = parameters->thinking.value_or(model.thinking);
  model.extra_body = parameters->extra_body.value_or(model.extra_body);
}

bool is_login_token(std::string_view key) { return key.starts_with("sk-ant-oat"); }

std::string configured_key(const Provider* provider) {
  return provider && provider->configured_key ? provider->configured_key->value_or("") : "";
}

std::string explain_unknown_provider(const std::string& id, const Providers& providers) {
  if (id.ends_with("-cli") || id == "github-copilot" || id.ends_with("-portal")) {
    return subscription_message("The provider " + id);
  }
  std::vector<std::string> ids;
  for (const auto& [known, provider] : providers) ids.push_back(known);
  return fmt::format("There is no provider \"{}\". Describe it under models.providers.{}", id, did_you_mean(id, ids));
}

/// With the facts that the file states of it, or else those of its vendor's model.
Model engine_model(const Providers& providers, const Provider* provider, const Model& named,
                   std::shared_ptr<const Engine> engine) {
  if (!provider || !provider->models.contains(named.id)) provider = value_in(providers, vendor_of(engine->kind));
  Model model = provider->model(named.id);
  model.provider = named.provider;
  model.unusable.clear();
  model.engine = std::move(engine);
  // A program also takes names that no catalog has, such as "opus".
  model.images |= model.sources.inputs == FactSource::assumed;
  model.pdf = false;
  return model;
}

}  // namespace

std::string canonical_ref(std::string_view written) {
  const std::string_view ref = trim(written);
  const std::size_t slash = ref.find('/');
  if (slash == std::string_view::npos) return std::string(ref);
  const std::string provider = lower(ref.substr(0, slash));
  return provider + "/" + normal_model_id(provider, ref.substr(slash + 1));
}

const Preferences& Catalog::preferences_of(const Agent& agent) const {
  const Preferences* own = value_in(by_agent, agent.id);
  return own ? *own : defaults;
}

std::vector<std::string> Catalog::configured_refs(const Preferences& own) const {
  std::set<std::string> refs;
  for (const Preferences* layer : {&defaults, &own}) {
    for (const auto& [ref, parameters] : layer->parameters_by_ref) {
      if (ref.contains('/') && !ref.ends_with('*')) refs.insert(ref);
    }
  }
  for (const auto& [id, provider] : providers) {
    for (const auto& described : provider.models) refs.insert(described.second.ref());
  }
  return {refs.begin(), refs.end()};
}

std::optional<std::string> Catalog::known_ref(const Preferences& own, std::string_view name) const {
  const std::string bare = lower(trim(name));
  for (const Preferences* layer : {&own, &defaults}) {
    if (const std::string* ref = value_in(layer->aliases, bare)) return *ref;
  }
  if (bare.contains('/')) return canonical_ref(name);
  std::vector<std::string> matches = configured_refs(own);
  std::erase_if(matches, [&](const std::string& ref) { return lower(ref.substr(ref.find('/') + 1)) != bare; });
  if (matches.size() == 1) return matches.front();
  return known_alias(bare);
}

std::string Catalog::ref_for(const Preferences& own, std::string_view name) const {
  const std::string ref = known_ref(own, name).value_or(std::string(trim(name)));
  return ref.contains('/') ? ref : canonical_ref(fmt::format("{}/{}", likely_provider(ref), ref));
}

std::vector<const StoredKey*> Catalog::stored_keys(const Preferences& own, const std::string& provider) const {
  std::vector<const StoredKey*> found;
  for (const Preferences* layer : {&own, &defaults}) {
    for (const StoredKey& stored : layer->keys) {
      if (stored.provider == provider) found.push_back(&stored);
    }
  }
  const std::vector<std::string>* order = value_in(key_order, provider);
  if (!order) return found;
  std::vector<const StoredKey*> ordered;
  for (const std::string& profile : *order) {
    const auto stored = std::ranges::find(found, profile, &StoredKey::profile);
    if (stored != found.end()) ordered.push_back(*stored);
  }
  return ordered;
}

Result<std::string> Catalog::find_key(const Preferences& own, const Provider& provider) const {
  const std::string& id = provider.common.provider;
  std::vector<std::string> candidates;
  bool has_subscription = false;
  for (const StoredKey* stored : stored_keys(own, id)) {
    candidates.push_back(stored->key);
    has_subscription |= stored->subscription;
  }
  candidates.insert(key_order.contains(id) ? candidates.end() : candidates.begin(), configured_key(&provider));
  candidates.push_back(provider.key_from_variable);
  // models.json repeats keys of openclaw.json, and must not bring back one that has since been changed there.
  if (!provider.configured_key) candidates.push_back(configured_key(value_in(own.generated, id)));
  for (const std::string& key : candidates) {
    if (is_login_token(key)) has_subscription = true;
    if (!key.empty() && !is_login_token(key)) return key;
  }
  if (provider.configured_key && !*provider.configured_key) return *provider.configured_key;
  const std::string fix = phrases::set_api_key(provider.key_variable.empty() ? "" : provider.key_variable + " or ", id);
  if (has_subscription) return phrases::only_subscription.error(id, fix);
  if (provider.needs_key) return phrases::no_api_key.error(id, fix);
  return "";
}

std::string Catalog::runtime_of(const Preferences& own, const Provider* provider, const Model& model) const {
  for (const auto& [key, id] : {std::pair(model.ref(), model.id), {model.provider + "/*", ""}}) {
    for (const Preferences* layer : {&own, &defaults}) {
      const Parameters* parameters = value_in(layer->parameters_by_ref, key);
      if (parameters && !parameters->runtime.empty()) return parameters->runtime;
    }
    const std::string* runtime = provider ? value_in(provider->runtimes, id) : nullptr;
    if (runtime && !runtime->empty()) return *runtime;
  }
  return {};
}

std::optional<Engine::Kind> Catalog::implied_engine(const Preferences& own, const Provider* provider,
                                                    const Model& model) const {
  const std::optional<Engine::Kind> kind = engine_of_vendor(model.provider);
  if (!kind || !provider || provider->by_login || provider->common.base_url.empty()) return kind;
  if (find_key(own, *provider)) return std::nullopt;
  const auto is_login = [&](const StoredKey& stored) {
    return (stored.subscription || is_login_token(stored.key)) && engine_of_vendor(stored.provider) == kind;
  };
  const bool has_login = logins.contains(*kind) || std::ranges::any_of(own.keys, is_login) ||
                         std::ranges::any_of(defaults.keys, is_login) || is_login_token(provider->key_from_variable) ||
                         is_login_token(configured_key(provider));
  return has_login ? kind : std::nullopt;
}

void Catalog::apply_preferences(const Preferences& own, const std::string& ref, Model& model) const {
  model.thinking = defaults.thinking.value_or("");
  for (const Parameters* layer : {&defaults.parameters, value_in(defaults.parameters_by_ref, ref),
                                  value_in(own.parameters_by_ref, ref), &own.parameters}) {
    apply_parameters(layer, model);
  }
  model.thinking = own.thinking.value_or(model.thinking);
}

Model Catalog::resolve(const Agent& agent, std::string_view name) const {
  const Preferences& own = preferences_of(agent);
  const std::string ref = ref_for(own, name);
  Model model{.provider = ref.substr(0, ref.find('/')), .id = ref.substr(ref.find('/') + 1)};
  const Provider* provider = value_in(providers, model.provider);
  if (!provider && !engine_named(model.provider)) provider = value_in(own.generated, model.provider);
  const std::string runtime = runtime_of(own, provider, model);
  const auto engine = engine_named(runtime) ? engine_named(runtime) : implied_engine(own, provider, model);
  if (!provider && !engine) {
    model.unusable = explain_unknown_provider(model.provider, providers);
  } else if (model.id.empty()) {
    model.unusable = fmt::format("\"{}\" names no model. Write provider/model.", ref);
  } else if (!runtime.empty() && runtime != "openclaw" && runtime != "pi" && !engine_named(runtime)) {
    model.unusable = subscription_message("The runtime " + runtime);
  } else if (engine) {
    model = engine_model(providers, provider, model, own.engines.at(*engine));
  } else {
    model = provider->model(model.id);
    const Result<std::string> key = find_key(own, *provider);
    if (key) model.api_key = *key;
    if (!key && model.unusable.empty()) model.unusable = key.error().message;
  }
  apply_preferences(own, ref, model);
  return model;
}

bool Catalog::allows(const Agent& agent, const std::string& ref) const {
  const Preferences& own = preferences_of(agent);
  const bool is_own = std::ranges::any_of(agent.models, [&](const Model& model) { return model.ref() == ref; });
  if (is_own || (!compaction_model.empty() && ref_for(own, compaction_model) == ref)) return true;
  // The scripted model never stands in for a real one unless the file names it.
  if (ref.starts_with("rehearsal/") && !contains_ignoring_case(configured_refs(own), ref)) return false;
  const std::optional<std::vector<std::string>>& allowed = own.allowed ? own.allowed : defaults.allowed;
  return !allowed || allowed->empty() || std::ranges::any_of(*allowed, [&](const std::string& entry) {
    if (entry.ends_with('*')) return ref.starts_with(replace_all(canonical_ref(entry), "*", ""));
    return equal_ignoring_case(ref_for(own, entry), ref);
  });
}

Result<Model> Catalog::choose(const Agent& agent, std::string_view name) const {
  for (const Model& model : agent.models) {
    if (model.id == trim(name) && model.unusable.empty()) return model;
  }
  Model model = resolve(agent, name);
  const bool is_guess = !known_ref(preferences_of(agent), name);
  if (is_guess && (!model.unusable.empty() || !did_you_mean(name, choices(agent)).empty())) {
    return phrases::not_a_model.error(name, did_you_mean(name, choices(agent)));
  }
  if (!allows(agent, model.ref())) {
    return phrases::model_not_allowed.error(agent.id, model.ref(), join(choices(agent), ", "));
  }
  if (!model.unusable.empty()) return phrases::model_cannot_be_used.error(model.ref(), model.unusable);
  return model;
}

std::vector<std::string> Catalog::choices(const Agent& agent) const {
  const Preferences& own = preferences_of(agent);
  std::vector<std::string> names;
  std::set<std::string> listed;
  const auto offer = [&](const std::string& name, const std::string& ref) {
    if (allows(agent, ref) && listed.insert(name).second) names.push_back(name);
  };
  for (const Model& model : agent.models) offer(model.ref(), model.ref());
  for (const std::string& ref : configured_refs(own)) offer(ref, ref);
  for (const Preferences* layer : {&own, &defaults}) {
    for (const auto& [alias, ref] : layer->aliases) offer(alias, ref);
  }
  return names;
}

}  // namespace crewd::config
