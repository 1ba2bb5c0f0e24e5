// Changes to openclaw.json, crewd.json and the files that they include: made in memory, checked, and only then saved.
// Comments, layout and `${VAR}` references stay as they are. It blocks on files, and is safe on any one thread.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/base/result.hpp"
#include "crewd/config/key_path.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::config {

struct Node;
struct Snapshot;

/// JSON5, or else the text itself as a string. Text that opens a list or an object must be one.
[[nodiscard]] Result<Json> parse_value(std::string_view text);

/// For a Draft, the same path in crewd.json. That file is made by the first change to it.
[[nodiscard]] KeyPath in_settings(const KeyPath& path);

class Draft {
 public:
  using Texts = std::map<std::filesystem::path, std::string>;

  /// One change. Secrets are masked throughout.
  struct Step {
    std::string file;
    std::string summary;  ///< `set gateway.port to 1234 (was 18789)`
    std::string before;   ///< The file's whole text.
    std::string after;
  };

  struct Checked {
    std::shared_ptr<const Snapshot> snapshot;
    std::vector<std::string> new_warnings;
  };

  [[nodiscard]] static Result<Draft> open(Paths paths, Environment environment);

  /// Paths may use either spelling of a renamed key; this gives the one that the file uses.
  [[nodiscard]] Result<KeyPath> spelled(const KeyPath& path) const;
  /// As it is written, with references to variables unfilled and secrets in the clear. Null when it is not set.
  [[nodiscard]] Json written(const KeyPath& path) const;

  /// Makes the sections that lead to it. In a list, the position after the last appends.
  Result<> set(const KeyPath& path, const Json& value);
  Result<> unset(const KeyPath& path);
  Result<> prepend(const KeyPath& list, const Json& value);
  /// Gives a member of an object another key, where it stands.
  Result<> rename(const KeyPath& path, const std::string& key);
  /// A JSON merge patch: objects merge, null removes, and anything else replaces.
  Result<> merge(const KeyPath& path, const Json& patch);

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  /// Every file as it would be saved, and the same with its secrets masked.
  [[nodiscard]] const Texts& texts() const { return texts_; }
  [[nodiscard]] Texts masked_texts() const;
  /// Loads the result, which runs its secret helpers. Fails if a changed setting is unknown or cannot be used.
  [[nodiscard]] Result<Checked> check() const;

  /// Copies each file that will change to `<file>.bak-before-<label>-<YYYYMMDD>`, and replaces no earlier copy.
  [[nodiscard]] Result<std::vector<std::filesystem::path>> back_up(std::string_view label) const;
  /// Follows links and keeps modes. Refuses if someone else has changed one of the files since open().
  Result<> save() const;
  /// Undoes save(), on the same terms.
  Result<> roll_back() const;

 private:
  enum class Action { set, unset, prepend, rename };

  Draft(Paths paths, Environment environment) : paths_(std::move(paths)), environment_(std::move(environment)) {}
  [[nodiscard]] Result<std::shared_ptr<const Node>> read(const Texts& texts, bool settings) const;
  Result<> change(Action action, const KeyPath& wanted, const Json& value);

  Paths paths_;
  Environment environment_;
  Environment filled_environment_;  ///< With the variables of .env files.
  Texts original_;
  Texts texts_;
  std::shared_ptr<const Node> tree_;  ///< Of `texts_`, with includes merged.
  std::shared_ptr<const Node> settings_;
  std::vector<Step> steps_;
  std::vector<std::pair<std::string, std::string>> changes_;  ///< The file and the path of what has been set.
};

}  // namespace crewd::config
