#include "compose.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/platform/emoji.hpp"
#include "crewd/platform/markdown.hpp"
#include "crewd/platform/poster.hpp"

#include "metadata.hpp"
#include "mrkdwn.hpp"

namespace crewd::slack {
namespace {

constexpr std::size_t max_text_bytes = 4000;
constexpr std::size_t max_section_bytes = 3000;
constexpr std::size_t max_label_bytes = 75;
constexpr std::size_t max_username_bytes = 80;

Json button_element(const chat::Button& button, std::size_t index) {
  Json element;
  element["type"] = "button";
  element["action_id"] = fmt::format("{}{}", own_action, index);
  element["value"] = button.command;
  element["text"]["type"] = "plain_text";
  element["text"]["text"] = std::string(head(button.label, max_label_bytes));
  if (button.style == chat::Button::Style::primary) element["style"] = "primary";
  if (button.style == chat::Button::Style::danger) element["style"] = "danger";
  return element;
}

}  // namespace

Json card_blocks(std::string_view text, const std::vector<chat::Button>& buttons) {
  Json blocks = Json::array();
  for (std::string& part : platform::split_text(text, {max_section_bytes})) {
    Json section;
    section["type"] = "section";
    section["text"]["type"] = "mrkdwn";
    section["text"]["text"] = std::move(part);
    section["text"]["verbatim"] = true;  // Or a plain "@here" would ping.
    blocks.push_back(std::move(section));
  }
  if (buttons.empty()) return blocks;
  Json actions;
  actions["type"] = "actions";
  for (std::size_t index = 0; index < buttons.size(); ++index) {
    actions["elements"].push_back(button_element(buttons[index], index));
  }
  blocks.push_back(std::move(actions));
  return blocks;
}

std::vector<std::string> message_parts(std::string_view markdown, std::size_t chunk_limit) {
  const std::size_t limit = std::clamp(chunk_limit, platform::name_room, max_text_bytes) - platform::name_room;
  return platform::split_text(to_mrkdwn(markdown), {limit});
}

std::string signed_text(const chat::Post& post, bool as_persona) {
  // A stored post is not trusted to have come from message_parts().
  return replace_all(as_persona ? post.text : platform::with_name(post, platform::escape_markup), "<!", "&lt;!");
}

net::Fields content_fields(const chat::Post& post, bool as_persona) {
  const std::string text = signed_text(post, as_persona);
  net::Fields fields{{"channel", post.to.conversation}, {"text", text}};
  if (!post.buttons.empty()) fields.emplace_back("blocks", to_text(card_blocks(text, post.buttons)));
  return fields;
}

net::Fields persona_fields(const chat::Persona& persona) {
  net::Fields fields{{"username", std::string(head(persona.name, max_username_bytes))}};
  if (persona.avatar_url.starts_with("https://") || persona.avatar_url.starts_with("http://")) {
    fields.emplace_back("icon_url", persona.avatar_url);
  } else if (const std::string name = platform::shortcode(persona.emoji); !name.empty()) {
    fields.emplace_back("icon_emoji", fmt::format(":{}:", name));
  }
  return fields;
}

}  // namespace crewd::slack
