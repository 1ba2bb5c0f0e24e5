// What `!board` shows. Agents are shown the same in English.
#pragma once

#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

inline constexpr Phrase<Text, Text> field_line{"{}: {}\n", "{}：{}\n"};
inline constexpr Phrase<Text> list_title{"\n{}:\n", "\n{}：\n"};
inline constexpr Phrase<> page_description{"Description", "说明"};
inline constexpr Phrase<> page_folder{"Folder", "文件夹"};
inline constexpr Phrase<> page_schedule{"Schedule", "日程"};
inline constexpr Phrase<> page_next_round{"Next round", "下一轮"};
inline constexpr Phrase<> page_needs_a_person{"Needs a person", "需要人处理"};
inline constexpr Phrase<> page_modules{"Modules", "模块"};
inline constexpr Phrase<> page_sub_tasks{"Sub-tasks", "子任务"};
inline constexpr Phrase<> page_deliverable{"Deliverable", "交付物"};
inline constexpr Phrase<> page_acceptance{"Acceptance", "验收标准"};
inline constexpr Phrase<> page_priority{"Priority", "优先级"};
inline constexpr Phrase<> page_inputs{"Inputs", "输入"};
inline constexpr Phrase<> page_reviews{"Reviews, latest first", "审查（由新到旧）"};
inline constexpr Phrase<> page_log{"Log, latest first", "日志（由新到旧）"};
inline constexpr Phrase<> page_team{"The team", "团队"};
inline constexpr Phrase<> page_latest_tasks{"The latest tasks", "最近的任务"};
inline constexpr Phrase<> page_your_reflections{"Your reflections", "你的反思"};
inline constexpr Phrase<Number, Text> page_round{", recurring, round {} of {}", "，周期任务，第 {} 轮（{}）"};
inline constexpr Phrase<> page_after{", after ", "，依赖 "};
inline constexpr Phrase<Text, Text, Number, Text> page_member{"{}: {}, {} points. {}", "{}：`{}`，{} 分。{}"};
inline constexpr Phrase<Text> page_task{"Task {}\n", "任务 {}\n"};
inline constexpr Phrase<Text> page_step{"Sub-task {}\n", "子任务 {}\n"};
inline constexpr Phrase<Text, Text, Text, Text> page_input{"\"{}\", {}, in {} : {}", "“{}”，{}，位于 {} ：{}"};
inline constexpr Phrase<Text, Text, Text> page_entry{"{}, by {}: {}", "`{}`（{}）：{}"};
inline constexpr Phrase<> page_empty{"The board has no tasks.\n", "看板上没有任务。\n"};
inline constexpr Phrase<Number> page_withheld{"\nNot listed, as they are in private conversations: {}.\n",
                                              "\n另有 {} 个任务在私密对话中，未列出。\n"};
inline const Cause<Text> show_it_there{"That task's conversation {}. It can be shown there, or with `crewd board`.",
                                       "那个任务的对话{}。请在那里查看，或用 `crewd board`。"};

}  // namespace crewd::phrases
