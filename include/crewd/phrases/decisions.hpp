// The decision queue: what waits, and what a person can do about it.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases::waiting {

inline constexpr Phrase<Text, Text> approval{"{} asks to {}", "{} 申请{}"};
inline constexpr Phrase<Number> answer_approval{"`!approve {0}` or `!deny {0}` in its thread",
                                                "在其话题中发送 `!approve {0}` 或 `!deny {0}`"};
inline constexpr Phrase<Text, Text> question{"{} is blocked: {}", "{} 受阻：{}"};
inline constexpr Phrase<Text, Text> failure{"{} failed: {}", "{} 失败了：{}"};
inline constexpr Phrase<> reply{"Reply in its thread", "在其话题中回复"};
inline constexpr Phrase<Text> reply_or{"Reply in its thread, or `{}` there", "在其话题中回复，或在那里发送 `{}`"};
inline constexpr Phrase<Text, Text> pause{"{}'s work is paused by `{}`", "{} 的工作因 `{}` 而暂停"};
inline constexpr Phrase<Text> pause_reason{"Paused: {}", "已暂停：{}"};
inline constexpr Phrase<Text> end_pause{"`crewd continue {}`, or `!stop` in its thread",
                                        "运行 `crewd continue {}`，或在其话题中发送 `!stop`"};
inline constexpr Phrase<Text, Text> review{"{}'s {} needs a review", "{} 的 {} 需要审核"};
inline constexpr Phrase<Number> decide_review{
    "`crewd reviews show {0}`, then `crewd reviews decide {0} approve` or `reject`",
    "先运行 `crewd reviews show {0}`，再运行 `crewd reviews decide {0} approve` 或 `reject`"};
inline constexpr Phrase<Text> discussion{"The discussion \"{}\" is paused", "讨论“{}”已暂停"};
inline constexpr Phrase<Text, Number, Number> halted_in_round{"{}, in round {} of {}", "{}，第 {} 轮，共 {} 轮"};
inline constexpr Phrase<Text, Text> pairing{"{} asks to send direct messages to account {}",
                                            "{} 请求向账号 {} 发送私信"};
inline constexpr Phrase<Text> pairing_code{"Approve only if someone you know has given you this code: {}",
                                           "仅当你认识的人把这个配对码告诉你时才批准：{}"};
inline constexpr Phrase<Text, Text> stalled_task{"{}'s task \"{}\" has stalled", "{} 的任务“{}”已停滞"};
inline constexpr Phrase<Text, Text> paused_job{"{}'s job \"{}\" is paused", "{} 的定时任务“{}”已暂停"};
inline constexpr Phrase<Text> undelivered{"A message was not delivered: {}", "有一条消息未送达：{}"};
inline constexpr Phrase<> see_its_text{"`crewd inbox --json` has its text", "`crewd inbox --json` 中有它的内容"};
inline constexpr Phrase<Text, Text> failing_timer{"Timed work ({}) has failed and is overdue: {}",
                                                  "定时工作（{}）失败且已逾期：{}"};
inline constexpr Phrase<> timer_is_retried{"It is tried again, at least hourly. If it stays here, report it as a bug",
                                           "它至少每小时重试一次。如果一直留在这里，请作为缺陷报告"};

}  // namespace crewd::phrases::waiting
