// The user's place in the local chat: one channel, and at most one thread in it. Use from the event loop only.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "../daemon.hpp"
#include "screen.hpp"

namespace crewd::cli {

struct Place {
  std::string channel;  ///< Without "#". Empty for the default agent's.
  std::string thread;   ///< Empty until a message starts one.
};

class ChatClient {
 public:
  ChatClient(Daemon& daemon, Screen& screen) : daemon_(daemon), screen_(screen) {}

  /// Fails, and stays put, where there is no such channel or thread. follow() then shows the thread from its start.
  Task<Result<>> move_to(Place place);
  /// Fails when the message reaches no agent. A first message skips what the thread held before.
  Task<Result<>> say(std::string text);
  /// Shows what has not been shown, and goes on until `on_idle`, given how the last turn ended, returns false.
  Task<Result<>> follow(std::function<bool(const std::string& ending)> on_idle);

  Task<Result<Json>> channels() { return daemon_.get("chat"); }
  Task<Result<Json>> threads() { return daemon_.get(path_of({place_.channel})); }

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] bool has_spoken() const { return !last_said_.empty(); }
  /// Something was said, and the thread has not been idle since.
  [[nodiscard]] bool busy() const { return busy_; }

 private:
  [[nodiscard]] static std::string path_of(const Place& place);

  Daemon& daemon_;
  Screen& screen_;
  Place place_;
  std::int64_t shown_up_to_ = 0;
  std::string last_said_;
  bool busy_ = false;
};

}  // namespace crewd::cli
