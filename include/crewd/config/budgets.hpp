// Limits on what models may cost, from crewd.json.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace crewd::config {

struct Model;

/// How a model whose price is unknown counts against a limit in dollars.
inline constexpr double unpriced_tokens_per_dollar = 1e6;

/// Says so, with the fix. It continues a sentence that the limit's name begins.
[[nodiscard]] std::string explain_unpriced(const Model& model);

/// `request`: the life of one request, with all that it starts.
enum class Period { day, month, request };

struct Cap {
  Period period = Period::day;
  std::optional<std::int64_t> tokens;
  std::optional<double> dollars;
  std::string setting;  ///< Its path in crewd.json.
};

struct Budgets {
  std::optional<Cap> request;
  std::vector<Cap> crew;
  /// For the whole crew's work that no person started.
  std::vector<Cap> unattended;
  std::map<std::string, std::vector<Cap>, std::less<>> agents;  ///< For every agent.
};

}  // namespace crewd::config
