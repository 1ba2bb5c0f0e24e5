#include "passing.hpp"

#include <array>

#include <boost/asio/error.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"

namespace crewd::net {
namespace {

/// For a server to finish, once its client has no more to say.
constexpr Duration half_closed_idle = 5min;

std::string as_chunk(std::string_view bytes, bool last) {
  return (bytes.empty() ? "" : fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes)) + (last ? "0\r\n\r\n" : "");
}

/// Nothing is held back for the redactor, since the peer may be waiting for the end of a message.
Task<> pour(Stream& from, Stream& to, std::vector<std::string> hidden = {}) {
  Redactor redactor(hidden);
  if (!co_await send_all(to, redactor.pass(std::exchange(from.received(), {}), true))) co_return;
  std::array<char, 4 * Stream::piece_size> piece;
  for (;;) {
    const Attempt attempt = from.try_read(piece);
    if (attempt.error) co_return;
    if (attempt.wait != Wait::none) {
      if (co_await from.wait(attempt.wait)) co_return;
      continue;
    }
    std::string_view bytes(piece.data(), attempt.bytes);
    std::string redacted;
    if (!hidden.empty()) bytes = redacted = redactor.pass(std::string(bytes), true);
    if (!co_await send_all(to, bytes)) co_return;
    co_await yield();
  }
}

Task<> pour_and_linger(Stream& client, Stream& server) {
  co_await pour(client, server);
  ::shutdown(server.descriptor(), SHUT_WR);
  client.limit({.idle = half_closed_idle});
  while (!client.closed()) co_await system_clock().sleep(half_closed_idle);
}

/// Passes the body that `parser` holds, and the rest as it comes.
Task<bool> pass_body(MessageParser& parser, Stream& from, Stream& to, bool chunked, Redactor redactor) {
  for (;;) {
    std::string piece = redactor.pass(std::exchange(parser.body(), {}), parser.done());
    if (!co_await send_all(to, chunked ? as_chunk(piece, parser.done()) : std::move(piece))) co_return false;
    if (parser.done()) co_return true;
    if (!co_await advance(from, parser)) co_return false;
  }
}

}  // namespace

Task<bool> send_all(Stream& stream, std::string_view bytes) { co_return !co_await stream.write(bytes); }

Task<bool> advance(Stream& stream, MessageParser& parser) {
  const std::size_t before = stream.received().size();
  if (!parser.feed(stream.received())) co_return false;
  if (stream.received().size() < before) co_return true;
  const ErrorCode error = co_await stream.read();
  if (error) co_return error == boost::asio::error::eof&& parser.feed_end().has_value();
  co_return parser.feed(stream.received()).has_value();
}

Task<> splice(Stream& client, Stream& server, std::vector<std::string> hidden) {
  client.limit({});
  server.limit({});
  co_await race(pour(server, client, std::move(hidden)), pour_and_linger(client, server));
}

Task<bool> pass_request(RelayedRequest& request, MessageParser& parser, Stream& client, Stream& server,
                        const std::optional<Headers>& forwarding) {
  const std::uint64_t length = request.whole ? request.body.size() : parser.head().content_length;
  const bool chunked = !request.whole && length == 0;
  Headers framing = forwarding.value_or(Headers{});
  if (chunked) {
    framing.push_back({"Transfer-Encoding", "chunked"});
  } else if (length > 0 || (request.method != "GET" && request.method != "HEAD")) {
    framing.push_back({"Content-Length", std::to_string(length)});
  }
  if (!header(request.headers, "Upgrade").empty()) framing.push_back({"Connection", "Upgrade"});
  const std::string origin = forwarding ? fmt::format("http://{}", header(request.headers, "Host")) : "";
  const std::string line = fmt::format("{} {}{} HTTP/1.1", request.method, origin, request.target);
  parser.body() = std::move(request.body);
  co_return co_await send_all(server, write_head(line, framing, request.headers)) &&
      co_await pass_body(parser, client, server, chunked, Redactor({}));
}

Task<Passed> pass_response(const RelayedRequest& request, const Head& asked, Stream& server, Stream& client) {
  using Kind = MessageParser::Kind;
  std::optional<MessageParser> parser;
  do {
    parser.emplace(request.method == "HEAD" ? Kind::response_without_body : Kind::response);
    while (!parser->has_head()) {
      if (!co_await advance(server, *parser)) co_return Passed::no_answer;
    }
  } while (parser->head().status < 200 && parser->head().status != 101);

  const Head& head = parser->head();
  const bool upgraded = head.status == 101;
  const std::string_view length = header(head.headers, "Content-Length");
  const bool has_body = request.method != "HEAD" && !upgraded && head.status != 204 && head.status != 304;
  const std::string encoding = lower(header(head.headers, "Content-Encoding"));
  if (has_body && !request.hidden.empty() && !encoding.empty() && encoding != "identity") co_return Passed::compressed;
  const bool chunked = has_body && length.empty() && !asked.http_1_0;
  const bool reusable = asked.keep_alive && head.keep_alive && !asked.http_1_0;
  Headers framing{{"Connection", upgraded ? "Upgrade" : reusable ? "keep-alive" : "close"}};
  if (!length.empty()) framing.push_back({"Content-Length", std::string(length)});
  if (chunked) framing.push_back({"Transfer-Encoding", "chunked"});
  Redactor redactor(request.hidden);
  const bool passed =
      co_await send_all(client, redactor.pass(write_head(status_line(head.status), framing, head.headers), true)) &&
      co_await pass_body(*parser, server, client, chunked, redactor);
  if (passed && upgraded) co_await splice(client, server, request.hidden);
  co_return passed&& reusable && !upgraded ? Passed::reusable : Passed::last;
}

}  // namespace crewd::net
