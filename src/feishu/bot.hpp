// One Feishu account that is running. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/platform/adapter.hpp"

namespace crewd::feishu {

[[nodiscard]] std::shared_ptr<platform::Connection> make_bot(const platform::Services& services,
                                                             const config::Account& account);

}  // namespace crewd::feishu
