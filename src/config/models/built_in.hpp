// What crewd knows about vendors without being told.
#pragma once

#include <span>
#include <string_view>

#include "crewd/config/model.hpp"

namespace crewd::config {

struct BuiltInProvider {
  std::string_view id;
  Api api;
  std::string_view base_url;
  std::string_view key_variables;  ///< Separated by spaces, best first. Empty when it needs no key.
};

inline constexpr std::string_view default_model = "openai/gpt-6-astra";

[[nodiscard]] std::span<const BuiltInProvider> built_in_providers();

/// The provider of a model that is named without one.
[[nodiscard]] std::string_view likely_provider(std::string_view model_id);

}  // namespace crewd::config
