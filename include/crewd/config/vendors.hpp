// What the environment alone says about model providers, before there is any configuration.
#pragma once

#include <string>
#include <string_view>

#include "crewd/config/paths.hpp"

namespace crewd::config {

/// `environment`, with its gaps filled from the .env files that a configuration would read.
[[nodiscard]] Environment with_dotenv_files(Environment environment, const Paths& paths);

/// The name of the variable that holds this built-in provider's key; empty when none does.
[[nodiscard]] std::string key_variable_set(const Environment& environment, std::string_view provider);

/// The variable that this built-in provider's key usually goes in; empty when it takes none.
[[nodiscard]] std::string key_variable(std::string_view provider);

/// Where Ollama would be: OLLAMA_HOST, else its usual address. Without "/v1".
[[nodiscard]] std::string ollama_root(const Environment& environment);

}  // namespace crewd::config
