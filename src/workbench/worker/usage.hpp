// Holding a workbench to its limits from the inside. It takes a worker that is the first process of its own namespace,
// as on Linux: then every process that it can see is a command's.
#pragma once

#include <string>

#include "protocol.hpp"

namespace crewd::workbench {

/// Commands yield the processor to the gateway, and are the first to go when the machine is out of memory.
void give_way();

class Usage {
 public:
  void set_limits(const RunRequest& request);
  /// Kills every command if they are over a limit, and says which; else empty.
  [[nodiscard]] std::string enforce() const;

 private:
  std::int64_t memory_mb_ = 0;
  std::int64_t processes_ = 0;
};

}  // namespace crewd::workbench
