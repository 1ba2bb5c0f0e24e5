// The folders of which a workbench on another machine has a copy, and where that copy lies.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/describe.hpp"

namespace crewd::workbench {

struct SharedLink {
  std::string path;
  std::string target;
};
BOOST_DESCRIBE_STRUCT(SharedLink, (), (path, target))

/// Every path in it is the gateway's.
struct Sharing {
  std::vector<std::string> copied;
  std::vector<std::string> own;  ///< Made there, and never copied.
  std::vector<SharedLink> links;
  /// Empty in a container, where each folder has the path that it has on the gateway. Otherwise all are beneath this.
  std::string root;

  /// Text that names these folders, as the other machine must be told it, and back.
  [[nodiscard]] std::string outward(std::string_view text) const;
  [[nodiscard]] std::string inward(std::string_view text) const;
};
BOOST_DESCRIBE_STRUCT(Sharing, (), (copied, own, links, root))

}  // namespace crewd::workbench
