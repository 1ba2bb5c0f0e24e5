// One call of a command: the options it takes, what it is given, and how it ends.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/base/result.hpp"
#include "crewd/base/task.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::config {
struct Snapshot;
}

namespace crewd::terminal {

/// A failure and its exit code. `return fail(...)` gives the code `failed`.
struct Exit {
  enum class Code { failed = 1, usage = 2, bad_config = 78, interrupted = 130 };

  Exit(Error error, Code exit_code = Code::failed) : message(std::move(error.message)), code(exit_code) {}

  std::string message;  ///< Empty when it has all been said.
  Code code;
};

using Outcome = Result<void, Exit>;

[[nodiscard]] inline std::unexpected<Exit> exit_with(Exit::Code code, std::string message = {}) {
  return std::unexpected(Exit({std::move(message)}, code));
}

/// `number` is a whole number from 0 up. `words` is any number of them.
enum class Takes { nothing, text, number, words };

struct Option {
  std::string name;  ///< "--json", or without dashes for a positional argument.
  std::string help;
  Takes takes = Takes::nothing;
  bool required = false;
};

/// The options that were given, by name.
using Arguments = std::map<std::string, std::vector<std::string>, std::less<>>;

struct Call {
  Arguments arguments;
  config::Environment environment;
  config::Paths paths;
  /// Set when the gateway runs the verb for an HTTP caller: the configuration in force, and where its JSON goes.
  std::shared_ptr<const config::Snapshot> config;
  Json* answer = nullptr;

  [[nodiscard]] bool has(std::string_view option) const { return arguments.contains(option); }
  /// These are empty when the option was not given.
  [[nodiscard]] std::string text(std::string_view option) const;
  [[nodiscard]] std::optional<int> number(std::string_view option) const;
  [[nodiscard]] std::span<const std::string> words(std::string_view option) const;
};

}  // namespace crewd::terminal
