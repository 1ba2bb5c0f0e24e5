// About voice notes.
#pragma once

#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

/// The cause.
inline constexpr Phrase<Text> not_transcribed{"I could not transcribe the recording. {0}", "这段录音没能转成文字。{0}"};
inline constexpr Phrase<> no_transcriber{
    "Nothing is set up to hear it: an owner can name a model or a program in `tools.media.models`.",
    "还没有配置语音识别：所有者可以在 `tools.media.models` 中指定模型或程序。"};

inline const Cause<Text, Text> transcriber_unstartable{"{} could not start: {}", "{} 无法启动：{}"};
inline const Cause<Text, Text> transcriber_slow{"{} took over {}. Its timeoutSeconds can be raised.",
                                                "{} 用时超过了 {}。可以调高它的 `timeoutSeconds`。"};
inline const Cause<Number> recording_too_large{"It is over tools.media.audio.maxBytes, which is {}.",
                                               "它超过了 `tools.media.audio.maxBytes`（{}）。"};
inline const Cause<> no_speech{"No speech was found in it.", "里面没有语音。"};
inline const Cause<Number, Text> service_refuses{"answered HTTP {}.{}", "返回了 HTTP {}。{}"};
inline const Cause<> check_its_key{" Check its API key.", " 请检查它的 API 密钥。"};
inline const Cause<> check_its_name{" Check its name, or pull the model.", " 请检查它的名称，或先拉取这个模型。"};
inline const Cause<> service_throttled{" Its rate limit or quota is reached.", " 已达到它的速率上限或配额。"};
inline const Cause<> service_silent{"did not answer: ", "没有响应："};
inline const Cause<> no_transcript{"sent no transcript. Check its baseUrl.", "没有返回文字。请检查它的 `baseUrl`。"};

inline const Cause<Text, Number> transcriber_failed{"{} ended with code {}. The gateway's log has its message.",
                                                    "{} 以状态码 {} 退出，详情见网关日志。"};

}  // namespace crewd::phrases
