#include "crewd/net/loopback.hpp"

#include "socket.hpp"

namespace crewd::net {

Result<Descriptor> listen_on_loopback(std::uint16_t port) {
  const Endpoint endpoint = to_endpoint("127.0.0.1", port).value();
  Descriptor socket = open_socket(AF_INET);
  const int on = 1;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  if (::bind(socket.get(), endpoint.get(), endpoint.size) == 0 && ::listen(socket.get(), SOMAXCONN) == 0) return socket;
  return fail("cannot listen on 127.0.0.1:{} ({})", port, last_error().message());
}

Result<std::uint16_t> free_port() {
  CREWD_TRY(const auto& socket, listen_on_loopback(0));
  Endpoint endpoint;
  ::getsockname(socket.get(), endpoint.get(), &endpoint.size);
  return endpoint.port();
}

Descriptor accept_connection(int listener) {
  Endpoint peer;
  return accept_socket(listener, peer);
}

bool is_loopback(std::string_view host) {
  return is_localhost(host) || in_network(host, "127.0.0.0/8") || in_network(host, "::1");
}

bool is_own_address(std::string_view address) {
  const auto endpoint = to_endpoint(address);
  if (!endpoint) return false;
  const Descriptor socket = open_socket(endpoint->storage.ss_family);
  return is_loopback(address) || ::bind(socket.get(), endpoint->get(), endpoint->size) == 0;
}

}  // namespace crewd::net
