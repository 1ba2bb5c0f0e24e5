// Showing a model's text to the person who must judge it.
#pragma once

#include <string>
#include <string_view>

namespace crewd::permissions {

/// Characters that could hide or reorder text on a screen, or end a code block, are spelt out as `\u{202E}`.
[[nodiscard]] std::string inert(std::string_view text);
/// Inert text as Markdown code, in which nothing formats, links or mentions.
[[nodiscard]] std::string code_block(std::string_view text);
[[nodiscard]] std::string code_span(std::string_view text);

}  // namespace crewd::permissions
