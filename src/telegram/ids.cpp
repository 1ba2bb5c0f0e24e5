#include "ids.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::telegram {
namespace {

constexpr std::string_view topic_mark = ":topic:";
constexpr std::string_view thread_mark = ":thread:";
constexpr std::string_view supergroup_mark = "-100";

bool is_positive(std::string_view text) { return to_integer(text).value_or(0) > 0; }

/// In lower case, without "<@…>" and the labels that OpenClaw allows in front.
std::string unlabelled(std::string_view written) {
  std::string text = lower(trim(written));
  if ((text.starts_with("<@") || text.starts_with("<#")) && text.ends_with('>')) {
    text = text.substr(2, text.find_first_of("|>") - 2);
  }
  for (const std::string_view label : {"user:", "channel:", "telegram:", "tg:", "user:", "group:", "channel:"}) {
    if (text.starts_with(label)) text.erase(0, label.size());
  }
  return text;
}

bool is_username(std::string_view text) {
  return text.size() > 1 && text.starts_with('@') &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_", 1) == std::string_view::npos;
}

}  // namespace

std::string user_id(std::int64_t number) { return fmt::format("{}{}", id_prefix, number); }

Place place_of(std::string_view conversation) {
  if (conversation.starts_with(id_prefix)) conversation.remove_prefix(id_prefix.size());
  const auto topic = conversation.find(topic_mark);
  return {std::string(conversation.substr(0, conversation.find_first_of("@:", 1))),
          topic == std::string_view::npos ? 0 : to_integer(conversation.substr(topic + topic_mark.size())).value_or(0)};
}

std::string conversation_id(const Place& place, std::int64_t bot) {
  if (place.is_private()) return fmt::format("{}{}@{}", id_prefix, place.chat, bot);
  if (place.topic == 0) return fmt::format("{}{}", id_prefix, place.chat);
  return fmt::format("{}{}{}{}", id_prefix, place.chat, topic_mark, place.topic);
}

std::string message_id_in(const Place& place, std::int64_t number, std::int64_t bot) {
  return place.is_basic_group() ? fmt::format("{}@{}", number, bot) : std::to_string(number);
}

std::int64_t message_number(const Place& place, std::string_view id, std::int64_t bot) {
  const std::int64_t number = to_integer(id.substr(0, id.find('@'))).value_or(0);
  return number > 0 && message_id_in(place, number, bot) == id ? number : 0;
}

std::int64_t ordinal_in(const Place& place, std::int64_t number, std::int64_t date) {
  constexpr std::int64_t in_a_second = 1 << 24;
  return place.is_basic_group() ? (date % (std::int64_t{1} << 38) * in_a_second) + (number % in_a_second) : number;
}

config::Reference user_reference(std::string_view written) {
  const auto number = to_integer(unlabelled(written));
  return {.id = number > 0 ? user_id(*number) : "", .kind = config::Reference::Kind::person};
}

config::Reference channel_reference(std::string_view written) {
  const std::string text = replace_all(unlabelled(written), topic_mark, ":");
  if (is_username(text)) return {.id = conversation_id({text}, 0)};
  if (text.starts_with('#')) return {.name = text.substr(1)};
  const auto parts = split(text, ':');
  if (parts.empty() || parts.size() > 2 || to_integer(parts[0]).value_or(0) >= 0) return {};
  if (parts.size() == 2 && !is_positive(parts[1])) return {};
  return {.id = conversation_id({std::string(parts[0]), parts.size() == 2 ? *to_integer(parts[1]) : 0}, 0)};
}

config::Reference target_reference(std::string_view written) {
  const std::string text = unlabelled(written);
  if (is_positive(text)) return user_reference(text);
  const auto parts = split(text, '@');
  if (parts.size() != 2 || !std::ranges::all_of(parts, is_positive)) return channel_reference(text);
  return {.id = fmt::format("{}{}", id_prefix, text), .kind = config::Reference::Kind::direct};
}

std::string link_to(const Place& place, std::int64_t number) {
  if (!place.chat.starts_with(supergroup_mark) || number == 0) return "";
  return fmt::format("https://t.me/c/{}/{}{}", place.chat.substr(supergroup_mark.size()),
                     place.topic == 0 ? "" : fmt::format("{}/", place.topic), number);
}

/// The link of a public group names no id, so only the message's number is known then.
Result<config::MessageLink> parse_link(std::string_view written) {
  constexpr std::string_view host = "t.me/";
  std::string text = lower(trim(written));
  text = text.substr(0, text.find_first_of("?#|>"));
  if (is_positive(text)) return config::MessageLink{.message = text};
  const auto at = text.find(host);
  const auto path = split(std::string_view(text).substr(at == std::string::npos ? 0 : at + host.size()), '/');
  const bool is_private = !path.empty() && path[0] == "c";
  const std::size_t least = is_private ? 3 : 2;
  if (at == std::string::npos || path.size() < least || path.size() > least + 1 ||
      !std::all_of(path.begin() + 1, path.end(), is_positive)) {
    return fail("It is not a Telegram message's link, such as https://t.me/c/1234567890/15.");
  }
  const Place group{fmt::format("{}{}", supergroup_mark, path[1])};
  return config::MessageLink{is_private ? conversation_id(group, 0) : "", std::string(path.back())};
}

std::string session_name_of(const config::SessionPlace& place) {
  std::string_view conversation = place.conversation;
  if (conversation.starts_with(id_prefix)) conversation.remove_prefix(id_prefix.size());
  return fmt::format("group:{}{}{}", conversation, place.thread.empty() ? "" : thread_mark, place.thread);
}

std::optional<config::SessionPlace> session_place_of(std::string_view name) {
  const auto thread = name.find(thread_mark);
  const std::string conversation = channel_reference(name.substr(0, thread)).id;
  if (!name.starts_with("group:") || conversation.empty()) return std::nullopt;
  return config::SessionPlace{
      .conversation = conversation,
      .thread = std::string(thread == std::string_view::npos ? "" : name.substr(thread + thread_mark.size()))};
}

}  // namespace crewd::telegram
