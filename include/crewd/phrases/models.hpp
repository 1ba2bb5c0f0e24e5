// Why a model, or a vendor's program, gave no answer. Each follows its name.
#pragma once

#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

inline const Cause<> model_overflows{"cannot take a conversation this long. Send !compact or !new.",
                                     "容纳不了这么长的对话。请发送 `!compact` 或 `!new`。"};
inline const Cause<> model_refuses_limit{
    "refused its output limit. Lower its maxTokens, or check compat.maxTokensField.",
    "不接受输出上限。请调低 `maxTokens`，或检查 `compat.maxTokensField`。"};
inline const Cause<> model_minute_limit{
    "allows this account fewer tokens a minute than this one request takes. Raise the account's limit, choose another "
    "model, or give the agent shorter workspace files and fewer tools.",
    "给这个账号的每分钟 token 额度不够这一次请求。请提高额度、换一个模型，或精简 Agent 的工作区文件和工具。"};
inline const Cause<> model_has_no_tools{
    "cannot use tools. Choose a model that can, or set compat.supportsTools to false in its entry.",
    "不能使用工具。请换一个模型，或把它的 `compat.supportsTools` 设为 `false`。"};
inline const Cause<> model_garbles{
    "kept writing tool calls that cannot be read. Check the server's chat template, or choose another model.",
    "反复写出无法解析的工具调用。请检查服务器的对话模板，或换一个模型。"};
inline const Cause<> model_refuses_replay{"refused its earlier reasoning. Send !new to start afresh.",
                                          "不接受它之前的推理内容。请发送 `!new` 重新开始。"};
inline const Cause<> model_refuses_media{"could not take an attachment. Try a smaller one.",
                                         "无法接收附件。请换一个小一些的。"};
inline const Cause<> model_refuses_key{"refused the API key. Check the provider's key and what it may use.",
                                       "拒绝了 API 密钥。请检查服务商的密钥及其权限。"};
inline const Cause<> model_out_of_credit{"is out of credit or over its spending limit. Check the account's billing.",
                                         "余额不足或超出了消费上限。请检查账号的账单。"};
inline const Cause<> model_not_found{"was not found. Check the model's id and the provider's baseUrl.",
                                     "不存在。请检查模型的 id 和服务商的 `baseUrl`。"};
inline const Cause<> model_bad_address{"did not answer as a model does. Check the provider's baseUrl, api and headers.",
                                       "的响应不像是模型的回答。请检查服务商的 `baseUrl`、`api` 和 `headers`。"};
inline const Cause<> model_rejects{"rejected the request. The gateway's log has its reason.",
                                   "拒绝了请求，原因见网关日志。"};
inline const Cause<> model_throttled{"is rate limited. Try again in a few minutes.", "被限流了。请过几分钟再试。"};
inline const Cause<> model_down{"is overloaded or down. Try again in a few minutes.", "过载或不可用。请过几分钟再试。"};
inline const Cause<> model_breaks_off{"kept breaking off its answer. Try again.", "的回答反复中断。请重试。"};
inline const Cause<> model_reply_too_large{
    "sent a reply that is over the limit on size. Try again, or lower its maxTokens.",
    "的回复超过了大小上限。请重试，或调低 `maxTokens`。"};
inline const Cause<> model_stalls{"stopped responding. Try again, or raise the provider's timeoutSeconds.",
                                  "停止了响应。请重试，或调高服务商的 `timeoutSeconds`。"};
inline const Cause<> model_unreachable{"could not be reached. Check that it is running, and the provider's baseUrl.",
                                       "连接不上。请确认它正在运行，并检查服务商的 `baseUrl`。"};
inline const Cause<> model_offline{"could not be reached. Check this machine's network and the provider's baseUrl.",
                                   "连接不上。请检查本机网络和服务商的 `baseUrl`。"};
inline const Cause<Text, Text> model_unusable{"{} cannot be used: {}", "{} 无法使用：{}"};
inline const Cause<> no_model{"No model is set. Name one in agents.defaults.model.",
                              "还没有设置模型。请在 `agents.defaults.model` 中指定。"};
