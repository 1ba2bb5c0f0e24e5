// A new agent's channel: its entry in the platform's section, and its binding.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/platform/adapter.hpp"
#include "crewd/routing/routing.hpp"

#include "entries.hpp"

namespace crewd::setup {
namespace {

/// Puts the one entry of `map` in its place, and so on with the maps inside it. A map that is new would shut out every
/// other channel, so where those were admitted it gets a wildcard.
Result<> list_channel(config::Draft& draft, const config::KeyPath& place, const Json& map, const std::string& name,
                      bool was_admitted) {
  const Json written = draft.written(place);
  if (was_admitted && written.empty()) {
    CREWD_TRY(draft.set(config::below(place, {"*"}), Json::object()));
  }
  std::string key = map.begin().key();
  for (const std::string& by_name : {name, "#" + name}) {
    if (!name.empty() && written.contains(by_name)) key = by_name;
  }
  for (const auto& [setting, value] : map.front().items()) {
    const config::KeyPath path = config::below(place, {key, setting});
    CREWD_TRY(value.is_object() ? list_channel(draft, path, value, name, was_admitted) : draft.set(path, value));
  }
  return {};
}

Result<> bind_channel(config::Draft& draft, const config::Account& account, const std::string& agent,
                      const platform::ChannelFacts& channel) {
  const platform::Adapter& platform = platform::adapter_of(account.platform);
  const chat::Conversation conversation{.id = channel.id, .name = channel.name, .team = channel.team};
  const bool was_admitted = !routing::refuse_conversation(account, conversation);
  const Json section = platform.section({&channel, 1}, "");
  for (const auto& [key, map] : section.items()) {
    if (!map.is_object()) continue;
    CREWD_TRY(list_channel(draft, platform::map_path(draft, account.id, key), map, channel.name, was_admitted));
  }
  CREWD_TRY(draft.prepend({"bindings"},
                          platform::binding_for(agent, platform, std::string(platform.bare(account.id)), channel.id)));
  CREWD_TRY(const auto& config, load_draft(draft));
  if (!routing::refuse_conversation(*config->find_account(account.id), conversation)) return {};
  return fail("the config turns {} off, or all channels. `crewd why --channel {}` names the line.", channel.id,
              channel.id);
}

}  // namespace

Task<Result<>> draft_channel(config::Draft& draft, const config::Snapshot& config, const NewAgent& agent,
                             net::Client& http, Notes& notes) {
  const config::Account* account = config.find_account(agent.account.empty() ? config.default_account : agent.account);
  if (account == nullptr && !agent.account.empty())
    co_return fail("\"{}\" is not an account. `crewd channels status` shows them.", agent.account);
  if (account == nullptr || account->id == config::local_account)
    co_return draft.set(config::in_settings({"agents", agent.id, "desk"}), agent.channel);

  const platform::Adapter& platform = platform::adapter_of(account->platform);
  const config::Reference given = platform.channel(agent.channel);
  Result<platform::ChannelFacts> channel = platform::ChannelFacts{.id = given.id};
  if (given.id.empty() || platform.layout.lists_teams) {
    const auto probe = platform.probe(http, account->credentials);
    channel = co_await probe->channel(agent.channel);
  }
  if (!channel) co_return fail("{}: {}", agent.channel, channel.error().message);
  for (const config::Binding& other : config.bindings) {
    if (other.peer == channel->id && (other.account == account->id || other.account == "*"))
      co_return fail("{} goes to {} already, by {}.", agent.channel, other.agent, other.source.path);
  }
  if (!channel->is_member) notes.push_back(fmt::format("Invite the bot to {}, if it is not there.", agent.channel));
  co_return co_await offload([&] { return bind_channel(draft, *account, agent.id, *channel); });
}

}  // namespace crewd::setup
