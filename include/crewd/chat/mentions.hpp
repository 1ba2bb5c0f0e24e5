// Finding mentions in a text, on any platform. A mention is `<@ID>` or `<@ID|label>`. Inside code it is only quoted,
// and calls nobody. Pure functions.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace crewd::chat {

/// The text with spaces in place of its inline, fenced and indented code. Everything else keeps its offset.
[[nodiscard]] std::string without_code(std::string_view text);

/// The ids that the text mentions, each once, in order.
[[nodiscard]] std::vector<std::string> mentions_in(std::string_view text);
[[nodiscard]] bool mentions(std::string_view text, std::string_view id);

/// The text with whatever `written` makes of each id in place of its mention.
[[nodiscard]] std::string replace_mentions(std::string_view text,
                                           const std::function<std::string(std::string_view id)>& written);

/// The text without the mentions that it starts with.
[[nodiscard]] std::string_view after_mentions(std::string_view text);

}  // namespace crewd::chat
