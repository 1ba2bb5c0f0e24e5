// A sandbox shows a command the files of a layout and nothing else. Each back end turns that into a program to start.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "crewd/base/process.hpp"
#include "crewd/permissions/boundary.hpp"

namespace crewd::workbench {

struct Mount {
  enum class Kind {
    read,
    write,
    empty,        ///< A folder that holds only the mounts beneath it, and cannot be written.
    hidden_file,  ///< A file that cannot be read.
    link,         ///< A symbolic link to `source`.
  };
  Kind kind = Kind::read;
  fs::path path;
  fs::path source;  ///< What is seen at `path`, where a back end can show one folder in the place of another.
};

/// Each mount comes before those nested in it.
using SandboxLayout = std::vector<Mount>;

struct WorkerNetwork {
  bool whole = false;  ///< The machine's. Otherwise nothing is reached but the worker's own ports.
  std::uint16_t proxy_port = 0;
};

class Sandbox {
 public:
  virtual ~Sandbox() = default;
  [[nodiscard]] virtual Launch confine(Launch launch, const SandboxLayout& layout, bool network) const = 0;
  /// The command that starts a workbench: `program` as its worker, whose end is the end of all inside.
  [[nodiscard]] virtual Launch start_worker(const fs::path& program, SandboxLayout layout,
                                            WorkerNetwork network) const = 0;
  /// What to do when it cannot start.
  [[nodiscard]] virtual std::string repair() const = 0;
};

[[nodiscard]] std::unique_ptr<Sandbox> bubblewrap_sandbox();
[[nodiscard]] std::unique_ptr<Sandbox> seatbelt_sandbox();

#ifdef __APPLE__
inline constexpr bool sandbox_can_remap = false;
[[nodiscard]] inline std::unique_ptr<Sandbox> native_sandbox() { return seatbelt_sandbox(); }
#else
inline constexpr bool sandbox_can_remap = true;
[[nodiscard]] inline std::unique_ptr<Sandbox> native_sandbox() { return bubblewrap_sandbox(); }
#endif

}  // namespace crewd::workbench
