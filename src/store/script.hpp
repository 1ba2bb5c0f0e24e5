// Whether a character belongs to a word, and whether its language puts spaces between words.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include <utf8proc.h>

namespace crewd::store {

enum class Script { separator, spaced, unspaced };

inline Script script_of(utf8proc_int32_t character) {
  const utf8proc_category_t category = utf8proc_category(character);
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) return Script::separator;
  // Thai and Lao; kana and ideographs; Hangul, whose particles attach to words; rarer ideographs.
  constexpr auto unspaced = std::to_array<std::pair<int, int>>(
      {{0x0E00, 0x0EFF}, {0x3000, 0x9FFF}, {0xAC00, 0xD7AF}, {0xF900, 0xFAFF}, {0x20000, 0x3FFFF}});
  const auto holds = [&](const auto& range) { return range.first <= character && character <= range.second; };
  return std::ranges::any_of(unspaced, holds) ? Script::unspaced : Script::spaced;
}

}  // namespace crewd::store
