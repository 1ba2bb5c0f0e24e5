// What the board posts in a task's thread.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

inline constexpr Phrase<Text, Text> board_task{"Board task `{}`: **{}**", "看板任务 `{}`：**{}**"};
inline constexpr Phrase<Text> step_approved{"Approved: {}", "已通过：{}"};
inline constexpr Phrase<Text> step_rejected{"Rejected: {}", "已驳回：{}"};
inline constexpr Phrase<Text, Text> step_has_no_reviewer{
    "\"{}\" is submitted, and no agent can review it. `crewd board review {} RESULT SCORE`",
    "“{}”已提交，但没有能审查它的 Agent。`crewd board review {} RESULT SCORE`"};
inline constexpr Phrase<Text, Text, Text> step_needs_person{
    "\"{0}\" is blocked and needs a person. {1}\n"
    "Reply here, or `!board retry {2} [ADVICE]`, `!board reassign {2} AGENT` or `!board cancel {2}`",
    "“{0}”受阻，需要人来处理。{1}\n"
    "请在这里回复，或用 `!board retry {2} [建议]`、`!board reassign {2} AGENT`、`!board cancel {2}`"};
inline constexpr Phrase<Text, Text> task_has_no_plan{
    "This task has no plan yet. {0}\nReply here, or `!board retry {1} [ANSWER]` or `!board cancel {1}`",
    "这个任务还没有计划。{0}\n请在这里回复，或用 `!board retry {1} [回答]`、`!board cancel {1}`"};
inline constexpr Phrase<Text, Text> planner_asks{"{} asks: {}", "{} 问：{}"};
inline constexpr Phrase<> every_step_cancelled{"Every sub-task was cancelled. Add another, or cancel the task.",
                                               "所有子任务都已取消。请再添加一个，或取消这个任务。"};
inline constexpr Phrase<Text> board_result{"The result of **{}**:", "**{}** 的结果："};
inline constexpr Phrase<Number> all_steps_done{"All done: {} approved.", "全部完成：{} 项通过。"};
inline constexpr Phrase<Number, Text, Text> round_ended{
    " That was round {}, of {}. The next starts at {}, or with `!board run`.",
    "这是第 {} 轮（{}）。下一轮在 {} 开始，也可用 `!board run` 立即开始。"};
inline constexpr Phrase<Number, Text> more_files_in{" ({} more files are in `{}`.)", "（另有 {} 个文件在 `{}`。）"};
inline constexpr Phrase<Number> more_steps{"`!board` lists the other {}.", "其余 {} 项可用 `!board` 查看。"};

}  // namespace crewd::phrases
