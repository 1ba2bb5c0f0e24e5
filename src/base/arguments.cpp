#include "crewd/base/arguments.hpp"

#include "crewd/base/text.hpp"

namespace crewd {

std::span<const std::string> Arguments::words(std::string_view option) const {
  const auto found = values.find(option);
  return found == values.end() ? std::span<const std::string>() : found->second;
}

std::string Arguments::text(std::string_view option) const { return join(words(option), " "); }

std::optional<int> Arguments::number(std::string_view option) const {
  const auto value = to_integer(text(option));
  return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

}  // namespace crewd
