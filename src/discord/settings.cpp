#include "settings.hpp"

#include <array>

#include "crewd/platform/settings.hpp"

#include "ids.hpp"

namespace crewd::discord {
namespace {

using config::Setting;

/// Bots pass allowBots, and then the list of those who may speak, which people tend to write with only people in mind.
void warn_of_unlisted_bots(const config::Layers& layers, const Setting& guild) {
  const Setting allowed = layers["allowBots"];
  const Setting users = guild["users"];
  const bool allows_bots =
      allowed.is(config::Node::Kind::boolean) ? allowed.flag() == true : static_cast<bool>(allowed);
  if (allows_bots && users && !users.items().empty()) {
    users.warn("also limits bots, whatever allowBots says. A bot that should be heard needs its id there.");
  }
}

void read_guild_entries(const Setting& guild, Settings& settings) {
  settings.uses_roles = settings.uses_roles || guild["roles"];
  for (const Setting& entry : guild["channels"].members()) {
    if (entry.node().is_comment()) continue;
    settings.uses_roles = settings.uses_roles || entry["roles"];
    const auto minutes =
        entry["autoArchiveDuration"].choice<int>({{"60", 60}, {"1440", 1440}, {"4320", 4320}, {"10080", 10080}});
    if (!minutes) continue;
    const config::Reference channel = channel_reference(entry.key());
    settings.archive_after[channel.id.empty() ? channel.name : channel.id] = *minutes;
  }
}

}  // namespace

Settings read_settings(const config::Layers& layers, config::Account& account) {
  Settings settings;
  layers["intents"]["messageContent"].read(settings.reads_content);
  settings.has_menu = platform::wants_menu(layers);
  layers["maxLinesPerMessage"].read(settings.max_lines, 1, 1'000'000);
  account.unfurl_links = !layers["suppressEmbeds"].flag().value_or(true);
  for (const Setting& guild : layers["guilds"].members()) {
    if (guild.node().is_comment()) continue;
    read_guild_entries(guild, settings);
    warn_of_unlisted_bots(layers, guild);
  }
  return settings;
}

const Settings& settings_of(const config::Account& account) { return platform::own_settings<Settings>(account); }

}  // namespace crewd::discord
