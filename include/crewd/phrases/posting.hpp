// What is added to a post on its way out.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

/// At most platform::repeat_room bytes, and free of markup.
inline constexpr Phrase<> possible_repeat{"(This may be a repeat.)", "（这条可能重复。）"};

}  // namespace crewd::phrases
