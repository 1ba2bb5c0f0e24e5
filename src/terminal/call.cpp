#include "crewd/terminal/call.hpp"

#include "crewd/base/text.hpp"

namespace crewd::terminal {

std::span<const std::string> Call::words(std::string_view option) const {
  const auto found = arguments.find(option);
  return found == arguments.end() ? std::span<const std::string>() : found->second;
}

std::string Call::text(std::string_view option) const { return join(words(option), " "); }

std::optional<int> Call::number(std::string_view option) const {
  const auto value = to_integer(text(option));
  return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

}  // namespace crewd::terminal
