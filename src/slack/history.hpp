// Reading what was said before. The promises are those of chat::Channel. Use from the event loop only.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "api.hpp"
#include "directory.hpp"

namespace crewd::slack {

/// Shows `visit` each message of a thread, or of the top level when `root` is empty, until it returns false.
/// The top level comes newest first. A thread comes oldest first, and its root may come whatever `since` says.
Task<Done> scan(Api& api, std::string channel, std::string root, Time since, Pace pace,
                std::function<bool(const Json& message)> visit, std::string before = {});

class History {
 public:
  using Messages = Result<std::vector<chat::Message>, Fault>;

  History(Api& api, Directory& directory) : api_(api), directory_(directory) {}

  Task<Messages> thread(chat::Conversation conversation, std::string root, int limit);
  Task<Messages> recent(chat::Conversation conversation, int limit);
  Task<Messages> said_since(chat::Conversation conversation, chat::Search search);

 private:
  /// By ts, which puts them in order and drops what Slack repeats.
  using Found = std::map<std::string, ParsedMessage>;

  Task<Messages> complete(Found found, const chat::Conversation& conversation);

  Api& api_;
  Directory& directory_;
};

}  // namespace crewd::slack
