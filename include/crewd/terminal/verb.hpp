// A verb of the command line.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "crewd/terminal/call.hpp"

namespace crewd::terminal {

struct Verb {
  using Plain = std::function<Outcome(const Call&)>;
  using Waiting = Task<Outcome> (*)(const Call&);

  std::string name;  ///< "pairing approve" comes after "pairing".
  std::string summary;
  std::vector<Option> options;
  /// Left out for a word that only groups others.
  std::variant<std::monostate, Plain, Waiting> run;
  std::string alias;  ///< OpenClaw's other name for its last word.

  [[nodiscard]] bool is_group() const { return std::holds_alternative<std::monostate>(run); }
};

using Verbs = std::vector<Verb>;

}  // namespace crewd::terminal
