// An agent's boundary: the folders that one turn can reach. File tools and the sandbox both follow from it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/agent/tool.hpp"
#include "crewd/base/files.hpp"

namespace crewd::permissions {

enum class Access { hidden, read, write };

/// A path with its links resolved, and what holds beneath it unless a deeper Folder says otherwise.
struct Folder {
  fs::path path;
  Access access = Access::hidden;
  bool is_file = false;
  bool is_granted = false;  ///< So an owner may be asked for more.
};

/// A file inside a boundary. Its methods follow no link, so nothing can be swapped in after the check. They block,
/// and are safe on any thread.
struct Place {
  fs::path root;
  fs::path relative;

  [[nodiscard]] fs::path path() const { return (root / relative).lexically_normal(); }
  [[nodiscard]] Result<std::string> read(std::size_t limit) const;
  /// Replaces the file in one step, and creates its folder.
  [[nodiscard]] Result<> write(std::string_view content) const;
  [[nodiscard]] Result<Descriptor> open(int flags) const;
};

/// What a skill's entry in the config holds for its scripts.
struct SkillVariables {
  std::string name;  ///< The entry's.
  fs::path folder;
  config::Environment plain;
  config::Environment secret;
};

class Boundary {
 public:
  /// A second name for a folder, which holds while nothing of that name exists.
  struct Alias {
    fs::path name;
    fs::path target;
  };

  /// Starts with nothing in reach.
  Boundary(const fs::path& workspace, fs::path home, const fs::path& task_folder = {});

  /// Opens a folder, even one inside a hidden folder. It never narrows access, and it ignores a path that leads
  /// through a writable folder, so that a link which the agent made cannot widen the boundary.
  void add(const fs::path& folder, Access access);
  /// A folder was granted under its real name. If that now leads elsewhere, or into something hidden, it is void.
  void grant(const fs::path& folder, Access access);
  /// Hides it wherever it is nested, whether or not it exists yet.
  void hide(const fs::path& folder);
  void hide_file(const fs::path& file);
  void alias(fs::path name, fs::path target) { aliases_.push_back({std::move(name), std::move(target)}); }
  /// Variables that a command can be granted by name, as the gateway's can. They never replace the gateway's.
  void offer(const config::Environment& variables) { variables_.insert(variables.begin(), variables.end()); }
  void offer(SkillVariables skill) { skills_.push_back(std::move(skill)); }
  /// Nothing stays writable.
  void make_read_only();

  /// A path as a model wrote it (from the workspace, from `~` or `$TASK_DIR`, or absolute) as a full path without
  /// links.
  [[nodiscard]] Result<fs::path> locate(std::string_view path) const;
  /// The deepest folder that holds a located path; null when it is outside them all.
  [[nodiscard]] const Folder* holder(const fs::path& located) const;
  /// The error is for the model, and says how to ask for the folder.
  [[nodiscard]] Result<Place> resolve(std::string_view path, Access needed) const;

  [[nodiscard]] const fs::path& workspace() const { return workspace_; }
  [[nodiscard]] const fs::path& home() const { return home_; }
  [[nodiscard]] const fs::path& task_folder() const { return task_folder_; }
  /// Each comes before those nested in it.
  [[nodiscard]] const std::vector<Folder>& folders() const { return folders_; }
  [[nodiscard]] const std::vector<Alias>& aliases() const { return aliases_; }
  [[nodiscard]] const config::Environment& variables() const { return variables_; }
  [[nodiscard]] const std::vector<SkillVariables>& skills() const { return skills_; }

 private:
  void set(Folder folder);

  fs::path workspace_;
  fs::path home_;
  fs::path task_folder_;
  std::vector<Folder> folders_;
  std::vector<Alias> aliases_;
  config::Environment variables_;
  std::vector<SkillVariables> skills_;
};

/// Whether `path` is `folder` or lies beneath it, by their names alone.
[[nodiscard]] bool is_within(const fs::path& path, const fs::path& folder);

/// The top of the git repository that holds a located path; empty for none. The home folder is never one.
[[nodiscard]] fs::path repository_of(const Boundary& boundary, fs::path located);
/// The home folder, what holds it, and the system's own.
[[nodiscard]] bool is_too_much_to_grant(const Boundary& boundary, const fs::path& located);

/// `<state>/shared`. Every agent can read it, also as `~/.openclaw/shared` and as `shared` in its workspace.
[[nodiscard]] fs::path handbook_folder(const config::Paths& paths);

/// Stands in for the workspace as the place of attachments that are too private for it.
[[nodiscard]] fs::path private_files_of(const agent::Turn& turn);

/// Hears of each call that can change files.
class ChangeWatcher {
 public:
  virtual ~ChangeWatcher() = default;
  virtual Task<> before_change(const agent::Turn& turn, const Boundary& boundary, std::vector<fs::path> folders) = 0;
  virtual void after_change(const agent::Turn& turn) = 0;
  /// What an owner should know before a folder is made writable; empty for nothing.
  virtual Task<std::string> caveat(const Boundary& boundary, fs::path folder) = 0;
};

/// Another program that wants to carry out a call itself. The tool judges the call, and then leaves the act to it.
struct StandIn {
  std::vector<std::string> files;  ///< All that a file tool's call touches. Empty for a command.
  std::function<Task<agent::ToolResult>()> act;
};

/// Use from the event loop only.
class Boundaries {
 public:
  using Extension = std::function<void(const agent::Turn&, Boundary&)>;

  explicit Boundaries(store::Database& db) : db_(db) {}

  /// How another module adds folders, such as a discussion's or a skill's. It runs for each call that needs a boundary.
  void extend(Extension extension) { extensions_.push_back(std::move(extension)); }
  /// The workspace, the task's folder, the handbook, granted folders and the extensions'; our state and other
  /// workspaces are hidden.
  [[nodiscard]] Boundary of(const agent::Turn& turn) const;

  ChangeWatcher* watcher = nullptr;
  /// May refuse a call that is about to work at these located paths. The error is for the model.
  std::function<Task<Result<>>(const agent::Call&, const Boundary&, std::vector<fs::path>)> guard;
  std::function<std::optional<StandIn>(const agent::Call&)> stand_in = [](const agent::Call&) { return std::nullopt; };

 private:
  store::Database& db_;
  std::vector<Extension> extensions_;
};

/// A task has closed. Where it has no thread in which to be reopened, its grants end.
void end_task_grants(store::Transaction& tx, std::string_view session);

/// Removes those that have been empty for a day. It blocks.
void prune_task_folders(const config::Paths& paths);

/// The gateway's state, every workspace, and the user's credentials.
void hide_what_is_private(Boundary& boundary, const config::Snapshot& config);

}  // namespace crewd::permissions