inline const Cause<> the_fallback{" The fallback ", " 备用模型 "};
inline const Cause<> the_fallback_says{" The fallback: ", " 备用模型："};
inline const Cause<> engine_shows_instructions{
    "adds an owner's own AGENTS.md to every prompt, so it does only owners' work. An owner can set a CODEX_HOME "
    "without "
    "that file in `engines.codex.env` in crewd.json, and sign in there",
    "会把所有者本人的 AGENTS.md 加进每个提示词，所以只处理所有者的工作。所有者可以在 crewd.json 的 `engines.codex.env` "
    "里另设一个没有该文件的 CODEX_HOME，并在那里登录"};
inline const Cause<Text> engine_for_owners{
    "{} runs on an owner's own subscription, so it does only owners' work. An owner can give this agent a fallback "
    "model with an API key, or set `engines.for` in crewd.json.",
    "{} 使用的是所有者本人的订阅，只处理所有者的工作。所有者可以给这个 Agent 配一个使用 API 密钥的备用模型，或在 "
    "crewd.json 中设置 `engines.for`。"};
inline const Cause<> engine_at_limit{"has reached its usage limit", "的用量已达上限"};
inline const Cause<> engine_slow_start{"did not start within ", "启动超时，已等待 "};
inline const Cause<> engine_stopped{"has stopped: ", "已退出："};
inline const Cause<> engine_silent{"said nothing for ", "没有任何输出，已等待 "};
inline const Cause<> engine_missing{"is not installed. ", "没有安装。"};
inline const Cause<> engine_unstartable{"cannot be started: ", "无法启动："};
inline const Cause<> engine_signed_out{"is not signed in. ", "没有登录。"};
inline const Cause<> engine_login_unknown{"does not say whether it is signed in: ", "没有说明是否已登录："};
inline const Cause<> engine_too_old{"is too old to be told a history. Update it", "版本太旧，无法接收历史记录。请升级"};
inline const Cause<Text, Text> engine_sign_in{"Run `{} {}` as the user who runs the gateway.",
                                              "请以运行网关的用户身份执行 `{} {}`。"};
inline const Cause<Text, Text, Text> engine_install{
    "The gateway finds no `{}`. Run `npm install -g {}`, or give its path as `engines.{}.command` in crewd.json.",
    "网关找不到 `{}`。请运行 `npm install -g {}`，或在 crewd.json 的 `engines.{}.command` 中给出它的路径。"};
inline const Cause<Text, Text> price_unknown{
    "cannot be applied to {} while its price is unknown, so each dollar allows it 1 million tokens. Give the model a "
    "`cost` under models.providers.{}.models in openclaw.json.",
    "在 {} 价格未知时无法按金额计算，因此每 1 美元按 100 万个 token 计。请在 openclaw.json 的 "
    "`models.providers.{}.models` 中为它设置 `cost`。"};

inline const Cause<Text, Text> only_subscription{"{} has only a subscription login, and crewd needs an API key. {}",
                                                 "{} 只有订阅登录，而 crewd 需要 API 密钥。{}"};
inline const Cause<Text, Text> no_api_key{"{} has no API key. {}", "{} 没有 API 密钥。{}"};
inline const Cause<Text, Text> set_api_key{"Set {}models.providers.{}.apiKey.",
                                           "请设置 {}models.providers.{}.apiKey。"};
inline const Cause<Text, Text> not_a_model{"\"{}\" is not a model or an alias. Write provider/model.{}",
                                           "“{}”不是模型或别名。请写成 `provider/model`。{}"};
inline const Cause<Text, Text, Text> model_not_allowed{"{} may not use {}. It may use: {}.",
                                                       "{} 不能使用 {}，可用的有：{}."};
inline const Cause<Text, Text> model_cannot_be_used{"{} cannot be used. {}", "{} 无法使用。{}"};

}  // namespace crewd::phrases
