// The catalog: what is published about models, from the tables in data/ that scripts/update-models.mjs writes.
// They are searched where they lie in the binary, so they take no time at start and no memory of their own.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crewd/config/model.hpp"

namespace crewd::config {

/// Sets the facts of a model that has its provider, id, API and URL: the catalog's, else assumptions.
void apply_known_facts(Model& model);

/// The reference for a short name in lower case, such as "opus".
[[nodiscard]] std::optional<std::string> known_alias(std::string_view name);

/// The id that the provider knows, for one that OpenClaw would rewrite: "claude-haiku-4-5" for Anthropic's "haiku".
[[nodiscard]] std::string normal_model_id(std::string_view provider, std::string_view id);

}  // namespace crewd::config
