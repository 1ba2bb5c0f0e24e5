// Approval cards, and what is said to those who answer them.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

inline constexpr Phrase<> approve{"Approve", "批准"};
inline constexpr Phrase<> always_allow{"Always allow", "始终允许"};
inline constexpr Phrase<> deny{"Deny", "拒绝"};
inline constexpr Phrase<Number> only_owner_decides{"Only an owner can decide request {}.", "只有所有者能决定请求 {}。"};

}  // namespace crewd::phrases
