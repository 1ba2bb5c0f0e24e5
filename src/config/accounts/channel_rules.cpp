#include "channel_rules.hpp"

#include "crewd/base/text.hpp"

#include "../secrets/sensitive.hpp"
#include "../sections/tool_lists.hpp"
#include "../variables.hpp"
#include "id_lists.hpp"

namespace crewd::config {
namespace {

void read_senders(const Layers& layers, const Setting& entry, Rule<People>& senders) {
  if (const Setting users = entry.guard(layers.platform.layout.senders)) {
    senders = read_people(layers.platform, users, {.match_names = layers.match_names()});
  }
  if (!layers.platform.layout.lists_teams) return;
  const Rule<People> roles = read_people(layers.platform, entry.guard("roles"));
  if (senders.value.empty()) senders.source = roles.source;
  senders.value.ids.insert(senders.value.ids.end(), roles.value.ids.begin(), roles.value.ids.end());
}

ChannelRules read_channel_entry(const Layers& layers, const Setting& entry, ChannelRules rules) {
  rules.enabled = read_enabled(entry, rules.enabled);
  // The old spelling has been renamed by now, so this finds only typos of it.
  entry.guard("allow").restrict(rules.enabled, false);
  if (rules.enabled.source.line == 0) rules.enabled.source = entry.source();
  read_common_rules(entry, rules);
  entry.guard("ignoreOtherMentions").restrict(rules.ignore_other_mentions, true);
  read_senders(layers, entry, rules.users);
  if (const Setting misplaced = entry["allowFrom"];
      misplaced && layers.platform.layout.senders != "allowFrom" && rules.users.value.empty()) {
    misplaced.warn("is called \"users\" in a channel. Until it is renamed nobody is answered there.");
    rules.users = {{.ids = {nobody}}, misplaced.source()};
  }
  rules.reply_to = read_threading(layers.platform, entry).value_or(rules.reply_to);
  entry["systemPrompt"].read(rules.system_prompt);
  rules.tools = read_channel_tools(entry, rules.tools);
  if (const Setting skills = entry.guard("skills")) rules.skills = read_allowed(skills);
  layers.platform.read_entry(layers, entry, rules);
  return rules;
}

/// Empty, after a warning, when the key names no channel.
Reference read_channel_key(const Platform& platform, const Setting& entry, const Environment& environment,
                           std::string_view outer = {}) {
  std::size_t room_for_name = 1024;
  const Expansion key = expand(entry.key(), environment, room_for_name);
  if (!key.unset.empty()) {
    entry.warn(unset_message(key.unset));
  } else if (is_placeholder(key.text) || trim(key.text).empty()) {
    entry.warn("is still a placeholder. Put the channel's id in its place.");
  } else {
    return platform.channel(outer.empty() ? key.text : platform.inner_key(outer, key.text));
  }
  return {};
}

bool is_stricter(const ChannelRules& rules, const ChannelRules& than) {
  return !rules.enabled.value || rules.users.value.ids != than.users.value.ids ||
         rules.users.value.names != than.users.value.names || rules.allow_bots.value < than.allow_bots.value ||
         rules.require_mention.value > than.require_mention.value || rules.tools != than.tools ||
         rules.skills != than.skills;
}

void add_channel(SharedMap<ChannelRules>& map, const std::string& key, const Setting& entry, ChannelRules rules) {
  if (key.empty()) return;
  if (map.contains(key)) {
    entry.warn("names the same channel as an earlier entry; the stricter one is used. Keep one of the two.");
    if (!map.at(key).enabled.value || !is_stricter(rules, map.at(key))) return;
  }
  map[key] = std::move(rules);
}

/// An entry of an inner map may name the agent that answers there.
ChannelRules read_inner_entry(const Layers& layers, const Setting& entry, const ChannelRules& outer) {
  ChannelRules rules = read_channel_entry(layers, entry, outer);
  if (layers.platform.layout.lists_teams) return rules;
  if (const auto agent = entry["agentId"].text()) rules.agent = {lower(trim(*agent)), entry["agentId"].source()};
  return rules;
}

/// A server's channels, or a group's topics. Those with an id join the account's others.
void read_inner_map(const Layers& layers, const Setting& outer, const Reference& known_as, const ChannelRules& rules,
                    const Environment& environment, ChannelMap& channels) {
  const Layout& layout = layers.platform.layout;
  if (layout.inner.empty()) return;
  const Setting map = outer.guard(layout.inner);
  if (!map && !layout.lists_teams) return;
  InnerRules inner{.others = map["*"] ? read_inner_entry(layers, map["*"], rules) : rules};
  const ChannelRules listed = inner.others;
  if (map.doubtful() || (layout.lists_teams && !map["*"] && !map.members().empty())) {
    inner.others.enabled = {false, map.source()};
  }
  const std::string outer_key(known_as.id.empty() ? known_as.name : layers.platform.bare(known_as.id));
  for (const Setting& entry : map.members()) {
    if (entry.key() == "*" || entry.node().is_comment()) continue;
    const Reference channel = read_channel_key(layers.platform, entry, environment, outer_key);
    outer.charge_copy();
    ChannelRules own = read_inner_entry(layers, entry, listed);
    if (map.doubtful() || !rules.enabled.value) own.enabled = map.doubtful() ? inner.others.enabled : rules.enabled;
    if (channel.id.empty() && channel.name.empty() && is_stricter(own, listed))
      inner.others.enabled = {false, entry.source()};
    add_channel(inner.by_name, channel.name, entry, own);
    add_channel(channels.by_id, channel.id, entry, std::move(own));
  }
  for (const std::string& key : {known_as.id, known_as.name}) {
    if (!key.empty()) channels.inside[key] = inner;
  }
}

}  // namespace

std::optional<ReplyTo> read_threading(const Platform& platform, const Setting& section) {
  if (!platform.can.quotes) return read_reply_to(section["replyToMode"]);
  const std::optional<bool> opens = section["autoThread"].flag();
  return opens ? std::optional(*opens ? ReplyTo::all : ReplyTo::off) : std::nullopt;
}

SharedMap<ChannelRules> read_direct_map(const Layers& layers) {
  SharedMap<ChannelRules> rules;
  if (layers.platform.layout.direct.empty()) return rules;
  const Setting map = layers.guard(layers.platform.layout.direct);
  const ChannelRules usual = map["*"] ? rules["*"] = read_channel_entry(layers, map["*"], {}) : ChannelRules();
  for (const Setting& entry : map.members()) {
    if (entry.key() == "*" || entry.node().is_comment()) continue;
    const std::string person = layers.platform.user(entry.key()).id;
    if (person.empty()) entry.warn("is not a user id, so it matches nobody.");
    add_channel(rules, person, entry, read_channel_entry(layers, entry, usual));
  }
  return rules;
}

const ChannelRules* Account::entry_for(const ConversationNames& conversation) const {
  const auto in = [](const auto& map, std::initializer_list<std::string_view> keys) -> decltype(&map.begin()->second) {
    for (const std::string_view key : keys) {
      if (const auto found = map.find(key); found != map.end()) return &found->second;
    }
    return nullptr;
  };
  const std::string parent = platform != nullptr ? platform->parent_of(conversation.id) : "";
  if (conversation.is_direct && !direct_rules.empty()) return in(direct_rules, {conversation.id, parent, "*"});
  if (const ChannelRules* listed = in(channels_by_id, {conversation.id})) return listed;
  if (const ChannelRules* named = in(channels_by_name, {conversation.name})) return named;
  const InnerRules* outer = in(inside, {parent, conversation.team, conversation.team_name});
  if (!inside.contains(parent) && channels_by_id.contains(parent)) return in(channels_by_id, {parent});
  if (outer == nullptr && !inside.empty() && (!parent.empty() || platform->layout.lists_teams))
    outer = in(inside, {"*"});
  if (outer == nullptr || conversation.is_direct) return nullptr;
  const ChannelRules* named = in(outer->by_name, {conversation.name});
  return named != nullptr ? named : &outer->others;
}

Rule<bool> read_enabled(const Setting& section, Rule<bool> inherited) {
  section.guard("enabled").restrict(inherited, false);
  const Setting disabled = section["disabled"];
  if (!disabled) return inherited;
  disabled.warn("is not a setting. Write enabled: false.");
  return disabled.is(Node::Kind::boolean) && !disabled.node().boolean ? inherited
                                                                      : Rule<bool>{false, disabled.source()};
}

std::optional<ReplyTo> read_reply_to(const Setting& setting) {
  // "batched" threads only messages that were joined into one turn, and crewd joins none.
  return setting.choice<ReplyTo>(
      {{"off", ReplyTo::off}, {"first", ReplyTo::first}, {"all", ReplyTo::all}, {"batched", ReplyTo::off}});
}

void read_bot_loop(const Setting& section, BotLoopProtection& protection) {
  constexpr std::int64_t day = 86'400;
  if (!section) return;
  Rule<bool> enabled{protection.enabled};
  section["enabled"].restrict(enabled, true);
  protection.enabled = enabled.value;
  section["maxEventsPerWindow"].read(protection.max_events, 1, 100'000);
  if (const auto seconds = section["windowSeconds"].integer(1, day)) protection.window = *seconds * 1s;
  if (const auto seconds = section["cooldownSeconds"].integer(0, day)) protection.cooldown = *seconds * 1s;
}

void read_common_rules(const Setting& section, ChannelRules& rules) {
  section.guard("requireMention").restrict(rules.require_mention, true);
  section.guard("allowBots")
      .restrict<AllowBots>(rules.allow_bots,
                           {{"false", AllowBots::no}, {"mentions", AllowBots::mentions}, {"true", AllowBots::yes}});
  read_bot_loop(section["botLoopProtection"], rules.bot_loop);
}

ChannelMap read_channel_map(const Layers& layers, const Setting& map, const ChannelRules& base,
                            const Environment& environment) {
  const Setting wildcard = map["*"];
  ChannelMap channels{.has_wildcard = static_cast<bool>(wildcard),
                      .others = wildcard ? read_channel_entry(layers, wildcard, base) : base};
  const ChannelRules listed = channels.others;
  if (wildcard) read_inner_map(layers, wildcard, {.name = "*"}, listed, environment, channels);
  for (const Setting& entry : map.members()) {
    if (entry.key() == "*" || entry.node().is_comment()) continue;
    const Reference channel = read_channel_key(layers.platform, entry, environment);
    wildcard.charge_copy();
    ChannelRules rules = read_channel_entry(layers, entry, listed);
    if (map.doubtful()) rules.enabled = {false, map.source()};
    // The entry may be meant for any channel that has none, so those are closed if it asks for more than they do.
    if (channel.id.empty() && channel.name.empty() && is_stricter(rules, listed)) {
      channels.others.enabled = {false, entry.source()};
    }
    read_inner_map(layers, entry, channel, rules, environment, channels);
    if (layers.platform.layout.lists_teams) continue;
    add_channel(channels.by_name, channel.name, entry, rules);
    add_channel(channels.by_id, channel.id, entry, std::move(rules));
  }
  if (map.doubtful()) channels.others.enabled = {false, map.source()};
  return channels;
}

}  // namespace crewd::config
