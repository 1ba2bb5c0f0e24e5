#include "probe.hpp"

#include "crewd/base/text.hpp"

#include "../history.hpp"
#include "../ids.hpp"
#include "../session.hpp"

namespace crewd::discord {
namespace {

// The flags by which a bot in fewer than a hundred servers may switch a privileged intent on.
constexpr std::int64_t members_switch = 1 << 15;
constexpr std::int64_t content_switch = 1 << 19;

constexpr Rights invited_rights = right::view | right::send | right::read_history | right::react | right::embed |
                                  right::attach | right::create_threads | right::send_in_threads |
                                  right::manage_webhooks | right::manage_channels;

platform::ChannelFacts facts_of(const Place& channel, bool is_member) {
  return {.id = prefixed(channel.id), .name = channel.name, .is_member = is_member, .team = prefixed(channel.guild)};
}

}  // namespace

bool allows_member_list(const Json& application) {
  constexpr std::int64_t approved = 1 << 14;
  return (integer_at(application, "flags") & (approved | members_switch)) != 0;
}

std::string invitation(const Json& application) {
  return fmt::format("https://discord.com/oauth2/authorize?client_id={}&scope=bot+applications.commands&permissions={}",
                     text_at(application, "id"), invited_rights);
}

Task<Result<platform::BotFacts>> Probe::verify() {
  CREWD_CO_TRY(const Json& user, co_await api_.get("users/@me"));
  const Answer guilds = co_await api_.get("users/@me/guilds");
  std::vector<std::string> names;
  if (guilds) {
    for (const Json& guild : items_of(*guilds)) names.push_back(text_at(guild, "name"));
  }
  co_return platform::BotFacts{prefixed(text_at(user, "id")), text_at(user, "username"), join(names, ", ")};
}

/// While there are none it asks each time, since the person may be inviting the bot.
Task<Result<std::vector<Server>>> Probe::servers() {
  if (!servers_.empty()) co_return servers_;
  CREWD_CO_TRY(const Json& user, co_await api_.get("users/@me"));
  CREWD_CO_TRY(const auto& ids, co_await list_guilds(api_));
  std::vector<Server> found;
  for (const std::string& id : ids) {
    CREWD_CO_TRY(const Json& guild, co_await api_.get("guilds/" + id));
    CREWD_CO_TRY(const Json& self, co_await api_.get(fmt::format("guilds/{}/members/{}", id, text_at(user, "id"))));
    CREWD_CO_TRY(const Json& channels, co_await api_.get(fmt::format("guilds/{}/channels", id)));
    Server& server = found.emplace_back(read_guild(guild), read_member(self));
    for (const Json& channel : items_of(channels)) server.channels.push_back(read_place(channel, id));
  }
  co_return servers_ = std::move(found);
}

Task<Result<platform::ChannelFacts>> Probe::channel(std::string written) {
  const config::Reference wanted = channel_reference(written);
  if (!wanted.id.empty()) {
    CREWD_CO_TRY(const Json& found, co_await api_.get("channels/" + bare(wanted.id)));
    co_return facts_of(read_place(found), true);
  }
  CREWD_CO_TRY(const auto& all, co_await servers());
  std::vector<std::string> names;
  std::vector<platform::ChannelFacts> fitting;
  for (const auto& [guild, self, channels] : all) {
    for (const Place& channel : channels) {
      if (!channel.has_threads() || names.emplace_back(slug_of(channel.name)) != wanted.name) continue;
      fitting.push_back(facts_of(channel, rights_of(self, guild, channel) != 0));
    }
  }
  if (fitting.size() == 1) co_return fitting.front();
  if (!fitting.empty()) co_return fail("the bot sees several channels named {}; give the id of one.", written);
  co_return fail("the bot sees no channel {}.{}", written, did_you_mean(wanted.name, names));
}

Task<Result<std::vector<std::string>>> Probe::prepare() {
  CREWD_CO_TRY(const Json& application, co_await api_.get("applications/@me"));
  std::vector<std::string> notes;
  const std::int64_t lacking =
      (allows_content(application) ? 0 : content_switch) | (allows_member_list(application) ? 0 : members_switch);
  if (lacking != 0) {
    Call change{.method = "PATCH", .path = "applications/@me"};
    change.body["flags"] = integer_at(application, "flags") | lacking;
    const Answer changed = co_await api_.call(std::move(change));
    const bool has_content = allows_content(changed ? *changed : application);
    if (!has_content) notes.push_back(fmt::format("{}.", content_intent_fix));
    if (has_content && changed) notes.emplace_back("Turned on the Message Content and Server Members intents.");
  }
  notes.push_back(fmt::format("This link adds the bot to a server:\n\n{}\n", invitation(application)));
  co_return notes;
}

Task<Result<platform::ChannelFacts>> Probe::make_channel(std::string name, std::string within) {
  const std::string guild = bare(channel_reference(within).id);
  if (guild.empty()) co_return fail(R"(that is no server's id. In Developer Mode, its menu has "Copy Server ID")");
  Call make{.method = "POST", .path = fmt::format("guilds/{}/channels", guild)};
  make.body = {{"name", name}, {"type", 0}};
  const Answer made = co_await api_.call(std::move(make));
  if (!made) co_return fail("the bot has to be in that server, with Manage Channels ({})", made.error().message);
  co_return facts_of(read_place(*made, guild), true);
}

}  // namespace crewd::discord
