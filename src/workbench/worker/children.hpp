// The processes that a worker starts, and those that they leave behind. Use from the event loop only.
#pragma once

#include <map>
#include <optional>
#include <set>

#include <boost/asio/signal_set.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/files.hpp"

#include "protocol.hpp"

namespace crewd::workbench {

struct Child {
  pid_t pid = 0;
  Descriptor input;  ///< Absent when it takes none.
  Descriptor output;
};

class Children {
 public:
  explicit Children(const boost::asio::any_io_executor& executor);
  /// Kills every group that is left.
  ~Children();
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;

  Result<Child> start(const RunRequest& request);
  /// Its exit code. The rest of its group lives on.
  Task<int> wait(pid_t pid);
  void kill_group(pid_t pid) const;
  /// Also those that have left their groups. It takes Linux, and blocks.
  static void kill_all();
  /// Collects the dead, for as long as it runs.
  Task<> reap();
  [[nodiscard]] bool any() const { return has_children_ || !groups_.empty(); }

  Signal changed;

 private:
  Task<> next_exit();

  boost::asio::signal_set exits_;
  std::map<pid_t, std::optional<int>> awaited_;
  std::set<pid_t> groups_;
  bool has_children_ = false;
};

}  // namespace crewd::workbench
