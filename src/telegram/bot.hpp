// One running Telegram account.
#pragma once

#include <memory>

#include "crewd/platform/adapter.hpp"

namespace crewd::telegram {

[[nodiscard]] std::shared_ptr<platform::Connection> make_bot(const platform::Services& services,
                                                             const config::Account& account);

}  // namespace crewd::telegram
