// Why a turn ended without an answer, and what befell it on the way.
#pragma once

#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

inline const Cause<Text> agent_removed{"The agent `{}` is no longer in the config.", "配置中已没有 `{}` 这个 Agent。"};
inline const Cause<> turn_stopped{"The turn was stopped.", "这个回合已停止。"};
inline const Cause<> turn_timed_out{"I ran out of time for this turn. Reply to let me go on.",
                                    "这个回合超时了。回复即可让我继续。"};
inline const Cause<> turn_given_up{
    "The gateway went down each time it worked on this, so I have given it up. Other messages will work.",
    "每次处理这条消息时网关都会崩溃，所以已放弃。其他消息不受影响。"};
inline const Cause<> turn_broke{
    "Something went wrong inside the gateway while it worked on this. Its log has the cause.",
    "网关在处理时内部出错，原因见日志。"};
inline const Cause<Text> back_to_default{"{} `!model default` goes back to the agent's own.",
                                         "{} 用 `!model default` 可换回 Agent 自己的模型。"};
inline const Cause<> was_compacted{"This conversation has grown long, so its older part was summarised.",
                                   "对话已经很长，较早的部分已压缩成摘要。"};
inline const Cause<Text> sees_no_images{"{} cannot see images, so it was told only their names.",
                                        "{} 看不了图片，所以只告诉了它文件名。"};
inline constexpr Phrase<Text, Number> cut_at_size{"{}\n\n_(Cut off: the model's reply was over the limit of {} MB.)_",
                                                  "{}\n\n_（已截断：模型的回复超过了 {} MB 的上限。）_"};
inline constexpr Phrase<> cut_at_limit{"\n\n_(Cut off at the model's output limit.)_",
                                       "\n\n_（达到模型的输出上限，已截断。）_"};
inline const Cause<Number> over_calls{"over {} tool calls", "超过 {} 次工具调用"};
inline const Cause<Number> over_call_bytes{"over {} MB of tool calls", "超过 {} MB 的工具调用"};
inline const Cause<Number, Number> compacted{"Compacted from about {} to {} tokens. The transcript keeps everything.",
                                             "已从约 {} 个 token 压缩到 {} 个。完整内容仍保留在记录中。"};
inline const Cause<> too_little_to_compact{"There is too little here to compact.", "内容太少，无需压缩。"};
inline const Cause<Number> too_many_steps{"I stopped after {} steps without finishing. Reply to let me go on.",
                                          "我执行了 {} 步仍未完成，先停下了。回复即可让我继续。"};
inline const Cause<Text> too_many_calls{"The model made {} in one reply, so I ran none. Reply to let me go on.",
                                        "模型在一次回复中发起了{}，所以都没有执行。回复即可让我继续。"};
inline const Cause<> model_declined{"The model declined to answer this.", "模型拒绝回答。"};
inline const Cause<> output_used_up{"The model used up its output limit (maxTokens) before it said anything.",
                                    "模型还没说出内容就用完了输出上限（`maxTokens`）。"};
inline const Cause<> no_reply{"The model ended its turn without a reply.", "模型结束了回合，但没有回复。"};
inline const Cause<Text, Number> repeated_call{
    "I stopped because I made the same `{}` call {} times. Reply to let me go on.",
    "我把同一个 `{}` 调用重复了 {} 次，所以停下了。回复即可让我继续。"};
inline const Cause<> summary_failed{"This thread needs summarising, and that failed. ",
                                    "这个会话需要压缩成摘要，但压缩失败了。"};
inline const Cause<> no_summary{"The model gave no summary.", "模型没有给出摘要。"};
inline const Cause<Text, Text, Number, Number, Text> window_too_small{
    "{} has too small a window{} for this agent. Before any message, its instructions take about {} tokens and its "
    "tools {}. {}, or shorten the agent's workspace files and remove tools with tools.deny.",
    "{} 的上下文窗口{}对这个 Agent 来说太小。还没有任何消息时，指令就约占 {} 个 token，工具占 {} 个。{}，或精简 Agent "
    "的工作区文件，并用 `tools.deny` 去掉一些工具。"};
inline const Cause<> raise_window{"Raise the model's contextWindow", "请调高模型的 `contextWindow`"};
inline const Cause<> larger_window{"Choose a larger model, give the server a larger window (llama.cpp's -c)",
                                   "请换一个更大的模型、调大服务器的窗口（llama.cpp 的 `-c`）"};
inline const Cause<> text_shortened{
    "A message or a tool's result here is too long for the model, which sees only its start and its end. Send a long "
    "text in parts, or as a file.",
    "这里有一条消息或工具结果对模型来说太长，它只能看到开头和结尾。长文本请分段发送，或作为文件发送。"};
inline const Cause<> media_dropped{
    "The model could not take this thread's images and PDFs, so it goes on without them.",
    "模型无法接收这个会话里的图片和 PDF，将在没有它们的情况下继续。"};
inline const Cause<Text, Text> dead_link{"{} is a link that leads nowhere ({})", "{} 是一个失效的链接（{}）"};
inline const Cause<Text, Text> workspace_missing{
    "its workspace {} is missing ({}). Mount or create it, or correct `workspace` in the config.",
    "它的工作区 {} 不存在（{}）。请挂载或创建它，或修正配置中的 `workspace`。"};
inline const Cause<Text, Text, Number, Number, Text> role_file_cut{
    "The {} of `{}` is cut to fit its prompt: {} of its {} characters are left out, from the middle. Shorten it, or "
    "raise `agents.defaults.{}`.",
    "{}（属于 `{}`）为放进提示词已被截短：中间省略了 {} 个字符，全文共 {} 个。请精简它，或调高 `agents.defaults.{}`。"};
inline const Cause<Text, Text> rules_unreadable{"`{}` does not answer while its rules cannot be read: {}",
                                                "`{}` 的规则读不到，暂不回答：{}"};
inline const Cause<Text, Text> no_rules_yet{
    "`{}` has no rules yet: its workspace {} is new. Write them in SOUL.md there.",
    "`{}` 还没有规则：它的工作区 {} 是新建的。请把规则写在那里的 SOUL.md 中。"};
inline const Cause<Text, Text, Text> works_without{"`{}` works without {}: {}", "`{}` 在缺少 {} 的情况下工作：{}"};
inline const Cause<Text, Text> works_without_memory{"`{}` works without its memory: {}",
                                                    "`{}` 在没有记忆的情况下工作：{}"};
inline constexpr Phrase<Text> not_attached{"\n\n(Not attached: {})", "\n\n（未能附上：{}）"};

}  // namespace crewd::phrases
