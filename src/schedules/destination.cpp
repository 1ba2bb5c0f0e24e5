#include "crewd/schedules/destination.hpp"

#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/routing/routing.hpp"

namespace crewd::schedules {
namespace {

/// Channels are configured by id, so a name is known only as the desk of the agent that the channel is bound to.
std::optional<chat::Address> desk_called(const config::Snapshot& config, std::string_view name,
                                         const config::Account& account) {
  for (const config::Agent& agent : config.agents) {
    if (equal_ignoring_case(agent.desk, name)) return agent::channel_of(config, agent.id, {.account = account.id});
  }
  return std::nullopt;
}

bool is_crews_channel(const config::Snapshot& config, const chat::Address& where) {
  const config::Account& account = *config.find_account(where.account);
  const auto* binding = routing::find_binding(config, account, chat::Kind::channel, where.conversation, "");
  const bool named = account.channels_by_id.contains(where.conversation) ||
                     (binding != nullptr && binding->peer == where.conversation);
  return named && !routing::refuse_conversation(account, {.id = where.conversation});
}

}  // namespace

Result<chat::Address> destination_of(const config::Snapshot& config, std::string_view agent, std::string_view target,
                                     std::string_view account_id) {
  const auto own = agent::channel_of(config, agent, {});
  const std::string through = !account_id.empty() ? lower(account_id) : own ? own->account : config.default_account;
  const config::Account* account = config.find_account(through);
  if (account == nullptr || !account->unusable.empty()) return fail(R"(No account "{}" is running.)", through);

  std::string_view bare = trim(target.substr(target.rfind(':') + 1));
  if (bare.starts_with('#')) bare.remove_prefix(1);
  const std::string id = upper(bare);
  if (contains_ignoring_case(account->owners, id)) return chat::Address{account->id, id, ""};
  for (const auto& where : {std::optional(chat::Address{account->id, id, ""}), desk_called(config, bare, *account)}) {
    if (!where) continue;
    chat::Address seat = account_id.empty() ? agent::seat_of(config, agent, *where) : *where;
    if (is_crews_channel(config, seat)) return seat;
  }
  return fail(R"("{}" is neither a channel in the crew's config nor an owner. Use "channel:<id>" or "user:<id>".)",
              target);
}

Result<std::string> session_called(std::string_view agent, std::string_view name) {
  constexpr std::size_t longest_session_name = 500;
  if (name.size() > longest_session_name) return fail("The session's name is over {} bytes.", longest_session_name);
  const std::string own = fmt::format("agent:{}:", agent);
  std::string key = lower(trim(name));
  if (key.starts_with(own)) return key;
  if (key.empty() || key.starts_with("agent:")) return fail(R"("{}" is not a session of {}.)", name, agent);
  return own + key;
}

}  // namespace crewd::schedules
