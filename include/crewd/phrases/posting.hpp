// About what a platform cannot promise.
#pragma once

#include "crewd/phrases/cause.hpp"

namespace crewd::phrases {

/// At most platform::repeat_room bytes, and free of markup.
inline constexpr Phrase<> possible_repeat{"(This may be a repeat.)", "（这条可能重复。）"};
/// The platform, and hours.
inline constexpr Phrase<Text, Number> away_too_long{
    "I was out of reach for longer than {0} keeps messages ({1} hours). If you wrote early in that time, send it "
    "again.",
    "我离线的时间超过了 {0} 保留消息的时限（{1} 小时）。如果你在这段时间的早些时候发过消息，请重新发送。"};

inline const Cause<Text> not_a_file{"{} is not a file.", "{} 不是文件。"};
inline const Cause<Text> file_is_empty{"{} is empty.", "{} 是空文件。"};
inline const Cause<Text, Number> file_too_large{"{} is over the limit of {} bytes that mediaMaxMb sets.",
                                                "{} 超过了 `mediaMaxMb` 规定的 {} 字节上限。"};
inline const Cause<Number, Text> too_many_files{
    "A message takes {} files at most, which leaves out {} and any after it.",
    "一条消息最多带 {} 个文件，{} 及其后的文件没有附上。"};
inline constexpr Phrase<Text, Text, Text> result_not_sent{
    "I could not upload {} ({}). It is on the gateway's machine, at {}.", "没能上传 {}（{}）。它在网关所在机器的 {}。"};

}  // namespace crewd::phrases
