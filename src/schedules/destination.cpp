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
  const auto is_named = [&](const std::string& id) {
    return !id.empty() && (account.channels_by_id.contains(id) || (binding != nullptr && binding->peer == id));
  };
  const bool named = is_named(where.conversation) || is_named(account.platform->parent_of(where.conversation));
  return named && !routing::refuse_conversation(account, {.id = where.conversation});
}

}  // namespace

Result<chat::Address> destination_of(const config::Snapshot& config, std::string_view agent, std::string_view target,
                                     const config::Platform* platform, std::string_view account_id,
                                     const Paired* paired) {
  const std::string usual = platform != nullptr ? config.default_account_on(*platform) : "";
  const auto own = agent::channel_of(config, agent, {.account = usual});
  std::string through = own ? own->account : usual.empty() ? config.default_account : usual;
  if (!account_id.empty()) through = platform != nullptr ? platform->account_id(account_id) : lower(account_id);
  const config::Account* account = config.find_account(through);
  if (account == nullptr || !account->unusable.empty()) return fail(R"(No account "{}" is running.)", through);

  const std::string person = account->platform->user(target).id;
  const bool is_admitted = paired != nullptr && (paired->contains({account->id, person}) ||
                                                 config::has_id(account->allow_from.value.ids, person));
  if (is_admitted || config::has_id(account->owners, person)) return chat::Address{account->id, person, ""};
  const config::Reference channel = account->platform->channel(target);
  const std::string_view name = channel.name.empty() ? channel.id : channel.name;
  for (const auto& where :
       {std::optional(chat::Address{account->id, channel.id, ""}), desk_called(config, name, *account)}) {
    if (!where || where->conversation.empty()) continue;
    chat::Address seat = account_id.empty() ? agent::seat_of(config, agent, *where) : *where;
    if (is_crews_channel(config, seat)) return seat;
  }
  if (paired != nullptr && account->platform->target(target).kind == config::Reference::Kind::channel &&
      !channel.id.empty() && !routing::refuse_conversation(*account, {.id = channel.id}))
    return chat::Address{account->id, channel.id, ""};
  return fail(R"("{}" is neither a channel in the crew's config nor an owner. Use "channel:<id>" or "user:<id>".)",
              target);
}

}  // namespace crewd::schedules
