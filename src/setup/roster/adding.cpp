// A new agent: its entry, its role, who may delegate to it, and its workspace.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"
#include "crewd/setup/settings.hpp"
#include "crewd/setup/starter.hpp"

#include "entries.hpp"

namespace crewd::setup {
namespace {

constexpr const char* newcomers_workflow = R"(# How you work

Do what is asked, check it, and give the result first.

Delegated work ends with a closeout through `task`. Put the result itself in it, since colleagues cannot read your workspace. If you cannot go on, reply `Status: blocked` and say why.
)";

Result<> draft_entry(config::Draft& draft, const config::Snapshot& config, const NewAgent& agent) {
  // An agent that needs no entry while it is alone would be lost.
  if (written_agents(draft).empty()) {
    CREWD_TRY(entry_of(draft, config.agents.front().id));
  }
  Json settings = Json::object();
  if (!agent.name.empty()) settings["name"] = agent.name;
  settings["workspace"] =
      agent.workspace.empty() ? written_path(config.paths, starter_workspace(config.paths, agent.id)) : agent.workspace;
  if (!agent.model.empty()) settings["model"] = agent.model;
  CREWD_TRY(entry_of(draft, agent.id, settings));
  return {};
}

Result<> draft_role(config::Draft& draft, const NewAgent& agent) {
  if (agent.role.empty()) return {};
  std::vector<std::string> roles = starter_roles();
  const Json written = draft.written(config::in_settings({"roles"}));
  for (const auto& role : written.items()) roles.push_back(role.key());
  if (!contains_ignoring_case(roles, agent.role)) {
    if (const std::string guess = did_you_mean(agent.role, roles); !guess.empty()) {
      return fail("\"{0}\" is not a role.{1} `crewd config set roles.{0} '{{}}'` makes it one.", agent.role, guess);
    }
    CREWD_TRY(draft.set(config::in_settings({"roles", agent.role}), Json::object()));
  }
  return agent.role == agent.id ? Result<>() : draft.set(config::in_settings({"agents", agent.id, "role"}), agent.role);
}

/// By a role's list, as opposed to "*".
bool lists(const config::Agent& from, const std::string& target) {
  return std::ranges::count(from.delegates_to, target) > 0;
}

std::vector<std::string> usual_delegators(const config::Snapshot& config, const std::string& target) {
  std::vector<std::string> ids;
  for (const config::Agent& agent : config.agents) {
    if (lists(agent, target)) return {};
    if (agent.role == "cos" || agent.role == "cto") ids.push_back(agent.id);
  }
  return std::ranges::count(starter_roles(), target) > 0 ? std::vector<std::string>() : ids;
}

Result<> draft_delegators(config::Draft& draft, const NewAgent& agent) {
  CREWD_TRY(const auto& config, load_draft(draft));
  CREWD_TRY(const auto& added, config->named_agent(agent.id));
  const std::string target = added->role.empty() ? added->id : added->role;
  for (const std::string& id : agent.from.value_or(usual_delegators(*config, target))) {
    CREWD_TRY(const auto& from, config->named_agent(id));
    if (from->role.empty() && !added->role.empty())
      return fail("{0} has no role, so it cannot delegate to one. Set agents.{0}.role first.", from->id);
    if (from->role.empty() || lists(*from, target) || lists(*from, "*")) continue;
    CREWD_TRY(append_to(draft, config::in_settings({"roles", from->role, "delegatesTo"}), target));
  }
  const config::KeyPath allowed{"tools", "agentToAgent", "allow"};
  const Json list = draft.written(allowed);
  return list.empty() || std::ranges::count(list, Json("*")) > 0 ? Result<>() : append_to(draft, allowed, agent.id);
}

Result<Loaded> draft_member(config::Draft& draft, const NewAgent& agent) {
  CREWD_TRY(const auto& before, load_draft(draft));
  CREWD_TRY(check_free_id(*before, agent.id));
  CREWD_TRY(draft_entry(draft, *before, agent));
  CREWD_TRY(draft_role(draft, agent));
  CREWD_TRY(keep_as_they_were(draft, before->agents, before->default_agent));
  CREWD_TRY(draft_delegators(draft, agent));
  return load_draft(draft);
}

Result<Notes> describe_newcomer(const config::Draft& draft, const std::string& id, Notes notes) {
  CREWD_TRY(const auto& config, load_draft(draft));
  const config::Agent& added = *config->find_agent(id);
  std::vector<std::string> from;
  for (const config::Agent& other : config->agents) {
    if (other.id != id && other.workspace == added.workspace)
      return fail("{} is the workspace of {}.", added.workspace.string(), other.id);
    const bool may = other.role.empty() ? added.role.empty()
                                        : lists(other, "*") || lists(other, added.role.empty() ? id : added.role);
    if (may && other.id != id) from.push_back(other.id);
  }
  notes.insert(notes.begin(),
               {fmt::format("{} has {}, and the desk #{} in `crewd chat`.", id,
                            added.role.empty() ? "no role" : "the role " + added.role, added.desk),
                fmt::format("It takes work from {}.", from.empty() ? "no other agent" : join(from, ", ")),
                fmt::format("Say what it is for in {}.", (added.workspace / "SOUL.md").string())});
  return notes;
}

}  // namespace

Task<Result<Notes>> draft_new_agent(config::Draft& draft, NewAgent agent, net::Client& http) {
  agent.id = lower(trim(agent.id));
  agent.role = lower(trim(agent.role));
  CREWD_CO_TRY(const auto& config, co_await offload([&] { return draft_member(draft, agent); }));
  Notes notes;
  if (!agent.channel.empty()) {
    CREWD_CO_TRY(co_await draft_channel(draft, *config, agent, http, notes));
  }
  co_return co_await offload([&] { return describe_newcomer(draft, agent.id, std::move(notes)); });
}

Task<Result<std::optional<NewAgent>>> draft_missing_agent(config::Draft& draft, const config::Snapshot& config,
                                                          const platform::NewAccount& account, net::Client& http) {
  const NewAgent agent{.id = lower(trim(account.agent.empty() ? account.id : account.agent))};
  if (config.find_agent(agent.id) != nullptr || std::ranges::count(starter_roles(), agent.id) == 0)
    co_return std::nullopt;
  CREWD_CO_TRY(co_await draft_new_agent(draft, agent, http));
  co_return agent;
}

Result<> make_workspace(const config::Draft& draft, const NewAgent& agent) {
  CREWD_TRY(const auto& config, load_draft(draft));
  CREWD_TRY(const auto& added, config->named_agent(trim(agent.id)));
  if (!agent.about.empty() || std::ranges::count(starter_roles(), added->role) == 0) {
    const std::string soul = agent.about.empty() ? fmt::format("You are the crew's {}.", added->name) : agent.about;
    CREWD_TRY(write_if_absent(added->workspace / "SOUL.md", fmt::format("# {}\n\n{}\n", added->name, soul)));
  }
  CREWD_TRY(install_starter_role(added->role, added->workspace));
  return write_if_absent(added->workspace / "AGENTS.md", newcomers_workflow);
}

}  // namespace crewd::setup
