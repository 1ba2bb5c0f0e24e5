// Keeps one account listening. An event is acknowledged only once the Listener has stored it, and every time in which
// events could have been missed is reported to it. Use from the event loop only.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crewd/platform/reconnector.hpp"

#include "api.hpp"
#include "directory.hpp"
#include "events.hpp"

namespace crewd::slack {

class SocketMode : public std::enable_shared_from_this<SocketMode> {
 public:
  SocketMode(const platform::Services& services, std::shared_ptr<Api> api, std::shared_ptr<Directory> directory);

  void start();
  /// Gives up every socket and connects again at once.
  void reconnect();
  /// Hands over no more events from now on. The sockets close in the background.
  void stop();
  /// Ends when no socket is open.
  Task<> closed();
  [[nodiscard]] chat::Status status() const;

 private:
  struct Link {
    std::shared_ptr<net::WebSocket> socket;
    int expected_connections = 0;       ///< Ours when this one was opened, itself included.
    bool greeted = false;               ///< Slack has said hello.
    std::optional<std::string> notice;  ///< Slack's reason for being about to close it.
    bool dropped = false;
    int unanswered = 0;  ///< Envelopes that wait for their commit.
  };
  using ConnectError = platform::ConnectError;
  using Self = std::shared_ptr<SocketMode>;

  static Task<> identify(Self self);
  static Task<> read(Self self, std::shared_ptr<Link> link);
  static Task<> answer(Self self, std::shared_ptr<Link> link, std::string envelope_id,
                       std::optional<ParsedMessage> parsed);
  static Task<> retire(Self self, std::shared_ptr<Link> link);
  static Task<> close(Self self, std::shared_ptr<Link> link);

  /// Opens a socket and returns when another is needed: with nothing if this one served well.
  Task<std::optional<ConnectError>> serve();
  Task<std::optional<ConnectError>> serve_socket();
  Task<Result<std::shared_ptr<Link>, ConnectError>> open();
  Task<> handle(const std::shared_ptr<Link>& link, Frame frame);
  void greet(const std::shared_ptr<Link>& link, const Hello& hello);
  void drop(const std::shared_ptr<Link>& link);
  void drop_all();
  [[nodiscard]] bool listening() const;
  /// Waits until the condition holds, and says whether it did within the limit.
  Task<bool> until(std::function<bool()> condition, Duration limit);

  Scope& scope_;
  std::shared_ptr<Api> api_;
  std::shared_ptr<Directory> directory_;
  const chat::Channels& ours_;
  chat::Listener& listener_;
  platform::Reconnector reconnector_;
  std::optional<Job> identifying_;
  std::vector<std::shared_ptr<Link>> links_;  ///< Those not yet dropped.
  int open_sockets_ = 0;                      ///< Those still closing included.
  Signal changed_;
};

}  // namespace crewd::slack
