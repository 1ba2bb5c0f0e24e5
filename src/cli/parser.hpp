// The command line, described as data. Only parser.cpp includes CLI11, which is slow to compile.
#pragma once

#include <cstddef>
#include <expected>
#include <span>
#include <string>
#include <vector>

#include "verb.hpp"

namespace crewd::cli {

struct Parsed {
  std::size_t verb = 0;
  Arguments arguments;
};

/// Why nothing is to be run: help or the version was asked for, or the words are a mistake.
struct Unparsed {
  std::string text;
  bool is_mistake = false;
};

[[nodiscard]] std::expected<Parsed, Unparsed> parse(std::span<const Verb> verbs, std::span<const std::string> words,
                                                    const std::string& version);

/// `help X` becomes `X --help`, and `version` becomes `--version`. After a listing, `list` may be said or left out.
[[nodiscard]] std::vector<std::string> spell_out(std::span<const Verb> verbs, std::vector<std::string> words);

}  // namespace crewd::cli
