#include "compose.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "emoji.hpp"
#include "markdown.hpp"
#include "metadata.hpp"
#include "mrkdwn.hpp"

namespace crewd::slack {
namespace {

constexpr std::size_t max_text_bytes = 4000;
constexpr std::size_t max_section_bytes = 3000;
constexpr std::size_t max_label_bytes = 75;
constexpr std::size_t max_username_bytes = 80;
constexpr std::size_t max_prefix_name_bytes = 45;
constexpr std::size_t prefix_room = max_prefix_name_bytes + std::string_view("[] ").size();

std::string name_in_prefix(std::string_view name) {
  name = head(name, max_prefix_name_bytes);
  while (escape(name).size() > max_prefix_name_bytes) name = head(name, name.size() - 1);
  return escape(name);
}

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
  for (std::string& part : split_mrkdwn(text, max_section_bytes)) {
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
  return split_mrkdwn(to_mrkdwn(markdown), std::clamp(chunk_limit, prefix_room, max_text_bytes) - prefix_room);
}

std::string signed_text(const chat::Post& post, bool as_persona) {
  // A stored post is not trusted to have come from message_parts().
  std::string text = replace_all(post.text, "<!", "&lt;!");
  if (as_persona || !post.persona.must_show || post.persona.name.empty()) return text;
  const bool needs_own_line = text.starts_with(code_fence) || text.starts_with('>');
  return fmt::format("[{}]{}{}", name_in_prefix(post.persona.name), needs_own_line ? '\n' : ' ', text);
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
  } else if (const std::string name = shortcode(persona.emoji); !name.empty()) {
    fields.emplace_back("icon_emoji", fmt::format(":{}:", name));
  }
  return fields;
}

}  // namespace crewd::slack
