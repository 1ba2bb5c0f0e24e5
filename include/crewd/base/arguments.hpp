// Named options and the values given for them, whether on a command line or in a query string.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crewd {

/// `number` is a whole number from 0 up. `words` is any number of them.
enum class Takes { nothing, text, number, words };

struct Option {
  std::string name;  ///< "--json", or without dashes for a positional argument.
  std::string help;
  Takes takes = Takes::nothing;
  bool required = false;
};

struct Arguments {
  /// The options that were given, by name.
  std::map<std::string, std::vector<std::string>, std::less<>> values;

  [[nodiscard]] bool has(std::string_view option) const { return values.contains(option); }
  /// These are empty when the option was not given.
  [[nodiscard]] std::string text(std::string_view option) const;
  [[nodiscard]] std::optional<int> number(std::string_view option) const;
  [[nodiscard]] std::span<const std::string> words(std::string_view option) const;
};

}  // namespace crewd
