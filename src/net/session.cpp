#include "session.hpp"

#include <stdexcept>

#include "crewd/base/text.hpp"

#include "location.hpp"
#include "message.hpp"

namespace crewd::net {
namespace {

constexpr Duration lingering_limit = 2s;
/// A request of this size is never refused for lack of room, so that large ones cannot shut the others out.
constexpr std::size_t small_request = std::size_t{64} << 10;

/// Why a request never reached the handler. Status 0: there is nobody left to tell.
struct Refusal {
  int status = 0;
  std::string reason;
};

Task<> send_refusal(Stream& stream, Refusal refusal, const ServerLimits& limits) {
  if (refusal.status == 0) co_return;
  const std::string body = refusal.reason + "\n";
  const Headers headers{
      {"Connection", "close"}, {"Content-Length", std::to_string(body.size())}, {"Content-Type", "text/plain"}};
  const std::string bytes = write_head(status_line(refusal.status), headers) + body;
  std::string_view unsent = bytes;
  stream.limit({.until = awake_after(limits.transfer_time)});
  if (co_await stream.write(unsent)) co_return;
  // Closing with bytes unread resets the connection, and the client could lose the answer.
  ::shutdown(stream.descriptor(), SHUT_WR);
  stream.limit({.until = awake_after(lingering_limit)});
  while (!co_await stream.read()) stream.received().clear();
}

class Session final : public BodyWriter {
 public:
  Session(Stream& stream, std::string peer, const Handler& handler, const ServerLimits& limits, ListenerLoad& load)
      : stream_(stream), peer_(std::move(peer)), handler_(handler), limits_(limits), load_(load) {}

  Task<> run() {
    const Finally release([this] { hold(0); });
    do {
      auto request = co_await read_request();
      const std::size_t size = request ? request->body.size() : 0;
      hold(size);
      if (!request) co_return co_await send_refusal(stream_, std::move(request.error()), limits_);
      if (!co_await race(answer(std::move(*request)), until_client_leaves(size))) co_return;
    } while (keep_alive_ && !stream_.closed());
  }

  Task<bool> write(std::string bytes) override {
    // An empty chunk would end the body.
    if (bytes.empty()) co_return !stream_.closed();
    co_return co_await send(chunked_ ? fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes) : std::move(bytes));
  }

 private:
  /// Records what this connection keeps in memory. False when the listener has no room for that.
  bool hold(std::size_t bytes) {
    if (bytes <= small_request) bytes = 0;
    const std::size_t by_others = load_.held_bytes - held_;
    if (by_others + bytes > limits_.max_held) return false;
    held_ = bytes;
    load_.held_bytes = by_others + bytes;
    return true;
  }

  Task<Result<ServerRequest, Refusal>> read_request() {
    const Timeouts timeouts{.until = awake_after(limits_.transfer_time)};
    MessageParser parser(MessageParser::Kind::request);
    load_.idle.emplace(&stream_, system_clock().awake());
    const Finally busy([this] { load_.idle.erase(&stream_); });
    for (bool invited = false;;) {
      if (auto refusal = feed(parser)) co_return std::unexpected(std::move(*refusal));
      if (parser.has_head()) load_.idle.erase(&stream_);
      if (parser.done()) co_return accept(parser);
      if (parser.has_head() && !std::exchange(invited, true) &&
          equal_ignoring_case(header(parser.head().headers, "Expect"), "100-continue")) {
        co_await send(write_head(status_line(100), {}));
      }
      stream_.limit(timeouts);
      if (co_await stream_.read()) co_return std::unexpected(Refusal{});
    }
  }

  std::optional<Refusal> feed(MessageParser& parser) {
    if (const auto parsed = parser.feed(stream_.received()); !parsed) {
      if (parsed.error() == Malformed::head_too_large) return Refusal{431, "The request's headers are over 64 KB."};
      return Refusal{400, "The request is not valid HTTP."};
    }
    if (parser.has_head() &&
        (parser.head().content_length > limits_.max_body || parser.body().size() > limits_.max_body)) {
      return Refusal{413, fmt::format("The request's body is over {} bytes.", limits_.max_body)};
    }
    if (!hold(parser.body().size())) {
      return Refusal{503, fmt::format("The large requests that are open hold {} MB already. Try again shortly.",
                                      limits_.max_held >> 20)};
    }
    return std::nullopt;
  }

  Result<ServerRequest, Refusal> accept(MessageParser& parser) {
    Head& request = parser.head();
    auto target = parse_target(request.target);
    if (!target) return std::unexpected(Refusal{400, "The path or query is not validly encoded."});
    keep_alive_ = request.keep_alive && !request.http_1_0;
    chunked_ = !request.http_1_0;
    return ServerRequest{.method = std::move(request.method),
                         .path = std::move(target->path),
                         .query = std::move(target->query),
                         .headers = std::move(request.headers),
                         .body = std::move(parser.body()),
                         .peer = peer_};
  }

  Task<> answer(ServerRequest request) {
    const bool head_only = request.method == "HEAD";
    stream_.limit({.until = awake_after(limits_.handler_time)});
    const ServerResponse response = co_await handler_(std::move(request));
    if (const auto valid = check_headers(response.headers); !valid) throw std::invalid_argument(valid.error().message);
    co_await respond(response, head_only);
  }

  Task<> respond(const ServerResponse& response, bool head_only) {
    const bool has_body = response.status != 204 && response.status != 304;
    Headers framing;
    if (!keep_alive_) framing.push_back({"Connection", "close"});
    if (has_body && !response.stream) framing.push_back({"Content-Length", std::to_string(response.body.size())});
    if (has_body && response.stream && chunked_) framing.push_back({"Transfer-Encoding", "chunked"});
    std::string bytes = write_head(status_line(response.status), framing, response.headers);

    if (head_only || !has_body) {
      co_await send(std::move(bytes));
    } else if (!response.stream) {
      co_await send(std::move(bytes) + response.body);
    } else if (co_await send(std::move(bytes))) {
      co_await response.stream(*this);
      if (chunked_) co_await send("0\r\n\r\n");
    }
  }

  /// What arrives meanwhile is the next request, and is kept, up to the size that one may have.
  Task<> until_client_leaves(std::size_t being_answered) {
    while (stream_.received().size() <= max_head + limits_.max_body &&
           hold(being_answered + stream_.received().size())) {
      if (co_await stream_.read()) break;
    }
  }

  Task<bool> send(std::string bytes) {
    std::string_view unsent = bytes;
    stream_.limit({.until = awake_after(limits_.transfer_time)});
    if (const auto error = co_await stream_.write(unsent)) stream_.close(error);
    stream_.limit({});
    co_return !stream_.closed();
  }

  Stream& stream_;
  std::string peer_;
  const Handler& handler_;
  const ServerLimits& limits_;
  ListenerLoad& load_;
  std::size_t held_ = 0;
  bool keep_alive_ = false;
  bool chunked_ = false;
};

}  // namespace

Task<> serve_connection(Stream& stream, std::string peer, const Handler& handler, const ServerLimits& limits,
                        ListenerLoad& load) {
  Session session(stream, std::move(peer), handler, limits, load);
  co_await session.run();
}

Task<> turn_away(Stream& stream, const ServerLimits& limits) {
  return send_refusal(
      stream, {503, fmt::format("All {} connections are busy. Try again shortly.", limits.max_connections)}, limits);
}

}  // namespace crewd::net
