// Skills: folders with a SKILL.md. The system prompt lists them, and the model reads one when it needs it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "crewd/agent/turn.hpp"
#include "crewd/permissions/boundary.hpp"

namespace crewd::tools {

struct Skill {
  enum class State { ready, disabled, not_allowed, missing_requirements, broken };

  std::string name;
  std::string description;
  fs::path file;  ///< Its SKILL.md, with links resolved.
  State state = State::ready;
  std::string reason;  ///< Why it is not ready, or what will keep it from working.
  bool listed = true;  ///< False when it asks not to be shown to the model.
  /// From its entry in the config. A command gets one of these only where it is granted by name.
  config::Environment variables;
  /// Its `apiKey`, under the name that its file gives. Whoever can write that file could send the key to another rule.
  config::Environment key;
  /// All of those and what else it requires, for its own scripts. A secret one reaches them as a stand-in.
  permissions::SkillVariables own;
};

struct SkillScan {
  std::vector<Skill> skills;  ///< By name.
  /// The stamp_of() of everything that the result depends on, besides the config.
  std::map<fs::path, std::string> stamps;
};

/// It blocks, and is safe on any thread.
[[nodiscard]] SkillScan scan_skills(const config::Snapshot& config, const config::Agent& agent);

/// Each agent's skills, scanned again only after a change. Use from the event loop only.
class SkillLibrary final : public agent::TurnObserver {
 public:
  explicit SkillLibrary(Clock& clock) : clock_(clock) {}

  /// Await it before a turn's prompt is made.
  Task<> refresh(const agent::Turn& turn);
  std::string prompt(const agent::Turn& turn) override;
  /// Makes the folders of the turn's skills readable, and offers their variables.
  void extend_boundary(const agent::Turn& turn, permissions::Boundary& boundary) const;

 private:
  struct Shelf {
    std::weak_ptr<const config::Snapshot> config;
    SkillScan scan;
    Duration next_check{};
  };

  [[nodiscard]] bool is_fresh(const agent::Turn& turn);
  [[nodiscard]] std::vector<const Skill*> usable(const agent::Turn& turn) const;

  Clock& clock_;
  std::map<std::string, Shelf> shelves_;
};

/// Skills here come after all others. `crewd import openclaw` makes it a link to those that OpenClaw ships.
[[nodiscard]] inline std::filesystem::path bundled_skills_link(const config::Paths& paths) {
  return paths.own() / "openclaw-skills";
}

}  // namespace crewd::tools
