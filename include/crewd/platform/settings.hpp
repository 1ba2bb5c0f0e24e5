// An account's settings, for its adapter.
#pragma once

#include <any>
#include <memory>
#include <string_view>

#include "crewd/config/layers.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::platform {

/// As they are now; the defaults once a reload has removed the account.
[[nodiscard]] inline std::shared_ptr<const config::Account> settings_now(const config::Live& config,
                                                                         std::string_view account) {
  const auto current = config.get();
  if (const config::Account* found = current->find_account(account)) return {current, found};
  return std::make_shared<const config::Account>();
}

/// What the adapter has put in Account::own.
template <class Settings>
[[nodiscard]] const Settings& own_settings(const config::Account& account) {
  static const Settings defaults;
  const auto* own = std::any_cast<Settings>(&account.own);
  return own != nullptr ? *own : defaults;
}

/// commands.native: whether the chat commands go in the platform's own menu.
[[nodiscard]] inline bool wants_menu(const config::Layers& layers) {
  const config::Setting native = layers["commands"]["native"].otherwise(layers.file["commands"]["native"]);
  return native.choice<bool>({{"auto", true}, {"true", true}, {"false", false}}).value_or(true);
}

}  // namespace crewd::platform
