// Slack's text format: its three escapes and its <...> tokens.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace crewd::slack {

/// A line of its own that opens or closes a code block.
inline constexpr std::string_view code_fence = "```";

[[nodiscard]] std::string escape(std::string_view text);

struct PlainText {
  std::string markdown;
  std::vector<std::string> users;   ///< Mentioned outside code, each once, in order.
  std::vector<std::string> groups;  ///< The same for user groups.
};

/// Links become Markdown and escapes are undone. Mentions of users and channels stay as `<@ID>` and `<#ID|name>`.
[[nodiscard]] PlainText read_mrkdwn(std::string_view mrkdwn);

/// Cuts to_mrkdwn()'s output into parts of at most `limit` bytes (32 if that is more), in linear time: between
/// paragraphs if it can, else lines, else words, else characters. A code block is closed and reopened at a cut.
[[nodiscard]] std::vector<std::string> split_mrkdwn(std::string_view mrkdwn, std::size_t limit);

}  // namespace crewd::slack
