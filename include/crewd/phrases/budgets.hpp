// What a budget has allowed, and what has been used of it.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

inline constexpr Phrase<Number, Number> tokens_of{"{} of {} tokens", "{} / {} 个 token"};
inline constexpr Phrase<Text, Text> dollars_of{"${} of ${}", "${} / ${}"};
inline constexpr Phrase<Text, Text> both_amounts{"{} and {}", "{}、{}"};
inline constexpr Phrase<Text> amount_used{"{} used", "已用 {}"};
inline constexpr Phrase<Number> counting_unpriced{", counting {} tokens of unknown price at $1 a million",
                                                  "，其中 {} 个 token 价格未知，按每百万个 $1 计"};
inline constexpr Phrase<Text> request_budget{"the budget for one request ({})", "单次请求的预算（{}）"};
inline constexpr Phrase<> unattended_work{"work that no person started", "无人发起的工作"};
inline constexpr Phrase<> the_crew{"the crew", "整个团队"};
inline constexpr Phrase<Text, Text> daily_budget{"the daily budget for {} ({})", "{} 的每日预算（{}）"};
inline constexpr Phrase<Text, Text> monthly_budget{"the monthly budget for {} ({})", "{} 的每月预算（{}）"};
inline constexpr Phrase<> after_midnight{"after midnight, or ", "过了午夜，或"};
inline constexpr Phrase<> next_month{"next month, or ", "到下个月，或"};
inline constexpr Phrase<Text, Text, Text> budget_used_up{
    "{} cannot cover the next model call. Nothing is lost. The work goes on {}as soon as `{}` is raised in crewd.json.",
    "{}不够下一次模型调用。已有的工作不会丢失，{}在 crewd.json 中调高 `{}` 后，会自动继续。"};
inline constexpr Phrase<Text, Text> budget_near{
    "We have passed 80% of {}. Work pauses when it runs out; `{}` in crewd.json sets it.",
    "{}已超过 80%。用完后工作会暂停；可在 crewd.json 的 `{}` 中调整。"};
inline constexpr Phrase<Text, Text> dollar_limit{"`{}.usd` in crewd.json {}", "crewd.json 中的 `{}.usd` {}"};

}  // namespace crewd::phrases
