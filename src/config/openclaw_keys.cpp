#include "openclaw_keys.hpp"

#include <algorithm>

#include "crewd/base/embedded.hpp"
#include "crewd/base/text.hpp"

namespace crewd::config {

std::span<const EmbeddedFile> embedded_keys();

std::vector<std::string> OpenClawKeys::in(std::span<const std::string_view> place) {
  if (by_section_.empty()) {
    for (const std::string_view line : lines(embedded_keys().front().content)) {
      if (const std::size_t tab = line.find('\t'); tab != std::string_view::npos)
        by_section_[line.substr(0, tab)] = line.substr(tab + 1);
    }
  }
  std::string section;
  const auto keys_here = [&] {
    const auto found = by_section_.find(section);
    return found == by_section_.end() ? std::vector<std::string_view>() : split(found->second, ' ');
  };
  for (const std::string_view key : place) {
    const bool is_named = std::ranges::count(keys_here(), key) > 0;
    if (!section.empty()) section += '.';
    section += is_named ? key : "*";
  }
  const std::vector<std::string_view> keys = keys_here();
  return {keys.begin(), keys.end()};
}

}  // namespace crewd::config
