#include "html.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/platform/markdown.hpp"
#include "crewd/platform/poster.hpp"

#include "ids.hpp"

namespace crewd::telegram {
namespace {

constexpr std::string_view link_start = "<a href=\"";

std::string html_code(std::string_view language, std::string_view escaped) {
  if (language.empty()) return fmt::format("<pre>{}</pre>", escaped);
  return fmt::format("<pre><code class=\"language-{}\">{}</code></pre>", language, escaped);
}

std::string html_mention(std::string_view target, const NameFinder& name_of) {
  if (target.starts_with('#')) {
    const Place place = place_of(channel_reference(target.substr(1)).id);
    const std::string url = link_to({place.chat}, std::max(place.topic, general_topic));
    return url.empty() ? "" : html_link(url, "");
  }
  const std::string user = user_reference(target.substr(1)).id;
  if (user.empty()) return "";
  const std::string name = name_of(user);
  if (name.starts_with('@')) return platform::escape_markup(name);
  const std::string number = place_of(user).chat;
  return html_link("tg://user?id=" + number, name.empty() ? number : name);
}

}  // namespace

std::vector<std::string> html_parts(std::string_view markdown, std::size_t chunk_limit, const NameFinder& name_of) {
  const platform::Dialect dialect{.bold = {"<b>", "</b>"},
                                  .italic = {"<i>", "</i>"},
                                  .struck = {"<s>", "</s>"},
                                  .code = {"<code>", "</code>"},
                                  .quote = {"<blockquote>", "</blockquote>"},
                                  .code_block = html_code,
                                  .link = html_link,
                                  .mention = [&](std::string_view target) { return html_mention(target, name_of); }};
  const std::size_t limit = std::min(chunk_limit, longest_text - platform::name_room - platform::repeat_room);
  return platform::split_text(platform::render_markdown(markdown, dialect),
                              {.limit = limit, .utf16 = true, .html = true});
}

std::string html_link(std::string_view url, std::string_view label) {
  return fmt::format("{}{}\">{}</a>", link_start, replace_all(platform::escape_markup(url), "\"", "&quot;"),
                     platform::escape_markup(label.empty() ? url : label));
}

std::string without_tags(std::string_view html, Addresses addresses) {
  std::string text;
  std::string_view address;
  for (std::size_t open = 0; (open = html.find('<')) != std::string_view::npos;) {
    const std::string_view tag = html.substr(open, html.find('>', open) - open);
    text += html.substr(0, open);
    if (tag.starts_with(link_start) && addresses == Addresses::after_labels)
      address = tag.substr(link_start.size(), tag.rfind('"') - link_start.size());
    if (tag == "</a" && !text.ends_with(address) && !address.starts_with("tg:")) text += fmt::format(" ({})", address);
    html.remove_prefix(std::min(open + tag.size() + 1, html.size()));
  }
  text += html;
  for (const auto& [escape, character] : {std::pair{"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&amp;", "&"}}) {
    text = replace_all(text, escape, character);
  }
  return text;
}

}  // namespace crewd::telegram
