#include "mrkdwn.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/platform/markdown.hpp"

namespace crewd::slack {
namespace {

constexpr std::size_t max_mentions = 200;

std::string unescape(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&lt;", "<"), "&gt;", ">"), "&amp;", "&");
}

constexpr std::string_view group = "!subteam^";

std::vector<std::string> users_in(std::string_view mrkdwn) {
  auto ids = chat::mentions_in(mrkdwn);
  ids.resize(std::min(ids.size(), max_mentions));
  return ids;
}

/// Apart from how it starts, a group's token is a user's.
std::vector<std::string> groups_in(std::string_view mrkdwn) {
  if (!mrkdwn.contains(group)) return {};
  return users_in(replace_all(replace_all(mrkdwn, "<@", "<"), fmt::format("<{}", group), "<@"));
}

std::string read_link(std::string_view url, std::string_view label) {
  if (label.empty()) return std::string(url);
  // Slack makes links of addresses as they are typed; the label is then what the person wrote.
  for (const std::string_view scheme : {"", "http://", "mailto:", "tel:"}) {
    if (url.starts_with(scheme) && url.substr(scheme.size()) == label) return std::string(label);
  }
  return fmt::format("[{}]({})", label, url);
}

/// `token` is what stands between the angle brackets.
std::string read_token(std::string_view token) {
  const auto bar = token.find('|');
  const std::string_view target = token.substr(0, bar);
  const std::string_view label = bar == std::string_view::npos ? "" : token.substr(bar + 1);
  if (target.starts_with('@')) return fmt::format("<{}>", target);
  if (target.starts_with('#')) return fmt::format("<{}>", label.empty() ? target : token);
  if (target.starts_with(group)) {
    return label.empty() ? fmt::format("@{}", target.substr(group.size())) : std::string(label);
  }
  if (target.starts_with("!date^")) return std::string(label);
  if (target.starts_with('!')) return fmt::format("@{}", target.substr(1));
  return target.contains(':') ? read_link(target, label) : fmt::format("<{}>", token);
}

std::string write_link(std::string_view url, std::string_view label) {
  const std::string target = platform::escape_markup(replace_all(replace_all(url, "|", "%7C"), " ", "%20"));
  if (label.empty() || label == url) return fmt::format("<{}>", target);
  return fmt::format("<{}|{}>", target, platform::escape_markup(label));
}

std::string write_mention(std::string_view target) {
  const bool is_id = target.size() > 2 &&
                     target.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", 1) == std::string_view::npos;
  return is_id ? fmt::format("<{}>", target) : "";
}

std::string write_code(std::string_view /*language*/, std::string_view escaped) {
  return fmt::format("{0}\n{1}\n{0}", platform::code_fence, escaped);
}

}  // namespace

std::string to_mrkdwn(std::string_view markdown) {
  static const platform::Dialect mrkdwn{.bold = {"*", "*"},
                                        .italic = {"_", "_"},
                                        .struck = {"~", "~"},
                                        .code = {"`", "`"},
                                        .quoted_line = "> ",
                                        .marks_are_text = true,
                                        .own_scheme = "slack://",
                                        .code_block = write_code,
                                        .link = write_link,
                                        .mention = write_mention};
  return platform::render_markdown(markdown, mrkdwn);
}

PlainText read_mrkdwn(std::string_view mrkdwn) {
  PlainText result{.users = users_in(mrkdwn), .groups = groups_in(mrkdwn)};
  std::string text;
  for (auto close = mrkdwn.find('>'); close != std::string_view::npos; close = mrkdwn.find('>')) {
    if (const auto open = mrkdwn.rfind('<', close); open == std::string_view::npos) {
      text += mrkdwn.substr(0, close + 1);
    } else {
      text += mrkdwn.substr(0, open);
      text += read_token(mrkdwn.substr(open + 1, close - open - 1));
    }
    mrkdwn.remove_prefix(close + 1);
  }
  result.markdown = unescape(text.append(mrkdwn));
  return result;
}

}  // namespace crewd::slack
