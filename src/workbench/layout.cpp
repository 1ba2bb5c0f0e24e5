#include "crewd/workbench/layout.hpp"

#include <algorithm>
#include <map>

#include <fcntl.h>
#include <sys/stat.h>

#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

using MountKind = Mount::Kind;

#ifdef __APPLE__
constexpr std::string_view system_paths =
    "/usr /bin /sbin /opt /nix /System/Library /System/Cryptexes /System/Volumes/Preboot /Library/Developer "
    "/Library/Frameworks /Library/Java /Library/Apple /Applications/Xcode.app /private/etc /private/var/select "
    "/private/var/db/timezone /private/var/db/dyld /private/var/db/DarwinDirectory /System/iOSSupport "
    "/Library/Preferences/Logging /Library/Preferences/com.apple.dt.Xcode.plist /Library/Perl /Library/Ruby";
constexpr std::string_view network_paths = "/private/var/run/resolv.conf";
#else
/// Of /etc, only what programs need: much of the rest holds credentials.
constexpr std::string_view system_paths =
    "/usr /bin /sbin /lib /lib32 /lib64 /opt /nix/store /home/linuxbrew/.linuxbrew /etc/alternatives /etc/ld.so.cache "
    "/etc/passwd /etc/group /etc/hosts /etc/localtime /etc/os-release /etc/fonts /etc/chromium.d /etc/maven "
    "/etc/java-17-openjdk /etc/java-21-openjdk /etc/ssl/openssl.cnf /etc/ssl/certs";
constexpr std::string_view network_paths =
    "/etc/resolv.conf /etc/nsswitch.conf /etc/services /etc/pki/tls/certs /etc/pki/ca-trust /etc/ca-certificates "
    "/etc/ssl/cert.pem";
#endif

/// Named closely enough to leave out the credentials beside them, such as .cargo/credentials.toml.
constexpr std::string_view home_toolchains =
    ".nvm/versions .cargo/bin .rustup .pyenv .rbenv .volta .asdf .tool-versions .sdkman/candidates .bun/bin .deno/bin "
    "go/bin .local/bin .local/lib .local/share/mise .local/share/fnm .local/share/pipx .local/pipx "
    ".local/share/uv/python .local/share/uv/tools";
constexpr std::string_view home_programs = ".cargo/bin .pyenv/shims .volta/bin .bun/bin .deno/bin go/bin .local/bin";
constexpr std::string_view usual_programs = "/opt/homebrew/bin /usr/local/bin /usr/bin /bin /usr/sbin /sbin";

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// Seatbelt goes by paths alone.
std::string identity_of([[maybe_unused]] const fs::path& path) {
#ifdef __linux__
  // A new file often gets the number of one that has just been deleted.
  struct statx facts{};
  if (::statx(AT_FDCWD, path.c_str(), 0, STATX_INO | STATX_BTIME, &facts) == 0)
    return fmt::format(" {} {} {}", facts.stx_ino, facts.stx_btime.tv_sec, facts.stx_btime.tv_nsec);
#endif
  return {};
}

class LayoutBuilder {
 public:
  void put(MountKind kind, const fs::path& path, const fs::path& source = {}) { mounts_[path] = {kind, path, source}; }

  void show_if_there(const fs::path& path) {
    if (is_there(path)) put(MountKind::read, path, path);
  }

  void add_system(bool network) {
    for (const std::string_view path : split(system_paths, ' ')) {
      std::error_code not_a_link;
      const fs::path target = (fs::path(path).parent_path() / fs::read_symlink(path, not_a_link)).lexically_normal();
      // A link is cheaper than a mount, and on most systems /bin, /etc/localtime and others are links into /usr.
      if (!not_a_link && permissions::is_within(target, "/usr")) {
        put(MountKind::link, path, target);
      } else {
        show_if_there(path);
      }
    }
    if (!network) return;
    for (const std::string_view path : split(network_paths, ' ')) show_if_there(path);
  }

  void add_home(const fs::path& home, const permissions::AgentScratch& scratch) {
    if (home.has_relative_path()) put(MountKind::empty, home);
    for (const std::string_view name : split(home_toolchains, ' ')) show_if_there(home / name);
    // Seatbelt knows a file only by its real path, and the state folder may be behind a link.
    std::error_code none;
    const auto real = [&](const fs::path& path) {
      return fs::weakly_canonical(path.parent_path(), none) / path.filename();
    };
    put(MountKind::write, home / ".cache", real(scratch.cache()));
    put(MountKind::write, "/tmp", real(scratch.temporary()));
    put(MountKind::read, scratch.settings(), real(scratch.settings()));
    for (const auto& version : fs::directory_iterator(home / ".nvm/versions/node", none)) {
      if (is_there(version.path() / "etc/npmrc")) put(MountKind::hidden_file, version.path() / "etc/npmrc");
    }
  }

