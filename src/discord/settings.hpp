// The part of channels.discord that is Discord's alone.
#pragma once

#include <cstddef>
#include <span>

#include "crewd/config/layers.hpp"

namespace crewd::discord {

inline constexpr std::size_t longest_message = 2000;

struct Settings {
  bool reads_content = true;  ///< intents.messageContent
  bool has_menu = true;       ///< commands.native
  bool uses_roles = false;    ///< Some entry admits people by role.
  std::size_t max_lines = 0;  ///< maxLinesPerMessage; 0 for any number.
  /// autoArchiveDuration, in minutes, by the key of its channel.
  std::map<std::string, int> archive_after;
};

[[nodiscard]] Settings read_settings(const config::Layers& layers, config::Account& account);
[[nodiscard]] const Settings& settings_of(const config::Account& account);

}  // namespace crewd::discord
