#include "target.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/threads.hpp"
#include "crewd/config/platform.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/routing/routing.hpp"

#include "arguments.hpp"

namespace crewd::tools {
namespace {

constexpr Duration channel_lookup_limit = 20s;

bool is_platform_name(std::string_view text) {
  return config::find_platform(text) != nullptr || equal_ignoring_case(text, config::local_platform().name);
}

/// `channel` is meant for the platform, but models often put the target there.
std::string written_target(const Json& arguments) {
  const std::string written = first_text(arguments, {"target", "to", "channelId"});
  const std::string channel = first_text(arguments, {"channel"});
  return written.empty() && !is_platform_name(channel) ? channel : written;
}

/// The one that the call or its target names, else that of the turn, else that of the default account.
const config::Platform& platform_meant(const agent::Turn& turn, const Json& arguments) {
  if (const config::Platform* named = config::find_platform(first_text(arguments, {"channel"}))) return *named;
  const std::string target = written_target(arguments);
  for (const config::Platform* each : config::platforms()) {
    if (lower(target).contains(fmt::format("{}:", each->name))) return *each;
  }
  const std::string& here = turn.reply_to().account;
  return config::platform_of(here.empty() || here == config::local_account ? turn.config->default_account : here);
}

Result<Target> person_target(const agent::Turn& turn, const config::Account& account, std::string_view written) {
  const std::string id = account.platform->user(written).id;
  if (id.empty())
    return fail(R"("{}" is not a user's id. Write it as user:{}.)", written, account.platform->example_user);
  const bool asked = std::ranges::any_of(
      turn.wakes, [&](const queue::Item& wake) { return wake.origin == queue::Origin::person && wake.sender == id; });
  return Target{.address = {account.id, id, ""},
                .conversation = {.id = id, .kind = chat::Kind::direct},
                .is_person = true,
                .inside = asked || config::has_id(account.owners, id)};
}

Task<Result<chat::Conversation>> channel_named(const TargetSources& sources, const config::Account& account,
                                               const config::Reference& reference) {
  const auto channel = sources.channels.find(account.id);
  if (!channel) co_return fail(R"(The account "{}" is not running.)", account.id);
  const auto joined = co_await within(sources.clock, channel_lookup_limit, channel->conversations());
  if (!joined || !*joined) {
    co_return fail("Channel names cannot be looked up ({}). Give the id, as channel:{}.",
                   joined ? joined->error().message : "no answer", account.platform->example_channel);
  }
  std::vector<std::string> names;
  for (const chat::Conversation& each : **joined) {
    if (each.name == reference.name) co_return each;
    names.push_back(each.name);
  }
  co_return fail("The bot is in no channel called #{}.{} Give the id, as channel:{}, or have the bot invited.",
                 reference.name, did_you_mean(reference.name, names), account.platform->example_channel);
}

Task<Result<chat::Conversation>> channel_written(const TargetSources& sources, const config::Snapshot& config,
                                                 const config::Account& account, std::string_view written) {
  const config::Reference reference = account.platform->channel(written);
  const auto by_id = intake::known_conversation(sources.db, reference.id);
  if (!reference.id.empty() && (reference.name.empty() || is_crew_channel(config, account.platform, by_id))) {
    co_return by_id;
  }
  auto named = co_await channel_named(sources, account, reference);
  co_return named || reference.id.empty() ? std::move(named) : by_id;
}

/// A desk of the local chat, for a turn that takes place there.
std::optional<Target> desk_target(const agent::Turn& turn, std::string_view written) {
  if (written.contains('@') || lower(written).contains("user:")) return {};
  const auto [id, name, kind] = config::local_platform().channel(written);
  const config::Account* account = turn.config->find_account(turn.reply_to().account);
  if (account == nullptr || account->id != config::local_account || !account->channels_by_id.contains(id)) return {};
  return Target{.address = {account->id, id, ""}, .conversation = {.id = id, .name = name}, .inside = true};
}

/// An agent may pick among the accounts that are bound to it, and no others.
const config::Account* chosen_account(const agent::Turn& turn, const Json& arguments) {
  const std::string id = platform_meant(turn, arguments).account_id(first_text(arguments, {"accountId"}));
  const bool bound = std::ranges::any_of(turn.config->bindings, [&](const config::Binding& binding) {
    return binding.agent == turn.session.agent && binding.account == id;
  });
  return bound ? turn.config->find_account(id) : nullptr;
}

Task<Result<Target>> conversation_target(const TargetSources& sources, const agent::Turn& turn, const Json& arguments) {
  const config::Snapshot& config = *turn.config;
  const std::string written = written_target(arguments);
  const chat::Address& here = turn.reply_to();
  if (written.empty()) {
    if (here.conversation.empty()) co_return fail("This turn has no channel of its own. Give a target.");
    co_return Target{here, intake::known_conversation(sources.db, here.conversation)};
  }
  if (auto desk = desk_target(turn, written)) co_return std::move(*desk);
  const config::Account* chosen = chosen_account(turn, arguments);
  const config::Platform& platform = platform_meant(turn, arguments);
  const config::Account* account = chosen != nullptr ? chosen : account_on(turn, &platform);
  if (account == nullptr)
    co_return fail(R"(There is no channel "{}", and {} is not connected.)", written, platform.title);
  if (platform.target(written).kind == config::Reference::Kind::person) {
    co_return person_target(turn, *account, written);
  }

  CREWD_CO_TRY(auto&& conversation, co_await channel_written(sources, config, *account, written));
  chat::Address address{account->id, conversation.id, ""};
  if (platform.layout.lists_teams) {
    const std::string root(platform.bare(conversation.id));
    if (const std::string parent = chat::conversation_of_thread(sources.db, platform.id_prefix, root);
        !parent.empty()) {
      address = {account->id, parent, root};
      conversation = intake::known_conversation(sources.db, parent);
    }
  }
  co_return Target{.address = chosen != nullptr ? address : agent::seat_of(config, turn.session.agent, address),
                   .conversation = conversation,
                   .inside = is_crew_channel(config, account->platform, conversation)};
}

}  // namespace

bool is_crew_channel(const config::Snapshot& config, const config::Platform* platform,
                     const chat::Conversation& conversation) {
  const auto binds = [&](const config::Binding& binding) {
    return binding.platform == platform && !binding.peer.empty() && binding.peer == conversation.id;
  };
  const bool bound = std::ranges::any_of(config.bindings, binds);
  return std::ranges::any_of(config.accounts, [&](const config::Account& account) {
    const bool listed =
        account.entry_for({conversation.id, conversation.name, conversation.team, conversation.team_name}) != nullptr;
    return account.platform == platform && (listed || bound) && !routing::refuse_conversation(account, conversation);
  });
}

const config::Account* account_on(const agent::Turn& turn, const config::Platform* platform) {
  const config::Snapshot& config = *turn.config;
  const auto home = agent::channel_of(config, turn.session.agent, {}).value_or(chat::Address{});
  const auto own = std::ranges::find_if(config.bindings, [&](const config::Binding& binding) {
    return binding.agent == turn.session.agent && binding.platform == platform;
  });
  for (const std::string& id : {turn.reply_to().account, home.account, own == config.bindings.end() ? "" : own->account,
                                config.default_account_on(*platform), std::string(config::local_account)}) {
    const config::Account* account = config.find_account(id);
    if (account != nullptr && account->platform == platform && account->unusable.empty()) return account;
  }
  return nullptr;
}

Task<Result<Target>> find_target(TargetSources sources, const agent::Turn& turn, const Json& arguments) {
  auto target = co_await conversation_target(sources, turn, arguments);
  if (!target) co_return target;
  if (target->address.conversation == turn.reply_to().conversation) {
    const std::string named = std::exchange(target->address, turn.reply_to()).thread;
    if (!named.empty()) target->address.thread = named;
    target->inside = true;
  }
  if (flag_at(arguments, "topLevel")) target->address.thread.clear();
  CREWD_CO_TRY(const auto& thread, message_id_at(arguments, {"threadId", "replyTo"}, target->address));
  if (!thread.empty()) {
    const auto said = sources.history.find(target->address.conversation, thread);
    target->address.thread = said ? said->root : thread;
  }
  co_return target;
}

}  // namespace crewd::tools
