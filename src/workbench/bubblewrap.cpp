// Linux: namespaces, by way of bubblewrap.
#include "crewd/workbench/sandbox.hpp"
#include "crewd/workbench/worker.hpp"

namespace crewd::workbench {
namespace {

std::vector<std::string> bubblewrap_options(const Mount& mount) {
  switch (mount.kind) {
    case Mount::Kind::read:
      return {"--ro-bind", mount.source, mount.path};
    case Mount::Kind::write:
      return {"--bind", mount.source, mount.path};
    case Mount::Kind::empty:
      return {"--tmpfs", mount.path};
    case Mount::Kind::hidden_file:
      return {"--ro-bind", "/dev/null", mount.path};
    case Mount::Kind::link:
      return {"--symlink", mount.source, mount.path};
  }
  return {};
}

class Bubblewrap final : public Sandbox {
 public:
  Launch confine(Launch launch, const SandboxLayout& layout, bool network) const override {
    // The child leads a session of its own with no terminal, so --new-session would only take it out of its group.
    std::vector<std::string> command{
        "bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"};
    const auto add = [&](const std::vector<std::string>& more) {
      command.insert(command.end(), more.begin(), more.end());
    };
    if (network) add({"--share-net"});
    for (const Mount& mount : layout) add(bubblewrap_options(mount));
    for (const Mount& mount : layout) {
      if (mount.kind == Mount::Kind::empty) add({"--remount-ro", mount.path});
    }
    // Root could otherwise change the kernel's settings, which takes no capability.
    add({"--ro-bind", "/proc/sys", "/proc/sys", "--remount-ro", "/", "--chdir", launch.directory, "--"});
    add(launch.command);
    launch.command = std::move(command);
    return launch;
  }

  Launch start_worker(const fs::path& program, SandboxLayout layout, WorkerNetwork network) const override {
    constexpr const char* worker = "/.workbench";
    layout.push_back({Mount::Kind::read, worker, program});
    Launch launch = confine({.command = {worker, worker_argument}, .directory = "/"}, layout, network.whole);
    // No command can kill the first process, and it inherits every orphan.
    launch.command.insert(launch.command.begin() + 1, "--as-pid-1");
    return launch;
  }

  std::string repair() const override {
    return "Install bubblewrap (`apt install bubblewrap`). If it is installed, allow it unprivileged user namespaces: "
           "an AppArmor profile on Ubuntu, or a seccomp profile that permits them in a container.";
  }
};

}  // namespace

std::unique_ptr<Sandbox> bubblewrap_sandbox() { return std::make_unique<Bubblewrap>(); }

}  // namespace crewd::workbench
