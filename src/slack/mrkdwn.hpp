// Slack's text format: its three escapes and its <...> tokens.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace crewd::slack {

/// Markdown as Slack shows it. Every "<" in the result opens a link or a mention of one user or channel, so it cannot
/// ping a crowd. Three backticks occur only as a line of their own, and in pairs.
[[nodiscard]] std::string to_mrkdwn(std::string_view markdown);

struct PlainText {
  std::string markdown;
  std::vector<std::string> users;   ///< Mentioned outside code, each once, in order.
  std::vector<std::string> groups;  ///< The same for user groups.
};

/// Links become Markdown and escapes are undone. Mentions of users and channels stay as `<@ID>` and `<#ID|name>`.
[[nodiscard]] PlainText read_mrkdwn(std::string_view mrkdwn);

}  // namespace crewd::slack
