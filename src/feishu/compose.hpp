// Markdown as the body of a Feishu message. Use from the event loop only.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "crewd/chat/message.hpp"

#include "item.hpp"

namespace crewd::feishu {

/// In UTF-16 units. A request with this much still fits Feishu's 30 KB, though its text is escaped twice.
inline constexpr std::size_t longest_part = 6000;

/// Where Feishu refuses a form, plainer() gives the next to try.
enum class Form {
  card,
  plain_card,  ///< With tables as code, and mentions as names.
  post,
  text,
};
[[nodiscard]] constexpr bool is_card(Form form) { return form == Form::card || form == Form::plain_card; }
[[nodiscard]] constexpr Form plainer(Form form) { return form == Form::card ? Form::plain_card : Form::text; }

struct Body {
  std::string type;
  std::string content;  ///< JSON.
};

/// Who or what an id of crewd's is. Its `id` is empty where Feishu cannot mention it.
using Describe = std::function<Party(std::string_view id)>;

/// Nothing in the post's text can ping a crowd, or be taken for a tag of Feishu's.
[[nodiscard]] Body compose(const chat::Post& post, Form form, const Describe& describe);
[[nodiscard]] bool has_table(std::string_view markdown);

/// What a card carries unseen, by which it is found again.
[[nodiscard]] std::string mark_of(std::string_view key);
/// Whether a message in history could have come from this body. History gives Markdown back in other forms.
[[nodiscard]] bool says_the_same(const Item& item, const Body& body);

}  // namespace crewd::feishu
