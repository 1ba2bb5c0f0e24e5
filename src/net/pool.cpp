#include "pool.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::net {
namespace {

constexpr std::size_t max_idle_connections = 128;
/// Under the minute that load balancers commonly allow.
constexpr std::chrono::seconds max_idle_time = 50s;
/// Servers give a first request less time than a later one, and cannot say how long.
constexpr Duration max_unused_time = 12s;
constexpr Duration time_to_replace = 3s;

/// A request that crosses the server's close has an unknown fate, so give up a second before the server does.
Duration idle_time(std::string_view keep_alive) {
  constexpr std::string_view key = "timeout=";
  for (const std::string_view part : split(keep_alive, ',')) {
    if (!trim(part).starts_with(key)) continue;
    if (const auto seconds = to_integer(trim(part).substr(key.size()))) {
      return std::clamp<std::chrono::seconds>(std::chrono::seconds(*seconds), 1s, max_idle_time) - 1s;
    }
  }
  return max_idle_time;
}

}  // namespace

std::optional<Connection> Pool::take(const std::string& origin, const AddressCheck& allow) {
  for (auto each = idle_.end(); each != idle_.begin();) {
    --each;
    const std::string& address = each->connection.address;
    if (each->origin != origin || (allow && (address.empty() || !allow(address)))) continue;
    Idle idle = std::move(*each);
    each = idle_.erase(each);
    if (system_clock().now() < idle.expires && idle.connection.stream->is_quiet()) return std::move(idle.connection);
  }
  return std::nullopt;
}

void Pool::put(std::string origin, Connection connection, std::string_view keep_alive) {
  keep(std::move(origin), std::move(connection), idle_time(keep_alive));
}

void Pool::put_unused(std::string origin, Connection connection) {
  keep(std::move(origin), std::move(connection), max_unused_time);
}

int Pool::count_lasting(const std::string& origin) {
  std::erase_if(idle_, [&](const Idle& idle) { return idle.origin == origin && !idle.connection.stream->is_quiet(); });
  const Time needed = system_clock().now() + time_to_replace;
  const auto lasts = [&](const Idle& idle) { return idle.origin == origin && idle.expires > needed; };
  return static_cast<int>(std::ranges::count_if(idle_, lasts));
}

void Pool::keep(std::string origin, Connection connection, Duration time) {
  while (!idle_.empty() && (idle_.size() >= max_idle_connections || idle_.front().connection.stream->closed())) {
    idle_.pop_front();
  }
  connection.stream->limit({.idle = time});
  connection.stream->received().shrink_to_fit();
  idle_.push_back({std::move(origin), std::move(connection), system_clock().now() + time});
}

}  // namespace crewd::net
