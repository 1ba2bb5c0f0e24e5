// What turns have changed, for showing it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/base/clock.hpp"

namespace crewd::undo {

/// One turn's changes to one folder.
struct TurnChanges {
  std::string id;  ///< As `undo` takes it.
  std::string session;
  std::string folder;
  Time at;
  bool undone = false;
  std::vector<std::string> paths;  ///< Of its files and links, outside any `.git`.
};

/// A file before and after a turn. A side is empty where there was no such file.
struct FileVersions {
  std::optional<std::string> before;
  std::optional<std::string> after;
};

}  // namespace crewd::undo
