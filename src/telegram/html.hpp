// Markdown as Telegram's HTML.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace crewd::telegram {

inline constexpr std::size_t longest_text = 4096;

/// "@username" for a bot of ours, a person's name, or empty.
using NameFinder = std::function<std::string(std::string_view user)>;

/// As Channel::split(). Each part has balanced tags.
[[nodiscard]] std::vector<std::string> html_parts(std::string_view markdown, std::size_t chunk_limit,
                                                  const NameFinder& name_of);
[[nodiscard]] std::string html_link(std::string_view url, std::string_view label);

enum class Addresses { after_labels, hidden };
/// The words of a part.
[[nodiscard]] std::string without_tags(std::string_view html, Addresses addresses = Addresses::after_labels);

}  // namespace crewd::telegram
