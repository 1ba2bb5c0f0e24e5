#include "notify.hpp"

#include <algorithm>
#include <cstddef>

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "crewd/base/async.hpp"
#include "crewd/base/files.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"

namespace crewd::app {
namespace {

/// A name that starts with "@" is in the abstract namespace.
Result<> send_datagram(const std::string& name, std::string_view bytes) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (name.size() >= sizeof address.sun_path) return fail("{}: the name is too long for a socket", name);
  name.copy(address.sun_path, name.size());
  if (name.front() == '@') address.sun_path[0] = '\0';
  const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name.size());
  const Descriptor sender(::socket(AF_UNIX, SOCK_DGRAM, 0));
  const auto* to = reinterpret_cast<const sockaddr*>(&address);
  if (!sender || ::sendto(sender.get(), bytes.data(), bytes.size(), MSG_DONTWAIT, to, size) < 0) {
    return system_failure(name);
  }
  return {};
}

}  // namespace

void notify_manager(const config::Environment& environment, std::string_view state) {
  const std::string name = config::variable(environment, "NOTIFY_SOCKET");
  if (name.empty()) return;
  if (const auto sent = send_datagram(name, state); !sent) {
    log::warn("systemd was not told {}: {}", state, sent.error().message);
  }
}

Task<> feed_watchdog(const config::Environment& environment, Clock& clock) {
  const std::chrono::microseconds limit(to_integer(config::variable(environment, "WATCHDOG_USEC")).value_or(0));
  const auto watched = to_integer(config::variable(environment, "WATCHDOG_PID")).value_or(::getpid());
  if (limit <= 0us || watched != ::getpid()) co_return co_await Signal().wait();
  const Duration interval = std::max(std::chrono::duration_cast<Duration>(limit / 2), 1ms);
  for (;;) {
    notify_manager(environment, "WATCHDOG=1");
    co_await clock.sleep(interval);
  }
}

}  // namespace crewd::app
