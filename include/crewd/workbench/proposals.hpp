// The folders and standing rules that work done without a sandbox would need inside one. It blocks on the file system.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/permissions/grants.hpp"

namespace crewd::workbench {

struct Proposal {
  enum class Kind { folder, rule };

  std::string agent;
  Kind kind = Kind::folder;
  std::string subject;

  auto operator<=>(const Proposal&) const = default;
};

class Needs {
 public:
  explicit Needs(const config::Snapshot& config) : config_(config) {}

  void note_call(const std::string& agent, std::string_view tool, const Json& arguments);
  /// Instructions in prose: the paths that they name, and the commands that they put in backticks.
  void note_text(const std::string& agent, std::string_view text);

  /// What an owner could grant and has not, with the number of its uses.
  [[nodiscard]] std::map<Proposal, int> proposals(store::Database& db) const;

 private:
  void note_command(const std::string& agent, std::string_view command);
  void note_path(const std::string& agent, std::string_view written);
  void note(Proposal proposal);

  const config::Snapshot& config_;
  std::map<Proposal, int> uses_;
};

void grant(store::Transaction& tx, const Proposal& proposal, std::string_view granted_by);

}  // namespace crewd::workbench
