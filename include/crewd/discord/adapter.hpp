// Discord, as a platform.
#pragma once

#include "crewd/platform/adapter.hpp"

namespace crewd::discord {

[[nodiscard]] const platform::Adapter& adapter();

}  // namespace crewd::discord
