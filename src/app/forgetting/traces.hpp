// What a forgotten text has left in files. These block.
#pragma once

#include <string>
#include <vector>

#include "crewd/config/snapshot.hpp"

#include "erasure.hpp"

namespace crewd::app {

struct Traces {
  /// The files that crewd wrote: logs, saved command output, and the messages' attachments.
  std::vector<std::string> ours;
  /// Other files in workspaces. They are somebody's work, and are never changed.
  std::vector<std::string> left;
};

enum class Removal { preview, remove };

/// Removing overwrites the text in a log or an output with stars, and deletes an attachment.
[[nodiscard]] Traces find_traces(const config::Snapshot& config, const Erasure& erasure, Removal removal);

}  // namespace crewd::app
