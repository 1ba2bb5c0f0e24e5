// models.providers, on top of the built-in ones.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "../sections.hpp"

namespace crewd::config {

struct Provider {
  /// What all its models share. It has no id and no key.
  Model common;
  /// The models that the file describes, by id.
  std::map<std::string, Model> models;
  /// Set when the file gives a key, whether or not that could be resolved.
  std::optional<Result<std::string>> configured_key;
  std::string key_from_variable;
  std::string key_variable;  ///< The name to suggest.
  bool needs_key = false;
  /// The file says that it is used with a subscription's login.
  bool by_login = false;
  /// `agentRuntime.id` by the model's id, and under "" for all its models.
  std::map<std::string, std::string, std::less<>> runtimes;
  std::optional<std::int64_t> max_tokens;
  std::optional<std::int64_t> num_ctx;

  [[nodiscard]] Model model(const std::string& id) const;
};

using Providers = std::map<std::string, Provider, std::less<>>;

/// Keyed by id in lower case.
[[nodiscard]] Providers read_providers(const Setting& section, SecretRefs& secrets, const Environment& environment);

/// "<what> needs a subscription login, which crewd cannot use. ..."
[[nodiscard]] std::string subscription_message(std::string_view what);
/// `agentRuntime.id`; empty when the choice is left open.
[[nodiscard]] std::string read_runtime(const Setting& section);

}  // namespace crewd::config
