// Where a command stands on the ladder, and what it is given. A pure function.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "confirm.hpp"

namespace crewd::workbench {

struct CommandFacts {
  CommandLine line;
  Repositories repositories;
  bool wants_network = false;
  bool wants_host = false;
  bool sets_env = false;
  bool sandbox_works = true;
  bool names_hosts = false;  ///< They may take a card of their own.
};

struct CommandVerdict {
  enum class Step {
    run,     ///< L1
    record,  ///< L2, or on the host under `tools.exec.mode: "full"`.
    ask,     ///< L3
    refuse,
  };
  Step step = Step::run;
  /// For the audit, what allows it; for the card, what is asked; for the model, why it is refused.
  std::string why;
  bool on_host = false;
  bool network = false;  ///< All of it, and not only the proxy.
  std::vector<std::string> secrets;
  Effects effects;  ///< What its card covers, so that the proxy does not ask again.
  std::optional<std::string> rule_offered;
};

[[nodiscard]] CommandVerdict judge_command(const CommandFacts& facts, const config::Autonomy& autonomy,
                                           std::span<const config::CommandRule> rules);

}  // namespace crewd::workbench
