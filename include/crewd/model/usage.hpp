// Tokens, and what they cost. All pure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "crewd/base/json.hpp"
#include "crewd/config/model.hpp"
#include "crewd/model/conversation.hpp"

namespace crewd::model {

/// A count of tokens, kept to what can be summed and can give nothing back to a budget.
[[nodiscard]] std::int64_t tokens_at(const Json& usage, std::string_view key, std::int64_t otherwise = 0);
/// The `usage` of either of OpenAI's APIs, which differ in the names of the two counts.
[[nodiscard]] Usage openai_usage(const Json& usage, const std::string& input_name, std::string_view output_name);
void add_usage(Usage& total, const Usage& more);
/// In US dollars; empty when the prices are unknown.
[[nodiscard]] std::optional<double> cost_of(const Usage& usage, const config::Model& model);

}  // namespace crewd::model
