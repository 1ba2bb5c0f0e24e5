// Everything needed to turn a model's name into a callable Model for one agent, with no further reading.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engines.hpp"
#include "providers.hpp"
#include "stored_keys.hpp"

namespace crewd::config {

/// One layer of `params`.
struct Parameters {
  std::optional<double> temperature;
  std::optional<std::int64_t> max_tokens;
  std::optional<std::int64_t> num_ctx;
  std::optional<CacheRetention> cache;
  std::optional<std::string> thinking;
  std::optional<std::string> extra_body;
  std::string runtime;
};

/// What agents.defaults, or one agent, says about models.
struct Preferences {
  Parameters parameters;
  std::map<std::string, Parameters, std::less<>> parameters_by_ref;
  std::map<std::string, std::string, std::less<>> aliases;  ///< In lower case, to references.
  std::optional<std::string> thinking;
  /// References, aliases and prefixes that end in "*". Unset or empty allows any.
  std::optional<std::vector<std::string>> allowed;
  std::vector<StoredKey> keys;
  /// From the agent's models.json, which serves only where nothing else does.
  Providers generated;
  Engines engines;
};

class Catalog {
 public:
  Providers providers;
  Preferences defaults;
  std::map<std::string, Preferences, std::less<>> by_agent;
  /// auth.order: by provider, the only profiles to try.
  std::map<std::string, std::vector<std::string>, std::less<>> key_order;
  /// The engines for whose vendors auth.profiles lists a subscription.
  std::set<Engine::Kind> logins;
  /// Named in the file for some purpose of the gateway's own, and so outside the policy.
  std::string compaction_model;

  /// Always a model; one that cannot be called says why.
  [[nodiscard]] Model resolve(const Agent& agent, std::string_view name) const;
  /// A usable model that the agent's policy allows.
  [[nodiscard]] Result<Model> choose(const Agent& agent, std::string_view name) const;
  [[nodiscard]] std::vector<std::string> choices(const Agent& agent) const;

 private:
  [[nodiscard]] const Preferences& preferences_of(const Agent& agent) const;
  /// Every reference that the file mentions.
  [[nodiscard]] std::vector<std::string> configured_refs(const Preferences& own) const;
  [[nodiscard]] std::optional<std::string> known_ref(const Preferences& own, std::string_view name) const;
  [[nodiscard]] std::string ref_for(const Preferences& own, std::string_view name) const;
  [[nodiscard]] bool allows(const Agent& agent, const std::string& ref) const;
  [[nodiscard]] std::vector<const StoredKey*> stored_keys(const Preferences& own, const std::string& provider) const;
  [[nodiscard]] Result<std::string> find_key(const Preferences& own, const Provider& provider) const;
  /// The first `agentRuntime.id` that covers the model, in OpenClaw's order; empty for none.
  [[nodiscard]] std::string runtime_of(const Preferences& own, const Provider* provider, const Model& model) const;
  /// For a model whose runtime names no engine: the one that its provider's name or its only login calls for.
  [[nodiscard]] std::optional<Engine::Kind> implied_engine(const Preferences& own, const Provider* provider,
                                                           const Model& model) const;
  void apply_preferences(const Preferences& own, const std::string& ref, Model& model) const;
};

/// With the provider in lower case, and the id that it knows. Text without a slash is returned as it is.
[[nodiscard]] std::string canonical_ref(std::string_view written);

}  // namespace crewd::config
