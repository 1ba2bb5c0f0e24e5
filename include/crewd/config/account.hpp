// One bot on one platform, with the root's settings and the defaults already folded in.
// Ids are as their platform spells them; names are in lower case, without "#" or "@".
#pragma once

#include <algorithm>
#include <any>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crewd/base/clock.hpp"
#include "crewd/config/platform.hpp"
#include "crewd/config/shared_map.hpp"
#include "crewd/config/source.hpp"

namespace crewd::config {

/// A value that decides who is answered, with the line that `crewd why` shows for it.
template <class T>
struct Rule {
  T value{};
  Source source;
};

enum class GroupPolicy { allowlist, open, disabled };
enum class DmPolicy { pairing, allowlist, open, disabled };
enum class AllowBots { no, mentions, yes };
enum class ReplyTo { off, first, all };
enum class AckScope { off, group_mentions, group_all, direct, all };

[[nodiscard]] inline bool has_id(std::span<const std::string> ids, std::string_view id) {
  return std::ranges::find(ids, id) != ids.end();
}

/// Who is admitted. An entry that could not be resolved stays and matches nobody, so the list still restricts.
struct People {
  std::vector<std::string> ids;    ///< "*" is everyone.
  std::vector<std::string> names;  ///< Only with dangerouslyAllowNameMatching.
  [[nodiscard]] bool empty() const { return ids.empty() && names.empty(); }
};

struct BotLoopProtection {
  bool enabled = true;
  int max_events = 20;
  Duration window = 60s;
  Duration cooldown = 60s;
};

struct ToolScope;

/// What holds in one channel: its entry, then "*", then the account.
struct ChannelRules {
  Rule<bool> enabled{true};
  Rule<bool> require_mention{true};
  Rule<AllowBots> allow_bots;
  Rule<People> users;
  Rule<bool> ignore_other_mentions;
  ReplyTo reply_to = ReplyTo::off;  ///< Unless it is off, a message at the top level is answered in a thread.
  bool session_per_thread = true;
  bool session_per_sender = false;
  Rule<std::string> agent;  ///< Answers here without a binding.
  BotLoopProtection bot_loop;
  std::string system_prompt;
  std::shared_ptr<const ToolScope> tools;          ///< Null when the channel takes none away.
  std::optional<std::vector<std::string>> skills;  ///< Unset allows all.
};

/// What holds for the conversations inside a server or a group that have no entry by id.
struct InnerRules {
  SharedMap<ChannelRules> by_name;
  ChannelRules others;
};

/// By Token::key.
using Tokens = std::map<std::string, std::string, std::less<>>;

/// A change here needs a new connection.
struct Credentials {
  Tokens tokens;        ///< Those that could be read.
  std::string api_url;  ///< Ends in a slash.
  std::string proxy;    ///< A URL; empty for the environment's.

  [[nodiscard]] std::string token(const Token& kind) const {
    const auto found = tokens.find(kind.key);
    return found == tokens.end() ? "" : found->second;
  }
  bool operator==(const Credentials&) const = default;
};

/// The terminal's and the console's account. No other account can have this id.
inline constexpr const char* local_account = "@local";

/// A conversation, as far as its rules depend on it. All but the id may be unknown.
struct ConversationNames {
  std::string_view id;
  std::string_view name;
  std::string_view team;
  std::string_view team_name;
  bool is_direct = false;
};

struct Account {
  std::string id;
  const Platform* platform = nullptr;
  /// Why it is not started, and the fix; empty when it is.
  std::string unusable;
  bool turned_off = false;  ///< It is unusable on purpose.
  Credentials credentials;

  Rule<GroupPolicy> group_policy;
  SharedMap<ChannelRules> channels_by_id;
  SharedMap<ChannelRules> channels_by_name;
  bool has_wildcard = false;
  /// For a channel with no entry: "*" when there is one, else the account's own values.
  ChannelRules other_channels;
  /// By the id or the name of a server or a parent, or "*".
  SharedMap<InnerRules> inside;
  /// For DMs: by the person, who is the DM's id or its parent, or "*".
  SharedMap<ChannelRules> direct_rules;

  Rule<bool> reply_to_bot{true};          ///< implicitMentions.replyToBot
  Rule<bool> thread_participation{true};  ///< implicitMentions.threadParticipation
  /// Mention patterns apply in `patterns_in`, or if `patterns_everywhere`, but never in `patterns_not_in`.
  bool patterns_everywhere = true;
  std::vector<std::string> patterns_in;
  std::vector<std::string> patterns_not_in;

  Rule<DmPolicy> dm_policy;  ///< `disabled` also when dm.enabled is false.
  Rule<People> allow_from;
  Rule<bool> group_dms;
  std::vector<std::string> group_dm_ids;  ///< Empty allows all.
  ReplyTo reply_to_direct = ReplyTo::off;
  ReplyTo reply_to_group = ReplyTo::off;
  /// The first that is set of execApprovals.approvers, commands.ownerAllowFrom and allowFrom, without "*".
  /// When none is, the workspace's owners and admins.
  std::vector<std::string> owners;

  int thread_history = 20;  ///< Messages shown on joining a thread; 0 when history is off.
  /// Channel messages shown to a new session: 0 unless historyLimit or historyScope asks for them.
  int channel_history = 0;
  int dm_history = 0;
  bool inherit_parent = false;
  bool context_from_anyone = true;  ///< contextVisibility is "all".

  bool stream_partial = false;
  std::size_t chunk_limit = 8000;
  std::size_t max_file_bytes = std::size_t{20} << 20;
  std::optional<std::string> ack_reaction;  ///< Unset: the agent's emoji, else "eyes". Empty: none.
  AckScope ack_scope = AckScope::group_mentions;
  std::string typing_reaction;
  std::string response_prefix;
  bool unfurl_links = false;
  bool unfurl_media = false;
  ReplyTo quotes = ReplyTo::off;  ///< Which parts of an answer quote the question.
  std::any own;                   ///< What only its platform reads.

  /// Its own entry, or that of its server or parent. Null when only the map's "*" or the account's values are left.
  [[nodiscard]] const ChannelRules* entry_for(const ConversationNames& conversation) const;
  [[nodiscard]] const ChannelRules& rules_for(const ConversationNames& conversation) const {
    const ChannelRules* entry = entry_for(conversation);
    return entry != nullptr ? *entry : other_channels;
  }
};

}  // namespace crewd::config
