#include "probe.hpp"

#include "crewd/base/json_codec.hpp"
#include "crewd/base/text.hpp"

namespace crewd::telegram {
namespace {

/// Setting up is done by hand, so a short flood wait is better sat out than reported.
constexpr Duration longest_setup_wait = 1min;

/// Telegram's apps show no group's id, but the link of any message holds it, and that of its topic.
Result<Place> place_written(std::string_view written) {
  if (const std::string id = channel_reference(written).id; !id.empty()) return place_of(id);
  const auto link = parse_link(written);
  if (!link || link->conversation.empty()) {
    return fail("\"{}\" is not a group. Give its id, such as -1001234567890, or the link of a message in it.", written);
  }
  const auto path = split(written.substr(written.find("/c/") + 1), '/');
  return Place{place_of(link->conversation).chat, path.size() == 4 ? to_integer(path[2]).value_or(0) : 0};
}

}  // namespace

Task<Result<wire::Me, Fault>> Probe::me() {
  if (me_.id != 0) co_return me_;
  CREWD_CO_TRY(const Json answer, co_await client_.call("getMe", {}));
  co_return me_ = decode<wire::Me>(answer);
}

Task<Result<Probe::Group, Fault>> Probe::group(std::string chat) {
  CREWD_CO_TRY(const auto& bot, co_await me());
  Json arguments = in_chat(chat);
  CREWD_CO_TRY(const Json facts, co_await client_.call("getChat", arguments));
  arguments["user_id"] = bot.id;
  CREWD_CO_TRY(const Json member, co_await client_.call("getChatMember", std::move(arguments)));
  co_return Group{decode<wire::Peer>(facts), decode<wire::Member>(member)};
}

Task<Result<platform::BotFacts>> Probe::verify() {
  CREWD_CO_TRY(const auto& bot, co_await me());
  co_return platform::BotFacts{.user_id = user_id(bot.id), .name = bot.username};
}

Task<Result<platform::ChannelFacts>> Probe::channel(std::string written) {
  CREWD_CO_TRY(const auto& place, place_written(written));
  CREWD_CO_TRY(const auto& found, co_await group(place.chat));
  co_return platform::ChannelFacts{.id = conversation_id({std::to_string(found.chat.id), place.topic}, 0),
                                   .name = found.chat.title,
                                   .is_member = found.bot.is_present()};
}

Task<Result<std::vector<std::string>>> Probe::prepare() {
  CREWD_CO_TRY(const auto& bot, co_await me());
  co_return std::vector{
      fmt::format("Write to it at https://t.me/{}", bot.username),
      fmt::format(
          "For a topic for each agent, make a group, turn Topics on in its settings, and add the bot as an admin "
          "with\nhttps://t.me/{}?startgroup&admin=manage_topics\nThe link of any message in the group will do "
          "for its id.",
          bot.username)};
}

Task<Result<platform::ChannelFacts>> Probe::make_channel(std::string name, std::string within) {
  CREWD_CO_TRY(const auto& place, place_written(within));
  CREWD_CO_TRY(const auto& found, co_await group(place.chat));
  if (!found.chat.is_forum) co_return fail("turn Topics on in the group's settings. That may change its id.");
  if (!found.bot.can_manage_topics) co_return fail("make the bot an admin there, with the right to manage topics.");
  Json arguments = in_chat(place.chat);
  arguments["name"] = name;
  Answer made = co_await client_.call("createForumTopic", arguments);
  if (!made && made.error().retry_after && made.error().retry_after <= longest_setup_wait) {
    co_await system_clock().sleep(*made.error().retry_after);
    made = co_await client_.call("createForumTopic", arguments);
  }
  CREWD_CO_TRY(const Json topic, std::move(made));
  co_return platform::ChannelFacts{
      .id = conversation_id({std::to_string(found.chat.id), integer_at(topic, "message_thread_id")}, 0),
      .name = name,
      .is_member = true};
}

}  // namespace crewd::telegram
