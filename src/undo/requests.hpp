// Listing, showing and undoing what has been recorded. Use from the event loop only.
#pragma once

#include "crewd/undo/undo.hpp"

#include "recorder.hpp"

namespace crewd::undo {

struct Answer {
  std::string text;
  std::string session;  ///< Whose turn was undone, if any.
};

Task<Result<Answer>> answer(Recorder& recorder, Request request, std::shared_ptr<const config::Snapshot> config,
                            Time now);

/// The folder, less what the boundary keeps from being written.
[[nodiscard]] Watched watched_in(const permissions::Boundary& boundary, const fs::path& folder);

}  // namespace crewd::undo
