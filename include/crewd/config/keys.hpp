// The settings that crewd reads, for `crewd config keys` and the manual. They are learned from the readers, by loading
// made-up configurations, so there is no second list to fall behind.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crewd::config {

struct Key {
  std::string file;
  std::string path;    ///< `<name>` stands for a name that the user chooses, and `[]` for an item of a list.
  std::string values;  ///< "text", "1 to 10", "off, first, all".
  std::string usual;   ///< The default. Empty if there is none, or it is worked out later.
};

/// Those whose path starts with `start`, by file and path.
[[nodiscard]] std::vector<Key> known_keys(std::string_view start);

}  // namespace crewd::config
