// One Discord account that is running.
#pragma once

#include <memory>

#include "crewd/platform/adapter.hpp"

namespace crewd::discord {

[[nodiscard]] std::shared_ptr<platform::Connection> make_bot(const platform::Services& services,
                                                             const config::Account& account);

}  // namespace crewd::discord
