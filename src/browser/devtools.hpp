// DevTools: Chromium's protocol over a pipe, on which each message is JSON and a zero byte. Use from the event loop
// only.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/json.hpp"

namespace crewd::browser {

class DevTools {
 public:
  struct Pipe {
    std::function<Task<std::string>()> read;  ///< Empty at the end.
    std::function<Task<>(std::string)> write;
  };
  using Listener = std::function<void(const std::string& session, const std::string& method, const Json& event)>;

  /// Carries messages until the browser has gone. After that every call fails.
  Task<> run(Pipe pipe, Listener listener);
  /// An empty `session` is the browser's own.
  Task<Result<Json>> call(std::string session, std::string method, Json parameters = Json::object());
  /// Sends it in its turn, and takes no notice of the answer.
  std::int64_t post(std::string_view session, std::string_view method, Json parameters = Json::object());

  [[nodiscard]] bool ended() const { return ended_; }
  /// What followed the last message.
  [[nodiscard]] const std::string& last_words() const { return unread_; }

  /// After each piece that is read, and at the end.
  Signal changed;

 private:
  struct Awaited {
    std::string session;
    std::optional<Result<Json>> answer;
  };

  Task<> keep_reading(const Pipe& pipe, const Listener& listener);
  Task<> keep_writing(const Pipe& pipe);
  void take(Json message, const Listener& listener);

  std::map<std::int64_t, Awaited> awaited_;
  std::int64_t last_id_ = 0;
  std::string unread_;
  std::string unsent_;
  Signal posted_;
  bool ended_ = false;
};

}  // namespace crewd::browser
