// The configuration as typed, immutable values. Old spellings, includes, variables and secrets end before here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/log.hpp"
#include "crewd/base/result.hpp"
#include "crewd/config/account.hpp"
#include "crewd/config/model.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::config {

/// A user's regular expression, matched anywhere, in any letter case, in linear time.
class Pattern {
 public:
  [[nodiscard]] static Result<Pattern> compile(std::string_view expression);
  [[nodiscard]] bool matches(std::string_view text) const;
  /// About how much memory it takes in use.
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

struct Agent {
  std::string id;
  std::string name;   ///< What it posts as. Never empty.
  std::string emoji;  ///< As written: a shortcode or the character.
  std::string avatar_url;
  std::string role;  ///< Empty when it has none.
  /// The roles it may hand work to; "*" is anyone.
  std::vector<std::string> delegates_to;
  /// Its channel in the local chat, without "#".
  std::string desk;
  std::filesystem::path workspace;
  /// The workspace, or the folder around it, as the config names it. Empty when the config names neither.
  std::filesystem::path named_folder;
  std::filesystem::path agent_dir;
  /// The primary, then the fallbacks. Never empty, but any of them may be unusable.
  std::vector<Model> models;
  std::vector<Pattern> mention_patterns;
};

enum class PeerKind { any, direct, channel };
enum class DmScope { unset, main, per_peer, per_channel_peer, per_account_channel_peer };

struct Binding {
  std::string agent;
  const Platform* platform = nullptr;
  std::string account;  ///< "*" is any.
  PeerKind peer_kind = PeerKind::any;
  std::string peer;  ///< An id, or "*"; empty when the binding names none.
  std::string team;
  std::vector<std::string> roles;  ///< The sender needs one of them.
  std::optional<DmScope> dm_scope;
  Source source;
};

/// When a session starts afresh. With both limits set, the earlier applies.
struct Reset {
  std::optional<int> daily_at_hour;
  std::optional<Duration> idle;
};

struct Resets {
  Reset direct;
  Reset group;
  Reset thread;
};

struct Sessions {
  DmScope dm_scope = DmScope::unset;
  bool groups_share_main = false;
  /// From a user's id to the name that their sessions go under.
  std::map<std::string, std::string, std::less<>> identity_links;
  ByPlatform<Resets> resets;
};

/// What happens to a message that arrives during a turn.
enum class QueueMode { steer, followup, collect, interrupt };

struct Compaction {
  bool enabled = true;
  std::int64_t keep_recent_tokens = 20'000;
  int keep_recent_turns = 3;
  bool notify = false;
  std::string model;  ///< For find_model(); empty uses the session's.
};

struct Turns {
  int max_concurrent = 8;
  std::optional<Duration> timeout = 48h;
  ByPlatform<QueueMode> queue_mode{QueueMode::steer};
  std::size_t max_file_chars = 20'000;
  std::size_t max_prompt_chars = 60'000;
  Compaction compaction;
};

struct Commands {
  bool enabled = true;
  /// commands.allowFrom: when set, the sole authority.
  ByPlatform<std::optional<Rule<People>>> allow_from;
};

/// From crewd.json.
struct Limits {
  Rule<int> bot_turns{16};
  int hops = 32;
  int turn_steps = 100;
  Duration catch_up_age = 24h;
  Duration keep_decisions = 24h * 30;
};

struct Listener {
  std::string address = "127.0.0.1";
  std::uint16_t port = 18789;
  std::string token;
  bool operator==(const Listener&) const = default;
};

class Catalog;
struct Schedules;
struct Autonomies;
struct Board;
struct Budgets;
struct ContextRouter;
struct Habits;
struct Http;
struct Mcp;
struct Messaging;
struct Senses;
struct Skills;
struct ToolPolicy;
struct WebTools;

struct Snapshot {
  Paths paths;
  /// The process's variables, with the gaps filled from .env files and `env`.
  Environment environment;
  /// Every file that was read or looked for: an edit to any of them calls for a reload.
  std::vector<std::filesystem::path> files;
  std::vector<Diagnostic> warnings;

  std::vector<Agent> agents;
  std::string default_agent;  ///< Empty when unbound messages are refused.
  /// Each platform's, then the local account, whose channels are the agents' desks.
  std::vector<Account> accounts;
  /// That of the first platform that has one.
  std::string default_account;
  std::map<const Platform*, std::string> default_accounts;
  /// In the file's order, then the local account's.
  std::vector<Binding> bindings;
  Sessions sessions;
  Turns turns;
  Commands commands;
  Limits limits;
  Listener listener;
  bool hot_reload = true;
  log::Level log_level = log::Level::info;
  std::shared_ptr<const Schedules> schedules;
  std::shared_ptr<const Catalog> catalog;
  std::shared_ptr<const Autonomies> autonomies;
  std::shared_ptr<const Board> board;
  std::shared_ptr<const Budgets> budgets;
  std::shared_ptr<const Messaging> messaging;
  std::shared_ptr<const ToolPolicy> tool_policy;
  std::shared_ptr<const WebTools> web_tools;
  std::shared_ptr<const Skills> skills;
  std::shared_ptr<const Senses> senses;
  std::shared_ptr<const Habits> habits;
  std::shared_ptr<const Mcp> mcp;
  std::shared_ptr<const Http> http;
  std::shared_ptr<const ContextRouter> context;

  [[nodiscard]] const Agent* find_agent(std::string_view id) const;
  /// The same for an id that a person has written. The error suggests another.
  [[nodiscard]] Result<const Agent*> named_agent(std::string_view id) const;
  [[nodiscard]] std::vector<std::string> agent_ids() const;
  [[nodiscard]] const Account* find_account(std::string_view id) const;
  /// Empty when the platform has no account.
  [[nodiscard]] std::string default_account_on(const Platform& platform) const;
  /// A model by reference or alias, with this agent's keys and parameters, if its policy allows it.
  [[nodiscard]] Result<Model> find_model(const Agent& agent, std::string_view name) const;
  /// References and aliases to offer in `/model list`.
  [[nodiscard]] std::vector<std::string> model_choices(const Agent& agent) const;
  /// The role matrix. The error names whom `from` may hand work to.
  [[nodiscard]] Result<> may_delegate(const Agent& from, const Agent& to) const;
};

/// The snapshot in force. Keep the pointer for as long as one piece of work needs steady settings.
class Live {
 public:
  explicit Live(std::shared_ptr<const Snapshot> snapshot) : snapshot_(std::move(snapshot)) {}
  [[nodiscard]] std::shared_ptr<const Snapshot> get() const { return snapshot_; }
  void set(std::shared_ptr<const Snapshot> snapshot) { snapshot_ = std::move(snapshot); }

 private:
  std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace crewd::config
