// A verb of the command line.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "crewd/terminal/call.hpp"
#include "crewd/terminal/output.hpp"
#include "crewd/terminal/read_config.hpp"

#include "parser.hpp"

namespace crewd::cli {

using terminal::Call;
using terminal::Exit;
using terminal::exit_with;
using terminal::Outcome;
using terminal::print;
using terminal::print_aside;
using terminal::print_field;
using terminal::print_json;
using terminal::read_config;
using terminal::Style;

struct Verb {
  using Plain = std::function<Outcome(const Call&)>;
  using Waiting = Task<Outcome> (*)(const Call&);

  std::string name;  ///< "pairing approve" comes after "pairing".
  std::string summary;
  std::vector<Option> options;
  /// Left out for a word that only groups others.
  std::variant<std::monostate, Plain, Waiting> run;
  std::string alias;  ///< OpenClaw's other name for its last word.
};

using Verbs = std::vector<Verb>;

/// In the order of `crewd --help`.
[[nodiscard]] Verbs all_verbs();

}  // namespace crewd::cli
