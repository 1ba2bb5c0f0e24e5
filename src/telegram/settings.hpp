// The keys of channels.telegram that no other platform has, or that mean something else here.
#pragma once

#include <string_view>
#include <vector>

#include "crewd/chat/channel.hpp"
#include "crewd/config/account.hpp"
#include "crewd/config/layers.hpp"

namespace crewd::telegram {

struct Settings {
  bool buttons_in_groups = true;
  bool buttons_in_private = true;
  bool native_commands = true;
  std::vector<chat::MenuItem> custom_commands;
};

[[nodiscard]] Settings settings_of(const config::Account& account);
[[nodiscard]] bool is_command_name(std::string_view name);

// The steps of config::Platform.
void read_group_senders(const config::Layers& layers, config::Account& account, config::ChannelRules& rules);
void read_group_entry(const config::Layers& layers, const config::Setting& entry, config::ChannelRules& rules);
Result<> read_own_settings(const config::Layers& layers, config::Account& account);

}  // namespace crewd::telegram
