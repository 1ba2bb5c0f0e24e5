#include "dialer.hpp"

#include <algorithm>

#include <boost/asio/this_coro.hpp>

#include "exchange.hpp"
#include "ticket.hpp"

namespace crewd::net {
namespace {

/// For each step of connecting, however long the caller would wait for a slow answer.
constexpr Duration connect_step_limit = 20s;
/// For an address, when there is another to try.
constexpr Duration next_address_limit = 4s;
/// Each holds its server's certificates.
constexpr std::size_t max_tickets = 32;

Timeouts at_most(Duration idle, Timeouts timeouts) { return {std::min(idle, timeouts.idle), timeouts.until}; }

bool means_offline(ErrorCode error) {
  namespace errors = boost::system::errc;
  // Usually that one host is switched off.
  if (error == errors::host_unreachable) return !has_network();
  return error == errors::network_unreachable || error == errors::network_down ||
         error == errors::address_not_available || error == errors::address_family_not_supported;
}

std::unexpected<Fault> not_connected(std::string_view where, ErrorCode error) {
  return fault(means_offline(error) ? Failure::offline : Failure::unreachable, where,
               fmt::format("cannot connect ({})", error.message()));
}

Task<Result<std::unique_ptr<Stream>, ErrorCode>> open_stream(Endpoint endpoint, Timeouts timeouts) {
  const auto executor = co_await boost::asio::this_coro::executor;
  Descriptor socket = open_socket(endpoint.storage.ss_family);
  if (!socket) co_return std::unexpected(last_error());
  auto stream = std::make_unique<Stream>(executor, std::move(socket));
  stream->limit(timeouts);
  if (const auto error = co_await stream->connect(endpoint)) co_return std::unexpected(error);
  co_return stream;
}

Headers proxy_headers(const Location& proxy) {
  if (proxy.credentials.empty()) return {};
  return {{"Proxy-Authorization", basic_authorization(proxy.credentials)}};
}

}  // namespace

Task<Outcome<Connection>> Dialer::dial(const Location& destination, const AddressCheck& allow, Timeouts timeouts) {
  timeouts = at_most(connect_step_limit, timeouts);
  const auto proxy = proxy_for(destination, variable_);
  if (!proxy) co_return fault(Failure::invalid, destination.host, proxy.error().message);
  auto connection =
      co_await (*proxy ? by_proxy(**proxy, destination, allow, timeouts) : direct(destination, allow, timeouts));
  if (connection && destination.secure()) co_return co_await secure(std::move(*connection), destination);
  co_return connection;
}

Task<Outcome<Connection>> Dialer::dial_by_name(const Location& destination, const AddressCheck& allow, bool trusted,
                                               bool with_tls) {
  const Timeouts timeouts{.idle = connect_step_limit};
  const auto proxy = proxy_for(destination, variable_);
  if (!proxy) co_return fault(Failure::unreachable, destination.host, proxy.error().message);
  if (*proxy && !trusted) {
    // Behind a proxy, names often do not resolve here at all.
    const auto addresses = co_await addresses_of(destination, allow, timeouts);
    if (!addresses && addresses.error().kind == Failure::invalid) co_return std::unexpected(addresses.error());
  }
  const AddressCheck unchecked;
  auto connection =
      co_await (*proxy ? by_proxy(**proxy, destination, unchecked, timeouts) : direct(destination, allow, timeouts));
  if (connection && with_tls) co_return co_await secure(std::move(*connection), destination);
  co_return connection;
}

Task<Outcome<Connection>> Dialer::dial_unix(std::string path, Timeouts timeouts) {
  const UnixAddress address(path);
  if (!address.endpoint()) co_return not_connected(path, address.endpoint().error());
  auto stream = co_await open_stream(*address.endpoint(), timeouts);
  if (!stream) co_return not_connected(path, stream.error());
  co_return Connection{.stream = std::move(*stream)};
}

Task<Outcome<std::vector<std::string>>> Dialer::addresses_of(const Location& location, const AddressCheck& allow,
                                                             Timeouts timeouts) {
  auto addresses = co_await resolver_.resolve(location.host, timeouts);
  if (!addresses || !allow) co_return addresses;
  const std::string first = addresses->front();
  std::erase_if(*addresses, [&](const std::string& address) { return !allow(address); });
  if (addresses->empty())
    co_return fault(Failure::invalid, location.host, fmt::format("the address {} is not allowed", first));
  co_return addresses;
}

Task<Outcome<Connection>> Dialer::direct(const Location& location, const AddressCheck& allow, Timeouts timeouts) {
  CREWD_CO_TRY(const auto& addresses, co_await addresses_of(location, allow, timeouts));
  ErrorCode error;
  for (const std::string& address : addresses) {
    const bool last = &address == &addresses.back();
    auto stream = co_await open_stream(to_endpoint(address, location.port).value(),
                                       last ? timeouts : at_most(next_address_limit, timeouts));
    if (stream) {
      (*stream)->limit(timeouts);
      co_return Connection{.stream = std::move(*stream), .address = address};
    }
    // Having no route to one address, as on a network without IPv6, says nothing about the others.
    if (!error || means_offline(error)) error = stream.error();
  }
  co_return not_connected(location.authority(), error);
}

Task<Outcome<Connection>> Dialer::by_proxy(const Location& proxy, const Location& destination,
                                           const AddressCheck& allow, Timeouts timeouts) {
  if (!allow && destination.scheme == "http") {
    auto connection = co_await reach_proxy(proxy, timeouts);
    if (connection) connection->forwarding = proxy_headers(proxy);
    co_return connection;
  }
  if (!allow) co_return co_await tunnel(proxy, host_and_port(destination.host, destination.port), timeouts);

  // Given the name, the proxy could resolve it to an address that was never checked.
  CREWD_CO_TRY(const auto& addresses, co_await addresses_of(destination, allow, timeouts));
  Outcome<Connection> connection;
  for (const std::string& address : addresses) {
    connection = co_await tunnel(proxy, host_and_port(address, destination.port), timeouts);
    if (!connection) continue;
    connection->address = address;
    break;
  }
  co_return connection;
}

Task<Outcome<Connection>> Dialer::reach_proxy(const Location& proxy, Timeouts timeouts) {
  auto connection = co_await direct(proxy, {}, timeouts);
  if (connection) co_return Connection{.stream = std::move(connection->stream)};
  connection.error().message.insert(0, "the proxy ");
  co_return connection;
}

Task<Outcome<Connection>> Dialer::tunnel(const Location& proxy, std::string authority, Timeouts timeouts) {
  auto connection = co_await reach_proxy(proxy, timeouts);
  if (!connection) co_return connection;
  const std::string name = "the proxy " + proxy.authority();
  const auto answer = co_await perform(
      *connection->stream,
      {.host = name,
       .bytes = write_head(fmt::format("CONNECT {} HTTP/1.1", authority), {{"Host", authority}}, proxy_headers(proxy)),
       .expected = MessageParser::Kind::response_without_body});
  if (!answer) co_return std::unexpected(Fault{.kind = Failure::unreachable, .message = answer.error().message});
  if (const int status = answer->response.status; status / 100 != 2) {
    co_return fault(Failure::unreachable, name,
                    fmt::format("it refused a tunnel to {} (HTTP {}){}", authority, status,
                                status == 407 ? ". Check the user and password in the proxy's URL" : ""));
  }
  co_return connection;
}

std::shared_ptr<Ticket> Dialer::ticket_for(const std::string& authority) {
  const auto known = std::ranges::find(tickets_, authority, &decltype(tickets_)::value_type::first);
  if (known != tickets_.end()) {
    std::rotate(known, known + 1, tickets_.end());
  } else {
    if (tickets_.size() >= max_tickets) tickets_.erase(tickets_.begin());
    tickets_.emplace_back(authority, std::make_shared<Ticket>());
  }
  return tickets_.back().second;
}

Task<Outcome<Connection>> Dialer::secure(Connection connection, const Location& destination) {
  const std::string& host = destination.host;
  if (!tls_) {
    auto context = TlsContext::make(TrustSources::from(variable_));
    if (!context) co_return fault(Failure::unreachable, host, context.error().message);
    tls_ = std::move(*context);
  }
  const std::shared_ptr<Ticket> ticket = ticket_for(destination.authority());
  auto session = tls_->start(connection.stream->descriptor(), host, ticket);
  const Result<> secured = session ? co_await connection.stream->secure(std::move(*session), tls_->advice())
                                   : std::unexpected(session.error());
  if (secured) co_return connection;
  // Some servers break off at a ticket that they no longer know.
  ticket->forget();
  co_return fault(Failure::unreachable, host, secured.error().message);
}

}  // namespace crewd::net
