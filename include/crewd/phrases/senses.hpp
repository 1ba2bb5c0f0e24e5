// About voice notes.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

/// The cause.
inline constexpr Phrase<Text> not_transcribed{"I could not transcribe the recording. {0}", "这段录音没能转成文字。{0}"};
inline constexpr Phrase<> no_transcriber{
    "Nothing is set up to hear it: an owner can name a model or a program in `tools.media.models`.",
    "还没有配置语音识别：所有者可以在 `tools.media.models` 中指定模型或程序。"};

}  // namespace crewd::phrases
