// What a command has printed. Only its start is held in memory; the rest is in a file that has no name, since secrets
// are not masked yet. Append on the event loop. A copy stays as it was when made, and may be read on any thread.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "crewd/base/files.hpp"

namespace crewd::workbench {

class CommandOutput {
 public:
  /// The file is made in `folder`, and is never synced.
  Result<> append(std::string_view bytes, const fs::path& folder);
  [[nodiscard]] std::size_t size() const { return start_.size() + rest_size_; }
  /// Blocks.
  [[nodiscard]] Result<std::string> read() const;

 private:
  std::string start_;
  std::shared_ptr<Descriptor> rest_;
  std::size_t rest_size_ = 0;
};

}  // namespace crewd::workbench
