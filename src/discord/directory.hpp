// What one running bot knows of itself, its servers and its channels. The gateway's events keep it current, and what
// they have not told is looked up. Use from the event loop only.
#pragma once

#include <memory>
#include <string>

#include "crewd/platform/adapter.hpp"
#include "crewd/platform/cache.hpp"
#include "crewd/platform/state.hpp"

#include "api.hpp"
#include "guild.hpp"

namespace crewd::discord {

/// One of Discord's channels in crewd's terms.
struct Whereabouts {
  chat::Conversation conversation;
  std::string thread;
};

using platform::Age;

class Directory {
 public:
  Directory(const platform::Services& services, const config::Account& account);

  const platform::Services services;
  const std::string account;
  Api api;
  const platform::State state;
  std::vector<std::string> guilds_at_ready;  ///< Empty while a session from before the start lasts.

  /// The account as it is now; the defaults once a reload has removed it.
  [[nodiscard]] std::shared_ptr<const config::Account> settings() const;

  // Empty until the first connection with this token.
  [[nodiscard]] const std::string& user() const { return user_; }
  [[nodiscard]] const std::string& application() const { return application_; }
  void identify(std::string user, std::string application);
  /// Since when this gateway has been on Discord. What our bots said before, they said for another program.
  [[nodiscard]] Time first_start() const { return first_start_; }
  Task<> record_first_start() const;
  /// Whether the application belongs to this person. Those who run a server do not count: anyone can make one, and
  /// invite a public bot to it.
  Task<Result<bool, Fault>> is_run_by(std::string person);

  // Events keep channels, servers and the bot's own roles current, so no turn waits to have them described again.
  Task<Result<Place, Fault>> place(std::string id, Age age = Age::any);
  /// For an id that may also be a person's, which stands for their DM.
  Task<Result<Place, Fault>> destination(std::string id, Age age = Age::any);
  Task<Result<Place, Fault>> direct_with(std::string person);
  /// The DMs that this bot has opened.
  [[nodiscard]] std::vector<std::string> opened_directs() const;
  Task<Result<Guild, Fault>> guild(std::string id, Age age = Age::any);
  /// The same, but with only its id where Discord refuses to describe it, which must not cost a message.
  Task<Result<Guild, Fault>> guild_or_id(std::string id);
  Task<Result<Member, Fault>> member(std::string guild, std::string user);
  Task<std::optional<chat::Person>> person(std::string id);
  /// A thread is part of its channel, unless it is private or has an entry in the config.
  Task<Result<Whereabouts, Fault>> locate(std::string channel);
  /// The bot's own, in a server's channel.
  Task<Result<Rights, Fault>> rights_in(Place channel);

  /// Null unless it is known already.
  [[nodiscard]] const Place* known(const std::string& id) const { return places_.find(id); }
  /// Whether it is known to be hidden from some of its server.
  [[nodiscard]] bool is_private(const std::string& id) const;
  /// The id of Discord's channel that has this message. A thread's root is in the thread only in a forum.
  [[nodiscard]] std::string channel_of(const chat::Address& where, const std::string& message) const;

  void learn(Place place);
  void learn(Guild guild);
  void learn(const std::string& guild, Member member);
  void learn_name(const Json& user);
  void forget_place(const std::string& id);
  /// Its roles have changed.
  void expire_guild(const std::string& id);

 private:
  platform::State common_;  ///< Shared by all bots, whatever their tokens.
  Time first_start_;
  std::string user_;
  std::string application_;
  platform::Cache<Place> places_;
  platform::Cache<Guild> guilds_;
  platform::Cache<Member> members_;
  platform::Cache<std::string> names_;
  platform::Cache<std::vector<std::string>> keepers_;
};

/// The people who own an application, from its description.
[[nodiscard]] std::vector<std::string> keepers_of(const Json& application);

}  // namespace crewd::discord
