// The tags of models' chat templates, in one form whatever their brackets.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace crewd::model {

struct Tag {
  /// In lower case, without bars or a namespace: `<minimax:tool_call>`, `<｜tool▁call｜>` and `[TOOL_CALL]` are all
  /// "tool_call".
  std::string name;
  /// The X of `<invoke name="X">` or `<function=X>`.
  std::string_view subject;
  bool closing = false;
  /// It has bars, as `<|im_end|>` has, so it is nobody's HTML or XML.
  bool special = false;
  std::size_t size = 0;
};

/// The tag that `text` starts with.
[[nodiscard]] std::optional<Tag> read_tag(std::string_view text);
/// Whether `text`, the end of a stream so far, may be the first part of a tag.
[[nodiscard]] bool may_become_tag(std::string_view text);

struct FoundTag {
  std::size_t at = 0;
  Tag tag;
  [[nodiscard]] std::size_t end() const { return at + tag.size; }
};

/// The first tag at or after `from`.
[[nodiscard]] std::optional<FoundTag> next_tag(std::string_view text, std::size_t from);
/// The first byte of each kind of opening bracket.
inline constexpr std::string_view tag_starts = "<[\xE2";

}  // namespace crewd::model
