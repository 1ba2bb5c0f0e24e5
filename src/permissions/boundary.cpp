#include "crewd/permissions/boundary.hpp"

#include <algorithm>
#include <array>

namespace crewd::permissions {
namespace {

/// Linux's own limit. Opening a path one step at a time would go past it.
constexpr std::size_t longest_path = 4096;

fs::path without_final_slash(const fs::path& path) {
  return path.has_filename() || !path.has_relative_path() ? path : path.parent_path();
}

/// What cannot be examined keeps its name, and fails when it is opened.
fs::path real_path_of(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return without_final_slash(error ? path.lexically_normal() : real);
}

bool is_link(const fs::path& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored);
}

}  // namespace

bool is_within(const fs::path& path, const fs::path& folder) {
  const std::string& inner = path.native();
  const std::string& outer = folder.native();
  if (outer.empty() || !inner.starts_with(outer)) return false;
  return inner.size() == outer.size() || outer.ends_with('/') || inner[outer.size()] == '/';
}

fs::path repository_of(const Boundary& boundary, fs::path located) {
  std::error_code ignored;
  for (; !is_too_much_to_grant(boundary, located) && located.has_relative_path(); located = located.parent_path()) {
    if (fs::exists(located / ".git", ignored)) return located;
  }
  return {};
}

bool is_too_much_to_grant(const Boundary& boundary, const fs::path& located) {
  constexpr std::array never_granted{"/proc", "/sys", "/dev", "/run", "/var/run"};
  return is_within(real_path_of(boundary.home()), located) ||
         std::ranges::any_of(never_granted, [&](const char* system) { return is_within(located, system); });
}

Result<std::string> Place::read(std::size_t limit) const { return read_beneath(root, relative, limit, Links::refused); }

Result<> Place::write(std::string_view content) const { return write_beneath(root, relative, content, Links::refused); }

Result<Descriptor> Place::open(int flags) const { return open_beneath(root, relative, flags, Links::refused); }

Boundary::Boundary(const fs::path& workspace, fs::path home, const fs::path& task_folder)
    : workspace_(real_path_of(workspace)),
      home_(std::move(home)),
      task_folder_(task_folder.empty() ? "" : real_path_of(task_folder)) {}

void Boundary::set(Folder folder) {
  const auto place = std::ranges::lower_bound(folders_, folder.path, {}, &Folder::path);
  if (place != folders_.end() && place->path == folder.path) {
    *place = std::move(folder);
  } else {
    folders_.insert(place, std::move(folder));
  }
}

void Boundary::add(const fs::path& folder, Access access) {
  fs::path real = real_path_of(folder);
  if (real != folder) {
    for (fs::path step = folder; step.has_relative_path(); step = step.parent_path()) {
      const Folder* around = is_link(step) ? holder(real_path_of(step.parent_path())) : nullptr;
      if (around && around->access == Access::write) return;
    }
  }
  const Folder* around = holder(real);
  if (!around || around->access < access) set({std::move(real), access});
}

void Boundary::grant(const fs::path& folder, Access access) {
  const Folder* around = holder(folder);
  const bool widens = !around || (around->access != Access::hidden && around->access < access);
  if (widens && real_path_of(folder) == folder) set({.path = folder, .access = access, .is_granted = true});
}

void Boundary::hide(const fs::path& folder) { set({real_path_of(folder), Access::hidden}); }

void Boundary::hide_file(const fs::path& file) { set({real_path_of(file), Access::hidden, true}); }

void Boundary::make_read_only() {
  for (Folder& folder : folders_) {
    folder.access = std::min(folder.access, Access::read);
    folder.is_granted = false;
  }
}

const Folder* Boundary::holder(const fs::path& located) const {
  const auto found = std::find_if(folders_.rbegin(), folders_.rend(),
                                  [&](const Folder& folder) { return is_within(located, folder.path); });
  return found == folders_.rend() ? nullptr : &*found;
}

Result<fs::path> Boundary::locate(std::string_view path) const {
  if (path.empty() || path.contains('\0')) return fail("The path must be the name of a file or folder.");
  if (path.size() > longest_path) return fail("The path is over {} bytes.", longest_path);
  const bool from_home = path == "~" || path.starts_with("~/");
  fs::path full = from_home ? fs::path(home_.string().append(path.substr(1))) : workspace_ / path;
  for (const std::string_view name : {"$TASK_DIR", "${TASK_DIR}"}) {
    if (is_within(path, name)) full = task_folder_.string().append(path.substr(name.size()));
  }
  for (const Alias& alias : aliases_) {
    std::error_code ignored;
    const fs::path plain = full.lexically_normal();
    if (!is_within(plain, alias.name) || fs::exists(alias.name, ignored)) continue;
    full = alias.target / plain.lexically_relative(alias.name);
  }
  return real_path_of(full);
}

Result<Place> Boundary::resolve(std::string_view path, Access needed) const {
  CREWD_TRY(const auto& located, locate(path));
  const Folder* folder = holder(located);
  if (!folder) {
    std::error_code ignored;
    fs::path wanted = repository_of(*this, located);
    if (wanted.empty()) wanted = fs::is_directory(located, ignored) ? located : located.parent_path();
    if (is_too_much_to_grant(*this, wanted)) {
      return fail("{} is outside your folders, and {} is too much to ask for as a `folder`. Use $TASK_DIR.",
                  located.string(), wanted.string());
    }
    return fail(
        R"({} is outside your folders. To ask an owner, repeat the call with `folder` set to "{}"{} and a `reason`.)",
        located.string(), wanted.string(),
        needed == Access::read ? ", `readOnly: true` if you will change nothing there," : "");
  }
  if (folder->access == Access::hidden) {
    return fail("{} is private to the gateway, its user or another agent, and cannot be granted.", located.string());
  }
  if (folder->access < needed && folder->is_granted) {
    return fail(
        R"({} is read-only for you. To ask an owner for more, repeat the call with `folder` set to "{}" and a `reason`.)",
        located.string(), folder->path.string());
  }
  if (folder->access < needed) return fail("{} is read-only for you.", located.string());
  return Place{folder->path, located.lexically_relative(folder->path)};
}

}  // namespace crewd::permissions
