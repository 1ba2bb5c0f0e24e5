// Where a setting was written, and what is wrong with it.
#pragma once

#include <string>

namespace crewd::config {

struct Source {
  std::string file;
  int line = 0;      ///< 0 when the setting was left at its default.
  std::string path;  ///< "bindings[2].agentId"
};

struct Diagnostic {
  Source source;
  std::string message;
};

/// "openclaw.json:41: bindings[2].agentId", or "<path> (default)".
[[nodiscard]] std::string describe(const Source& source);
[[nodiscard]] std::string describe(const Diagnostic& diagnostic);

}  // namespace crewd::config
