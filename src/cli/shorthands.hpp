// Words that people type by habit, put into the form that the parser knows.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "parser.hpp"

namespace crewd::cli {

/// `help X` becomes `X --help`, and `version` becomes `--version`. After a listing, `list` may be said or left out.
[[nodiscard]] std::vector<std::string> spell_out(std::span<const Syntax> verbs, std::vector<std::string> words);

}  // namespace crewd::cli
