// The outbox key of a request's status message, which `progress` posts and others ask after.
#pragma once

#include "crewd/base/text.hpp"
#include "crewd/work/work.hpp"

namespace crewd::work {

inline constexpr std::string_view status_prefix = "status:";

[[nodiscard]] inline std::string status_key(const Work& root) {
  return std::string(status_prefix) + fingerprint(root.key);
}

}  // namespace crewd::work
