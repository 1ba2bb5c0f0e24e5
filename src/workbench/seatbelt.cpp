// macOS: a Seatbelt profile, by way of sandbox-exec. It cannot remap, so each source is allowed where it lies.
//
// A rule for one operation (file-read-data) beats a rule for a family (file-read*), whichever comes first. So nothing
// is allowed and then taken back: each folder's rule leaves out the mounts nested in it, and order plays no part.
#include <map>

#include "crewd/workbench/sandbox.hpp"
#include "crewd/workbench/worker.hpp"

namespace crewd::workbench {
namespace {

/// The sysctls are named because kern.procargs2 gives another process's environment. The services leave out the
/// keychain, and Launch Services, which starts programs outside the sandbox. A terminal must be one that it opened.
constexpr std::string_view seatbelt_base = R"((version 1)
(deny default)
(allow process-exec process-fork file-read-metadata ipc-posix-sem ipc-posix-shm iokit-get-properties pseudo-tty)
(allow signal process-info* mach-priv-task-port (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.") (sysctl-name-prefix "kern.os")
  (sysctl-name-prefix "kern.max") (sysctl-name-prefix "kern.tcsm_") (sysctl-name-prefix "kern.proc.pid.")
  (sysctl-name-prefix "kern.proc.pgrp.") (sysctl-name-prefix "net.routetable.")
  (sysctl-name "kern.argmax") (sysctl-name "kern.bootargs") (sysctl-name "kern.boottime") (sysctl-name "kern.hostname")
  (sysctl-name "kern.ngroups") (sysctl-name "kern.secure_kernel") (sysctl-name "kern.usrstack64")
  (sysctl-name "kern.version") (sysctl-name "security.mac.lockdown_mode_state") (sysctl-name "sysctl.proc_cputype")
  (sysctl-name "vm.loadavg"))
(allow sysctl-write (sysctl-name "kern.tcsm_enable"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.system.opendirectoryd.membership") (global-name "com.apple.system.notification_center")
  (global-name "com.apple.system.logger") (global-name "com.apple.logd")
  (global-name "com.apple.PowerManagement.control"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/autofs_nowait"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper")
  (literal "/dev/tty") (literal "/dev/ptmx") (subpath "/dev/fd")
  (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
)";

constexpr std::string_view seatbelt_network = R"((allow system-socket)
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip "*:*"))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
)";

/// Loopback is the machine's own. So a command may listen there, but reaches it only through the proxy, by entry.
constexpr std::string_view seatbelt_proxy = R"((allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:{}"))
(allow mach-lookup (global-name "com.apple.trustd.agent"))
)";

/// Each mount at the place where its files really are. What a remapped one would have covered stays out of sight.
std::map<fs::path, Mount::Kind> real_places(const SandboxLayout& layout) {
  std::map<fs::path, Mount::Kind> places;
  for (const Mount& mount : layout) {
    if (mount.kind == Mount::Kind::link) continue;
    places.try_emplace(mount.path, Mount::Kind::empty);
    places[mount.source.empty() ? mount.path : mount.source] = mount.kind;
  }
  return places;
}

class Seatbelt final : public Sandbox {
 public:
  Launch confine(Launch launch, const SandboxLayout& layout, bool network) const override {
    std::string profile = std::string(seatbelt_base).append(network ? seatbelt_network : "");
    std::vector<std::string> command{"/usr/bin/sandbox-exec"};
    // Paths are parameters, so that none can be read as part of the profile.
    auto parameter = [&, count = 0](const fs::path& path) mutable {
      command.insert(command.end(), {"-D", fmt::format("P{}={}", ++count, path.string())});
      return fmt::format("(param \"P{}\")", count);
    };
    const auto places = real_places(layout);
    for (auto place = places.begin(); place != places.end(); ++place) {
      const auto& [path, kind] = *place;
      if (kind != Mount::Kind::read && kind != Mount::Kind::write) continue;
      const std::string folder = parameter(path);
      std::string exceptions;
      fs::path excepted;
      for (auto inner = std::next(place); inner != places.end() && permissions::is_within(inner->first, path);
           ++inner) {
        if (permissions::is_within(inner->first, excepted)) continue;
        excepted = inner->first;
        exceptions += fmt::format(" (require-not (subpath {}))", parameter(excepted));
      }
      std::string filter = fmt::format("(subpath {})", folder);
      if (!exceptions.empty()) filter = fmt::format("(require-all {}{})", filter, exceptions);
      profile += fmt::format("(allow file-read*{} {})\n", kind == Mount::Kind::write ? " file-write*" : "", filter);
      // Renaming it would move what is nested in it out from under its rule.
      if (kind == Mount::Kind::write) profile += fmt::format("(deny file-write-unlink (literal {}))\n", folder);
    }
    command.insert(command.end(), {"-p", profile});
    launch.command.insert(launch.command.begin(), command.begin(), command.end());
    return launch;
  }

  Launch start_worker(const fs::path& program, SandboxLayout layout, WorkerNetwork network) const override {
    layout.push_back({Mount::Kind::read, program, program});
    Launch launch = confine({}, layout, network.whole);
    launch.command.back() += fmt::format(seatbelt_proxy, network.proxy_port);
    launch.command.insert(launch.command.end(), {program, worker_argument});
    return launch;
  }

  std::string repair() const override {
    return "sandbox-exec is part of macOS, and cannot start inside another sandbox: run the gateway outside one. To "
           "see what it refused, run `log show --last 5m --predicate 'sender == \"Sandbox\"'`.";
  }
};

}  // namespace

std::unique_ptr<Sandbox> seatbelt_sandbox() { return std::make_unique<Seatbelt>(); }

}  // namespace crewd::workbench
