// Makes connections: name lookup, the caller's address check, the proxy and TLS. Use from the event loop only.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "proxy.hpp"
#include "resolver.hpp"

namespace crewd::net {

using AddressCheck = std::function<bool(std::string_view)>;

struct Connection {
  std::unique_ptr<Stream> stream;
  /// The far end's address. Empty on a Unix socket, and when a proxy chose it.
  std::string address;
  /// Set when requests go to a proxy that forwards them: the headers that it needs.
  std::optional<Headers> forwarding;
};

class Dialer {
 public:
  explicit Dialer(Variables variable) : variable_(std::move(variable)) {}

  Task<Outcome<Connection>> dial(const Location& destination, const AddressCheck& allow, Timeouts timeouts);
  /// The same, but a proxy is given the name: unchecked if it is `trusted`, else unless it resolves here to nothing
  /// that is allowed. Without `with_tls`, a secure destination's TLS is left to the caller.
  Task<Outcome<Connection>> dial_by_name(const Location& destination, const AddressCheck& allow, bool trusted,
                                         bool with_tls);
  static Task<Outcome<Connection>> dial_unix(std::string path, Timeouts timeouts);

 private:
  Task<Outcome<std::vector<std::string>>> addresses_of(const Location& location, const AddressCheck& allow,
                                                       Timeouts timeouts);
  Task<Outcome<Connection>> direct(const Location& location, const AddressCheck& allow, Timeouts timeouts);
  Task<Outcome<Connection>> by_proxy(const Location& proxy, const Location& destination, const AddressCheck& allow,
                                     Timeouts timeouts);
  Task<Outcome<Connection>> reach_proxy(const Location& proxy, Timeouts timeouts);
  Task<Outcome<Connection>> tunnel(const Location& proxy, std::string authority, Timeouts timeouts);
  Task<Outcome<Connection>> secure(Connection connection, const Location& destination);
  std::shared_ptr<Ticket> ticket_for(const std::string& authority);

  Variables variable_;
  Resolver resolver_;
  std::optional<TlsContext> tls_;
  std::vector<std::pair<std::string, std::shared_ptr<Ticket>>> tickets_;  ///< By authority, the latest used last.
};

}  // namespace crewd::net
