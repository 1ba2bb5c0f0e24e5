// Telegram, as a platform.
#pragma once

#include "crewd/platform/adapter.hpp"

namespace crewd::telegram {

[[nodiscard]] const platform::Adapter& adapter();

}  // namespace crewd::telegram
