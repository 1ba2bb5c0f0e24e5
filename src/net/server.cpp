#include "crewd/net/server.hpp"

#include <algorithm>
#include <cerrno>

#include <sys/stat.h>
#include <unistd.h>

#include "crewd/base/log.hpp"

#include "location.hpp"
#include "session.hpp"

namespace crewd::net {
namespace {

/// How long to leave the queue alone when accepting fails, as it does while descriptors are short.
constexpr Duration accept_retry_delay = 1s;
/// How long a client has to send its request before it may lose its place to a new one.
constexpr Duration idle_grace = 500ms;
/// New clients queue until the server has admitted none for this long.
constexpr Duration longest_standstill = 3s;

/// What a listener's connections share. They may outlive the listener.
struct Service {
  Handler handler;
  ServerLimits limits;
  std::size_t connections = 0;
  std::size_t being_turned_away = 0;
  ListenerLoad load;
  Duration last_admission{};
  Signal connection_ended;
};

Task<> run_connection(std::shared_ptr<Service> service, std::unique_ptr<Stream> stream, std::string peer) {
  const Finally release([&] {
    --service->connections;
    service->connection_ended.notify();
  });
  co_await serve_connection(*stream, std::move(peer), service->handler, service->limits, service->load);
}

Task<> run_refusal(std::shared_ptr<Service> service, std::unique_ptr<Stream> stream) {
  const Finally release([&] {
    --service->being_turned_away;
    service->connection_ended.notify();
  });
  co_await turn_away(*stream, service->limits);
}

/// False when none is past its grace, or the request of that one has just arrived.
bool close_longest_idle(const IdleConnections& idle) {
  const auto longest = std::ranges::min_element(idle, {}, &IdleConnections::value_type::second);
  if (longest == idle.end() || system_clock().awake() - longest->second < idle_grace) return false;
  char unread = 0;
  if (::recv(longest->first->descriptor(), &unread, 1, MSG_PEEK) > 0) return false;
  longest->first->close();
  return true;
}

/// False when the next client is to be turned away.
Task<bool> make_room(Service& service) {
  const std::size_t most = service.limits.max_connections;
  while (service.connections >= most) {
    const bool stands_still = system_clock().awake() - service.last_admission >= longest_standstill;
    if (!close_longest_idle(service.load.idle) && stands_still && service.being_turned_away < most) co_return false;
    co_await service.connection_ended.wait_for(system_clock(), idle_grace);
  }
  co_return true;
}

Task<> accept_connections(Scope& scope, Descriptor socket, std::shared_ptr<Service> service) {
  Stream listener(scope.executor(), std::move(socket));
  while (!co_await listener.wait(Wait::readable)) {
    const bool has_room = co_await make_room(*service);
    Endpoint peer;
    if (Descriptor accepted = accept_socket(listener.descriptor(), peer)) {
      auto stream = std::make_unique<Stream>(scope.executor(), std::move(accepted));
      if (has_room) {
        ++service->connections;
        service->last_admission = system_clock().awake();
        scope.spawn("http connection", run_connection(service, std::move(stream), peer.address()));
      } else {
        ++service->being_turned_away;
        scope.spawn("http refusal", run_refusal(service, std::move(stream)));
      }
    } else if (errno != EAGAIN && errno != ECONNABORTED && errno != EINTR) {
      log::warn("[http] cannot accept a connection: {}", last_error().message());
      co_await system_clock().sleep(accept_retry_delay);
    }
  }
}

Job start_accepting(Scope& scope, Descriptor socket, Handler handler, ServerLimits limits) {
  auto service = std::make_shared<Service>();
  service->handler = std::move(handler);
  service->limits = limits;
  return scope.spawn("http listener", accept_connections(scope, std::move(socket), std::move(service)));
}

std::unexpected<Error> cannot_listen(std::string_view where, ErrorCode error) {
  if (error == boost::asio::error::address_in_use) {
    return fail("cannot listen on {}: it is already in use. Stop the program that has it, or choose another", where);
  }
  return fail("cannot listen on {}: {}", where, error.message());
}

/// Removes a socket that nobody listens on, or the empty file that a backup makes of one.
void remove_if_stale(const fs::path& path, const Endpoint& endpoint) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) return;
  const Descriptor probe = open_socket(AF_UNIX);
  const bool stale = S_ISSOCK(status.st_mode)
                         ? ::connect(probe.get(), endpoint.get(), endpoint.size) != 0 && errno == ECONNREFUSED
                         : S_ISREG(status.st_mode) && status.st_size == 0;
  if (stale) ::unlink(path.c_str());
}

}  // namespace

Result<Listener> serve_tcp(Scope& scope, std::string_view address, std::uint16_t port, Handler handler,
                           ServerLimits limits) {
  auto endpoint = to_endpoint(is_localhost(address) ? "127.0.0.1" : address, port);
  if (!endpoint) return fail("cannot listen on \"{}\": give a numeric address, such as 127.0.0.1", address);

  const std::string where = host_and_port(address, port);
  const int on = 1;
  Descriptor socket = open_socket(endpoint->storage.ss_family);
  if (!socket || ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0 ||
      ::bind(socket.get(), endpoint->get(), endpoint->size) != 0 || ::listen(socket.get(), SOMAXCONN) != 0 ||
      ::getsockname(socket.get(), endpoint->get(), &endpoint->size) != 0) {
    return cannot_listen(where, last_error());
  }
  return Listener{endpoint->port(), start_accepting(scope, std::move(socket), std::move(handler), limits)};
}

Result<Listener> serve_unix(Scope& scope, const fs::path& path, Handler handler, ServerLimits limits) {
  const UnixAddress address(path);
  const auto& endpoint = address.endpoint();
  if (!endpoint) return cannot_listen(path.native(), endpoint.error());
  remove_if_stale(path, *endpoint);

  // Nobody can connect before listen(), so the mode is set in time.
  Descriptor socket = open_socket(AF_UNIX);
  if (!socket || ::bind(socket.get(), endpoint->get(), endpoint->size) != 0 ||
      ::chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0 || ::listen(socket.get(), SOMAXCONN) != 0) {
    return cannot_listen(path.native(), last_error());
  }
  return Listener{.accepting = start_accepting(scope, std::move(socket), std::move(handler), limits)};
}

}  // namespace crewd::net
