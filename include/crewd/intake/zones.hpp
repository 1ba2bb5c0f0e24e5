// Whose time it is: `userTimezone`, else the zone in the person's profile, else the host's. Profiles' zones are stored,
// so that a timer or a command needs no call to the platform. Use from the event loop only.
#pragma once

#include <string>
#include <string_view>

#include "crewd/chat/channel.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::intake {

/// Empty for the host's zone. Without a `person` it is the first owner's, of `account` or else of the default account.
[[nodiscard]] std::string zone_of(store::Database& db, const config::Snapshot& config, std::string_view account = {},
                                  std::string_view person = {});

/// Brings the person's stored zone up to date, best effort.
Task<> learn_zone(store::Writer& writer, std::shared_ptr<chat::Channel> channel, std::string person);

}  // namespace crewd::intake
