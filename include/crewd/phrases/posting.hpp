// About what a platform cannot promise.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

/// At most platform::repeat_room bytes, and free of markup.
inline constexpr Phrase<> possible_repeat{"(This may be a repeat.)", "（这条可能重复。）"};
/// The platform, and hours.
inline constexpr Phrase<Text, Number> away_too_long{
    "I was out of reach for longer than {0} keeps messages ({1} hours). If you wrote early in that time, send it "
    "again.",
    "我离线的时间超过了 {0} 保留消息的时限（{1} 小时）。如果你在这段时间的早些时候发过消息，请重新发送。"};

}  // namespace crewd::phrases
