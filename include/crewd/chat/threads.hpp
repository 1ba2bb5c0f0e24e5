// On some platforms a thread is written as if it were a channel, whose id is that of the thread's root.
#pragma once

#include <string_view>

#include "crewd/chat/history.hpp"

namespace crewd::chat {

/// The conversation, among those whose ids start so, that has a thread with this root. Empty when none is on record.
[[nodiscard]] std::string conversation_of_thread(store::Database& db, std::string_view id_prefix,
                                                 std::string_view root);

}  // namespace crewd::chat
