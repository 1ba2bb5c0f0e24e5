// An account's `channels` map, and the rules that its entries start from.
#pragma once

#include <optional>

#include "crewd/config/account.hpp"
#include "crewd/config/layers.hpp"
#include "crewd/config/paths.hpp"
#include "crewd/config/setting.hpp"

namespace crewd::config {

/// `enabled`, or whatever was probably meant by it.
[[nodiscard]] Rule<bool> read_enabled(const Setting& section, Rule<bool> inherited = {true});
[[nodiscard]] std::optional<ReplyTo> read_reply_to(const Setting& setting);
/// Whether answers go in threads, by the key that says so on the platform.
[[nodiscard]] std::optional<ReplyTo> read_threading(const Platform& platform, const Setting& section);
[[nodiscard]] SharedMap<ChannelRules> read_direct_map(const Layers& layers);
void read_bot_loop(const Setting& section, BotLoopProtection& protection);

/// Applies the rules that an account and a channel's entry have in common.
void read_common_rules(const Setting& section, ChannelRules& rules);

struct ChannelMap {
  SharedMap<ChannelRules> by_id;
  SharedMap<ChannelRules> by_name;
  SharedMap<InnerRules> inside;
  bool has_wildcard = false;
  ChannelRules others;
};

/// Each entry is `base`, then "*", then its own fields.
[[nodiscard]] ChannelMap read_channel_map(const Layers& layers, const Setting& map, const ChannelRules& base,
                                          const Environment& environment);

}  // namespace crewd::config
