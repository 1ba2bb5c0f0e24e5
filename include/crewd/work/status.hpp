// Which requests get a status message, and its outbox key, which `progress` posts under.
#pragma once

#include "crewd/base/text.hpp"
#include "crewd/work/work.hpp"

namespace crewd::work {

inline constexpr std::string_view status_prefix = "status:";

[[nodiscard]] inline bool has_status(const Work& root) {
  return root.by_person && !root.quiet && !root.thread.conversation.empty();
}

[[nodiscard]] inline std::string status_key(const Work& root) {
  return std::string(status_prefix) + fingerprint(root.key);
}

}  // namespace crewd::work
