#include "ids.hpp"

#include <algorithm>
#include <cctype>
#include <ctime>

#include "crewd/base/text.hpp"

namespace crewd::discord {
namespace {

constexpr Time first_moment{1'420'070'400'000ms};
constexpr int bits_after_time = 22;

/// What is left of "<#1>", "<@!1>" or "discord:channel:1" without the marks around it.
std::string_view unwrapped(std::string_view text) {
  text = trim(text);
  if (text.size() > 3 && text.starts_with('<') && text.ends_with('>')) {
    text = text.substr(1, text.size() - 2);
    text.remove_prefix(std::min(text.find_first_not_of("#@!&"), text.size()));
  }
  return trim(text.substr(text.rfind(':') + 1));
}

}  // namespace

bool is_snowflake(std::string_view text) { return number_of(text) > 0; }

std::int64_t number_of(std::string_view snowflake) {
  return snowflake.find_first_not_of("0123456789") == std::string_view::npos ? to_integer(snowflake).value_or(0) : 0;
}

Time time_of(std::string_view snowflake) { return first_moment + Duration(number_of(snowflake) >> bits_after_time); }

std::optional<Time> parse_iso_time(const std::string& text) {
  std::tm date{};
  const char* rest = ::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &date);
  if (rest == nullptr) return std::nullopt;
  const std::string_view decimals = *rest == '.' ? std::string_view(rest).substr(1, 3) : "";
  return Time(std::chrono::seconds(::timegm(&date))) + Duration(number_of(decimals));
}

std::string prefixed(std::string_view id) { return id.empty() ? "" : fmt::format("{}{}", id_prefix, id); }

std::string bare(std::string_view id) { return std::string(id.substr(id.find_last_of(":/") + 1)); }

std::string private_thread_id(std::string_view channel, std::string_view thread) {
  return fmt::format("{}{}/{}", id_prefix, channel, thread);
}

std::string parent_conversation(std::string_view conversation) {
  return std::string(conversation.contains('/') ? conversation.substr(0, conversation.find('/')) : "");
}

std::string slug_of(std::string_view name) {
  std::string slug;
  for (const char letter : lower(name)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0x80 || std::isalnum(byte) != 0) {
      slug += letter;
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

config::Reference channel_reference(std::string_view written) {
  const std::string_view text = unwrapped(written);
  if (is_snowflake(text)) return {.id = prefixed(text)};
  if (is_snowflake(bare(text)) && is_snowflake(parent_conversation(text))) return {.id = prefixed(text)};
  // "Copy Link" on a channel.
  if (text.contains("/channels/") && is_snowflake(bare(text))) return {.id = prefixed(bare(text))};
  return {.name = slug_of(text)};
}

config::Reference user_reference(std::string_view written) {
  constexpr auto person = config::Reference::Kind::person;
  const std::string_view text = unwrapped(written);
  if (is_snowflake(text)) return {.id = prefixed(text), .kind = person};
  return {.name = lower(text.substr(text.starts_with('@') ? 1 : 0)), .kind = person};
}

std::string link_to(std::string_view guild, std::string_view channel, std::string_view message) {
  return fmt::format("https://discord.com/channels/{}/{}/{}", guild.empty() ? "@me" : guild, channel, message);
}

/// A link into a thread does not name the thread's channel. A message's id is enough, being unique in all of Discord.
Result<config::MessageLink> parse_link(std::string_view written) {
  constexpr std::string_view channels = "/channels/";
  constexpr std::size_t shortest_real_id = 17;
  std::string_view rest = trim(written);
  if (rest.starts_with('<')) rest.remove_prefix(1);
  rest = rest.substr(0, rest.find_first_of("?#>"));
  if (const auto at = rest.find(channels); at != std::string_view::npos) {
    const auto path = split(rest.substr(at + channels.size()), '/');
    if (path.size() >= 3 && is_snowflake(path[2])) return config::MessageLink{.message = std::string(path[2])};
  } else if (rest.size() >= shortest_real_id && is_snowflake(rest)) {
    return config::MessageLink{.message = std::string(rest)};
  }
  return fail(R"("{}" names no Discord message. Use "Copy Message Link" in the message's menu)", excerpt(written, 200));
}

}  // namespace crewd::discord
