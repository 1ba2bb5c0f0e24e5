// Where an account's settings may be written.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/config/platform.hpp"
#include "crewd/config/setting.hpp"

namespace crewd::config {

/// A section in `own` replaces the one in `root` whole.
struct Layers {
  const Platform& platform;
  Setting file;  ///< The top of openclaw.json.
  Setting root;  ///< channels.<platform>
  Setting own;   ///< channels.<platform>.accounts.<id>

  Setting operator[](std::string_view key) const { return own[key].otherwise(root[key]); }
  [[nodiscard]] Setting guard(std::string_view key) const { return own.guard(key).otherwise(root.guard(key)); }
  /// For what is merged field by field: channels.defaults, the root and the account, in the order to apply them.
  [[nodiscard]] std::array<Setting, 3> with_defaults() const { return {file["channels"]["defaults"], root, own}; }
  [[nodiscard]] bool match_names() const { return (*this)["dangerouslyAllowNameMatching"].flag().value_or(false); }
};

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

}  // namespace crewd::config
