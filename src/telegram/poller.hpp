// Long polling. A poll with an offset destroys the updates below it, so it is sent only once they are stored. No offset
// is ever kept: Telegram knows what is unconfirmed, and its ids can start again from anywhere. Use from the event loop
// only.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "crewd/platform/reconnector.hpp"

#include "hearing.hpp"

namespace crewd::telegram {

class Poller : public std::enable_shared_from_this<Poller> {
 public:
  Poller(std::shared_ptr<Api> api, std::shared_ptr<Ledger> ledger);

  void start();
  /// Gives up the poll that is open, and polls again at once.
  void restart();
  /// Brings the bot's menu of commands into line with the gateway's.
  void update_menu();

  platform::Reconnector link;

 private:
  using Updates = Result<std::vector<wire::Update>, Fault>;

  Task<std::optional<platform::ConnectError>> serve();
  Task<Done> listen();
  Task<Updates> poll(std::optional<std::int64_t> offset, Duration wait);
  Task<Updates> with_missing_pieces(std::vector<wire::Update> updates, std::optional<std::int64_t> offset);

  std::shared_ptr<Api> api_;
  std::shared_ptr<Hearing> hearing_;
  Signal restarted_;
  int conflicts_ = 0;  ///< Since a poll last ran its full time.
};

}  // namespace crewd::telegram
