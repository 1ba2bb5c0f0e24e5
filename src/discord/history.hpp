// Reading what has been said. Each thread has a history of its own. Use from the event loop only.
#pragma once

#include <functional>
#include <vector>

#include "directory.hpp"

namespace crewd::discord {

/// Visits a channel's messages from the latest back, to the end of the page that reaches `since`, or until `visit`
/// returns false. It asks only for earlier pages, since Discord does not say which slice `after` gives.
Task<Done> scan(Api& api, std::string channel, Time since, Pace pace, std::function<bool(const Json&)> visit);

/// The parts of chat::Channel that have these names.
class History {
 public:
  using Messages = Result<std::vector<chat::Message>, Fault>;

  explicit History(Directory& directory) : directory_(directory) {}

  Task<Messages> thread(chat::Conversation conversation, std::string root, int limit);
  Task<Messages> recent(chat::Conversation conversation, int limit);
  Task<Result<std::vector<chat::Conversation>, Fault>> conversations();
  Task<Messages> said_since(chat::Conversation conversation, chat::Search search);

 private:
  /// The latest `limit` that were written or edited since then, oldest first.
  Task<Messages> read(Whereabouts where, Time since, std::size_t limit);
  Task<Done> list_guild(std::string guild, std::vector<chat::Conversation>& listed);
  Task<Done> list_directs(std::vector<chat::Conversation>& listed);
  Task<Result<std::vector<Place>, Fault>> threads_of(Place channel, Time since);

  Directory& directory_;
  /// The open threads as conversations() last found them. Catching up begins there, so one list serves all channels.
  std::vector<Place> active_;
};

/// The ids of the bot's servers.
Task<Result<std::vector<std::string>, Fault>> list_guilds(Api& api);

}  // namespace crewd::discord
