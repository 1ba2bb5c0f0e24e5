// Environment variables: where they come from, and `${NAME}` in the configuration.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "crewd/config/node.hpp"
#include "crewd/config/paths.hpp"
#include "crewd/config/report.hpp"

#include "files/inputs.hpp"

namespace crewd::config {

/// Sets a variable unless it has a value.
void fill_gap(Environment& environment, const std::string& name, std::string value);

[[nodiscard]] bool is_variable_name(std::string_view text);

/// `NAME=value` or `NAME: value`, with optional `export`, quotes and comments, as the dotenv package reads them for
/// OpenClaw. Other lines are skipped.
[[nodiscard]] Environment parse_dotenv(std::string_view text);

/// Fills gaps from ./.env, then the state folder's .env, then gateway.env.
void add_dotenv_files(Environment& environment, const Paths& paths, Inputs& inputs, Report& report);

/// Fills gaps from the members of `env.vars`.
void add_declared_variables(Environment& environment, const Node& declared, std::size_t& room);

struct Expansion {
  std::string text;
  bool used_variable = false;
  std::string unset;  ///< The first variable without a value. Its reference stays in the text.
};

/// Replaces `${NAME}`; `$${NAME}` gives the literal. A value is never expanded again. Each uses up `room`, in
/// bytes, and at 0 none is put in: variables made of variables could otherwise multiply without end.
[[nodiscard]] Expansion expand(std::string_view text, const Environment& environment, std::size_t& room);

/// Expands every string below `node`.
void expand_values(Node& node, const Environment& environment, std::size_t& room);

}  // namespace crewd::config
