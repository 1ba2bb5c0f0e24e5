#include "crewd/net/relay.hpp"

#include <algorithm>

#include <boost/asio/this_coro.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/digest.hpp"

#include "authority.hpp"
#include "dialer.hpp"
#include "passing.hpp"

namespace crewd::net {
namespace {

constexpr char tls_handshake_record = 0x16;

/// It goes into certificates, cards and tool results, so nothing but a plain name or an address is a host.
std::optional<Destination> destination_at(const std::optional<Location>& location) {
  constexpr std::size_t longest_host = 253;
  if (!location || (location->scheme != "http" && location->scheme != "https")) return std::nullopt;
  std::string host = location->host.substr(0, location->host.find_last_not_of('.') + 1);
  const bool plain = host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") == std::string::npos;
  if (host.empty() || host.size() > longest_host || (!plain && !to_endpoint(host))) return std::nullopt;
  return Destination{std::move(host), location->port};
}

/// The start of what the peer has sent, which stays to be read. Empty when it has closed.
Task<std::string> peek(Stream& stream) {
  std::string start = stream.received().substr(0, 16);
  if (!start.empty() || co_await stream.wait(Wait::readable)) co_return start;
  start.resize(16);
  start.resize(static_cast<std::size_t>(
      std::max<ssize_t>(::recv(stream.descriptor(), start.data(), start.size(), MSG_PEEK), 0)));
  co_return start;
}

Task<> until_readable(Stream& stream) {
  if (stream.received().empty()) co_await stream.wait(Wait::readable);
}

/// A method and a path, or as much of them as has come.
bool looks_like_http(std::string_view start) {
  const std::size_t after = start.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return !start.empty() && after >= 3 && (after == std::string_view::npos || start.substr(after).starts_with(" /"));
}

/// Without the private key that such a file may hold too.
std::string certificates_in(const fs::path& file) {
  constexpr std::string_view last_line = "-----END CERTIFICATE-----";
  const std::string text = read_file(file, std::size_t{16} << 20).value_or("");
  std::string found;
  for (std::size_t start = 0, end = 0; (start = text.find("-----BEGIN CERTIFICATE-----", end)) != std::string::npos &&
                                       (end = text.find(last_line, start)) != std::string::npos;) {
    found.append(text, start, end - start).append(last_line).append("\n");
  }
  return found;
}

void set_host(Headers& headers, const Location& location) {
  // Another name could take the request, and the secret in it, to another site at the same address.
  std::string host(header(headers, "Host"));
  if (!is_loopback(location.host) || !is_loopback(host_of("http://" + host))) host = location.authority();
  std::erase_if(headers, [](const Header& one) {
    const std::string name = lower(one.name);
    // What follows an upgrade is not read, so it must not be more HTTP.
    if (name == "upgrade") return lower(one.value).contains("h2c");
    return name == "host" || name == "expect" || name.starts_with("proxy-");
  });
  headers.insert(headers.begin(), {"Host", std::move(host)});
}

}  // namespace

std::string Destination::name() const {
  const std::string full = host_and_port(host, port);
  return port == 80 || port == 443 ? full.substr(0, full.rfind(':')) : full;
}

std::optional<Destination> destination_of(std::string_view url) { return destination_at(parse_location(url)); }

struct Relay::State {
  Variables variable;
  Dialer dialer{variable};
  std::optional<Authority> authority;
};

/// One connection from a client, and the connection to a server that it is using.
class Relay::Client {
 public:
  Client(const boost::asio::any_io_executor& executor, Descriptor socket, State& relay, RelayPolicy& policy)
      : client_(executor, std::move(socket)), relay_(relay), policy_(policy) {}

  Task<> serve(const std::string& login) {
    for (bool more = true; more;) {
      MessageParser parser(MessageParser::Kind::request);
      if (!co_await read_head(parser)) co_return;
      Head& head = parser.head();
      if (!login.empty() && !matches_secret(header(head.headers, "Proxy-Authorization"), basic_authorization(login)))
        co_return co_await refuse(407, "The proxy needs the login that is in HTTPS_PROXY.");
      const bool connects = head.method == "CONNECT";
      const auto location = parse_location(connects ? "https://" + head.target : head.target);
      const auto to = destination_at(location);
      if (!to) co_return co_await refuse(400, "This is a proxy for HTTP and HTTPS, and the request names no host.");
      if (connects) co_return co_await tunnel(*to, true);
      head.target = location->target;
      more = co_await admit(*to, location->secure(), true) && co_await exchange(parser);
    }
  }

  Task<> tunnel(Destination to, bool asked) {
    if (!co_await admit(std::move(to), true, asked)) co_return;
    if (!admission_.end_tls && !co_await connect(asked)) co_return;
    if (asked && !co_await send_all(client_, "HTTP/1.1 200 OK\r\n\r\n")) co_return;
    // In some protocols the server speaks first.
    if (server_ && !co_await race(until_readable(client_), until_readable(*server_->stream)))
      co_return co_await splice(client_, *server_->stream);
    const std::string start = co_await peek(client_);
    if (server_ && !looks_like_http(start)) co_return co_await splice(client_, *server_->stream);
    secure_ = start.starts_with(tls_handshake_record);
    if (secure_ && !co_await end_tls()) co_return;
    for (bool more = true; more;) {
      MessageParser parser(MessageParser::Kind::request);
      more = co_await read_head(parser) && co_await exchange(parser);
    }
  }

 private:
  [[nodiscard]] Location location() const { return {secure_ ? "https" : "http", to_.host, to_.port}; }

