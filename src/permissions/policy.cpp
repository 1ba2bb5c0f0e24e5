#include "crewd/permissions/policy.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/base/wildcard.hpp"
#include "crewd/config/autonomy.hpp"
#include "crewd/config/tool_policy.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/routing/routing.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/work/tool_limits.hpp"

namespace crewd::permissions {
namespace {

constexpr auto never_for_subagents = std::to_array<std::string_view>(
    {"automations", "board", "cron", "delegate", "message", "session_status", "sessions_send", "task"});
constexpr auto tools_at_level_zero = std::to_array<std::string_view>(
    {"read", "memory_search", "memory_get", "web_search", "sessions_list", "sessions_history", "session_status"});

bool rule_allows(const config::ToolRule& rule, std::string_view tool) {
  // A config written for OpenClaw cannot name `delegate`, and says what it wants of it through `sessions_send`.
  const auto names_it = [&](const std::vector<std::string>& list) {
    return matches_any_wildcard(list, tool) || (tool == "delegate" && matches_any_wildcard(list, "sessions_send"));
  };
  if (names_it(rule.deny)) return false;
  return rule.allow.empty() || names_it(rule.allow) ||
         (tool == "apply_patch" && matches_any_wildcard(rule.allow, "write"));
}

bool rules_allow(const config::ToolRules& rules, std::string_view tool) {
  return std::ranges::all_of(rules, [&](const config::ToolRule& rule) { return rule_allows(rule, tool); });
}

/// Empty when there is no such entry.
std::optional<bool> entry_allows(const config::KeyedToolRules& entries, std::string_view key, std::string_view tool) {
  const auto entry = entries.find(lower(key));
  return entry == entries.end() ? std::nullopt : std::optional(rules_allow(entry->second, tool));
}

std::string policy_model(const agent::Turn& turn) {
  const std::string& chosen = turn.first().model.empty() ? turn.session.model : turn.first().model;
  if (!chosen.empty()) {
    if (const auto model = turn.config->find_model(*turn.agent(), chosen)) return model->ref();
  }
  return turn.agent()->models.front().ref();
}

bool model_allows(const config::KeyedToolRules& by_model, const agent::Turn& turn, std::string_view tool) {
  if (by_model.empty()) return true;
  const std::string model = policy_model(turn);
  const bool by_provider = entry_allows(by_model, model.substr(0, model.find('/')), tool).value_or(true);
  return entry_allows(by_model, model, tool).value_or(by_provider);
}

bool sender_allows(const config::KeyedToolRules& by_sender, const std::string& id, const std::string& name,
                   std::string_view tool) {
  if (by_sender.empty()) return true;
  if (const auto own = by_sender.find("id:" + id); own != by_sender.end()) return rules_allow(own->second, tool);
  // People choose their own names, so an entry for a name cannot lift the limits on everyone.
  return entry_allows(by_sender, "name:" + name, tool).value_or(true) &&
         entry_allows(by_sender, "*", tool).value_or(true);
}

bool senders_allow(const config::KeyedToolRules& by_sender, const agent::Turn& turn, std::string_view tool) {
  return std::ranges::all_of(turn.wakes, [&](const queue::Item& wake) {
    return sender_allows(by_sender, wake.sender, wake.sender_name, tool);
  });
}

/// A channel in which nothing has been heard has no name yet. An owner's DM may be known by the owner's id alone.
bool may_be_listed_by_name(const config::Account& account, const chat::Conversation& conversation) {
  return conversation.kind == chat::Kind::channel && conversation.name.empty() &&
         !account.channels_by_id.contains(conversation.id) && !config::has_id(account.owners, conversation.id);
}

/// Work can outlive its account's name. It is then held to the rules that every account sets for its channel.
template <class Test>
bool channel_rules_pass(const config::Snapshot& config, const std::string& account_id,
                        const chat::Conversation& conversation, const Test& test) {
  if (account_id.empty()) return true;
  const auto passes = [&](const config::Account& account) -> bool {
    if (conversation.kind == chat::Kind::direct) {
      const auto* entry =
          account.direct_rules.empty() ? nullptr : account.entry_for({.id = conversation.id, .is_direct = true});
      return entry == nullptr || test(*entry);
    }
    const auto entry_passes = [&](const auto& entry) { return test(entry.second); };
    const auto server_passes = [&](const auto& entry) {
      return test(entry.second.others) && std::ranges::all_of(entry.second.by_name, entry_passes);
    };
    if (!test(routing::rules_for(account, conversation))) return false;
    return !may_be_listed_by_name(account, conversation) ||
           (std::ranges::all_of(account.channels_by_name, entry_passes) &&
            (!account.platform->layout.lists_teams || std::ranges::all_of(account.inside, server_passes)));
  };
  const config::Account* own = config.find_account(account_id);
  return own != nullptr ? passes(*own) : std::ranges::all_of(config.accounts, passes);
}

template <class Test>
bool channel_limits_pass(const config::Snapshot& config, const std::string& account_id,
                         const chat::Conversation& conversation, const Test& test) {
  return channel_rules_pass(config, account_id, conversation,
                            [&](const config::ChannelRules& rules) { return !rules.tools || test(*rules.tools); });
}

const chat::Address& place_of_work(const agent::Turn& turn) {
  return turn.reply_to().conversation.empty() ? turn.session.address : turn.reply_to();
}

chat::Conversation conversation_of_work(const agent::Turn& turn) {
  return {place_of_work(turn).conversation, turn.session.conversation_name, turn.session.conversation_kind,
          turn.place.team, turn.place.team_name};
}

/// The limits on a request's sender and channel, in work that has been handed on to `turn`.
bool request_allows(store::Database& db, const work::Work& request, const agent::Turn& turn, std::string_view tool) {
  const auto allows_sender = [&](const config::ToolScope& scope) {
    return sender_allows(scope.by_sender, request.sender, request.sender_name, tool);
  };
  const auto& agents = turn.config->tool_policy->agents;
  const auto agent_allows = [&](const std::string& id) {
    const auto found = agents.find(id);
    return found == agents.end() || std::ranges::all_of(found->second.scopes, allows_sender);
  };
  const auto channel_allows = [&](const config::ToolScope& scope) {
    return rules_allow(scope.always, tool) && allows_sender(scope);
  };
  chat::Conversation where{request.thread.conversation, request.conversation_name, request.conversation_kind};
  const bool has_teams = config::platform_of(request.thread.account).layout.lists_teams;
  if ((where.name.empty() || has_teams) && where.kind == chat::Kind::channel)
    where = intake::known_conversation(db, where.id);
  return agent_allows(request.agent) && agent_allows(turn.session.agent) &&
         channel_limits_pass(*turn.config, request.thread.account, where, channel_allows);
}

bool session_allows(const config::AgentTools& tools, const agent::Session& session, std::string_view tool) {
  const bool is_main = routing::SessionKey(session.key).is_main();
  if (!rules_allow(is_main ? tools.in_main_session : tools.in_other_sessions, tool)) return false;
  return !session.is_subagent() ||
         (std::ranges::count(never_for_subagents, tool) == 0 && rules_allow(tools.in_subagents, tool));
}

}  // namespace

bool channel_allows_skill(const agent::Turn& turn, std::string_view skill) {
  const auto lists_it = [&](const config::ChannelRules& rules) {
    return !rules.skills || contains_ignoring_case(*rules.skills, skill);
  };
  return channel_rules_pass(*turn.config, place_of_work(turn).account, conversation_of_work(turn), lists_it);
}

store::Schema policy_schema() {
  return {"tools.askers", {R"(
    CREATE TABLE askers(
      session TEXT, agent TEXT, sender TEXT, sender_name TEXT, account TEXT, conversation TEXT, name TEXT,
      kind INTEGER, PRIMARY KEY(session, agent, sender, sender_name, account, conversation)) WITHOUT ROWID;
  )"}};
}

bool may_use(store::Database& db, const agent::Turn& turn, std::string_view tool) {
  const auto requests_allow = [&](const queue::Item& wake) {
    // The policy has covered a message's own sender and channel.
    if (wake.origin == queue::Origin::person || wake.origin == queue::Origin::outside_bot) return true;
    return work::jobs_allow(db, wake.work, tool) &&
           std::ranges::all_of(work::requests_behind(db, wake.work),
                               [&](const work::Work& request) { return request_allows(db, request, turn, tool); });
  };
  return policy_allows(turn, tool) && std::ranges::all_of(turn.wakes, requests_allow);
}

bool policy_allows(const agent::Turn& turn, std::string_view tool) {
  const auto& agents = turn.config->tool_policy->agents;
  const auto own = agents.find(turn.session.agent);
  if (own == agents.end()) return false;
  if (turn.config->autonomies->of(turn.session.agent).level == 0 && std::ranges::count(tools_at_level_zero, tool) == 0)
    return false;
  const auto scope_allows = [&](const config::ToolScope& scope) {
    return rules_allow(scope.always, tool) && model_allows(scope.by_model, turn, tool) &&
           senders_allow(scope.by_sender, turn, tool);
  };
  return std::ranges::all_of(own->second.scopes, scope_allows) && session_allows(own->second, turn.session, tool) &&
         channel_limits_pass(*turn.config, place_of_work(turn).account, conversation_of_work(turn), scope_allows);
}

}  // namespace crewd::permissions
