// An agent's reply, converted and cut for Telegram, Discord and Feishu.
#include <algorithm>

#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"

#include "discord/compose.hpp"
#include "feishu/compose.hpp"
#include "fuzz.hpp"
#include "telegram/html.hpp"

namespace crewd::fuzz {
namespace {

/// Telegram refuses a whole message for any flaw in its HTML.
void check_html(std::string_view html) {
  std::vector<std::string_view> open;
  for (std::size_t at = 0; (at = html.find_first_of("<>&")) != std::string_view::npos;) {
    html.remove_prefix(at);
    const std::size_t end = html.find(html.front() == '&' ? ';' : '>', 1);
    expect(html.front() != '>' && end != std::string_view::npos, "what is no tag is escaped");
    const std::string_view name = html.substr(1, std::min(end, html.find(' ')) - 1);
    if (html.front() == '&') {
      expect(name == "lt" || name == "gt" || name == "amp" || name == "quot", "no escape is cut");
    } else if (name.starts_with('/')) {
      expect(!open.empty() && open.back() == name.substr(1), "tags close in order");
      open.pop_back();
    } else {
      open.push_back(name);
    }
    html.remove_prefix(end + 1);
  }
  expect(open.empty(), "every tag is closed");
}

void try_dialects(std::string_view markdown) {
  if (!is_utf8(markdown)) return;
  for (const std::size_t limit : {101, 4000}) {
    for (const std::string& part : telegram::html_parts(markdown, limit, [](std::string_view) { return "A <&> B"; })) {
      expect(is_utf8(part), "no character is cut");
      check_html(part);
    }
  }

  const feishu::Describe nobody = [](std::string_view) { return feishu::Party{.name = "Ada"}; };
  for (const feishu::Form form : {feishu::Form::card, feishu::Form::post, feishu::Form::text}) {
    const std::string content = lower(feishu::compose({.text = std::string(markdown)}, form, nobody).content);
    expect(!content.contains("<at ") && !content.contains("<at>"), "only a known person is mentioned");
  }

  expect(is_utf8(discord::thread_name(markdown)) && !trim(discord::thread_name(markdown)).empty(),
         "a thread has a name");
}

const Target dialects_target("dialects", try_dialects);

}  // namespace
}  // namespace crewd::fuzz
