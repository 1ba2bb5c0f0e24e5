#include "crewd/agent/places.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/phrases/tasks.hpp"
#include "crewd/routing/routing.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/work/language.hpp"

namespace crewd::agent {
namespace {

bool names_channel(const config::Binding& binding) {
  return binding.peer_kind != config::PeerKind::direct && !binding.peer.empty() && binding.peer != "*";
}

/// Whether a person's message in this channel, heard by this account, would be the agent's.
bool routes_to(const config::Snapshot& config, const config::Account& account, const std::string& conversation,
               std::string_view agent) {
  return account.unusable.empty() && agent_at(config, {account.id, conversation, ""}) == agent;
}

std::optional<chat::Address> channel_on(const config::Snapshot& config, std::string_view agent,
                                        const config::Platform* platform) {
  for (const config::Binding& binding : config.bindings) {
    if (binding.agent != agent || binding.platform != platform || !names_channel(binding)) continue;
    const auto* account =
        config.find_account(binding.account == "*" ? config.default_account_on(*platform) : binding.account);
    if (account != nullptr && account->unusable.empty()) return chat::Address{account->id, binding.peer, ""};
  }
  return std::nullopt;
}

bool is_listed_channel(const config::Snapshot& config, const chat::Address& where) {
  const auto* account = config.find_account(where.account);
  const auto bound = [&](const config::Binding& each) {
    return names_channel(each) && each.peer == where.conversation;
  };
  return account != nullptr &&
         (account->entry_for({where.conversation}) != nullptr || std::ranges::any_of(config.bindings, bound));
}

}  // namespace

const config::Agent* agent_with_role(const config::Snapshot& config, std::string_view role) {
  const auto found = std::ranges::find(config.agents, role, &config::Agent::role);
  return found == config.agents.end() || role.empty() ? nullptr : &*found;
}

const config::Agent* agent_called(const config::Snapshot& config, std::string_view name) {
  name = trim(name);
  const std::string wanted = lower(name.starts_with('@') ? name.substr(1) : name);
  if (const auto* agent = config.find_agent(wanted)) return agent;
  const auto named = std::ranges::find(config.agents, wanted, [](const auto& agent) { return lower(agent.name); });
  return named == config.agents.end() ? agent_with_role(config, wanted) : &*named;
}

std::string agent_at(const config::Snapshot& config, const chat::Address& where) {
  const auto* account = config.find_account(where.account);
  if (account == nullptr) return {};
  const auto* binding = routing::find_binding(config, *account, chat::Kind::channel, where.conversation, "");
  return binding != nullptr ? binding->agent : config.default_agent;
}

std::optional<chat::Address> channel_of(const config::Snapshot& config, std::string_view agent,
                                        const chat::Address& near) {
  if (const auto* account = config.find_account(near.account)) return channel_on(config, agent, account->platform);
  for (const config::Account& account : config.accounts) {
    if (auto channel = channel_on(config, agent, account.platform)) return channel;
  }
  return std::nullopt;
}

chat::Address seat_of(const config::Snapshot& config, std::string_view agent, const chat::Address& where) {
  const auto* here = config.find_account(where.account);
  if (here == nullptr || routes_to(config, *here, where.conversation, agent)) return where;
  const auto serves = [&](const config::Account& account) {
    return account.platform == here->platform && account.unusable.empty() &&
           account.entry_for({where.conversation}) != nullptr;
  };
  for (const config::Account& account : config.accounts) {
    if (serves(account) && routes_to(config, account, where.conversation, agent)) {
      return {account.id, where.conversation, where.thread};
    }
  }
  // A guest speaks through the app of its own channel, not through that of whoever called it in.
  const auto home = channel_on(config, agent, here->platform);
  if (home && serves(*config.find_account(home->account))) return {home->account, where.conversation, where.thread};
  return where;
}

chat::Address workplace_of(const config::Snapshot& config, std::string_view agent, const chat::Address& near) {
  if (auto channel = channel_of(config, agent, near)) return *channel;
  // Its channel may be on another platform, but what is asked in the local chat stays there.
  for (const config::Platform* platform : config::platforms()) {
    if (auto channel = near.account == config::local_account ? std::nullopt : channel_on(config, agent, platform))
      return *channel;
  }
  if (is_listed_channel(config, near)) return seat_of(config, agent, {near.account, near.conversation, ""});
  return channel_of(config, agent, {.account = config::local_account}).value_or(chat::Address{});
}

Workplace workplace_for(store::Transaction& tx, work::Audiences& audiences, const config::Snapshot& config,
                        std::string_view agent, work::Id work, const chat::Address& near) {
  const chat::Address usual = workplace_of(config, agent, near);
  const Result<> passes = audiences.may_show(tx, work, usual);
  if (passes) return {usual};
  const chat::Language in = work::language_of(tx.db(), work);
  return {near.conversation.empty() ? workplace_of(config, agent, {.account = config::local_account})
                                    : seat_of(config, agent, {near.account, near.conversation, ""}),
          phrases::works_here(in, agent, phrases::retell(in, passes.error().message))};
}

queue::Wake wake_in(const config::Snapshot& config, std::string_view agent, const chat::Address& thread) {
  const auto* account = config.find_account(thread.account);
  const auto* binding = account != nullptr
                            ? routing::find_binding(config, *account, chat::Kind::channel, thread.conversation, "")
                            : nullptr;
  return {.agent = std::string(agent),
          .session = routing::SessionKey::at(config.sessions, agent, config::platform_of(thread.account),
                                             {thread.conversation, thread.thread}),
          .reply_to = thread,
          .at_home = binding != nullptr && binding->agent == agent && binding->peer == thread.conversation};
}

}  // namespace crewd::agent
