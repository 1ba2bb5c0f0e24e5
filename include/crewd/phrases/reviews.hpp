// Reviews, as an owner and the author's thread are told of them, and closeouts that are kept from the crew.
#pragma once

#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

inline constexpr Phrase<> approve_review{"Approve", "批准"};
inline constexpr Phrase<> reject_review{"Reject", "驳回"};
inline constexpr Phrase<Text> edit_to{"edit to {}", "对 {} 的修改"};
inline constexpr Phrase<Text> system_task{"S task \"{}\"", "S 类任务“{}”"};
inline constexpr Phrase<> no_other_reviewer{"No agent but its author could review this.",
                                            "除作者外，没有 Agent 能审查它。"};
inline constexpr Phrase<> sent_back_often{"This work keeps being sent back.", "这项工作一再被退回。"};
inline constexpr Phrase<Text> review_unfinished{"{} could not finish its review.", "{} 未能完成审查。"};
inline constexpr Phrase<Text, Text> review_incomplete{"{} was asked three times, and left out: {}.",
                                                      "已问过 {} 三次，仍缺少：{}。"};
inline constexpr Phrase<Number> owner_decides_review{"An owner decides: `!review {0} approve` or `!review {0} reject`.",
                                                     "请所有者决定：`!review {0} approve` 或 `!review {0} reject`。"};
inline constexpr Phrase<Number, Text, Text> review_withdrawn{"Review {} of {}'s {} is no longer needed.",
                                                             "审查 {}（{}：{}）已不再需要。"};
inline constexpr Phrase<Number, Text, Text, Text, Text> review_ruling{"Review {0} of {1}'s {2}: {3}, by {4}.",
                                                                      "审查 {0}（{1}：{2}）：{4} 的结论是 {3}。"};
inline constexpr Phrase<Number, Text> change_undone{"Change {} to {} is undone.", "对 {1} 的变更 {0} 已撤销。"};

/// The last argument is an audience's refusal, which is in English.
inline constexpr Phrase<Text, Text, Text> closeout_not_copied{
    "The closeout \"{0}\" is not copied to {1}'s channel, because this conversation {2}.",
    "Closeout“{0}”没有抄送到 {1} 的频道，因为这个对话按私密处理。"};
inline constexpr Phrase<Text, Text> closeout_not_distilled{
    "No lesson is drawn from the closeout \"{0}\", because this conversation {1}.",
    "没有从 Closeout“{0}”提炼经验，因为这个对话按私密处理。"};

inline constexpr Phrase<> only_owner_reviews{"Only an owner can decide a review.", "只有所有者能对审查作出决定。"};
inline constexpr Phrase<> review_usage{
    "Write `!review <number> approve`, `revise` or `reject`, and any notes after it.",
    "请写 `!review <编号> approve`、`revise` 或 `reject`，后面可以附上意见。"};
inline constexpr Phrase<> only_owner_reverts{"Only an owner can revert a change.", "只有所有者能撤回变更。"};
inline constexpr Phrase<> revert_usage{"Write `!revert <number>`. `crewd changes` lists the numbers.",
                                       "请写 `!revert <编号>`。`crewd changes` 可列出编号。"};
inline const Cause<Number> no_such_review{"There is no review {}. `crewd reviews` lists them.",
                                          "没有审查 {}。`crewd reviews` 可列出所有审查。"};
inline const Cause<Number, Text> review_closed{"Review {} is closed: {}.", "审查 {} 已结束：{}。"};
inline const Cause<> verdict_usage{"The verdict is approve, revise or reject.",
                                   "结论应为 `approve`、`revise` 或 `reject`。"};
inline const Cause<Number> no_such_change{"There is no change {}. `crewd changes` lists them.",
                                          "没有变更 {}。`crewd changes` 可列出所有变更。"};
inline const Cause<Number, Text> change_not_in_force{"Change {} is no longer in force: it was {}.",
                                                     "变更 {} 已不再生效：{}。"};
inline constexpr Phrase<Number, Text, Text> review_heading{"Review {}: {}'s {}", "审查 {}（{}）：{}"};
inline constexpr Phrase<Number, Text, Text, Text> change_to_review{"\n\nChange {} to {}. Reason: {}\n```diff\n{}```",
                                                                   "\n\n变更 {}：{}。理由：{}\n```diff\n{}```"};
inline constexpr Phrase<Number> review_goes_on{"\nThis is the start; `crewd reviews show {}` has all of it.",
                                               "\n这只是开头；`crewd reviews show {}` 可查看全文。"};
inline constexpr Phrase<> rollback_plan{"\n\nRollback plan: ", "\n\n回滚方案："};
inline const Cause<Text> still_in_force{"It was rejected, but is still in force: {}", "它已被驳回，但仍然生效：{}"};
inline constexpr Phrase<Text, Number, Text, Text, Number> repair_change{
    "\n{}Change {} to {}: {}. Repair that, then run `crewd changes revert {} --force`.",
    "\n{}变更 {}（{}）：{}。请修复后运行 `crewd changes revert {} --force`。"};

inline const Cause<Text, Number> removed_since{"{} has been removed since change {}.", "{} 在变更 {} 之后已被删除。"};
inline const Cause<Text, Number, Text> edited_since{
    "{} has been edited again since change {}, and cannot be merged: {}.",
    "{} 在变更 {} 之后又被修改过，无法合并：{}。"};
inline const Cause<> file_is_back{"The file had been removed since, and is back.", "文件之前已被删除，现已恢复。"};
inline const Cause<> later_edits_went{"Later edits went with it.", "之后的修改也一并撤销了。"};
inline const Cause<Text> later_edits_overlapped{
    "Later edits overlapped it and went with it. The file as it was is kept in {}.",
    "之后的修改与它重叠，已一并撤销。原文件保存在 {}。"};
inline const Cause<Text> force_undoes{"{} With --force those edits are undone too, and a copy of the file is kept.",
                                      "{} 加上 `--force` 会一并撤销这些修改，并保留文件的副本。"};
inline const Cause<Number, Text> change_forgotten{
    "change {} cannot be undone: some of what {} held before it has been forgotten.",
    "变更 {} 无法撤销：{} 在此之前的部分内容已被遗忘。"};
inline const Cause<> edits_collide{"the edits are in the same place", "修改位于同一处"};

inline const Cause<> it_was_asked{"It was asked: ", "它收到的要求是："};
inline const Cause<> by_background_command{"A background command made it.", "由后台命令改动。"};

}  // namespace crewd::phrases
