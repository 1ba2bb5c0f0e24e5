// Taking a snapshot. We walk the folder ourselves, because git would pass over `.git`, nested repositories, empty
// folders and modes. Git says what is ignored, and stores the contents; where nothing has changed, it is not started.
// Every call blocks.
#pragma once

#include <atomic>
#include <set>
#include <string>
#include <vector>

#include "store.hpp"

namespace crewd::undo {

struct Watched {
  fs::path path;
  /// What lies in it and is not to be read, by path from it.
  std::set<std::string> closed;
};

struct Snapshot {
  Listing listing;
  Step changes;  ///< Since the one before; none if it is the first.
  std::uint64_t bytes_added = 0;
  /// The store's listing is out of date. The caller saves it, once the changes are recorded.
  bool differs = false;
};

[[nodiscard]] Result<Snapshot> take_snapshot(const Store& store, const Watched& folder, const std::atomic<bool>& stop);
/// The paths that a first snapshot would leave out. It reads no file's content.
[[nodiscard]] Result<std::vector<std::string>> left_out_of(const Store& store, const Watched& folder);

}  // namespace crewd::undo
