// One socket of the long connection, from its opening to its end. Use from the event loop only.
#pragma once

#include <memory>
#include <optional>

#include "crewd/platform/reconnector.hpp"

#include "events.hpp"
#include "frames.hpp"

namespace crewd::feishu {

class LongConnection : public std::enable_shared_from_this<LongConnection> {
 public:
  LongConnection(const platform::Services& services, platform::Reconnector& link, std::shared_ptr<Events> events)
      : services_(services), link_(link), events_(std::move(events)) {}

  /// Returns once the socket has ended, with an error if it never opened. `link` must outlive the call.
  Task<std::optional<platform::ConnectError>> run(Endpoint endpoint);
  /// Empty before the socket has opened.
  [[nodiscard]] std::optional<Time> last_heard() const;

 private:
  Task<> read();
  Task<> keep_pinging(std::int32_t service);
  Task<> take(Frame frame);
  void obey(const Json& client_config);
  static Task<> answer(std::shared_ptr<LongConnection> self, Frame frame, News news, Duration began);

  platform::Services services_;
  platform::Reconnector& link_;
  std::shared_ptr<Events> events_;
  std::shared_ptr<net::WebSocket> socket_;
  Fragments fragments_;
  Duration ping_interval_ = 120s;
  std::optional<Duration> pinged_at_;  ///< Of the first ping since anything was heard.
  Signal heard_;
  int unanswered_ = 0;
  Signal answered_;
};

}  // namespace crewd::feishu
