// What a command lacked, and the one call that asks for it. Pure functions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "proxy/proxy.hpp"

namespace crewd::workbench {

struct CommandEnding {
  std::string_view command;
  std::string_view output;
  int code = 0;
  bool apart = false;     ///< It had the whole network.
  bool occupied = false;  ///< Something else runs in its workbench.
  bool may_ask = true;    ///< The agent's level lets it ask an owner.
  std::vector<std::string> unbound_keys;
};

struct Hints {
  std::vector<std::string> notes;
  std::vector<std::string> hosts;  ///< Those that an owner could be asked for.
};

[[nodiscard]] Hints hints_for(const ProxyNews& news, const CommandEnding& ending);

}  // namespace crewd::workbench
