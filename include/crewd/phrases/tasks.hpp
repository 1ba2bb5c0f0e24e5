// What befalls a task, and why one is not handed over.
#pragma once

#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

inline constexpr Phrase<Text, Text, Text, Text, Text> task_is{"{} task \"{}\", TID:{}: {}. {}",
                                                              "{} 类任务“{}”，TID:{}：{}。{}"};
inline const Cause<Text> task_needs{"It needs {}.", "还需要：{}。"};
inline constexpr Phrase<Text, Text, Text> task_is_with{"\n- With {}: \"{}\", {}", "\n- 交给 {}：“{}”，{}"};
inline constexpr Phrase<> no_task_stopped{"No task was under way here. What was running or waiting has been stopped.",
                                          "这里没有进行中的任务。正在运行或等待的工作已停止。"};
inline constexpr Phrase<> plain_question{"This is a plain question (Q), so there is no task on record.",
                                         "这是一个普通提问（Q），没有任务记录。"};
inline constexpr Phrase<> task_usage{"Use `!task` to see the task, or `!task cancel` to end it.",
                                     "用 `!task` 查看任务，或用 `!task cancel` 结束它。"};
inline const Cause<Text> task_is_over{"That task is already {}.", "这个任务的状态已经是：{}。"};
inline const Cause<> person_cancelled{"A person cancelled it.", "已由人取消。"};
inline const Cause<> person_stopped{"A person stopped it.", "已由人停止。"};
inline constexpr Phrase<Text, Text> works_here{"\n\n_{} works on this here, because this conversation {}._",
                                               "\n\n_{} 在这里处理，因为这个对话{}。_"};
inline const Cause<Text, Text> closeout_not_enough{
    "The closeout is stored, but this {} task stays open until it has {}.",
    "Closeout 已保存，但这个 {} 类任务还缺少{}，暂不结束。"};
inline const Cause<Text, Number> still_owes{"It still owes {} after {} reminders.", "它还没有给出 {}，已提醒 {} 次。"};
inline const Cause<Text, Text> sent_back_by{"Sent back by {}: {}", "被 {} 退回：{}"};
inline const Cause<Text> may_not_delegate{"The tool settings do not let {} use `delegate` here.",
                                          "工具设置不允许 {} 在这里使用 `delegate`。"};
inline const Cause<Text> nothing_delegated{"Nothing was delegated. {}", "没有委派任何工作。{}"};
inline const Cause<Number> too_deep{
    "This task is already {} delegations deep, which is the limit. Do it yourself or report back.",
    "这个任务已经委派了 {} 层，达到上限。请自己完成，或向上汇报。"};
inline const Cause<Text> no_handing_back{
    "This work came from {}, so it cannot be handed back. Reply with a question or a `Status:` line, which reaches "
    "your delegator.",
    "这项工作来自 {}，不能再交回去。请用提问或 `Status:` 行回复，它会送达委派方。"};
inline const Cause<Number> too_many_delegations{
    "{} delegated tasks are open here, which is the limit. Wait for some, or cancel them.",
    "{} 个委派任务正在进行，已达上限。请等待或取消其中一些。"};
inline const Cause<> thread_not_posted{"Its thread could not be posted: ", "它的会话没能发出："};
inline const Cause<Text> missed_deadline{"It missed its deadline, {} after it was handed over",
                                         "它错过了截止时间，距交办已过去 {}"};
inline const Cause<> still_working{", and is still working.", "，目前仍在工作。"};
inline constexpr Phrase<Text> checkpoint_is_private{"There is a new checkpoint in my own thread, which {}.",
                                                    "我自己的会话里有新的 Checkpoint，那个会话{}。"};
inline constexpr Phrase<> nothing_was_run{"Nothing was run.", "没有执行任何操作。"};
inline constexpr Phrase<Text, Text> came_for_it{"This came for it from {}:\n\n{}", "这是 {} 发给它的：\n\n{}"};
inline constexpr Phrase<Text, Text, Number, Text> task_orphaned{
    "The task \"{}\" has stalled. {} Put it back, or end the task with `crewd tasks cancel {}`. {}",
    "任务“{}”已停滞。{}请把它加回来，或用 `crewd tasks cancel {}` 结束任务。{}"};

}  // namespace crewd::phrases
