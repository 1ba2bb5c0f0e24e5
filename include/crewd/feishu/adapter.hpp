// Feishu, as a platform.
#pragma once

#include "crewd/platform/adapter.hpp"

namespace crewd::feishu {

[[nodiscard]] const platform::Adapter& adapter();

}  // namespace crewd::feishu
