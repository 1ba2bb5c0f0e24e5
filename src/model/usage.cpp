#include "crewd/model/usage.hpp"

#include <algorithm>

#include "body.hpp"

namespace crewd::model {

std::int64_t tokens_at(const Json& usage, std::string_view key, std::int64_t otherwise) {
  return std::clamp<std::int64_t>(integer_at(usage, key, otherwise), 0, 1'000'000'000);
}

Usage openai_usage(const Json& usage, const std::string& input_name, std::string_view output_name) {
  const Json& details = member(usage, input_name + "_details");
  const std::int64_t prompt = tokens_at(usage, input_name);
  // Gemini and xAI count thinking, which is billed as output, only in the total.
  Usage counted{.output = std::max(tokens_at(usage, output_name), tokens_at(usage, "total_tokens") - prompt),
                .cache_read = tokens_at(details, "cached_tokens", tokens_at(usage, "prompt_cache_hit_tokens")),
                .cache_write = tokens_at(details, "cache_write_tokens")};
  counted.input = std::max<std::int64_t>(prompt - counted.prompt(), 0);
  return counted;
}

void add_usage(Usage& total, const Usage& more) {
  total.input += more.input;
  total.output += more.output;
  total.cache_read += more.cache_read;
  total.cache_write += more.cache_write;
}

std::optional<double> cost_of(const Usage& usage, const config::Model& model) {
  const std::optional<config::Prices> known = model.prices_for(usage.prompt());
  if (!known) return std::nullopt;
  const config::Prices& prices = *known;
  // Listed prices are for Anthropic's five-minute cache. Its one-hour cache is written at twice the input price.
  const bool hourly = model.cache == config::CacheRetention::extended && caches_on_request(model);
  const auto dollars = [](std::int64_t tokens, double price) { return static_cast<double>(tokens) * price / 1e6; };
  return dollars(usage.input, prices.input) + dollars(usage.output, prices.output) +
         dollars(usage.cache_read, prices.cache_read) +
         dollars(usage.cache_write, hourly ? 2 * prices.input : prices.cache_write);
}

}  // namespace crewd::model
