// Reviews, as an owner and the author's thread are told of them, and closeouts that are kept from the crew.
#pragma once

#include "crewd/phrases/phrase.hpp"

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

}  // namespace crewd::phrases
