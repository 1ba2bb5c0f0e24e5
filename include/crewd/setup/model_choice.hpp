// Which model a new crew starts on.
#pragma once

#include <span>
#include <string>

#include "crewd/config/paths.hpp"
#include "crewd/net/http.hpp"

namespace crewd::setup {

struct ModelChoice {
  std::string ref;  ///< "anthropic/claude-sonnet-5-5"
  std::string why;
  std::string ollama_url;  ///< The server's root; empty for any other provider.
};

/// One for each of the best-known providers, in order of preference.
[[nodiscard]] std::span<const char* const> usual_models();

/// A provider whose key is set, else a vendor's program that is signed in, else a running Ollama's fittest model, else
/// the scripted rehearsal.
Task<ModelChoice> choose_model(const config::Environment& environment, net::Client& http);

}  // namespace crewd::setup
