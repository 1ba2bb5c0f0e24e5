// Folders with very many files.
#pragma once

#include <algorithm>

#include <fmt/format.h>

#include "crewd/base/files.hpp"

namespace crewd::test {

/// Makes the empty files 0.md, 1.md and so on. Most are hard links, which are much quicker to make and to remove.
inline void fill_with_notes(const fs::path& folder, int count) {
  constexpr int names_of_one_file = 10'000;
  const auto note = [&](int index) { return folder / fmt::format("{}.md", index); };
  for (int first = 0; first < count; first += names_of_one_file) {
    const fs::path file = note(first);
    write_file(file, "").value();
    for (int index = first + 1; index < std::min(count, first + names_of_one_file); ++index)
      fs::create_hard_link(file, note(index));
  }
}

}  // namespace crewd::test
