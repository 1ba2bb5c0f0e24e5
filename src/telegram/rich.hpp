// Rich messages, which Telegram's apps send for a text with a list, a table or a heading. Pure functions.
#pragma once

#include "content.hpp"

namespace crewd::telegram {

/// As Markdown and files. Of a kind of block that is not known here, the words are kept.
[[nodiscard]] Said said_in_rich(const Json& message, const BotFinder& our_bot);

}  // namespace crewd::telegram
