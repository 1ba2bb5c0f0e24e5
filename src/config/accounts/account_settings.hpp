// The parts of one Slack account that do not depend on other accounts.
#pragma once

#include <array>
#include <string_view>

#include "crewd/config/account.hpp"

#include "../setting.hpp"

namespace crewd::config {

/// Where an account's settings may be written. A section in `own` replaces the one in `root` whole.
struct Layers {
  Setting file;  ///< The top of openclaw.json.
  Setting root;  ///< channels.slack
  Setting own;   ///< channels.slack.accounts.<id>

  Setting operator[](std::string_view key) const { return own[key].otherwise(root[key]); }
  [[nodiscard]] Setting guard(std::string_view key) const { return own.guard(key).otherwise(root.guard(key)); }
  /// For what is merged field by field: channels.defaults, the root and the account, in the order to apply them.
  [[nodiscard]] std::array<Setting, 3> with_defaults() const { return {file["channels"]["defaults"], root, own}; }
  [[nodiscard]] bool match_names() const { return (*this)["dangerouslyAllowNameMatching"].flag().value_or(false); }
};

/// Who may talk to it, outside the channels map, and who owns it.
void read_access(const Layers& layers, Account& account);
/// What it sees of earlier messages, and how it replies.
void read_manners(const Layers& layers, Account& account);

}  // namespace crewd::config
