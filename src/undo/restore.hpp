// Putting a record's changes back. It follows no link, and deletes nothing that has not been saved. It blocks.
#pragma once

#include <map>
#include <set>
#include <string>

#include "store.hpp"

namespace crewd::undo {

/// By path from the folder: what was not simply put back.
struct Exceptions {
  std::set<std::string> merged;  ///< Put back around later edits.
  std::set<std::string> kept;    ///< Left as it is, because it has changed since.
  std::set<std::string> unsaved;
  std::map<std::string, std::string> failed;
};

/// `now` is a fresh snapshot's listing. With `force`, later edits are overwritten.
[[nodiscard]] Exceptions restore(const Store& store, const Record& record, Listing now, bool force);

}  // namespace crewd::undo
