// The scripts that a line would run, so that a card can cover their contents. It reads a few small files.
#pragma once

#include <string>
#include <vector>

#include "crewd/permissions/boundary.hpp"

#include "command_line.hpp"

namespace crewd::workbench {

struct Script {
  fs::path path;
  std::string digest;
  std::string text;  ///< Empty unless it is short.
};

/// Those that an agent can write, and the ones that they name in turn; a Makefile and package.json count.
[[nodiscard]] std::vector<Script> scripts_run_by(const CommandLine& line, const fs::path& directory,
                                                 const permissions::Boundary& boundary);

/// For the end of a card's action: each script's digest, and its text if that is short.
[[nodiscard]] std::string describe_scripts(const std::vector<Script>& scripts);

}  // namespace crewd::workbench
