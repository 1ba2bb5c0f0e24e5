// Lists of users and channels.
#pragma once

#include <string>
#include <vector>

#include "crewd/config/layers.hpp"

namespace crewd::config {

/// As Setting::filled_in(), and a whole number will do.
[[nodiscard]] Result<std::string> written_id(const Setting& setting);
/// `<platform>:<id>` is that platform's id. One that names no platform is meant for each.
[[nodiscard]] std::vector<std::string> ids_meant(std::string_view written);
/// Adds the ids on this platform that session.identityLinks gives to any of `people`. Only ids that name their platform
/// count there, since the result grants rights.
void add_linked_ids(const Setting& file, const Platform& platform, std::span<const std::string> people,
                    std::vector<std::string>& ids);

}  // namespace crewd::config
