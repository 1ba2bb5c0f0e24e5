#include "settings.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"
#include "crewd/platform/settings.hpp"

namespace crewd::telegram {
namespace {

using config::GroupPolicy;
using config::Setting;

constexpr std::size_t longest_command = 32;
constexpr int usual_history = 50;

config::Rule<GroupPolicy> policy_in(std::span<const Setting> sections) {
  config::Rule<GroupPolicy> policy;
  for (const Setting& section : sections) {
    section.guard("groupPolicy")
        .restrict<GroupPolicy>(
            policy,
            {{"disabled", GroupPolicy::disabled}, {"allowlist", GroupPolicy::allowlist}, {"open", GroupPolicy::open}});
  }
  return policy;
}

/// Those who may speak in groups. It can be empty.
config::Rule<config::People> listed_senders(const config::Layers& layers) {
  auto senders = config::read_people(layers.platform, layers.guard("groupAllowFrom"));
  return senders.value.empty() ? config::read_people(layers.platform, layers.guard("allowFrom")) : senders;
}

void read_direct_entry(const Setting& entry, config::ChannelRules& rules) {
  const Setting policy = entry.guard("dmPolicy");
  if (lower(policy.text().value_or("")) == "disabled") {
    rules.enabled = {false, policy.source()};
  } else if (policy) {
    policy.warn("can only be \"disabled\" for one person. The account's dmPolicy holds.");
  }
}

void read_buttons(const Setting& capabilities, Settings& settings) {
  using Where = std::pair<bool, bool>;
  Where where{true, true};
  if (capabilities.is(config::Node::Kind::array)) {
    where.first = where.second = contains_ignoring_case(capabilities.texts(), "inlineButtons");
  } else {
    capabilities["inlineButtons"].read<Where>(where, {{"off", {false, false}},
                                                      {"dm", {true, false}},
                                                      {"group", {false, true}},
                                                      {"all", {true, true}},
                                                      {"allowlist", {true, true}}});
  }
  std::tie(settings.buttons_in_private, settings.buttons_in_groups) = where;
}

void read_menu(const config::Layers& layers, Settings& settings) {
  settings.native_commands = platform::wants_menu(layers);
  for (const Setting& item : layers["customCommands"].items()) {
    std::string name = lower(trim(item["command"].text().value_or("")));
    if (name.starts_with('/')) name.erase(0, 1);
    if (!is_command_name(name)) item.warn("is left out of the menu: a command is 1 to 32 of a-z, 0-9 and _.");
    settings.custom_commands.push_back({.name = name, .summary = item["description"].text().value_or("")});
  }
}

Result<std::string> read_api_root(const Setting& setting) {
  if (!setting) return "https://api.telegram.org/";
  CREWD_TRY(std::string root, setting.filled_in());
  if (!root.starts_with("http") || net::host_of(root).empty()) {
    return setting.refuse("is not an address such as https://api.telegram.org.");
  }
  while (root.ends_with('/')) root.pop_back();
  const std::string_view last = std::string_view(root).substr(root.rfind('/') + 1);
  if (root != net::origin_of(root) && last.starts_with("bot") && to_integer(last.substr(3, last.find(':') - 3))) {
    setting.warn("must end before /bot and the token. That part is ignored.");
    root.erase(root.rfind('/'));
  }
  return root + "/";
}

}  // namespace

Settings settings_of(const config::Account& account) { return platform::own_settings<Settings>(account); }

bool is_command_name(std::string_view name) {
  return !name.empty() && name.size() <= longest_command &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

/// Here groupPolicy is about senders. The groups are those that `groups` lists, or if it is empty and the policy is
/// open, all.
void read_group_senders(const config::Layers& layers, config::Account& account, config::ChannelRules& rules) {
  const config::Rule<GroupPolicy> policy = policy_in(layers.with_defaults());
  // OpenClaw has no allowBots here: a bot that Telegram lets through is held to the same lists as a person.
  if (!layers.guard("allowBots")) rules.allow_bots.value = config::AllowBots::mentions;
  layers["allowBots"].expect_by_default("mentions");
  rules.users = listed_senders(layers);
  if (policy.value == GroupPolicy::open) {
    rules.users = {};
  } else if (rules.users.value.empty()) {
    rules.users = {{.ids = {config::nobody}}, policy.source};
  }
  // Every group has the chat type "group" here, which the shared reader takes for a DM among several.
  if (account.group_dms.source.path.contains("sendPolicy")) {
    account.group_policy = {GroupPolicy::disabled, account.group_dms.source};
  }
  const Setting groups = layers.guard("groups");
  if (account.group_policy.value == GroupPolicy::open && !groups.members().empty()) {
    account.group_policy = {GroupPolicy::allowlist, groups.source()};
  }
}

void read_group_entry(const config::Layers& layers, const Setting& entry, config::ChannelRules& rules) {
  if (entry.source().path.contains(".direct")) return read_direct_entry(entry, rules);
  if (entry.key().starts_with('#')) {
    entry.warn("is a title, which anyone can give a group, so it admits none. Use the id, such as -1001234567890.");
    rules.enabled = {false, entry.source()};
  }
  const config::Rule<GroupPolicy> policy = policy_in({&entry, 1});
  if (policy.value == GroupPolicy::disabled) rules.enabled = {false, policy.source};
  if (entry.guard("allowFrom")) return;
  const config::Rule<config::People> listed = listed_senders(layers);
  // What a wider entry names still holds.
  const bool is_usual = rules.users.value.empty() || rules.users.source.path == listed.source.path ||
                        !rules.users.source.path.ends_with("allowFrom");
  if (!is_usual) return;
  const bool is_listed_group = entry.key().starts_with('-');
  if (policy.value == GroupPolicy::open || (is_listed_group && listed.value.empty())) {
    rules.users = {};
  } else if (entry["groupPolicy"]) {
    rules.users =
        listed.value.empty() ? config::Rule<config::People>{{.ids = {config::nobody}}, policy.source} : listed;
  }
}

Result<> read_own_settings(const config::Layers& layers, config::Account& account) {
  Settings settings;
  read_buttons(layers["capabilities"], settings);
  read_menu(layers, settings);
  account.own = std::move(settings);
  // Where each task has a thread, what was said before it is about other tasks.
  const Setting history = layers["historyLimit"].otherwise(layers.file["messages"]["groupChat"]["historyLimit"]);
  if (!history && account.other_channels.reply_to == config::ReplyTo::off) account.channel_history = usual_history;
  layers["linkPreview"].read(account.unfurl_links);
  if (const Setting webhook = layers["webhookUrl"]; webhook && !account.turned_off) {
    webhook.warn("is not used: crewd polls Telegram, and removes the bot's webhook when it starts.");
  }
  CREWD_TRY(account.credentials.api_url, read_api_root(layers["apiRoot"]));
  return {};
}

}  // namespace crewd::telegram
