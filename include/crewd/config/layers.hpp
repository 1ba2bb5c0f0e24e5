// Where an account's settings may be written.
#pragma once

#include <array>
#include <string_view>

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

}  // namespace crewd::config
