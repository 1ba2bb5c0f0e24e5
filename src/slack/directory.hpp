// Who and what the ids in one workspace stand for. Use from the event loop only.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "crewd/platform/cache.hpp"

#include "api.hpp"
#include "events.hpp"
#include "readers.hpp"

namespace crewd::slack {

class Directory : public std::enable_shared_from_this<Directory> {
 public:
  /// `ours` tells which members of a user group are our bots.
  Directory(Scope& scope, std::shared_ptr<Api> api, const chat::Channels& ours);

  /// Adds names, the kind of conversation and the members of groups. It waits for Slack, briefly, only where the
  /// answer decides who is admitted, and fails rather than let a message past a rule that it cannot check.
  Task<Result<chat::Message, Fault>> complete(ParsedMessage parsed);
  Task<std::optional<chat::Person>> person(std::string id);
  /// Where the bot is a member, as far as its scopes let it see.
  Task<Result<std::vector<chat::Conversation>, Fault>> memberships();
  /// Logs which of the configured channels the bot is in, unless that was done for all of them already.
  void resolve_channels();
  [[nodiscard]] Readers& readers() { return readers_; }

 private:
  struct User {
    chat::Person person;
    std::string username;
    std::string team;
  };
  template <class T>
  using Reader = T (*)(const Json& answer);

  template <class T>
  Task<Result<T, Fault>> look_up(platform::Cache<T>& cache, std::string method, net::Fields fields, Reader<T> read,
                                 Duration limit);
  template <class T>
  static Task<> fetch(std::shared_ptr<Directory> self, platform::Cache<T>* cache, std::string method,
                      net::Fields fields, Reader<T> read);
  static Task<> report_channels(std::shared_ptr<Directory> self);

  /// In a shared channel, another workspace's usernames and admins count for nothing here.
  [[nodiscard]] bool is_outsider(const User& user) const;
  Task<Result<User, Fault>> user(std::string id, Duration limit);
  Task<Done> describe_conversation(ParsedMessage& parsed, bool needs_name);
  Task<Done> name_sender(chat::Sender& sender, bool needs_username);
  Task<> expand_groups(ParsedMessage& parsed);

  Scope& scope_;
  std::shared_ptr<Api> api_;
  const chat::Channels& ours_;
  Readers readers_{*api_};
  platform::Cache<chat::Conversation> conversations_;
  platform::Cache<chat::Kind> kinds_;  ///< As events have told them, for the events that do not.
  platform::Cache<User> users_;
  platform::Cache<std::vector<std::string>> groups_;
  std::optional<std::set<std::string>> reported_;  ///< The configured channels at the last resolve_channels().
};

}  // namespace crewd::slack
