// The status message, and calls for the person who asked.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

inline constexpr Phrase<> job_working{"⏳ **Working**", "⏳ **进行中**"};
inline constexpr Phrase<> job_waiting{"⏳ **Waiting**", "⏳ **等待中**"};
inline constexpr Phrase<> job_needs_person{"✋ **Needs you**", "✋ **需要你处理**"};
inline constexpr Phrase<> job_done{"✅ **Done**", "✅ **已完成**"};
inline constexpr Phrase<> job_failed{"❌ **Failed**", "❌ **失败**"};
inline constexpr Phrase<> job_stopped{"🛑 **Stopped**", "🛑 **已停止**"};

inline constexpr Phrase<Number> seconds{"{} s", "{} 秒"};
inline constexpr Phrase<Number> minutes{"{} min", "{} 分钟"};
inline constexpr Phrase<Number, Number> hours{"{} h {} min", "{} 小时 {} 分钟"};
inline constexpr Phrase<Number> tokens{"{} tokens", "{} 个 token"};

inline constexpr Phrase<Text, Text> part{"{}: {}", "{}：{}"};
inline constexpr Phrase<> part_starting{"about to start", "即将开始"};
inline constexpr Phrase<> part_working{"working", "进行中"};
inline constexpr Phrase<Text> part_needs_approval{"waits for approval of request {}", "等待批准请求 {}"};
inline constexpr Phrase<Text> part_paused{"paused by `{}`", "因 `{}` 暂停"};
inline constexpr Phrase<> part_asks{"waits for an answer", "等待答复"};
inline constexpr Phrase<> part_in_review{"waits for a review", "等待审核"};
inline constexpr Phrase<Text> part_waits_for{"waits for {}", "等待 {}"};
inline constexpr Phrase<> part_idle{"idle, and not finished", "空闲，尚未完成"};
inline constexpr Phrase<> part_stalled{"stalled", "已停滞"};
inline constexpr Phrase<> part_failed{"failed", "失败"};
inline constexpr Phrase<> part_stopped{"stopped", "已停止"};
inline constexpr Phrase<> part_done{"done", "已完成"};

inline constexpr Phrase<Text> call_asks{"**{}** needs an answer to go on. Reply here.",
                                        "**{}** 需要答复才能继续，请在这里回复。"};
inline constexpr Phrase<Text> call_failed{
    "**{}** failed, and its task is not finished. Reply here, or drop it with `!stop`.",
    "**{}** 出错了，任务尚未完成。请在这里回复，或用 `!stop` 放弃。"};
inline constexpr Phrase<Text> call_stalled{"The task of **{}** has stalled. Reply here, or drop it with `!stop`.",
                                           "**{}** 的任务已停滞。请在这里回复，或用 `!stop` 放弃。"};
inline constexpr Phrase<> call_is_private{
    "The details stay in its own thread, which is more private. `crewd inbox` has them.",
    "详情留在它自己更私密的会话里，可用 `crewd inbox` 查看。"};
inline constexpr Phrase<Text> answer_passed_on{"The answer, from the thread where this was asked for:\n{}",
                                               "来自发起会话的答复：\n{}"};
inline constexpr Phrase<Text, Text> result_of{"**{}** has finished:\n{}", "**{}** 已完成：\n{}"};

inline constexpr Phrase<Text, Text> latest_checkpoint{"Checkpoint of **{}**: {}", "**{}** 的 Checkpoint：{}"};
inline constexpr Phrase<Text> call_subagent_failed{
    "A sub-agent of **{}** failed, so its part may be missing. Reply here to have it tried again.",
    "**{}** 的一个子 Agent 出错了，它负责的部分可能缺失。在这里回复即可让它重试。"};

}  // namespace crewd::phrases
