// Approval cards, and what is said to those who answer them.
#pragma once

#include <array>

#include "crewd/base/text.hpp"
#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

inline constexpr Phrase<> approve{"Approve", "批准"};
inline constexpr Phrase<> always_allow{"Always allow", "始终允许"};
inline constexpr Phrase<> deny{"Deny", "拒绝"};

inline constexpr Phrase<Text, Text, Number> asks_to{"**{}** asks to {} (request {}):", "**{}** 申请{}（请求 {}）："};
inline constexpr Phrase<Number> request_in_full{"Request {} in full:", "请求 {} 的完整内容："};
inline constexpr Phrase<> shown_above{"It is shown in full above.", "完整内容见上一条消息。"};
inline constexpr Phrase<Text> its_reason{"Its reason: {}", "理由：{}"};
/// The gateway's reason for a held step of a command that gave none. It is stored in English.
inline constexpr Phrase<Text> step_of{"It is a step of: {}", "这是以下命令中的一步：{}"};
inline constexpr Phrase<> no_reason{"none given", "未说明"};
inline constexpr Phrase<> how_to_answer{"An owner can reply `approve` or `deny` within 24 hours.",
                                        "所有者可在 24 小时内回复 `批准` 或 `拒绝`。"};
inline constexpr Phrase<Text> always_means{" `always allow` {}.", "`始终允许` {}。"};
inline constexpr Phrase<> keeps_folder{"keeps this folder open after the task", "会在任务结束后继续开放此文件夹"};
inline constexpr Phrase<> keeps_host{"keeps it allowed after the task", "会在任务结束后继续允许访问"};
inline constexpr Phrase<Text> covers_every{"covers every {}", "适用于今后所有的 {}"};
inline constexpr Phrase<Text> covers_commands{"lets any command that starts with {} use the network",
                                              "会让所有以 {} 开头的命令都能联网"};
inline constexpr Phrase<> hosts_too{", and the hosts too", "，这些主机也一样"};
inline constexpr Phrase<Text, Number> card_is_private{
    "**{0}** waits for an owner's approval (request {1}). Its card is in a conversation that is more private than this "
    "one; `crewd approvals` shows it too.",
    "**{0}** 在等待所有者批准（请求 {1}）。卡片所在的会话比这里更私密；也可用 `crewd approvals` 查看。"};

inline constexpr Phrase<Text> approved_by{"**Approved** by {}.", "{} **已批准**。"};
inline constexpr Phrase<Text> always_allowed_by{"**Always allowed** by {}.", "{} **已始终允许**。"};
inline constexpr Phrase<Text> denied_by{"**Denied** by {}.", "{} **已拒绝**。"};
inline constexpr Phrase<> card_expired{"**Expired**: nobody answered within 24 hours, so it was not done.",
                                       "**已过期**：24 小时内无人回复，因此没有执行。"};
inline constexpr Phrase<> card_withdrawn{"**Withdrawn**: the work was stopped.", "**已撤回**：工作已停止。"};
inline constexpr Phrase<Text, Number> card_closed{"**{}** no longer waits for request {}.",
                                                  "**{}** 的请求 {} 已有结果。"};
inline constexpr Phrase<Number, Text> outcome_unknown{
    "My database has been restored, and has no record of what became of request {} (to {}). It may have been done "
    "already, so I have closed it and will not run it. Ask again if you still need it.",
    "数据库已从备份恢复，其中没有请求 "
    "{}（{}）的结果。它可能已经执行过，所以已关闭，不会再执行。如仍需要，请重新提出。"};

inline constexpr Phrase<> nothing_to_approve{
    "Nothing waits for approval here. `crewd approvals` lists the open requests.",
    "这里没有待批准的请求。`crewd approvals` 可列出所有未决请求。"};
inline constexpr Phrase<Number> several_requests{"Several requests wait here. Add the number, as in `approve {}`.",
                                                 "这里有多个请求在等待。请加上编号，例如 `批准 {}`。"};
inline constexpr Phrase<> approve_usage{"Write `!approve`, `!approve 12`, `!approve 12 always` or `!deny 12`.",
                                        "请写 `!approve`、`!approve 12`、`!approve 12 always` 或 `!deny 12`。"};
inline constexpr Phrase<Number> only_owner_decides{"Only an owner can decide request {}.", "只有所有者能决定请求 {}。"};

/// A request's summary is stored in English, for models and the audit, and is made of these. Each comes before any
/// that it contains.
inline constexpr auto summary_parts = std::to_array<Phrase<>>({
    {"create, read and write a folder for this task", "为本任务创建并读写一个文件夹"},
    {"read and write a folder for this task", "为本任务读写一个文件夹"},
    {"read a folder for this task", "为本任务读取一个文件夹"},
    {", and reach its git remotes at ", "，并访问其 git 远程仓库 "},
    {"reach a host for this task", "为本任务访问一个主机"},
    {"reach some hosts for this task", "为本任务访问几个主机"},
    {"run a command on its confirm list", "运行一条需要确认的命令"},
    {"run a command on the host, outside the sandbox", "在沙箱之外的主机上运行命令"},
    {"run a command in the sandbox, with the network", "在沙箱内联网运行命令"},
    {"run a command in the sandbox", "在沙箱内运行命令"},
    {", on the host, outside the sandbox", "（在沙箱之外的主机上）"},
    {", in the sandbox, with the network", "（在沙箱内，可联网）"},
    {", in the sandbox", "（在沙箱内）"},
    {"make this a rule for the whole crew, in every channel", "把这条规则用于全体 Agent 和所有频道"},
    {"push or merge to a main branch", "推送或合并到主分支"},
    {"force a push", "强制推送"},
    {"delete a branch", "删除分支"},
    {"publish a release", "发布版本"},
    {"change a repository or an account on GitHub", "更改 GitHub 上的仓库或账号"},
    {"send outside the crew's channels", "向团队频道之外发送消息"},
    {" outside the crew's channels", "（在团队频道之外）"},
    {"change the gateway's configuration", "更改网关的配置"},
    {"use a tool of an MCP server", "使用 MCP 服务器的工具"},
    {", and to ", "，并"},
    {", and ", "，并"},
});

inline const Cause<Number> no_such_request{"There is no request {}. `crewd approvals` lists the open ones.",
                                           "没有请求 {}。`crewd approvals` 可列出未决的请求。"};
inline const Cause<Number> request_closed{"Request {} is closed already.", "请求 {} 已有结果。"};
inline const Cause<Number> only_once{"Request {} can only be approved once, or denied.",
                                     "请求 {} 只能批准一次或拒绝。"};

/// A request's summary is stored in English, and is made of `summary_parts`.
[[nodiscard]] inline std::string request_summary(chat::Language in, std::string summary) {
  for (const auto& part : summary_parts) summary = replace_all(summary, part(chat::Language::english), part(in));
  return summary;
}

[[nodiscard]] inline std::string request_reason(chat::Language in, const std::string& reason) {
  const std::string opening = step_of(chat::Language::english, Text());
  return reason.starts_with(opening) ? step_of(in, Text(reason).substr(opening.size())) : reason;
}

}  // namespace crewd::phrases
