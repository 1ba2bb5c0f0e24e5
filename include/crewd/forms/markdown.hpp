// Markdown that is no form: lists, quotes and comments. Pure functions, in linear time.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crewd::forms {

/// The text without front matter and HTML comments. A comment that is never closed stays.
[[nodiscard]] std::string without_comments(std::string_view markdown);

/// A section's list items, without their bullets or numbers. Text with no list is one item a line.
[[nodiscard]] std::vector<std::string> items(std::string_view section);
[[nodiscard]] bool is_quoted(std::string_view line);
/// False for a file of headings, quotes, comments, fences, rules, empty bullets and links to OpenClaw's manual.
[[nodiscard]] bool has_checklist(std::string_view markdown);

}  // namespace crewd::forms
