#include "crewd/base/wildcard.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd {
namespace {

bool matches_wildcard(std::string_view pattern, std::string_view name) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  name.remove_prefix(star);
  for (;;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return name.ends_with(pattern);
    const std::size_t found = name.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    name.remove_prefix(found + star);
  }
}

}  // namespace

bool matches_any_wildcard(std::span<const std::string> patterns, std::string_view name) {
  if (patterns.empty()) return false;
  const std::string lowered = lower(name);
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_wildcard(pattern, lowered); });
}

}  // namespace crewd
