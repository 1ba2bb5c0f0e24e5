// Idle connections, kept for the next request to the same origin. Each closes itself when its time is up.
// Use from the event loop only.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "dialer.hpp"

namespace crewd::net {

class Pool {
 public:
  /// The most recently used connection that is still open and whose address passes the check.
  std::optional<Connection> take(const std::string& origin, const AddressCheck& allow);
  /// `keep_alive` is the server's Keep-Alive header, which may say how long it will wait.
  void put(std::string origin, Connection connection, std::string_view keep_alive);
  /// For a connection that has carried no request yet.
  void put_unused(std::string origin, Connection connection);
  /// How many connections are open, and will be for long enough to dial their successors.
  [[nodiscard]] int count_lasting(const std::string& origin);
  void clear() { idle_.clear(); }

 private:
  struct Idle {
    std::string origin;
    Connection connection;
    Time expires;  ///< In calendar time, because the server's clock runs on while this machine sleeps.
  };

  void keep(std::string origin, Connection connection, Duration time);

  std::deque<Idle> idle_;  ///< Oldest first.
};

}  // namespace crewd::net
