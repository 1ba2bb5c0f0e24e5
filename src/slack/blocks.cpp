#include "blocks.hpp"

#include <algorithm>
#include <vector>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/platform/markdown.hpp"

namespace crewd::slack {
namespace {

void add_words(std::string& text, std::string_view more, std::string_view separator = "\n") {
  if (more.empty()) return;
  if (!text.empty()) text += separator;
  text += more;
}

std::string words_of(const Json& node);

std::string words_of_all(const std::vector<Json>& nodes, std::string_view separator) {
  std::string text;
  for (const Json& node : nodes) add_words(text, words_of(node), separator);
  return text;
}

std::string link_token(const std::string& url, const std::string& label) {
  return url.empty() ? label : fmt::format("<{}|{}>", platform::escape_markup(url), label);
}

std::string words_of_table(const Json& table) {
  std::string text = platform::escape_markup(text_at(table, "caption"));
  for (const Json& row : array_at(table, "rows")) {
    std::string line = "|";
    for (const Json& cell : row) line += fmt::format(" {} |", words_of(cell));
    add_words(text, line);
  }
  return text;
}

/// The members in which any kind of block keeps words or other blocks, in the order in which they show.
std::string words_of_members(const Json& node) {
  static constexpr const char* members[] = {
      "title",    "rich_text_title", "subtitle", "text", "body",  "description", "details", "output",    "fields",
      "elements", "child_blocks",    "tasks",    "rows", "items", "block",       "element", "accessory", "actions"};
  std::string words;
  for (const char* name : members) {
    add_words(words, platform::escape_markup(text_at(node, name)));
    add_words(words, words_of(member(node, name)));
    add_words(words, words_of_all(array_at(node, name), "\n"));
  }
  return words;
}

/// Recursion is bounded by parse_json()'s limit on nesting.
std::string words_of(const Json& node) {
  if (!node.is_object()) return {};
  const std::string& type = text_at(node, "type");
  const std::string& text = text_at(node, "text");
  const std::vector<Json>& elements = array_at(node, "elements");

  if (type == "mrkdwn" || type == "markdown") return text;
  if (type == "text" && flag_at(member(node, "style"), "code"))
    return fmt::format("`{}`", platform::escape_markup(text));
  if (type == "link" || type == "button" || (type.ends_with("_mention") && node.contains("url"))) {
    return link_token(text_at(node, "url"), platform::escape_markup(text) + words_of(member(node, "text")));
  }
  if (type == "user") return fmt::format("<@{}>", text_at(node, "user_id"));
  if (type == "channel") return fmt::format("<#{}>", text_at(node, "channel_id"));
  if (type == "usergroup") return fmt::format("<!subteam^{}>", text_at(node, "usergroup_id"));
  if (type == "broadcast") return fmt::format("<!{}>", text_at(node, "range"));
  if (type == "emoji") return fmt::format(":{}:", text_at(node, "name"));
  if (type == "image") return platform::escape_markup(text_at(node, "alt_text"));
  if (type == "date") return platform::escape_markup(text_at(node, "fallback"));
  if (type == "table" || type == "data_table") return words_of_table(node);
  if (type == "context" || type == "actions") return words_of_all(elements, " ");
  if (type == "rich_text_section") return words_of_all(elements, "");
  if (type == "rich_text_list") return "- " + words_of_all(elements, "\n- ");
  if (type == "rich_text_quote") return "&gt; " + replace_all(words_of_all(elements, ""), "\n", "\n&gt; ");
  if (type == "rich_text_preformatted")
    return fmt::format("{0}\n{1}\n{0}", platform::code_fence, words_of_all(elements, ""));
  return words_of_members(node);
}

std::string words_of_attachment(const Json& attachment) {
  std::string words = text_at(attachment, "pretext");
  const std::string& author = text_at(attachment, "author_name");
  add_words(words, flag_at(attachment, "is_share") ? fmt::format("Forwarded from {}:", author) : author);
  add_words(words, link_token(text_at(attachment, "title_link"), text_at(attachment, "title")));
  add_words(words, body_of(attachment));
  add_words(words, attachments_of(attachment));
  for (const Json& field : array_at(attachment, "fields")) {
    std::string line = text_at(field, "title");
    add_words(line, text_at(field, "value"), ": ");
    add_words(words, line);
  }
  if (words.empty()) words = text_at(attachment, "fallback");
  add_words(words, text_at(attachment, "footer"));
  return words;
}

}  // namespace

std::string body_of(const Json& message) {
  std::string text = text_at(message, "text");
  const std::vector<Json>& blocks = array_at(message, "blocks");
  const auto mirrors_text = [](const Json& block) { return text_at(block, "type") == "rich_text"; };
  if (!text.empty() && std::ranges::all_of(blocks, mirrors_text)) return text;

  std::string words = words_of_all(blocks, "\n");
  if (words.contains(text)) return words;
  add_words(text, words);
  return text;
}

std::string attachments_of(const Json& message) {
  std::string words;
  for (const Json& attachment : array_at(message, "attachments")) {
    add_words(words, words_of_attachment(attachment), "\n\n");
  }
  return words;
}

}  // namespace crewd::slack
