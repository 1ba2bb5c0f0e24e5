#include "compose.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/net/digest.hpp"
#include "crewd/platform/markdown.hpp"
#include "crewd/platform/poster.hpp"
#include "crewd/platform/words.hpp"

#include "ids.hpp"
#include "settings.hpp"

namespace crewd::discord {
namespace {

constexpr std::size_t most_mentions = 100;
constexpr std::size_t buttons_per_row = 5;
constexpr std::size_t most_buttons = 25;
constexpr std::size_t longest_button_id = 100;
constexpr int no_previews_flag = 1 << 2;

std::string without_marks(std::string_view name) {
  std::string plain(name);
  std::erase_if(plain, [](char letter) { return std::string_view("*`~|<>[]\n").contains(letter); });
  return plain;
}

int style_number(chat::Button::Style style) {
  return style == chat::Button::Style::primary ? 1 : style == chat::Button::Style::danger ? 4 : 2;
}

/// A button's id is its command. One that does not fit is left out, and the card says what to type.
Json button_rows(const std::vector<chat::Button>& buttons) {
  Json rows = Json::array();
  std::set<std::string_view> shown;
  for (const auto& [label, command, style] : buttons) {
    if (command.size() > longest_button_id || shown.size() == most_buttons || !shown.insert(command).second) continue;
    if (shown.size() % buttons_per_row == 1) rows.push_back({{"type", 1}});
    rows.back()["components"].push_back(
        {{"type", 2}, {"style", style_number(style)}, {"label", excerpt(label, 76)}, {"custom_id", command}});
  }
  return rows;
}

/// Without spaces, control characters and U+2000 to U+207F, where the invisible ones are.
std::string visible_part(std::string_view text) {
  std::string visible;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\xE2\x80") || text.substr(at).starts_with("\xE2\x81")) {
      if (text.substr(at).starts_with("…")) visible += '.';
      at += 2;
    } else if (static_cast<unsigned char>(text[at]) > ' ') {
      visible += text[at];
    }
  }
  return visible;
}

}  // namespace

std::vector<std::string> message_parts(std::string_view markdown, const config::Account& account) {
  std::string text = platform::tables_as_code(markdown);
  for (const char* mark : {"<@", "<#"}) text = replace_all(text, fmt::format("{}{}", mark, id_prefix), mark);
  const std::size_t room = longest_message - platform::name_room - platform::repeat_room;
  return platform::split_text(
      text, {.limit = std::min(account.chunk_limit, room), .utf16 = true, .max_lines = settings_of(account).max_lines});
}

std::string signed_text(const chat::Post& post) { return platform::with_name(post, without_marks); }

Json message_body(const std::string& text, const chat::Post& post, const config::Account& account) {
  std::vector<std::string> people = chat::mentions_in(replace_all(text, "<@!", "<@"));
  std::erase_if(people, std::not_fn(is_snowflake));
  people.resize(std::min(people.size(), most_mentions));
  Json body{{"content", text},
            {"components", button_rows(post.buttons)},
            {"allowed_mentions", {{"parse", Json::array()}, {"users", people}}}};
  if (!account.unfurl_links) body["flags"] = no_previews_flag;
  return body;
}

std::string nonce_of(const chat::Post& post) { return net::sha256(post.key).substr(0, 24); }

std::string thread_name(std::string_view title) {
  const std::string name = platform::title_from(title, 96);
  return name.empty() ? "Task" : name;
}

bool shows(const Json& message, const chat::Post& post) {
  const std::string content = visible_part(text_at(message, "content"));
  // Whether the name had to be shown may have changed since.
  chat::Post named{.text = post.text, .persona = post.persona};
  named.persona.must_show = true;
  if (content != visible_part(post.text) && content != visible_part(signed_text(named))) return false;
  const std::vector<Json>& files = array_at(message, "attachments");
  if (post.file_name.empty()) return files.empty();
  return files.size() == 1 && std::cmp_equal(integer_at(files[0], "size"), post.file_content.size());
}

}  // namespace crewd::discord
