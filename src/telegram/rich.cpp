#include "rich.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "crewd/base/json_codec.hpp"
#include "crewd/base/text.hpp"

namespace crewd::telegram {
namespace {

// NOLINTBEGIN(misc-no-recursion): parse_json() bounds the depth.
class RichReader {
 public:
  explicit RichReader(const BotFinder& our_bot) : our_bot_(our_bot) {}

  [[nodiscard]] Said read(const Json& message) && {
    said_.text = blocks_in(message, "\n\n");
    return std::move(said_);
  }

 private:
  /// Styles and blocks have the names of a plain message's entities, but for a link.
  std::string words(const Json& text) {
    if (text.is_string()) return text.get<std::string>();
    if (text.is_array()) {
      std::string all;
      for (const Json& piece : text) all += words(piece);
      return all;
    }
    if (!text.is_object()) return "";
    auto entity = decode<wire::Entity>(text);
    if (entity.type == "url") entity.type = "text_link";
    const std::string inner =
        words(member(text, "text")) + text_at(text, "alternative_text") + text_at(text, "expression");
    return inner.empty() ? "" : marked(entity, inner, our_bot_, said_.mentions);
  }

  std::string blocks_in(const Json& parent, std::string_view gap) {
    std::vector<std::string> parts;
    for (const Json& each : array_at(parent, "blocks")) parts.push_back(block(each));
    std::erase(parts, "");
    return join(parts, gap);
  }

  std::string block(const Json& block) {
    const std::string& type = text_at(block, "type");
    if (type == "divider") return "---";
    if (type == "heading") {
      const auto level = static_cast<std::size_t>(std::clamp<std::int64_t>(integer_at(block, "size"), 1, 6));
      return std::string(level, '#') + " " + words(member(block, "text"));
    }
    const std::string inner = blocks_in(block, "\n\n");
    std::vector<std::string> parts{words(member(block, "summary")),
                                   words(block),
                                   type == "blockquote" ? quoted_lines(inner) : inner,
                                   list(block),
                                   table(block),
                                   enclosure(block),
                                   words(member(block, "caption")),
                                   words(member(block, "credit"))};
    std::erase(parts, "");
    return join(parts, "\n\n");
  }

  std::string list(const Json& block) {
    std::vector<std::string> items;
    for (const Json& item : array_at(block, "items")) {
      const std::string label = item.contains("value") ? fmt::format("{}. ", integer_at(item, "value")) : "- ";
      const char* box = !flag_at(item, "has_checkbox") ? "" : flag_at(item, "is_checked") ? "[x] " : "[ ] ";
      items.push_back(label + box + replace_all(blocks_in(item, "\n"), "\n", "\n" + std::string(label.size(), ' ')));
    }
    return join(items, "\n");
  }

  std::string table(const Json& block) {
    std::vector<std::string> rows;
    for (const Json& cells : array_at(block, "cells")) {
      std::string row = "|";
      std::string rule = "|";
      for (const Json& cell : cells) {
        row += fmt::format(" {} |", replace_all(replace_all(words(cell), "|", "\\|"), "\n", " "));
        rule += "---|";
      }
      rows.push_back(row);
      if (rows.size() == 1) rows.push_back(rule);
    }
    return join(rows, "\n");
  }

  /// A file or a place lies in its block as it would in a plain message.
  std::string enclosure(const Json& block) {
    auto plain = decode<wire::Content>(block);
    plain.message_id = std::ssize(said_.files) + 1;  // It numbers a file that has no name.
    decode(member(block, "voice_note"), plain.voice);
    decode(member(block, "animation"), plain.video);
    auto file = file_in(plain);
    if (!file) return described(plain);
    return fmt::format("[{}]", said_.files.emplace_back(std::move(*file)).name);
  }

  const BotFinder& our_bot_;
  Said said_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Said said_in_rich(const Json& message, const BotFinder& our_bot) { return RichReader(our_bot).read(message); }

}  // namespace crewd::telegram
