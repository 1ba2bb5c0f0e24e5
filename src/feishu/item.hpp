// A message as Feishu gives it, in an event or in history. Its ids have no prefix. Pure functions.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/chat/message.hpp"

namespace crewd::feishu {

/// A sender, or someone who is mentioned.
struct Party {
  enum class Kind { unknown, person, bot };
  std::string id;  ///< An open_id, or in history a bot's app id.
  std::string name;
  Kind kind = Kind::unknown;
  std::string key;       ///< What stands for a mention in the text.
  std::string union_id;  ///< The same in all apps of a tenant. Only for the sender of an event.
};

struct Item {
  std::string id;
  std::string chat;
  std::string chat_type;  ///< Only in an event.
  std::string root;       ///< Without `thread`, the start of a chain of quotations.
  std::string parent;
  std::string thread;  ///< "omt_..."
  std::string within;  ///< The bundle of forwarded messages that it is part of.
  Time sent_at;
  std::optional<Time> edited_at;
  bool deleted = false;
  Party sender;
  std::string tenant;
  std::string type;
  std::string content;  ///< JSON.
  std::vector<Party> mentions;
};

[[nodiscard]] Item item_from_event(const Json& event);
[[nodiscard]] Item item_from_history(const Json& entry);

struct Content {
  std::string text;  ///< Markdown.
  std::vector<chat::File> files;
};

/// `written` gives the text for each mention. What cannot be shown is named in brackets.
[[nodiscard]] Content read_content(const Item& item, const std::function<std::string(const Party&)>& written);

}  // namespace crewd::feishu
