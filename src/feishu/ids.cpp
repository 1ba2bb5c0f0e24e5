#include "ids.hpp"

#include <algorithm>
#include <cctype>

#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"

namespace crewd::feishu {
namespace {

bool is_id_character(unsigned char each) { return std::isalnum(each) != 0 || each == '_' || each == '-'; }

/// "lark:chat:oc_1" and "<@feishu:ou_1>" lose all but the id.
std::string_view without_labels(std::string_view text) {
  text = trim(text);
  if (text.starts_with('<') && text.ends_with('>')) {
    text = text.substr(2, text.find_first_of("|>") - 2);
  }
  for (const std::string_view label : {"feishu:", "lark:", "chat:", "group:", "channel:", "user:", "dm:", "open_id:"}) {
    if (equal_ignoring_case(text.substr(0, label.size()), label)) text = trim(text.substr(label.size()));
  }
  return text;
}

/// The first value in a link, or the text itself, that is an id of this kind.
std::string id_within(std::string_view link, std::string_view kind) {
  for (const std::string_view field : split(link, '&')) {
    const std::string_view value = field.substr(field.rfind('=') + 1);
    if (is_id(value, kind)) return std::string(value);
  }
  return {};
}

}  // namespace

std::string prefixed(std::string_view id) { return id.empty() ? "" : fmt::format("{}{}", our_prefix, id); }

std::string unprefixed(std::string_view id) {
  return std::string(id.substr(id.starts_with(our_prefix) ? our_prefix.size() : 0));
}

bool is_id(std::string_view text, std::string_view kind) {
  return text.size() > kind.size() && text.starts_with(kind) && std::ranges::all_of(text, is_id_character);
}

config::Reference chat_reference(std::string_view written) {
  const std::string_view text = without_labels(written);
  if (is_id(text, "oc_")) return {.id = prefixed(text)};
  return {.name = lower(text.substr(text.starts_with('#') ? 1 : 0))};
}

config::Reference user_reference(std::string_view written) {
  const std::string_view text = without_labels(written);
  const auto kind = config::Reference::Kind::person;
  if (is_id(text, "ou_") || is_id(text, "cli_")) return {.id = prefixed(text), .kind = kind};
  return {.name = lower(text.substr(text.starts_with('@') ? 1 : 0)), .kind = kind};
}

config::Reference target_reference(std::string_view written) {
  const config::Reference person = user_reference(written);
  const bool is_person = !person.id.empty() || written.starts_with('@') || lower(written).contains("user:");
  return is_person ? person : chat_reference(written);
}

std::string link_to(std::string_view api_url, std::string_view chat, std::string_view message) {
  const bool is_lark = net::host_of(api_url).ends_with(".larksuite.com");
  return fmt::format("https://applink.{}/client/chat/open?{}", is_lark ? "larksuite.com" : "feishu.cn",
                     net::form_encode({{"openChatId", unprefixed(chat)}, {"message_id", std::string(message)}}));
}

Result<config::MessageLink> parse_link(std::string_view written) {
  const std::string_view text = without_labels(written);
  const std::string message = id_within(text, "om_");
  if (!message.empty()) return config::MessageLink{prefixed(id_within(text, "oc_")), message};
  return fail(
      "A Feishu message is named by its id (om_...), or by a link that has the id in it. The links that Feishu's own "
      "app copies do not.");
}

}  // namespace crewd::feishu
