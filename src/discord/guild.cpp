#include "guild.hpp"

#include <algorithm>
#include <charconv>

#include <nlohmann/json.hpp>

namespace crewd::discord {
namespace {

Rights rights_at(const Json& object, std::string_view key) {
  const std::string& digits = text_at(object, key);
  Rights rights = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), rights);
  return rights;
}

Place::Kind kind_of(std::int64_t type) {
  switch (type) {
    case 0:
    case 5:  // Announcements.
      return Place::Kind::text;
    case 1:
      return Place::Kind::direct;
    case 2:
    case 13:  // A stage.
      return Place::Kind::voice;
    case 10:
    case 11:
      return Place::Kind::thread;
    case 12:
      return Place::Kind::private_thread;
    case 15:
    case 16:  // Media.
      return Place::Kind::forum;
    default:
      return Place::Kind::other;
  }
}

}  // namespace

Place read_place(const Json& channel, const std::string& guild) {
  Place place{.id = text_at(channel, "id"),
              .kind = kind_of(integer_at(channel, "type")),
              .name = text_at(channel, "name"),
              .guild = guild.empty() ? text_at(channel, "guild_id") : guild,
              .person = text_at(channel, "owner_id"),
              .latest = text_at(channel, "last_message_id"),
              .replies = integer_at(channel, "message_count")};
  if (place.is_thread()) place.parent = text_at(channel, "parent_id");
  constexpr std::int64_t requires_tag = 1 << 4;
  const std::vector<Json>& tags = array_at(channel, "available_tags");
  if ((integer_at(channel, "flags") & requires_tag) != 0 && !tags.empty()) {
    const auto for_all = std::ranges::find_if(tags, [](const Json& tag) { return !flag_at(tag, "moderated"); });
    place.tag = text_at(for_all == tags.end() ? tags.front() : *for_all, "id");
  }
  for (const Json& user : array_at(channel, "recipients")) place.person = text_at(user, "id");
  for (const Json& each : array_at(channel, "permission_overwrites")) {
    place.overwrites.push_back({text_at(each, "id"), rights_at(each, "allow"), rights_at(each, "deny")});
  }
  return place;
}

Guild read_guild(const Json& guild) {
  Guild read{.id = text_at(guild, "id"), .name = text_at(guild, "name"), .owner = text_at(guild, "owner_id")};
  for (const Json& role : array_at(guild, "roles")) {
    read.roles[text_at(role, "id")] = {rights_at(role, "permissions"), text_at(member(role, "tags"), "bot_id")};
  }
  return read;
}

Member read_member(const Json& member) {
  const Json& user = crewd::member(member, "user");
  return {.id = text_at(user, "id"), .roles = texts_at(member, "roles"), .is_bot = flag_at(user, "bot")};
}

Rights rights_of(const Member& member, const Guild& guild, const Place& channel) {
  const auto is_everyone = [&](const std::string& id) { return id == guild.id; };
  const auto is_held = [&](const std::string& id) { return std::ranges::count(member.roles, id) > 0; };
  Rights rights = 0;
  for (const auto& [id, role] : guild.roles) {
    if (is_everyone(id) || is_held(id)) rights |= role.rights;
  }
  if ((!member.id.empty() && member.id == guild.owner) || (rights & right::administer) != 0) return ~Rights{0};

  const auto overwrite = [&](const auto& applies) {
    Rights allowed = 0;
    for (const Place::Overwrite& each : channel.overwrites) {
      if (!applies(each.id)) continue;
      rights &= ~each.deny;
      allowed |= each.allow;
    }
    rights |= allowed;
  };
  overwrite(is_everyone);
  overwrite(is_held);
  overwrite([&](const std::string& id) { return id == member.id; });
  return (rights & right::view) != 0 ? rights : 0;
}

}  // namespace crewd::discord
