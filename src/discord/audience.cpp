#include "audience.hpp"

#include <algorithm>

#include "ids.hpp"

namespace crewd::discord {
namespace {

constexpr std::size_t most_members_read = 1000;
constexpr std::size_t most_members_looked_up = 20;

using Members = Result<std::optional<std::vector<Member>>, Fault>;

/// Empty when Discord does not tell, or there are too many.
Task<Members> list_members(Directory& directory, const Guild& guild) {
  const Answer page =
      co_await directory.api.get(fmt::format("guilds/{}/members?limit={}", guild.id, most_members_read));
  if (!page && !page.error().permanent()) co_return std::unexpected(page.error());
  // A true list has at least the bot.
  if (!page || items_of(*page).empty() || items_of(*page).size() >= most_members_read) co_return std::nullopt;
  std::vector<Member> members;
  for (const Json& each : items_of(*page)) members.push_back(read_member(each));
  co_return members;
}

bool can_read(const Member& member, const Guild& guild, const Place& channel) {
  return !member.is_bot && rights_of(member, guild, channel) != 0;
}

bool shuts_out_some(const Guild& guild, const Place& channel) {
  return std::ranges::any_of(channel.overwrites, [&](const Place::Overwrite& each) {
    return each.id != guild.id && (each.deny & right::view) != 0;
  });
}

Task<Done> add_by_roles(Directory& directory, const Guild& guild, const Place& channel, chat::Audience& audience) {
  audience.partial = rights_of({}, guild, channel) != 0 || shuts_out_some(guild, channel);
  for (const auto& [id, role] : guild.roles) {
    const bool admits = role.bot.empty() && can_read({.roles = {id}}, guild, channel);
    if (admits && !audience.partial) audience.members.insert(prefixed(id));
  }
  std::set<std::string> people{guild.owner};
  for (const Place::Overwrite& each : channel.overwrites) {
    if (!guild.roles.contains(each.id)) people.insert(each.id);
  }
  const auto settings = directory.settings();
  for (const auto* named : {&settings->owners, &settings->allow_from.value.ids}) {
    for (const std::string& id : *named) {
      if (people.size() < most_members_looked_up && is_snowflake(bare(id))) people.insert(bare(id));
    }
  }
  for (const std::string& person : people) {
    const auto found = co_await directory.member(guild.id, person);
    if (!found && !found.error().permanent()) co_return std::unexpected(found.error());
    if (found && can_read(*found, guild, channel)) audience.members.insert(prefixed(person));
  }
  co_return Done();
}

Task<Result<chat::Audience, Fault>> readers_of(Directory& directory, Place channel) {
  if (channel.kind == Place::Kind::direct) co_return chat::Audience{.members = {prefixed(channel.person)}};
  // Its members are not told to a bot without a privileged intent, and moderators read it too.
  if (channel.kind == Place::Kind::private_thread) co_return chat::Audience{.partial = true};
  if (channel.is_thread()) {
    CREWD_CO_TRY(channel, co_await directory.place(channel.parent, Age::recent));
  }
  CREWD_CO_TRY(const Guild guild, co_await directory.guild(channel.guild, Age::recent));
  chat::Audience audience{.workspace = prefixed(guild.id),
                          .open = rights_of({}, guild, channel) != 0 && !shuts_out_some(guild, channel)};
  CREWD_CO_TRY(const auto& members, co_await list_members(directory, guild));
  if (!members) {
    CREWD_CO_TRY(co_await add_by_roles(directory, guild, channel, audience));
    co_return audience;
  }
  for (const Member& each : *members) {
    if (can_read(each, guild, channel)) audience.members.insert(prefixed(each.id));
  }
  co_return audience;
}

}  // namespace

Task<Result<chat::Audience, Fault>> audience_of(Directory& directory, std::string conversation) {
  auto channel = co_await directory.destination(bare(conversation), Age::recent);
  if (!channel && channel.error().permanent()) co_return chat::Audience{.partial = true, .unseen = true};
  if (!channel) co_return std::unexpected(channel.error());
  CREWD_CO_TRY(chat::Audience audience, co_await readers_of(directory, std::move(*channel)));
  if (!directory.settings()->owners.empty()) co_return audience;
  for (const std::string& person : audience.members) {
    const auto runs_it = co_await directory.is_run_by(bare(person));
    if (!runs_it) co_return audience;
    if (*runs_it) audience.admins.insert(person);
  }
  audience.admins_listed_at = directory.services.clock.now();
  co_return audience;
}

}  // namespace crewd::discord
