// What the chat commands say.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

inline constexpr Phrase<> how_commands_start{"Commands start with `!`, or with `/` after a mention:\n",
                                             "命令以 `!` 开头，或在提及之后以 `/` 开头：\n"};
inline constexpr Phrase<Text, Text> command_line{"- `!{}`: {}\n", "- `!{}`：{}\n"};
inline constexpr Phrase<> which_card{"More than one card waits here. Write the one that you mean:\n",
                                     "这里有不止一张卡片在等待。请写明要处理哪一张：\n"};
inline constexpr Phrase<> help_does{"list these commands", "列出这些命令"};
inline constexpr Phrase<> unknown_command{"That is not a command that I know. Try `!help`.",
                                          "我不认识这个命令。可以试试 `!help`。"};
inline constexpr Phrase<> command_failed{"That command failed. The gateway's log has the cause.",
                                         "命令执行失败，原因见网关日志。"};
inline constexpr Phrase<> new_does{"start this thread's context afresh", "重新开始这个会话的上下文"};
inline constexpr Phrase<> reset_does{"the same as `!new`", "与 `!new` 相同"};
inline constexpr Phrase<> stop_does{"end the running turn, and the work that was begun here",
                                    "结束当前回合，以及从这里发起的工作"};
inline constexpr Phrase<> status_does{"show the model, the context and what has been spent", "查看模型、上下文和花费"};
inline constexpr Phrase<> model_does{"show or change this thread's model", "查看或更换这个会话的模型"};
inline constexpr Phrase<> compact_does{"summarise the older part of the context", "把较早的上下文压缩成摘要"};
inline constexpr Phrase<> started_afresh{"Started afresh. The earlier conversation stays in the transcript.",
                                         "已重新开始。之前的对话仍保留在记录中。"};
inline constexpr Phrase<Text> started_with{"Started afresh, with `{}`.", "已重新开始，使用 `{}`。"};
inline constexpr Phrase<Text> chosen_model{"`{}`, chosen for this thread", "`{}`（为这个会话指定）"};
inline constexpr Phrase<Text> then_model{", then `{}`", "，其次 `{}`"};
inline constexpr Phrase<> unknown_price{", at an unknown price", "，价格未知"};
inline constexpr Phrase<Text> costing{", costing {}", "，花费 {}"};
inline constexpr Phrase<Text, Number> and_unpriced{"{} and {} tokens of unknown price",
                                                   "{}，另有 {} 个 token 价格未知"};
inline constexpr Phrase<Text, Text, Text, Number, Number, Number, Number, Number, Number, Text, Text, Text>
    session_status{
        "- Agent: {}, session `{}`\n- Model: {}\n- Context: {} of {} tokens\n- Used: {} tokens in ({} from cache) and "
        "{} out, in {} calls{}\n- Now: {}{}",
        "- Agent：{}，会话 `{}`\n- 模型：{}\n- 上下文：{} / {} 个 token\n- 已用：输入 {} 个 token（{} "
        "个来自缓存），输出 {} 个，共 {} 次调用{}\n- 当前：{}{}"};
inline constexpr Phrase<Text> working_for{"working for {}", "已工作 {}"};
inline constexpr Phrase<> session_idle{"idle", "空闲"};
inline constexpr Phrase<Number> with_waiting{", with {} waiting", "，另有 {} 条在排队"};
inline constexpr Phrase<Text, Text> model_is{"The model here is {}. `!model NAME` picks another: {}.",
                                             "这里的模型是 {}。可用 `!model NAME` 换成：{}。"};
inline constexpr Phrase<Text> model_is_now{"The model here is now {}.", "这里的模型现在是 {}。"};
inline constexpr Phrase<Text, Text> model_refused{"`{}` cannot be used: {}", "无法使用 `{}`：{}"};
inline constexpr Phrase<> continue_does{"let work that a budget has paused go on", "让因预算暂停的工作继续"};
inline constexpr Phrase<> approve_does{"let an agent do what it asked for", "批准 Agent 的请求"};
inline constexpr Phrase<> deny_does{"refuse what an agent asked for", "拒绝 Agent 的请求"};
inline constexpr Phrase<> folder_does{"show where this task's shared files are", "查看这个任务的共享文件在哪里"};
inline constexpr Phrase<> only_owner_asks{"Only an owner can ask for that.", "只有所有者能查看。"};
inline constexpr Phrase<Text, Text> folder_is{"This task's folder is `{}`.{}", "这个任务的文件夹是 `{}`。{}"};
inline constexpr Phrase<> folder_empty{" Nothing is in it yet.", "里面还没有内容。"};
inline constexpr Phrase<> undo_does{"put back the files that the last turn changed", "还原上一个回合改动的文件"};
inline constexpr Phrase<> board_does{"see or steer the task board", "查看或操作任务看板"};
inline constexpr Phrase<> review_does{"decide a review", "对审查作出决定"};
inline constexpr Phrase<> revert_does{"take back a preference or a self-update", "撤回一条偏好或自我更新"};
inline constexpr Phrase<> task_does{"show this thread's task, or end it", "查看或结束这个会话的任务"};

}  // namespace crewd::phrases
