// How a chat platform spells things: its section of the config, its ids, its links and its sessions' names. Code
// outside the platform's folder asks here, and never looks inside an id. platform::Adapter adds what needs a network.
// Platforms are constant and live as long as the program, so any thread may use them, and addresses tell them apart.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/clock.hpp"
#include "crewd/base/json.hpp"
#include "crewd/base/result.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::config {

struct Account;
struct ChannelRules;
struct Layers;
class Setting;

/// A secret that an account needs.
struct Token {
  std::string_view key;       ///< In the account's section.
  std::string_view flag;      ///< On the command line.
  std::string_view variable;  ///< Stands in for the default account's key. May be empty.
  std::string_view prefix;    ///< What every such token starts with. May be empty.
  bool exclusive = false;     ///< A second account with the same one would take messages from the first.
  std::string_view file_key;  ///< Names a file that holds it, and goes before `key`. May be empty.
  std::string_view question;  ///< What `crewd init` calls it, such as "Bot token".
};

struct Capabilities {
  bool history = true;          ///< What was said while nobody listened can be read afterwards.
  bool quotes = false;          ///< replyToMode quotes the message that is answered, and autoThread opens threads.
  bool reads_back = false;      ///< A post or a preview can be found again by its key.
  Duration idempotent_for{};    ///< Within this time, a second send with the same key posts nothing.
  bool lists_direct = false;    ///< Its list of a bot's conversations has the DMs.
  Duration keeps_events_for{};  ///< Without history, how long a message waits for a bot that is away.
};

/// Where an account's section has the rules for its conversations.
struct Layout {
  std::string_view map = "channels";
  /// The map in each of its entries, if any: a group's topics, or a server's channels.
  std::string_view inner;
  /// The entries of `map` are servers and no conversations. One that has an inner map admits only what that lists.
  bool lists_teams = false;
  std::string_view senders = "users";  ///< An entry's list of those who may speak.
  std::string_view direct;             ///< The map of rules for people's DMs, if any.
};

/// The keys of one section, separated by spaces; "*" is all of them. In `section`, "*" stands for a key that the user
/// chooses or a position in a list. Accounts share the rows of their platform, and agents those of agents.defaults.
struct Vocabulary {
  std::string_view section;
  std::string_view keys;
};

/// A user or a conversation, as a person or a model wrote it. Text such as "growth2024" can be both an id and a name.
struct Reference {
  enum class Kind { channel, direct, person };
  std::string id;
  std::string name;  ///< In lower case.
  Kind kind = Kind::channel;
};

struct MessageLink {
  std::string conversation;  ///< Empty when only the message's id was given.
  std::string message;
  bool operator==(const MessageLink&) const = default;
};

/// Where a session is that belongs to a channel or a group.
struct SessionPlace {
  std::string conversation;
  std::string thread;
  bool is_group = false;
  std::string sender;  ///< Where each person has a session of their own.
};

struct PlatformFacts {
  std::string_view name;   ///< Its key under `channels`, and its word in session keys and on the command line.
  std::string_view title;  ///< Its name in a sentence.
  /// "<name>:", with which the ids of its accounts, users and conversations start, so that no two platforms share an
  /// id. Empty for those whose ids the first release stored bare.
  std::string_view id_prefix;
  /// What models know a message's id as.
  std::string_view message_label = "id";
  // For help and errors.
  std::string_view example_channel;
  std::string_view example_user;
  std::string_view example_message;
  std::span<const Token> tokens;
  Capabilities can;
  Layout layout;
  /// OpenClaw's settings for it that are passed over in silence, and those that are with a warning.
  std::span<const Vocabulary> without_effect;
  std::span<const Vocabulary> not_acted_on;
};

class Platform : public PlatformFacts {
 public:
  explicit Platform(const PlatformFacts& facts) : PlatformFacts(facts) {}
  virtual ~Platform() = default;
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;

  // An account is read in this order.
  virtual void set_defaults(Account& /*account*/) const {}
  /// What every entry of the map starts from. The account's policies and lists have been read.
  virtual void read_usual_rules(const Layers& /*layers*/, Account& /*account*/, ChannelRules& /*rules*/) const {}
  /// This platform's own keys in an entry of the map or of an inner one.
  virtual void read_entry(const Layers& /*layers*/, const Setting& /*entry*/, ChannelRules& /*rules*/) const {}
  /// Reads the settings that are this platform's alone, after those that all share. An error leaves it unusable.
  virtual Result<> read_account(const Layers& layers, const Environment& environment, Account& account) const = 0;

  /// From the key of an entry under `accounts`.
  [[nodiscard]] std::string account_id(std::string_view key) const;
  /// From text that is known to be an id, as a session key or a person spells it.
  [[nodiscard]] virtual std::string id(std::string_view written) const;
  /// Without `id_prefix`.
  [[nodiscard]] std::string_view bare(std::string_view id) const;

  /// The conversation whose rules and binding this one inherits, as a topic does its group's. Usually empty.
  [[nodiscard]] virtual std::string parent_of(std::string_view /*conversation*/) const { return {}; }
  /// How channel() is asked about an entry of an inner map, from the keys of both entries.
  [[nodiscard]] virtual std::string inner_key(std::string_view /*outer*/, std::string_view key) const {
    return std::string(key);
  }

  [[nodiscard]] virtual Reference channel(std::string_view written) const = 0;
  [[nodiscard]] virtual Reference user(std::string_view written) const = 0;
  /// Whichever of the two it is written as.
  [[nodiscard]] virtual Reference target(std::string_view written) const = 0;
  /// From a tool's argument, which a model may have sent as a number. Empty when it is no message's id.
  [[nodiscard]] virtual std::string message_id(const Json& given) const = 0;
  /// From a message's link or id.
  [[nodiscard]] virtual Result<MessageLink> message_link(std::string_view written) const = 0;

  /// What follows `agent:<id>:<platform>:` in a session's key, and back. OpenClaw's usual form is
  /// `channel:<id>:thread:<id>`. For routing::SessionKey.
  [[nodiscard]] virtual std::string session_name(const SessionPlace& place) const;
  [[nodiscard]] virtual std::optional<SessionPlace> session_place(std::string_view session_name) const;
};

/// Call it once, before any config is read. The first is meant wherever none is named.
void register_platforms(std::vector<const Platform*> all);
[[nodiscard]] std::span<const Platform* const> platforms();
/// By its name, in any letter case. Null when none is registered under it.
[[nodiscard]] const Platform* find_platform(std::string_view name);
/// The chat of the terminal and the console. It is not among platforms().
[[nodiscard]] const Platform& local_platform();
/// The id of the local channel with this name.
[[nodiscard]] std::string desk_id(std::string_view desk);
/// Also for an account that has been removed.
[[nodiscard]] const Platform& platform_of(std::string_view account);

/// One fact of each platform, joined with "or".
[[nodiscard]] std::string any_platform(std::string_view PlatformFacts::* fact = &PlatformFacts::title);
/// A link to a message on any platform.
[[nodiscard]] Result<MessageLink> read_message_link(std::string_view written);

/// A setting that each platform may have its own value for.
template <class T>
struct ByPlatform {
  T usual{};
  std::map<const Platform*, T> own;

  [[nodiscard]] const T& for_account(std::string_view account) const {
    const auto found = own.find(&platform_of(account));
    return found == own.end() ? usual : found->second;
  }
};

}  // namespace crewd::config
