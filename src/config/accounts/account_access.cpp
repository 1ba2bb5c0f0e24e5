#include <algorithm>

#include "crewd/base/text.hpp"

#include "account_settings.hpp"
#include "channel_rules.hpp"
#include "id_lists.hpp"

namespace crewd::config {
namespace {

void read_group_policy(const Setting& setting, Rule<GroupPolicy>& policy) {
  if (setting.is(Node::Kind::string) && !setting.doubtful() && setting.node().text == "allowall") {
    policy = {GroupPolicy::open, setting.source()};
    return;
  }
  setting.restrict<GroupPolicy>(
      policy,
      {{"disabled", GroupPolicy::disabled}, {"allowlist", GroupPolicy::allowlist}, {"open", GroupPolicy::open}});
}

void read_group_access(const Layers& layers, Account& account) {
  Rule<bool> from_anyone{true};
  for (const Setting& layer : layers.with_defaults()) {
    read_group_policy(layer.guard("groupPolicy"), account.group_policy);
    layer.guard("contextVisibility")
        .restrict<bool>(from_anyone, {{"allowlist", false}, {"allowlist_quote", false}, {"all", true}});
    const Setting implicit = layer.guard("implicitMentions");
    implicit.guard("replyToBot").restrict(account.reply_to_bot, false);
    implicit.guard("threadParticipation").restrict(account.thread_participation, false);
  }
  account.context_from_anyone = from_anyone.value;
  // The old spelling has been renamed by now, so this finds only typos of it.
  if (const Setting typo = layers["thread"].guard("requireExplicitMention"); typo && typo.flag() != false) {
    account.thread_participation = {false, typo.source()};
  }
}

void read_pattern_scope(const Layers& layers, Account& account) {
  const Setting scope = layers.guard("mentionPatterns");
  Rule<bool> everywhere{true};
  scope.guard("mode").restrict<bool>(everywhere, {{"deny", false}, {"allow", true}});
  account.patterns_in = read_channel_ids(layers.platform, scope["allowIn"]);
  account.patterns_not_in = read_channel_ids(layers.platform, scope.guard("denyIn"));
  account.patterns_everywhere = everywhere.value && !has_id(account.patterns_not_in, nobody);
}

void read_direct_access(const Layers& layers, Account& account) {
  const Setting dm = layers["dm"];
  // `dm` can hold only typos of the old spellings.
  for (const Setting& policy : {layers.root.guard("dmPolicy"), layers.own.guard("dmPolicy"), dm.guard("policy")}) {
    policy.restrict<DmPolicy>(account.dm_policy, {{"disabled", DmPolicy::disabled},
                                                  {"allowlist", DmPolicy::allowlist},
                                                  {"pairing", DmPolicy::pairing},
                                                  {"open", DmPolicy::open}});
  }
  const Setting allowed = layers.guard("allowFrom").otherwise(dm.guard("allowFrom"));
  account.allow_from = read_people(layers.platform, allowed, {.match_names = layers.match_names()});
  if (account.dm_policy.value == DmPolicy::open && !has_id(account.allow_from.value.ids, "*")) {
    layers["dmPolicy"].warn("is \"open\", which needs \"*\" in allowFrom. Until then it counts as allowlist.");
    account.dm_policy.value = DmPolicy::allowlist;
  }
  dm["groupEnabled"].restrict(account.group_dms, false);
  account.group_dm_ids = read_channel_ids(layers.platform, dm.guard("groupChannels"));
  if (const Rule<bool> enabled = read_enabled(dm); !enabled.value) {
    account.dm_policy = {DmPolicy::disabled, enabled.source};
  }
}

std::vector<std::string> read_owners(const Layers& layers, const Account& account) {
  const Setting named = layers.file.guard_section("commands").guard("ownerAllowFrom");
  People everywhere = read_people(layers.platform, named, {.shared_with_other_platforms = true}).value;
  for (const Platform* other :
       named&& layers.file["session"]["identityLinks"] ? platforms() : std::span<const Platform* const>()) {
    if (other == &layers.platform) continue;
    const People there = read_people(*other, named, {.shared_with_other_platforms = true}).value;
    add_linked_ids(layers.file, layers.platform, there.ids, everywhere.ids);
  }
  for (People people : {read_people(layers.platform, layers.guard("execApprovals").guard("approvers")).value,
                        everywhere, account.allow_from.value}) {
    std::erase(people.ids, "*");
    if (!people.empty()) return people.ids.empty() ? std::vector<std::string>{nobody} : people.ids;
  }
  return {};
}

/// A conversation that may not be written to is not listened to. crewd cannot tell sessions apart by their keys here,
/// so a rule that may match some of the platform's sessions closes all of that type.
void close_conversations(const std::string& type, const Source& source, Account& account) {
  const bool all = type != "direct" && type != "dm" && type != "group" && type != "channel";
  if (all || type == "direct" || type == "dm") account.dm_policy = {DmPolicy::disabled, source};
  if (all || type == "group") account.group_dms = {false, source};
  if (all || type == "channel") account.group_policy = {GroupPolicy::disabled, source};
}

void read_send_policy(const Setting& policy, Account& account) {
  const auto denies = [](const Setting& action) {
    Rule<bool> allowed{true};
    action.restrict<bool>(allowed, {{"deny", false}, {"allow", true}});
    return !allowed.value;
  };
  const std::string platform(account.platform->name);
  bool allows_all = false;
  for (const Setting& rule : policy.guard("rules").items()) {
    const Setting match = rule["match"];
    const std::string type = lower(match["chatType"].text().value_or(""));
    const std::string prefix = lower(match["keyPrefix"].otherwise(match["rawKeyPrefix"]).text().value_or(""));
    const bool is_denial = denies(rule.guard("action"));
    if (lower(match["channel"].text().value_or(platform)) != platform) continue;
    if (!prefix.contains(platform) && std::ranges::count(prefix, ':') > (prefix.starts_with("agent:") ? 2 : 0))
      continue;
    if (!is_denial) {
      allows_all |= type.empty() && prefix.empty();
      continue;
    }
    if (!prefix.empty()) rule.warn("matches by key, which crewd cannot do; it closes every conversation of its type.");
    close_conversations(type, rule.source(), account);
  }
  if (const Setting fallback = policy.guard("default"); denies(fallback) && !allows_all) {
    fallback.warn(fmt::format("is deny, and no rule allows {0} as a whole, so nothing in {0} is answered.",
                              account.platform->title));
    close_conversations("", fallback.source(), account);
  }
}

}  // namespace

void read_access(const Layers& layers, Account& account) {
  read_group_access(layers, account);
  read_pattern_scope(layers, account);
  read_direct_access(layers, account);
  account.owners = read_owners(layers, account);
  read_send_policy(layers.file["session"].guard("sendPolicy"), account);
}

}  // namespace crewd::config
