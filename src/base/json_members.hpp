#pragma once

#include <algorithm>
#include <string_view>

namespace crewd {

/// As `members.find(key)`. Among a few keys, most differ in their length, which is quicker to tell than their order.
auto find_member(auto& members, std::string_view key) {
  constexpr std::size_t few = 8;
  if (members.size() > few) return members.find(key);
  return std::ranges::find_if(members, [&](const auto& member) { return member.first == key; });
}

}  // namespace crewd
