// The names of OpenClaw's settings, as scripts/update-keys.mjs has them from its schema. They stay on disk until one
// is asked for.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crewd::config {

class OpenClawKeys {
 public:
  /// Those of the section at this path; none where OpenClaw has no such section, or the user chooses the keys.
  [[nodiscard]] std::vector<std::string> in(std::span<const std::string_view> place);

 private:
  std::map<std::string_view, std::string_view> by_section_;
};

}  // namespace crewd::config
