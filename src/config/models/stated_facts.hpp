// What the config itself says about a model, which beats the catalog and the server.
#pragma once

#include <cstdint>
#include <optional>

#include "crewd/config/model.hpp"
#include "crewd/config/setting.hpp"

namespace crewd::config {

inline constexpr std::int64_t max_stated_tokens = 1'000'000'000;

template <class Fact, class Value>
void state_fact(Fact& fact, FactSource& source, const std::optional<Value>& stated) {
  if (!stated) return;
  fact = *stated;
  source = FactSource::config;
}

/// Ollama's `num_ctx`, from a `params` section.
[[nodiscard]] std::optional<std::int64_t> read_num_ctx(const Setting& parameters);

/// From an entry of a provider's `models`.
void read_stated_facts(const Setting& entry, Model& model);

}  // namespace crewd::config
