// What `!undo` says.
#pragma once

#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

inline constexpr Phrase<Text, Text> listed_paths{"- {}: {}\n", "- {}：{}\n"};
inline constexpr Phrase<Text> turn_of{"{}'s turn of", "{} 的回合"};
inline constexpr Phrase<Text> undo_of{"the undo of {} at", "对 {} 的撤销"};
inline constexpr Phrase<> outside_turns{"changes outside any turn, noticed at", "回合之外的改动，发现于"};
inline constexpr Phrase<Number> more_paths{" and {} more", " 等，另有 {} 个"};
inline constexpr Phrase<Text, Text, Text, Text> in_folder{"In {}:\n{}{}{}", "在 {} 中：\n{}{}{}"};
inline constexpr Phrase<> it_deleted{"It deleted", "删除了"};
inline constexpr Phrase<> it_changed{"It changed", "修改了"};
inline constexpr Phrase<> it_created{"It created", "新建了"};
inline constexpr Phrase<> put_back_around{"Put back around later edits", "已还原，并保留了之后的修改"};
inline constexpr Phrase<> left_as_it_is{"**Left as it is**, since it has changed again (`force` overwrites it)",
                                        "**保持原样**，因为之后又有改动（`force` 可覆盖）"};
inline constexpr Phrase<> not_put_back{"**Not put back**, since it is too large to save or git ignores it",
                                       "**未还原**，因为它太大无法保存，或被 git 忽略"};
inline constexpr Phrase<Text> undo_failed{"**Failed** ({})", "**失败**（{}）"};
inline constexpr Phrase<> was_undone{", undone", "，已撤销"};
inline constexpr Phrase<> record_expired{"its record has just expired", "它的记录刚刚过期"};
inline constexpr Phrase<> path_moved{"that path now leads elsewhere", "这个路径现在指向别处"};
inline constexpr Phrase<Text> undo_unrecorded{"- This undo could not be recorded: {}\n",
                                              "- 这次撤销没能记录下来：{}\n"};
inline constexpr Phrase<Text, Text> nothing_undone{"Nothing was undone in {}: {}.", "没有撤销 {} 中的任何改动：{}。"};
inline constexpr Phrase<Text, Text> nothing_undone_in{"**Nothing was undone** in {}: {}.\n",
                                                      "**没有撤销** {} 中的任何改动：{}。\n"};
inline constexpr Phrase<Text, Text, Text, Text> undid{"Undid {}.\n{}To take this back: `{}undo {}`",
                                                      "已撤销 {}。\n{}如需恢复：`{}undo {}`"};
inline const Cause<> undo_usage{"Write `undo`, `undo list`, `undo show`, or `undo` and an id from the list.",
                                "请写 `undo`、`undo list`、`undo show`，或 `undo` 加上列表中的编号。"};
inline constexpr Phrase<Text, Text> still_at_work{"{} is still at work in {}. Wait for it, or `!stop` it first.",
                                                  "{} 仍在 {} 中工作。请等它完成，或先用 `!stop` 停止它。"};
inline constexpr Phrase<> in_this_thread{" in this thread", "这个会话中"};
inline constexpr Phrase<Text, Text> no_change_to_undo{"There is no change {}{}. `undo list` shows them.",
                                                      "{1}没有改动 {0}。`undo list` 可列出所有改动。"};
inline constexpr Phrase<Text> nothing_to_undo{"Nothing to undo: no turn{} has changes on record.",
                                              "没有可撤销的内容：{}没有任何回合留下改动记录。"};
inline const Cause<Text, Text> cannot_restore{"`!undo` cannot restore {} for now: {}.",
                                              "`!undo` 暂时无法还原 {}：{}。"};
inline constexpr Phrase<> only_owner_undoes{"Only an owner can undo changes to files.",
                                            "只有所有者能撤销对文件的改动。"};
inline constexpr Phrase<> undo_interrupted{
    "That `!undo` was interrupted. `!undo list` shows whether it was done; if not, repeat it.",
    "这次 `!undo` 被中断了。`!undo list` 可查看是否已完成；如果没有，请再执行一次。"};

}  // namespace crewd::phrases
