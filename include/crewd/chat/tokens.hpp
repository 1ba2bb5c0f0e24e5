// Words that prompts use to steer the gateway, and that people never see.
#pragma once

#include <string>
#include <string_view>

namespace crewd::chat {

/// The text without NO_REPLY, HEARTBEAT_OK, REPLY_SKIP and ANNOUNCE_SKIP at its edges, and without reply tags.
/// Empty means silence.
[[nodiscard]] std::string visible_text(std::string_view reply);

/// The same for a reply that is still growing: an end that may turn out to be one of those words is held back.
[[nodiscard]] std::string visible_so_far(std::string_view reply);

/// Whether the reply has this word, and has it where it steers the gateway rather than in a sentence.
[[nodiscard]] bool steers_with(std::string_view reply, std::string_view word);
/// HEARTBEAT_OK, with no more than a short remark.
[[nodiscard]] bool is_all_clear(std::string_view reply);

}  // namespace crewd::chat
