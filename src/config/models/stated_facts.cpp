#include "stated_facts.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::config {
namespace {

Prices read_prices(const Setting& section) {
  const auto price = [&](std::string_view key) { return section[key].number(0, 1e6).value_or(0); };
  return {price("input"), price("output"), price("cacheRead"), price("cacheWrite")};
}

/// Each tier's `range` starts with the smallest prompt that it covers.
std::vector<PriceTier> read_tiers(const Setting& list) {
  std::vector<PriceTier> tiers;
  for (const Setting& tier : list.items()) {
    const std::vector<Setting> range = tier["range"].items();
    const auto first = range.empty() ? std::nullopt : range.front().integer(0, max_stated_tokens);
    const Prices prices = read_prices(tier);
    if (first) tiers.push_back({*first - 1, prices});
    if (range.empty()) tier.warn("needs a range, such as [200001], and is ignored.");
  }
  std::ranges::sort(tiers, {}, &PriceTier::above);
  return tiers;
}

void read_cost(const Setting& cost, Model& model) {
  model.prices = read_prices(cost);
  model.sources.prices = FactSource::config;
  model.tiers = read_tiers(cost["tieredPricing"]);
  if (model.tiers.empty() || model.tiers.front().above > 0) return;
  model.prices = model.tiers.front().prices;
  model.tiers.erase(model.tiers.begin());
}

}  // namespace

std::optional<std::int64_t> read_num_ctx(const Setting& parameters) {
  return parameters["num_ctx"].integer(1, max_stated_tokens);
}

void read_stated_facts(const Setting& entry, Model& model) {
  FactSources& sources = model.sources;
  for (const char* key : {"contextWindow", "contextTokens"}) {
    state_fact(model.context_tokens, sources.context_tokens, entry[key].integer(1, max_stated_tokens));
  }
  if (model.api == Api::ollama) state_fact(model.context_tokens, sources.context_tokens, read_num_ctx(entry["params"]));
  state_fact(model.max_tokens, sources.max_tokens, entry["maxTokens"].integer(1, max_stated_tokens));
  state_fact(model.reasoning, sources.reasoning, entry["reasoning"].flag());
  state_fact(model.compatibility.tools, sources.tools, entry["compat"]["supportsTools"].flag());
  if (const Setting input = entry["input"]) {
    model.images = contains_ignoring_case(input.texts(), "image");
    // OpenClaw has no word for PDFs. These two APIs take one wherever they take an image.
    model.pdf =
        model.images && (model.pdf || model.api == Api::anthropic_messages || model.api == Api::openai_responses);
    sources.inputs = FactSource::config;
  }
  if (const Setting cost = entry["cost"]) read_cost(cost, model);
}

}  // namespace crewd::config
