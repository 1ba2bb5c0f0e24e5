// A model with everything needed to call it: aliases, providers, keys and parameters already resolved.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "crewd/base/clock.hpp"

namespace crewd::config {

enum class Api { anthropic_messages, openai_responses, openai_completions, ollama, rehearsal };

/// US dollars per million tokens.
struct Prices {
  double input = 0;
  double output = 0;
  double cache_read = 0;
  double cache_write = 0;
  bool operator==(const Prices&) const = default;
};

/// The prices of a whole call whose prompt has more tokens than `above`.
struct PriceTier {
  std::int64_t above = 0;
  Prices prices;
};

/// Where a fact about a model came from. A later one beats an earlier one.
enum class FactSource { assumed, catalog, server, config, vendor_error };

struct FactSources {
  FactSource context_tokens = FactSource::assumed;
  FactSource max_tokens = FactSource::assumed;
  FactSource reasoning = FactSource::assumed;
  FactSource inputs = FactSource::assumed;  ///< Of `images` and `pdf`.
  FactSource tools = FactSource::assumed;
  FactSource prices = FactSource::assumed;
};

/// How an OpenAI-compatible server differs from OpenAI.
struct Compatibility {
  bool tools = true;
  bool developer_role = false;
  bool usage_in_streaming = true;
  bool string_content_only = false;
  std::string max_tokens_field = "max_tokens";
};

/// A reply is not asked to be longer than this unless the config says so, since budgets and vendors reserve all of it.
inline constexpr std::int64_t usual_max_tokens = 32'000;
/// The largest window that Ollama is asked for unless the config or the Modelfile says so. It takes memory.
inline constexpr std::int64_t usual_ollama_window = 32'768;

enum class CacheRetention { none, brief, extended };

struct Engine;

struct Model {
  std::string provider;
  std::string id;
  /// Why it cannot be called, and the fix; empty when it can.
  std::string unusable;

  /// The vendor's program through which it is reached; null for a model whose API is called.
  std::shared_ptr<const Engine> engine;
  Api api = Api::openai_completions;
  std::string base_url;  ///< Without a trailing slash. Google's and Ollama's name their compatible endpoints.
  std::string api_key;
  bool bearer_auth = false;  ///< Send the key as `Authorization: Bearer` whatever the API.
  std::vector<std::pair<std::string, std::string>> headers;
  Duration idle_timeout = 120s;

  /// For Ollama's own API, the `num_ctx` to send.
  std::int64_t context_tokens = 200'000;
  std::int64_t max_tokens = 8192;
  bool reasoning = false;
  bool images = false;
  bool pdf = false;
  std::optional<Prices> prices;  ///< Empty when unknown. All zero when the model is free.
  std::vector<PriceTier> tiers;  ///< In rising order.
  Compatibility compatibility;
  FactSources sources;

  std::string thinking;  ///< "off", "low", "high" and so on; empty leaves it to the vendor.
  std::optional<double> temperature;
  CacheRetention cache = CacheRetention::brief;
  std::string extra_body;  ///< A JSON object to merge into each request, or empty.

  [[nodiscard]] std::string ref() const { return provider + "/" + id; }

  [[nodiscard]] std::optional<Prices> prices_for(std::int64_t prompt_tokens) const {
    std::optional<Prices> found = prices;
    for (const PriceTier& tier : tiers) {
      if (found && prompt_tokens > tier.above) found = tier.prices;
    }
    return found;
  }
};

}  // namespace crewd::config
