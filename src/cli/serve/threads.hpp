// An editor's threads in the local chat of the running gateway. Each call waits for news, and words it for a model.
// A thread is named "<channel>/<id>", so any later session can take it up. Use from the event loop only.
#pragma once

#include <map>
#include <set>
#include <string>

#include "../chat/client.hpp"

namespace crewd::cli {

class Threads {
 public:
  explicit Threads(const Call& call) : call_(call) {}

  /// Without a `thread` it starts one with the agent, or with the default agent.
  Task<Result<std::string>> ask(std::string agent, std::string thread, std::string text, Duration wait);
  Task<Result<std::string>> follow(std::string thread, Duration wait);
  Task<Result<std::string>> stop(std::string thread);

 private:
  Task<Result<std::string>> say(Place place, std::string text, Duration wait);
  Task<Result<std::string>> news_of(Daemon& daemon, Place place, Duration wait);

  const Call& call_;
  /// By thread, the sequence of the last message that the editor has had.
  std::map<std::string, std::int64_t> told_up_to_;
  /// The ids of its own messages, which it is not told again.
  std::set<std::string> said_;
};

}  // namespace crewd::cli
