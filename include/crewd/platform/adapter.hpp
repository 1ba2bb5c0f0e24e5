// All that crewd needs of a chat platform: its spellings, a connection for each account, and its part in the command
// line. Use from the event loop only.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "crewd/base/async.hpp"
#include "crewd/chat/channel.hpp"
#include "crewd/chat/history.hpp"
#include "crewd/config/draft.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/net/http.hpp"
#include "crewd/terminal/finding.hpp"
#include "crewd/terminal/verb.hpp"

namespace crewd::platform {

/// What a connection is given.
struct Services {
  Scope& scope;
  Clock& clock;
  net::Client& http;
  const config::Live& config;
  chat::Channels& channels;
  chat::Listener& listener;
  store::Writer& writer;
  const chat::History& history;
};

class Poster;

/// One running account. It connects, fails and retries on its own.
class Connection : public chat::Channel {
 public:
  virtual void start() = 0;
  /// The config has been reloaded, and the account's credentials are the same.
  virtual void reconfigure() = 0;
  /// Now, as after the machine has slept.
  virtual void reconnect() = 0;
  /// It hears no more, and can still deliver.
  virtual void stop() = 0;
  virtual Task<> stopped() = 0;

  [[nodiscard]] std::vector<std::string> split(std::string_view markdown) const final;
  Task<Result<chat::Posted, chat::Fault>> deliver(chat::Post post) final;
  [[nodiscard]] std::unique_ptr<chat::Activity> begin(chat::Work work) final;

 private:
  /// It serves those three.
  [[nodiscard]] virtual Poster& poster() const = 0;
};

struct BotFacts {
  std::string user_id;
  std::string name;
  std::string workspace;
};

struct ChannelFacts {
  std::string id;
  std::string name;
  bool is_member = false;
  bool is_archived = false;
  std::string team;  ///< Its server, where the config lists channels under theirs.
};

/// Questions about an account's tokens. Nothing is posted or listened to, so a running gateway loses no message.
class Probe {
 public:
  virtual ~Probe() = default;
  /// Fails unless every token works, and may do what answering needs.
  virtual Task<Result<BotFacts>> verify() = 0;
  /// One token, where it can be tried without those that come after it.
  virtual Task<Result<>> check(const config::Token& /*token*/) { co_return Result<>(); }
  /// From an id or a name.
  virtual Task<Result<ChannelFacts>> channel(std::string written) = 0;

  // Only `crewd init` calls these two, which change things.
  /// Does whatever part of the set-up the API allows, and returns what the person should know or still do.
  virtual Task<Result<std::vector<std::string>>> prepare() { co_return std::vector<std::string>(); }
  /// Makes an agent's channel or topic. `within` is the server or group that the person named, and may be empty.
  virtual Task<Result<ChannelFacts>> make_channel(std::string /*name*/, std::string /*within*/) {
    co_return fail("it has to be made by hand");
  }
};

class Adapter : public config::Platform {
 public:
  using Platform::Platform;

  [[nodiscard]] virtual std::shared_ptr<Connection> connect(const Services& services,
                                                            const config::Account& account) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Probe> probe(net::Client& http,
                                                     const config::Credentials& credentials) const = 0;
  /// For `crewd doctor`. The arguments outlive the call.
  virtual Task<terminal::Findings> examine(const config::Snapshot& config, const config::Account& account,
                                           net::Client& http) const = 0;

  /// Those under `crewd <name>`.
  [[nodiscard]] virtual terminal::Verbs verbs() const { return {}; }
  /// A comment for a new config, that shows how to add the platform by hand.
  [[nodiscard]] virtual std::string_view config_example() const { return {}; }

  // Its part in `crewd init`.
  /// What a person does by hand to get the tokens, for a bot of this name.
  [[nodiscard]] virtual Result<std::string> instructions(std::string_view bot_name) const = 0;
  /// The section, without tokens, that has these channels answered with no mention and each task in a thread. Ids have
  /// their prefix, and `owner` may be empty.
  [[nodiscard]] virtual Json section(std::span<const ChannelFacts> channels, const std::string& owner) const = 0;
};

/// For one of config::platforms().
[[nodiscard]] inline const Adapter& adapter_of(const config::Platform* platform) {
  return dynamic_cast<const Adapter&>(*platform);
}

}  // namespace crewd::platform
