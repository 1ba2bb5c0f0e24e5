// Slack, as a platform.
#pragma once

#include "crewd/platform/adapter.hpp"

namespace crewd::slack {

[[nodiscard]] const platform::Adapter& adapter();

}  // namespace crewd::slack
