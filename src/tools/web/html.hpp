// The readable part of a web page.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/result.hpp"

namespace crewd::tools {

enum class PageStyle { markdown, text };

/// The title, then the text of <main> or else of the body, without scripts, navigation and hidden parts. Links are
/// made absolute from `url`. It blocks, and is safe on any thread.
[[nodiscard]] Result<std::string> readable_text(std::string_view html, std::string_view url, PageStyle style);

struct PageElement {
  std::string of_class;
  std::string link;
  std::string text;
};

/// The elements that have one of these classes, in the page's order. It blocks too.
[[nodiscard]] Result<std::vector<PageElement>> elements_of_class(std::string_view html,
                                                                 std::span<const std::string_view> classes);

}  // namespace crewd::tools
