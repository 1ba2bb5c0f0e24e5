// Why a discussion calls a person.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

inline constexpr Phrase<> rounds_used_up{"it has reached its round limit", "已达到轮次上限"};
inline constexpr Phrase<> rounds_without_progress{"two rounds in a row made no progress on the criteria",
                                                  "连续两轮在验收标准上没有进展"};
inline constexpr Phrase<> speaker_silent{"no answer came from the agent whose turn it is", "轮到发言的 Agent 没有回答"};
inline constexpr Phrase<> nobody_asked{"no colleague has a question to answer", "没有同事有待回答的问题"};
inline constexpr Phrase<Text, Text> discussion_unsettled{
    "The discussion closed at round {} without meeting its criteria: {}. What happens next is yours to decide.",
    "讨论在第 {} 轮结束，未满足验收标准：{}。接下来由你决定。"};
inline constexpr Phrase<Text, Text, Text> discussion_paused{
    "The discussion is paused at round {}: {}. Reply here to let it go on, or to have {} close it.",
    "讨论在第 {} 轮暂停：{}。在这里回复即可继续，或让 {} 结束讨论。"};
inline constexpr Phrase<Text> speaker_not_woken{" The agent `{}` could not be woken.", "无法唤醒 `{}`。"};
inline constexpr Phrase<Text> speaker_removed{" The agent `{}` is no longer in the config.", "配置中已没有 `{}`。"};

}  // namespace crewd::phrases
