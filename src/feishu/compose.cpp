#include "compose.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/platform/markdown.hpp"
#include "crewd/platform/poster.hpp"

namespace crewd::feishu {
namespace {

constexpr std::string_view zero_width_space = "\u200b";
constexpr std::size_t longest_token = 100;

/// The name of the tag that follows a "<", in lower case.
std::string tag_name(std::string_view after) {
  after = after.substr(0, longest_token);
  after.remove_prefix(std::min(after.find_first_not_of("/ \t\r\n"), after.size()));
  return lower(after.substr(0, after.find_first_of("/> \t\r\n")));
}

/// Feishu may read a mention even in code.
bool is_live_tag(std::string_view name, bool in_code) {
  constexpr std::array tags{"a", "audio", "font", "link", "local_datetime", "number_tag", "person", "raw", "text_tag"};
  return name == "at" || (!in_code && std::ranges::find(tags, name) != tags.end());
}

/// Breaks Feishu's tags, names channels, and turns each image into a link: a card shows only uploaded ones.
std::string defused(std::string_view text, const Describe& describe) {
  const std::string prose = chat::without_code(text);
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at, longest_token);
    const bool in_code = prose[at] != text[at];
    if (!in_code && rest.starts_with("![")) continue;
    if (!in_code && rest.starts_with("<#") && rest.contains('>')) {
      const std::string name = describe(rest.substr(2, rest.find_first_of("|>") - 2)).name;
      result += "#" + replace_all(name, "<", "");
      at += rest.find('>');
      continue;
    }
    result += text[at];
    if (text[at] == '<' && is_live_tag(tag_name(rest.substr(1)), in_code)) result += zero_width_space;
  }
  return result;
}

/// A card is refused for an id that this app does not know, and it knows other apps' bots by ids of its own.
std::string mention_of(const Party& party, Form form) {
  const std::string name = replace_all(party.name, "<", "");
  if (party.id.empty() || form == Form::plain_card || (is_card(form) && party.kind == Party::Kind::bot)) {
    return "@" + name;
  }
  return is_card(form) ? fmt::format("<at id={}></at>", party.id)
                       : fmt::format(R"(<at user_id="{}">{}</at>)", party.id, name);
}

Json button_for(const chat::Button& button, const chat::Address& where) {
  constexpr std::array styles{"default", "primary", "danger"};
  Json json{{"tag", "button"}, {"type", styles.at(static_cast<std::size_t>(button.style))}};
  json["text"] = {{"tag", "plain_text"}, {"content", button.label}};
  json["behaviors"][0] = {{"type", "callback"}, {"value", {{"command", button.command}, {"thread", where.thread}}}};
  return json;
}

Json card_for(const chat::Post& post, const std::string& text) {
  Json card{{"schema", "2.0"}, {"config", {{"update_multi", true}}}};
  Json& elements = card["body"]["elements"];
  elements.push_back({{"tag", "markdown"}, {"element_id", mark_of(post.key)}, {"content", text}});
  if (post.buttons.empty()) return card;
  Json row{{"tag", "column_set"}, {"flex_mode", "flow"}};
  for (const chat::Button& button : post.buttons) {
    Json column{{"tag", "column"}, {"width", "auto"}};
    column["elements"].push_back(button_for(button, post.to));
    row["columns"].push_back(std::move(column));
  }
  elements.push_back(std::move(row));
  return card;
}

/// Its letters and digits, without those of mentions.
std::string letters_of(const Item& item) {
  std::string text = read_content(item, [](const Party& /*party*/) { return ""; }).text;
  for (std::size_t at = 0; (at = text.find("<at ", at)) != std::string::npos;) {
    const std::size_t end = text.find("</at>", at);
    text.erase(at, end == std::string::npos ? end : end + 5 - at);
  }
  std::erase_if(text, [](unsigned char each) { return each < 0x80 && std::isalnum(each) == 0; });
  return text;
}

}  // namespace

Body compose(const chat::Post& post, Form form, const Describe& describe) {
  std::string text = platform::with_name(post, [](std::string_view name) { return std::string(name); });
  if (form != Form::card) text = platform::tables_as_code(text);
  text = chat::replace_mentions(defused(text, describe),
                                [&](std::string_view id) { return mention_of(describe(id), form); });
  if (is_card(form)) return {"interactive", to_text(card_for(post, text))};
  Json content;
  if (form == Form::text) {
    content["text"] = text;
  } else {
    content["zh_cn"]["content"][0][0] = {{"tag", "md"}, {"text", text}};
  }
  return {form == Form::text ? "text" : "post", to_text(content)};
}

bool has_table(std::string_view markdown) {
  return markdown.contains('|') && platform::tables_as_code(markdown) != markdown;
}

std::string mark_of(std::string_view key) { return "k" + fingerprint(key); }

bool says_the_same(const Item& item, const Body& body) {
  const std::string letters = letters_of({.type = body.type, .content = body.content});
  return !letters.empty() && letters == letters_of(item);
}

}  // namespace crewd::feishu
