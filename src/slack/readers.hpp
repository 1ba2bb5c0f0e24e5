// Who can read each of an account's conversations. Use from the event loop only.
#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "crewd/chat/channel.hpp"

#include "api.hpp"
#include "events.hpp"

namespace crewd::slack {

class Readers {
 public:
  explicit Readers(Api& api) : api_(api) {}

  /// A user's id stands for their DM.
  Task<Result<chat::Audience, Fault>> of(std::string conversation);
  /// Notes what a message tells without any scope: whose DM it is in, or that its channel is private.
  void note(const ParsedMessage& parsed);
  void set_private(const std::string& channel, bool is_private);
  [[nodiscard]] bool is_private(const std::string& channel) const { return private_.contains(channel); }
  /// Someone has joined or left the workspace or a channel.
  void moved(const std::string& person);

 private:
  enum class Standing { bot, guest, member, admin };
  /// The workspace's users, as far as they have been read.
  struct Roster {
    std::unordered_map<std::string, Standing> users;
    bool whole = false;
    bool has_guests = false;
    Time read_at;
  };

  Task<> refresh_roster();
  /// `unlisted` is for someone who may be among the users that were not read.
  void add(chat::Audience& audience, const std::string& user, Standing unlisted) const;
  [[nodiscard]] Fault explain(const Fault& failure) const;

  Api& api_;
  std::unordered_map<std::string, std::string> partners_;
  std::set<std::string> private_;
  Roster roster_;
  Duration roster_fresh_until_{};
  bool refreshing_ = false;
  Signal refreshed_;
};

}  // namespace crewd::slack
