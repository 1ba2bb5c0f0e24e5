// Lists of users and channels.
#pragma once

#include <string>
#include <vector>

#include "crewd/config/account.hpp"
#include "crewd/config/platform.hpp"
#include "crewd/config/setting.hpp"

namespace crewd::config {

/// Stands in a list for an entry that could not be resolved. Nobody has this id.
inline constexpr const char* nobody = "?";

/// Entries for other platforms, such as `telegram:42`, are skipped where `shared_with_other_platforms`.
struct PeopleOptions {
  bool match_names = false;
  bool shared_with_other_platforms = false;
};

/// Reads a list that restricts access. One that is misspelt or unreadable admits nobody.
[[nodiscard]] Rule<People> read_people(const Platform& platform, const Setting& list, PeopleOptions options = {});
[[nodiscard]] std::vector<std::string> read_channel_ids(const Platform& platform, const Setting& list);
/// `<platform>:<id>` is that platform's id. One that names no platform is meant for each.
[[nodiscard]] std::vector<std::string> ids_meant(std::string_view written);

}  // namespace crewd::config