  Result<> add_folder(const permissions::Folder& folder) {
    if (folder.access != permissions::Access::hidden) {
      const MountKind kind = folder.access == permissions::Access::write ? MountKind::write : MountKind::read;
      if (is_there(folder.path)) put(kind, folder.path, folder.path);
      return {};
    }
    const Mount* outer = around(folder.path);
    if (!outer || outer->source != outer->path) return {};
    if (!is_there(folder.path)) {
      if (outer->kind != MountKind::write) return {};
      // It must exist to be covered, or a command could create it and so write our settings.
      const Result<> made = folder.is_file ? write_file(folder.path, folder.path.extension() == ".json" ? "{}\n" : "")
                                           : make_private_folder(folder.path);
      if (!made) return made;
    }
    put(folder.is_file ? MountKind::hidden_file : MountKind::empty, folder.path);
    return {};
  }

  void add_alias(const permissions::Boundary::Alias& alias) {
    if (alias.name == alias.target || !is_there(alias.target) || mounts_.contains(alias.name)) return;
    const Mount* outer = around(alias.name);
    std::error_code taken;
    if (!outer || outer->kind == MountKind::empty) return put(MountKind::link, alias.name, alias.target);
    if (outer->kind == MountKind::write && outer->path == alias.name.parent_path() && outer->source == outer->path) {
      fs::create_directory_symlink(alias.target, alias.name, taken);
    }
  }

  /// A mount point cannot be renamed, but a folder above it can, and that would move what is hidden out from under its
  /// cover. So each folder between a writable mount and one nested in it becomes a mount point too.
  void pin_folders() {
    for (const Mount& mount : layout()) {
      const Mount* outer = around(mount.path.parent_path());
      if (!outer || outer->kind != MountKind::write || outer->path == mount.path) continue;
      fs::path step = outer->path;
      const fs::path between = mount.path.lexically_relative(outer->path);
      if (outer->source != outer->path) {
        pin_in_scratch(*outer, *between.begin());
        continue;
      }
      for (const fs::path& name : between.parent_path()) {
        step /= name;
        put(MountKind::write, step, step);
      }
    }
  }

  [[nodiscard]] SandboxLayout layout() const {
    SandboxLayout layout;
    for (const auto& [path, mount] : mounts_) layout.push_back(mount);
    return layout;
  }

 private:
  /// For a boundary under /tmp. An earlier command may have left a link where the mount point goes.
  void pin_in_scratch(const Mount& scratch, const fs::path& name) {
    std::error_code ignored;
    if (!fs::is_directory(fs::symlink_status(scratch.source / name, ignored)))
      fs::remove(scratch.source / name, ignored);
    if (!mounts_.contains(scratch.path / name)) put(MountKind::empty, scratch.path / name);
  }

  [[nodiscard]] const Mount* around(fs::path path) const {
    for (;; path = path.parent_path()) {
      if (const auto found = mounts_.find(path); found != mounts_.end()) return &found->second;
      if (!path.has_relative_path()) return nullptr;
    }
  }

  std::map<fs::path, Mount> mounts_;
};

}  // namespace

SandboxLayout system_layout(bool network) {
  LayoutBuilder builder;
  builder.add_system(network);
  return builder.layout();
}

Result<SandboxLayout> layout_for(const permissions::Boundary& boundary, const permissions::AgentScratch& scratch,
                                 bool network) {
  const fs::path home = boundary.locate("~").value_or(boundary.home());
  LayoutBuilder builder;
  builder.add_system(network);
  builder.add_home(home, scratch);
  for (const permissions::Folder& folder : boundary.folders()) {
    if (const Result<> added = builder.add_folder(folder); !added) return std::unexpected(added.error());
  }
  for (const permissions::Boundary::Alias& alias : boundary.aliases()) {
    const fs::path name = permissions::is_within(alias.name, boundary.home())
                              ? home / alias.name.lexically_relative(boundary.home())
                              : alias.name;
    builder.add_alias({name, boundary.locate(alias.target.string()).value_or(alias.target)});
  }
  if (home != boundary.home()) builder.add_alias({boundary.home(), home});
  builder.pin_folders();
  return builder.layout();
}

std::string view_of(const SandboxLayout& layout, const permissions::Boundary& boundary) {
  std::string view;
  for (const Mount& mount : layout) {
    view += fmt::format("{} {} {}", static_cast<int>(mount.kind), mount.path.string(), mount.source.string());
    if (mount.kind == MountKind::write || (mount.kind != MountKind::link && boundary.holder(mount.path)))
      view += identity_of(mount.source.empty() ? mount.path : mount.source);
    view += '\0';
  }
  return view;
}

std::string search_path_within(const SandboxLayout& layout, std::string_view path, const fs::path& home) {
  std::vector<std::string> folders;
  const auto consider = [&](const fs::path& folder) {
    const auto mount = std::find_if(layout.rbegin(), layout.rend(),
                                    [&](const Mount& one) { return permissions::is_within(folder, one.path); });
    const bool fixed = mount != layout.rend() && (mount->kind == MountKind::read || mount->kind == MountKind::link);
    if (fixed && std::ranges::count(folders, folder.string()) == 0) folders.push_back(folder);
  };
  for (const std::string_view folder : split(path, ':')) consider(fs::path(folder).lexically_normal());
  for (const std::string_view folder : split(home_programs, ' ')) consider(home / folder);
  for (const std::string_view folder : split(usual_programs, ' ')) consider(folder);
  return join(folders, ":");
}

}  // namespace crewd::workbench
