// The labels of the crew's written forms. Each is a spelling that the form's reader knows.
#pragma once

#include <array>

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

inline constexpr Phrase<Text, Text, Text> labelled{"\n**{}:**{}{}", "\n**{}：**{}{}"};
inline constexpr Phrase<> label_objective{"Objective", "目标"};
inline constexpr Phrase<> label_done_when{"Done when", "完成标准"};
inline constexpr Phrase<> label_risks{"Risks", "风险"};
inline constexpr Phrase<> label_next_action{"Next action", "下一步"};
inline constexpr Phrase<> label_rollback{"Rollback", "回滚方案"};
inline constexpr Phrase<> label_context{"Context", "背景"};
inline constexpr Phrase<> label_what_was_done{"What was done", "做了什么"};
inline constexpr Phrase<> label_key_decisions{"Key decisions", "关键决策"};
inline constexpr Phrase<> label_pitfalls{"Pitfalls", "踩坑"};
inline constexpr Phrase<> label_next_actions{"Next actions", "下一步"};
inline constexpr Phrase<> label_signal{"Signal", "信号"};
inline constexpr Phrase<> label_completed{"Completed", "已完成"};
inline constexpr Phrase<> label_in_progress{"In progress", "进行中"};
inline constexpr Phrase<> label_blocked{"Blocked", "阻塞项"};
inline constexpr Phrase<> label_topic{"Topic", "主题"};
inline constexpr Phrase<> label_goal{"Goal", "目标"};
inline constexpr Phrase<> label_acceptance_criteria{"Acceptance criteria", "验收标准"};
inline constexpr Phrase<> label_max_rounds{"Max rounds", "最大轮次"};
inline constexpr Phrase<> label_consensus{"Consensus", "共识"};
inline constexpr Phrase<> label_actions{"Actions", "后续任务"};
inline constexpr Phrase<> label_rounds_used{"Rounds Used", "使用轮次"};
inline constexpr Phrase<Text, Text> finding{"{}: {}", "{}：{}"};
inline constexpr Phrase<> label_verdict{"Verdict", "结论"};
inline constexpr Phrase<> label_notes{"Notes", "备注"};
/// In the order of forms::review_dimensions.
inline constexpr auto review_labels = std::to_array<Phrase<>>({{"Consistency", "一致性"},
                                                               {"Impact", "影响范围"},
                                                               {"Rollback", "可回滚性"},
                                                               {"Cost", "成本"},
                                                               {"Security", "安全性"}});

}  // namespace crewd::phrases
