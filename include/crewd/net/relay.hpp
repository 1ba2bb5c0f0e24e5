// Relay: a forward proxy for clients that are not trusted. It decides nothing: a RelayPolicy says where a connection
// may go, and sees each request that can be read, which is plain HTTP and the TLS that it asks to have ended here.
// Use from the event loop only.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/files.hpp"
#include "crewd/net/http.hpp"

namespace crewd::net {

struct Destination {
  std::string host;  ///< In lower case, with no final dot. An IPv6 address has no brackets.
  std::uint16_t port = 0;

  /// "example.com" for the ports of HTTP and HTTPS, else "example.com:8080".
  [[nodiscard]] std::string name() const;
  bool operator==(const Destination&) const = default;
};

/// Where an absolute http or https URL leads.
[[nodiscard]] std::optional<Destination> destination_of(std::string_view url);

struct Admission {
  /// Asked about each address that the host resolves to.
  std::function<bool(std::string_view)> allow_address;
  /// An upstream proxy may resolve the name with no check here.
  bool trusted_name = false;
  bool end_tls = false;
};

struct RelayedRequest {
  /// Of a longer body, the policy sees only the start, and must leave it as it is.
  static constexpr std::size_t body_shown = std::size_t{1} << 20;

  Destination to;
  bool secure = false;
  std::string method;
  std::string target;  ///< Path and query, as sent.
  Headers headers;
  std::string body;
  bool whole = true;
  /// Texts that are overwritten wherever the response repeats them.
  std::vector<std::string> hidden;
  /// A refusal is answered with 204 and no text, on which a browser stays at the page that it shows.
  bool refused_quietly = false;
};

/// An error's message is sent to the client, with status 403.
class RelayPolicy {
 public:
  virtual ~RelayPolicy() = default;
  virtual Task<Result<Admission>> admit(Destination to) = 0;
  /// It may change the request, and may take as long as it likes.
  virtual Task<Result<>> review(RelayedRequest& request) = 0;
  /// What was admitted could not be reached. `invalid` means that its address was not allowed.
  virtual void failed(const Destination& to, const Fault& fault) = 0;
};

class Relay {
 public:
  /// `variable` is as for make_client(): the upstream proxy, and the authorities to trust.
  explicit Relay(std::function<std::string(const std::string&)> variable);
  ~Relay();
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  /// What a client should trust, as PEM.
  struct Certificates {
    std::string added;  ///< The user's additions, and the relay's own authority, whose key never leaves memory.
    std::string all;    ///< With the system's, and those of `more_files`.
  };
  /// No TLS can be ended before the first call.
  Task<Result<Certificates>> certificates(std::vector<std::string> more_files);
  /// Serves a client that speaks to a proxy. Unless `login` is empty, it must give that "user:password".
  Task<> serve(Descriptor client, RelayPolicy& policy, std::string login);
  /// Serves a client that believes it is connected to `to`.
  Task<> forward(Descriptor client, RelayPolicy& policy, Destination to);

 private:
  class Client;
  struct State;
  std::unique_ptr<State> state_;
};

/// Overwrites texts in a stream of bytes with as many asterisks, wherever the stream is cut.
class Redactor {
 public:
  explicit Redactor(std::vector<std::string> hidden) : hidden_(std::move(hidden)) {}
  /// Until the last piece, it holds back an end that could be the start of one.
  [[nodiscard]] std::string pass(std::string piece, bool last);

 private:
  std::vector<std::string> hidden_;
  std::string held_;
};

}  // namespace crewd::net
