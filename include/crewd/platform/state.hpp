// What an adapter has to remember across restarts: a session to resume, a topic's id, a send that has begun. It is for
// ids and numbers, not for what people say. Use from the event loop only.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/store/writer.hpp"

namespace crewd::platform {

class State {
 public:
  struct Entry {
    std::string key;
    std::string value;             ///< Empty to erase the entry.
    std::optional<Duration> life;  ///< After this it may be deleted.
  };

  static store::Schema schema();
  /// `bot` names the bot rather than its account, whose name and token can change: "<platform>:<the bot's id>".
  State(store::Writer& writer, std::string bot) : writer_(&writer), bot_(std::move(bot)) {}

  /// Empty when there is none.
  [[nodiscard]] std::string get(std::string_view key) const;
  /// The values of the keys that start so, in the order of the keys.
  [[nodiscard]] std::vector<std::string> values_under(std::string_view prefix) const;
  /// All in one commit, which is shared with whatever else is being stored.
  Task<Result<>> set(std::vector<Entry> entries) const;
  Task<Result<>> set(std::string key, std::string value, std::optional<Duration> life = {}) const;

 private:
  store::Writer* writer_;
  std::string bot_;
};

}  // namespace crewd::platform
