// Scheduled jobs that went wrong, backups, and a restored database.
#pragma once

#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

inline const Cause<Text> job_timed_out{"It ran out of time after {}.", "它运行 {} 后超时了。"};
inline const Cause<Text, Text> job_unfinished{"The scheduled job `{}` did not finish. {}",
                                              "定时任务 `{}` 没有完成。{}"};
inline const Cause<Number, Text> job_keeps_failing{"Paused after {} failed runs: {}", "连续 {} 次运行失败，已暂停：{}"};
inline const Cause<Text> job_channel_gone{
    "Paused, because its channel {} is archived, deleted or closed to the bot. Mend that, or give it another place.",
    "已暂停，因为它的频道 {} 已归档、已删除或不对机器人开放。请修复，或给它换一个位置。"};
inline const Cause<Text, Text> then_enable{"{} Then run `crewd cron enable {}`.",
                                           "{} 然后运行 `crewd cron enable {}`。"};
inline constexpr Phrase<Text, Text, Text> job_notice{"{} of {}: {}", "{}（{}）：{}"};
inline constexpr Phrase<> private_job{"A private job", "一个私密的定时任务"};
inline const Cause<Text, Text> job_ran_early{
    "The scheduled job `{}` ran early, because this machine's clock was fast. It was meant for {}, and will not run "
    "again. Ask for it again if you still want it then.",
    "定时任务 `{}` 因本机时钟偏快而提前运行了。它原定于 {}，届时不会再运行。如果那时仍需要，请重新安排。"};
inline const Cause<Text> backup_failed{"The daily backup has failed, and will be tried again each hour: {}",
                                       "每日备份失败，将每小时重试一次：{}"};
inline const Cause<Number, Text, Text> database_restored{
    "My database has been restored to an earlier state. It has no record of {} of my posts, from {} to {}. I am not "
    "repeating what they answered, and have ended the turns that it still had open in their threads. Tasks, jobs, "
    "grants and audit entries from that time are missing too: check `crewd tasks`, `crewd cron` and `crewd grants`.",
    "数据库已恢复到较早的状态，其中缺少我发过的 {} 条消息（{} 至 "
    "{}"
    "）。我不会重复它们已回答的内容，这些会话中未结束的回合也已结束。那段时间的任务、定时任务、授权和审计记录同样缺失，"
    "请检查 `crewd tasks`、`crewd cron` 和 `crewd grants`。"};
inline constexpr Phrase<Text> restored_unseen{
    "My database has been restored to an earlier state, and {} cannot show me what has been said since. I have ended "
    "the work that it still had open there, and am repeating none of it. Ask again for whatever has no answer, and "
    "check `crewd tasks`, `crewd cron` and `crewd grants`.",
    "数据库已恢复到较早的状态，而 {} 无法让我查看此后的消息。那里未结束的工作已结束，不会重做。"
    "没有得到回答的请重新提出，并检查 `crewd tasks`、`crewd cron` 和 `crewd grants`。"};
inline const Cause<> ended_by_restore{"The database was restored, and has no record of how this ended.",
                                      "数据库已从备份恢复，其中没有它如何结束的记录。"};
inline constexpr Phrase<Text> job_lost_words{
    "The job `{}` quoted a text that has been deleted, and has lost those words. Reword it or remove it.",
    "定时任务 `{}` 引用的一段文字已被删除，它也失去了这些内容。请改写或移除它。"};

inline const Cause<Text> job_posts_to_stranger{"it posts to {}, who is not an owner. Give it another place.",
                                               "它发给 {}，而对方不是所有者。请给它换一个位置。"};
inline const Cause<Text> job_channel_not_allowed{
    "its channel {} is not allowed in the config. Put it back, or give the job another place.",
    "配置不允许它的频道 {}。请把频道加回来，或给任务换一个位置。"};
inline const Cause<Text> job_agent_gone{"`{}` is no longer in the config. Put the agent back.",
                                        "`{}` 已不在配置中。请把这个 Agent 加回来。"};
inline const Cause<Text, Text> job_cannot_post{
    "Paused, because it cannot post in {} ({}). Mend that, or give it another place.",
    "已暂停，因为它无法在 {} 发消息（{}）。请修复，或给它换一个位置。"};
inline const Cause<Text> job_account_gone{"Paused, because the account `{}` is no longer in the config. Put it back.",
                                          "已暂停，因为账号 `{}` 已不在配置中。请把它加回来。"};
inline const Cause<> paused_because{"Paused, because ", "已暂停，因为"};

}  // namespace crewd::phrases
