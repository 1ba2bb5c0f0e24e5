// One Slack account that is running.
#pragma once

#include <memory>

#include "crewd/platform/adapter.hpp"

namespace crewd::slack {

[[nodiscard]] std::shared_ptr<platform::Connection> make_bot(const platform::Services& services,
                                                             const config::Account& account);

}  // namespace crewd::slack
