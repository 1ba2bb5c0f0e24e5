// What the board posts in a task's thread.
#pragma once

#include "crewd/phrases/cause.hpp"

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

inline constexpr Phrase<> only_owner_steers{"Only an owner can change the board.", "只有所有者能修改看板。"};
inline const Cause<Text> change_it_there{"That task's conversation {}. It can be changed there, or with `crewd board`.",
                                         "那个任务的对话{}。请在那里修改，或用 `crewd board`。"};
inline const Cause<Text> write_it_there{"This conversation {}, so write that in the task's own thread.",
                                        "这个对话{}，请在任务自己的会话里写。"};
inline constexpr Phrase<Text, Text, Text> step_is{"`{}` \"{}\" is {}.", "`{}`“{}”：{}。"};
inline const Cause<> no_executor{"The board has no executor; name one in crewd.json under board.members.",
                                 "看板没有执行者；请在 crewd.json 的 `board.members` 中指定。"};
inline const Cause<> no_planner{"The board has no planner; name one in crewd.json under board.members.",
                                "看板没有规划者；请在 crewd.json 的 `board.members` 中指定。"};
inline const Cause<Text> duty_stopped{"The turn of {} was stopped.", "{} 的回合被停止了。"};
inline const Cause<Text> duty_left_open{"The turn of {} ended twice with the work left open.",
                                        "{} 两次结束回合都没有完成工作。"};
inline const Cause<Text> duty_timed_out{"The turn of {} ran out of time.", "{} 的回合超时了。"};
inline const Cause<Text> duty_failed{"The turn of {} failed.", "{} 的回合失败了。"};
inline const Cause<Text> input_cancelled{"Its input \"{}\" was cancelled.", "它依赖的“{}”已取消。"};
inline const Cause<> author_gone{"It was rejected, and its author is no longer an executor.",
                                 "它被驳回了，而作者已不再是执行者。"};
inline const Cause<Number> rejected_often{"It has been rejected {} times.", "它已被驳回 {} 次。"};
inline const Cause<Text, Number> step_rejected_often{"\"{}\" has been rejected {} times.", "“{}”已被驳回 {} 次。"};
inline const Cause<> left_to_planner{"Blocked, for the planner.", "已标为受阻，交给规划者。"};
inline const Cause<Text> no_longer_executor{"{} is no longer an executor.", "{} 已不再是执行者。"};
inline const Cause<Text> no_longer_reviewer{"{} is no longer a reviewer.", "{} 已不再是审查者。"};
inline const Cause<> called_person{"Called a person.", "已通知人来处理。"};
inline const Cause<Text, Text, Text> step_lapsed{"\"{}\" has had the status {} for {}.", "“{}”处于“{}”状态已有 {}。"};
inline const Cause<Text, Text> it_lapsed{"It has had the status {} for {}.", "它处于“{}”状态已有 {}。"};
inline const Cause<Text, Text, Text> patrol_alert{"Patrol {} ({}): {}", "巡检{}（`{}`）：{}"};
inline const Cause<Text, Number> losing_points{"{} has lost points {} times in a row.", "{} 已连续 {} 次被扣分。"};
inline const Cause<Text, Text> board_task_over{"\"{}\" is already {}.", "“{}”的状态已经是：{}。"};
inline const Cause<Text, Number> steps_still_open{"\"{}\" still has {} open sub-tasks. Finish or cancel them first.",
                                                  "“{}”还有 {} 个未结束的子任务。请先完成或取消它们。"};
inline const Cause<> retry_usage{
    "Retry a blocked sub-task. Only a person can have a task planned again, and only one with no plan.",
    "只能重试受阻的子任务。只有人能要求重新规划，且仅限还没有计划的任务。"};
inline const Cause<Number> board_is_full{"{} tasks are open, which is the limit. Complete or cancel some.",
                                         "{} 个任务尚未结束，已达上限。请先完成或取消一些。"};
inline const Cause<Text> not_recurring{"\"{}\" is not recurring, so it has no next round.",
                                       "“{}”不是周期任务，没有下一轮。"};
inline const Cause<Text, Text> not_active{"\"{}\" is {}. Set its status to active first.",
                                          "“{}”的状态是：{}。请先把它设为 `active`。"};
inline const Cause<Text> rounds_by_planner{
    "The planner of \"{}\" makes its rounds. Give it a schedule to have the board do so.",
    "“{}”的每一轮由规划者创建。给它设定日程后，才由看板来创建。"};
inline const Cause<Number, Text> round_under_way{"Round {} of \"{}\" is still under way.", "第 {} 轮“{}”仍在进行。"};
inline const Cause<Text, Text> not_an_executor{"\"{}\" is not an active executor. Executors: {}.",
                                               "“{}”不是可用的执行者。执行者有：{}。"};

inline const Cause<Text, Text, Text, Text> wrong_status{"\"{}\" cannot be {}: its status is {}, not {}.",
                                                        "“{}”无法执行 `{}`：它的状态是{}，而不是 `{}`。"};
inline const Cause<Text, Text> nothing_by_id{"There is no {} \"{}\".", "找不到 {}“{}”。"};
inline const Cause<Text, Text> id_is_ambiguous{"Several {}s begin with \"{}\". Give more of the id.",
                                               "有多个 {} 以“{}”开头，请给出更完整的编号。"};

}  // namespace crewd::phrases
