#include "verdict.hpp"

#include "crewd/base/text.hpp"

#include "rules.hpp"

namespace crewd::workbench {
namespace {

using Step = CommandVerdict::Step;
using config::ExecMode;

std::string asking_for(const CommandVerdict& verdict, const std::optional<Confirmation>& confirmation) {
  const char* where = verdict.on_host   ? "on the host, outside the sandbox"
                      : verdict.network ? "in the sandbox, with the network"
                                        : "in the sandbox";
  return confirmation ? confirmation->what + ", " + where : std::string("run a command ") + where;
}

}  // namespace

CommandVerdict judge_command(const CommandFacts& facts, const config::Autonomy& autonomy,
                             std::span<const config::CommandRule> rules) {
  const ExecMode mode = autonomy.exec;
  const bool may_use_rules = autonomy.level >= 2 && !facts.sets_env;
  const std::optional<Coverage> coverage = may_use_rules ? coverage_of(facts.line, rules) : std::nullopt;
  if (mode == ExecMode::deny || (mode == ExecMode::allowlist && !coverage)) {
    return {Step::refuse, "tools.exec.mode lets you run only the commands that a standing rule covers."};
  }

  CommandVerdict verdict;
  verdict.on_host = mode == ExecMode::full || facts.wants_host || !facts.sandbox_works;
  verdict.network = verdict.on_host || facts.wants_network || coverage;
  if (verdict.network) verdict.secrets = coverage ? coverage->secrets : secrets_for_programs(facts.line, rules);

  const bool proxy_may_ask = !verdict.network && !facts.names_hosts && mode == ExecMode::sandbox;
  std::optional<Confirmation> confirmation = confirmation_for(facts.line, facts.repositories, autonomy, proxy_may_ask);
  // If the line needs a card anyway, that one covers its pushes too.
  if (confirmation) confirmation = confirmation_for(facts.line, facts.repositories, autonomy);
  if (confirmation) verdict.effects = confirmation->effects;

  const bool rule_would_do = !confirmation && !verdict.on_host && mode != ExecMode::ask_always;
  if (mode == ExecMode::full && !confirmation) {
    verdict.step = Step::record;
    verdict.why = "tools.exec.mode is \"full\"";
  } else if (rule_would_do && coverage) {
    verdict.step = Step::record;
    verdict.why = "rule: " + join(coverage->rules, ", ");
  } else if (!rule_would_do || verdict.network || mode == ExecMode::ask) {
    verdict.step = Step::ask;
    verdict.why = asking_for(verdict, confirmation);
    if (rule_would_do && may_use_rules) verdict.rule_offered = rule_to_offer(facts.line);
  }
  return verdict;
}

}  // namespace crewd::workbench
