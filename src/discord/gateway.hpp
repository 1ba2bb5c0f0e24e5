// One bot's WebSocket: heartbeats, resuming, and handing its events on in order. Use from the event loop only.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "crewd/platform/reconnector.hpp"

#include "directory.hpp"
#include "session.hpp"

namespace crewd::discord {

class Gateway : public std::enable_shared_from_this<Gateway> {
 public:
  explicit Gateway(std::shared_ptr<Directory> directory);

  void start();
  /// A session keeps the intents that it began with.
  void reconfigure();
  void reconnect();
  void stop() { reconnector_.stop(); }
  Task<> stopped() { return reconnector_.stopped(); }
  [[nodiscard]] chat::Status status() const { return reconnector_.status(); }

 private:
  using Self = std::shared_ptr<Gateway>;
  using Ending = std::optional<platform::ConnectError>;

  struct Link {
    std::shared_ptr<net::WebSocket> socket;
    Duration opened_at{};
    bool is_open = false;  ///< Discord has taken the identify or the resume.
    bool awaits_ack = false;
    bool paused = false;  ///< Nothing is being read, so no ack can arrive.
    Ending ending;
  };

  /// With no `name`, only proof that nothing was missed until then.
  struct Event {
    std::string name;
    Json data;
    std::string session;
    std::int64_t sequence = 0;
    Time received_at;
  };

  Task<Ending> serve();
  Task<Result<Duration, platform::ConnectError>> greet(Link& link);
  Task<> beat(Link& link, Duration interval);
  Task<> send_heartbeat(Link& link);
  Task<> read(Link& link);
  /// False when the connection is to end.
  Task<bool> take(Link& link, Json frame);
  Task<> take_event(Link& link, Json frame);
  [[nodiscard]] Ending after_loss(const Link& link, const net::Fault& fault);
  void lose_session();

  void enqueue(std::string name, Json data);
  static Task<> work(Self self);
  Task<> hand_on(const Event& event);
  static Task<> count(Self self, Task<Result<>> storing);
  static Task<> save_soon(Self self);

  std::shared_ptr<Directory> directory_;
  Session session_;
  platform::Reconnector reconnector_;
  std::vector<Event> queue_;
  int storing_ = 0;
  bool working_ = false;
  bool saving_ = false;
  Signal changed_;
  Signal hurried_;
};

}  // namespace crewd::discord
