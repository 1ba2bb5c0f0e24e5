// Why a message or a mention has woken nobody.
#pragma once

#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

inline constexpr Phrase<Text, Text> pair_first{
    "I don't know you yet. Ask whoever runs me to run `crewd pairing approve {} {}` within the hour, then send your "
    "message again.",
    "我还不认识你。请让管理员在一小时内运行 `crewd pairing approve {} {}`，然后重新发送消息。"};
inline constexpr Phrase<> not_allowed{"Only an owner, or someone listed in `allowFrom`, can do that.",
                                      "只有所有者或 `allowFrom` 中列出的人能这样做。"};
inline constexpr Phrase<Text, Number> bots_paused{
    "{}The bots have taken {} turns here with no person speaking, so I have paused them. Reply to let them go on.",
    "{}机器人已在这里连续发言 {} 轮，期间没有人说话，所以已暂停。回复即可让它们继续。"};
inline constexpr Phrase<Text, Text, Text> mention_refused{"{}That mention did not wake {}. {}",
                                                          "{}这次提及没有唤醒 {}。{}"};
inline constexpr Phrase<Text> missed_offline{
    "I missed this while I was offline. It is {} old, so I have not acted on it. Ask again if you still need it.",
    "这条消息是我离线时发的，已过去 {}，所以没有处理。如仍需要，请重新发送。"};
inline const Cause<Text> no_agent{"There is no agent \"{}\".", "没有名为“{}”的 Agent。"};
inline const Cause<Number> too_many_hops{
    "Agents have woken each other {} times with no person taking part, which is the limit (limits.hops).",
    "Agent 之间已互相唤醒 {} 次而无人参与，达到了上限（`limits.hops`）。"};
inline const Cause<Text, Text, Text> may_not_hand{"{} may not hand work to {}. It may hand work to {}.",
                                                  "{} 不能把工作交给 {}。它可以交给：{}。"};
inline const Cause<> work_cancelled{"That work has been cancelled.", "这项工作已取消。"};
inline const Cause<> nothing_more_starts{"This work has been cancelled, so nothing more can start from it.",
                                         "这项工作已取消，不能再从它发起新的工作。"};
inline const Cause<> thread_cancelled{"The task in that thread was cancelled. Only a person can take it up again.",
                                      "那个会话的任务已取消，只有人能重新开始它。"};
inline const Cause<Text> counts_as_private{"counts as private, since it is not known who can read what ({})",
                                           "按私密处理，因为无法确定谁能看到（{}）"};

}  // namespace crewd::phrases
