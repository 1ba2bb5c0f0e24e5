#include "tag.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::model {
namespace {

constexpr std::size_t max_tag_bytes = 200;

struct Brackets {
  std::string_view open;
  std::string_view close;
};
constexpr Brackets all_brackets[] = {{"<", ">"}, {"[", "]"}, {"◁", "▷"}};

const Brackets* brackets_of(std::string_view text) {
  const auto* found = std::ranges::find_if(all_brackets, [&](const Brackets& b) { return text.starts_with(b.open); });
  return found == std::end(all_brackets) ? nullptr : found;
}

/// Square brackets are common in prose, so only capitals count, and of those only the words of a template.
bool is_template_word(std::string_view name) { return name == "think" || name == "args" || name.contains("tool_"); }

bool may_be_inside(const Brackets& brackets, std::string_view inside) {
  if (brackets.open == "[") return inside.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_/") == std::string_view::npos;
  return !inside.starts_with(' ') && inside.find_first_of("<\n") == std::string_view::npos;
}

std::string_view subject_in(std::string_view attributes) {
  const std::size_t at = attributes.starts_with('=') ? 0 : attributes.find(" name=");
  if (at == std::string_view::npos) return {};
  std::string_view value = attributes.substr(attributes.find('=', at) + 1);
  value.remove_prefix(std::min(value.size(), value.find_first_not_of("\"' ")));
  return value.substr(0, value.find_first_of("\"' /"));
}

}  // namespace

std::optional<Tag> read_tag(std::string_view text) {
  const Brackets* brackets = brackets_of(text);
  if (brackets == nullptr) return std::nullopt;
  const std::size_t end = text.substr(0, max_tag_bytes).find(brackets->close);
  if (end == std::string_view::npos) return std::nullopt;
  std::string_view inside = text.substr(brackets->open.size(), end - brackets->open.size());
  if (!may_be_inside(*brackets, inside)) return std::nullopt;

  Tag tag{.closing = inside.starts_with('/'), .size = end + brackets->close.size()};
  if (tag.closing) inside.remove_prefix(1);
  const std::size_t name_end = std::min(inside.size(), inside.find_first_of(" ="));
  tag.subject = subject_in(inside.substr(name_end));
  const std::string word = replace_all(replace_all(lower(inside.substr(0, name_end)), "｜", "|"), "▁", "_");
  if (word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_:|") != std::string::npos) return std::nullopt;
  const std::size_t last = word.find_last_not_of('|');
  if (last == std::string::npos) return std::nullopt;
  const std::size_t first = word.find_last_of(":|", last) + 1;
  tag.name = word.substr(first, last + 1 - first);
  if (brackets->open == "[" && !is_template_word(tag.name)) return std::nullopt;
  tag.special = word.starts_with('|') || word.ends_with('|');
  // Gemma closes `<|name>` with `<name|>`.
  tag.closing = tag.closing || (word.ends_with('|') && !word.starts_with('|'));
  return tag;
}

bool may_become_tag(std::string_view text) {
  const Brackets* brackets = brackets_of(text);
  return brackets != nullptr && text.size() < max_tag_bytes && !text.contains(brackets->close) &&
         may_be_inside(*brackets, text.substr(brackets->open.size()));
}

std::optional<FoundTag> next_tag(std::string_view text, std::size_t from) {
  for (auto at = text.find_first_of(tag_starts, from); at != std::string_view::npos;
       at = text.find_first_of(tag_starts, at + 1)) {
    if (auto tag = read_tag(text.substr(at))) return FoundTag{at, std::move(*tag)};
  }
  return std::nullopt;
}

}  // namespace crewd::model
