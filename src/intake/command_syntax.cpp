#include "crewd/intake/command_syntax.hpp"

#include "crewd/base/text.hpp"

namespace crewd::intake {

std::optional<Spelling> spelt_as_command(std::string_view text) {
  // The last is what a Chinese keyboard gives for the bang.
  for (const std::string_view prefix : {"/", "!", "！"}) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    const std::string name = lower(text.substr(0, text.find_first_of(" \t\n")));
    if (name.empty() || name.find_first_of("/.!") != std::string::npos) break;
    return Spelling{name, std::string(trim(text.substr(name.size())))};
  }
  return std::nullopt;
}

}  // namespace crewd::intake
