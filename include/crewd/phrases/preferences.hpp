// An owner's preferences, and taking a change back.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

inline constexpr Phrase<Number, Text> preference_kept{
    "From now on, for the whole crew (`!revert {}` takes it back):\n> {}",
    "从现在起对全体 Agent 生效（可用 `!revert {}` 撤回）：\n> {}"};
inline constexpr Phrase<> preference_in_other_words{"These are not the exact words of an owner's latest message.",
                                                    "这不是所有者最新消息里的原话。"};
inline constexpr Phrase<> preference_from_private{
    "This conversation is private, and agents may repeat the rule in any channel.",
    "这是私密对话，而 Agent 可能在任何频道复述这条规则。"};
inline constexpr Phrase<Number, Text> change_taken_back{"Change {} to {} is taken back.", "已撤回对 {1} 的变更 {0}。"};

}  // namespace crewd::phrases