  Task<> refuse(int status, std::string why) {
    why = "crewd: " + why + "\n";
    Headers headers{
        {"Content-Type", "text/plain"}, {"Content-Length", std::to_string(why.size())}, {"Connection", "close"}};
    if (status == 407) headers.push_back({"Proxy-Authenticate", "Basic realm=\"crewd\""});
    co_await send_all(client_, write_head(status_line(status), headers) + why);
  }

  Task<bool> read_head(MessageParser& parser) {
    while (!parser.has_head()) {
      if (!co_await advance(client_, parser)) co_return false;
    }
    co_return true;
  }

  /// `answer` is whether the client is waiting for an HTTP response.
  Task<bool> admit(Destination to, bool secure, bool answer) {
    Result<Admission> admission = co_await policy_.admit(to);
    if (!admission && answer) co_await refuse(403, admission.error().message);
    if (!admission) co_return false;
    if (to != to_ || secure != secure_) server_.reset();
    to_ = std::move(to);
    secure_ = secure;
    admission_ = std::move(*admission);
    co_return true;
  }

  Task<bool> give_up(Fault fault, bool answer) {
    policy_.failed(to_, fault);
    if (answer) co_await refuse(fault.kind == Failure::invalid ? 403 : 502, fault.message);
    co_return false;
  }

  Task<bool> connect(bool answer, bool with_tls = false) {
    auto connection =
        co_await relay_.dialer.dial_by_name(location(), admission_.allow_address, admission_.trusted_name, with_tls);
    if (!connection) co_return co_await give_up(connection.error(), answer);
    server_ = std::move(*connection);
    server_->stream->limit({});
    co_return true;
  }

  Task<bool> end_tls() {
    Result<TlsSession> session =
        relay_.authority ? relay_.authority->start(client_.descriptor(), to_.host) : fail("there is no authority");
    const Result<> secured = session ? co_await client_.secure(std::move(*session)) : std::unexpected(session.error());
    if (secured) co_return true;
    const std::string why =
        fmt::format("{}: {}. A program must trust the certificates in SSL_CERT_FILE to reach this host", to_.name(),
                    secured.error().message);
    co_return co_await give_up({.message = why}, false);
  }

  /// One request whose head has been read, and its response. False when no other may follow.
  Task<bool> exchange(MessageParser& parser) {
    const Head& head = parser.head();
    if (!head.target.starts_with('/')) co_return co_await refuse(400, "The request names no path."), false;
    if (!header(head.headers, "Expect").empty() && !parser.done())
      co_await send_all(client_, "HTTP/1.1 100 Continue\r\n\r\n");
    while (!parser.done() && parser.body().size() < RelayedRequest::body_shown) {
      if (!co_await advance(client_, parser)) co_return false;
    }
    RelayedRequest request{to_,          secure_, head.method, head.target, head.headers, std::move(parser.body()),
                           parser.done()};
    set_host(request.headers, location());
    Result<> allowed = co_await policy_.review(request);
    if (allowed) allowed = check_headers(request.headers);
    if (!allowed && request.refused_quietly)
      co_return co_await send_all(client_, write_head(status_line(204), {{"Connection", "close"}})), false;
    if (!allowed) co_return co_await refuse(403, allowed.error().message), false;

    if ((!server_ || !server_->stream->is_quiet()) && !co_await connect(true, secure_)) co_return false;
    // A server may refuse a request, and say why, before it has read all of it.
    const bool sent = co_await pass_request(request, parser, client_, *server_->stream, server_->forwarding);
    if (!sent) ::shutdown(server_->stream->descriptor(), SHUT_WR);
    const Passed passed = co_await pass_response(request, head, *server_->stream, client_);
    if (passed == Passed::no_answer)
      co_await refuse(502, to_.name() + " closed the connection, or does not speak HTTP.");
    if (passed == Passed::compressed)
      co_await refuse(502, to_.name() +
                               " took the request, but its answer is compressed and could hide a secret. A standing "
                               "rule can give a program the secret itself.");
    co_return sent&& passed == Passed::reusable;
  }

  Stream client_;
  State& relay_;
  RelayPolicy& policy_;
  Destination to_;
  bool secure_ = false;
  Admission admission_;
  std::optional<Connection> server_;
};

Relay::Relay(Variables variable) : state_(new State{std::move(variable)}) {}

Relay::~Relay() = default;

Task<Result<Relay::Certificates>> Relay::certificates(std::vector<std::string> more_files) {
  const TrustSources sources = TrustSources::from(state_->variable);
  Result<Authority> authority = state_->authority.value_or(Authority());
  Certificates found;
  co_await offload(
      [&, is_new = !state_->authority] {
        if (is_new) authority = Authority::make();
        for (const TrustSources::File& file : sources.files) found.added += certificates_in(file.path);
        for (const std::string& bundle : sources.system_bundles) {
          if (found.all.empty()) found.all = certificates_in(bundle);
          std::erase(more_files, bundle);
        }
        for (const std::string& file : more_files) found.all += certificates_in(file);
      },
      Lane::brief);
  if (!authority) co_return std::unexpected(authority.error());
  if (!state_->authority) state_->authority = std::move(*authority);
  found.added += state_->authority->pem();
  found.all += found.added;
  co_return found;
}

Task<> Relay::serve(Descriptor client, RelayPolicy& policy, std::string login) {
  Client one(co_await boost::asio::this_coro::executor, std::move(client), *state_, policy);
  co_await one.serve(login);
}

Task<> Relay::forward(Descriptor client, RelayPolicy& policy, Destination to) {
  Client one(co_await boost::asio::this_coro::executor, std::move(client), *state_, policy);
  co_await one.tunnel(std::move(to), false);
}

}  // namespace crewd::net
