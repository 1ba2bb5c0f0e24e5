#include "exchange.hpp"

namespace crewd::net {
namespace {

/// "100 Continue" and "103 Early Hints" come before the real response.
constexpr int max_interim_responses = 16;

/// Follows one response, and passes its body to the sink or keeps it.
class ResponseReader {
 public:
  explicit ResponseReader(const Exchange& exchange) : exchange_(exchange), parser_(exchange.expected) {}

  Task<Outcome<Answer>> read(Stream& stream) {
    for (auto parsed = parser_.feed(stream.received()); parsed;) {
      if (parser_.has_head()) {
        if (response_.status == 0) take_head();
        if (is_too_large()) co_return too_large();
        if (!deliver() || parser_.done()) co_return answer();
      }
      const ErrorCode error = co_await stream.read();
      if (error && (error != boost::asio::error::eof || !parser_.feed_end())) co_return broken(exchange_.host, error);
      if (!error) parsed = parser_.feed(stream.received());
    }
    co_return fault(Failure::interrupted, exchange_.host,
                    "the answer is not valid HTTP. Check the URL's scheme and port");
  }

 private:
  void take_head() { response_ = {.status = parser_.head().status, .headers = std::move(parser_.head().headers)}; }

  [[nodiscard]] bool streaming() const { return exchange_.sink && response_.status / 100 == 2; }

  /// A sink may want only the start of a long body, so the stated length is not held against it.
  bool is_too_large() {
    return delivered_ + parser_.body().size() > exchange_.max_body ||
           (!streaming() && parser_.head().content_length > exchange_.max_body);
  }

  [[nodiscard]] std::unexpected<Fault> too_large() const {
    return fault(Failure::too_large, exchange_.host, fmt::format("the answer is over {} bytes", exchange_.max_body));
  }

  /// False when the sink has had enough.
  bool deliver() {
    if (!streaming() || parser_.body().empty()) return true;
    const std::string piece = std::exchange(parser_.body(), {});
    delivered_ += piece.size();
    return exchange_.sink(response_, piece);
  }

  Answer answer() {
    response_.body = std::move(parser_.body());
    return {.response = std::move(response_), .reusable = parser_.done() && parser_.head().keep_alive};
  }

  const Exchange& exchange_;
  MessageParser parser_;
  Response response_;
  std::size_t delivered_ = 0;
};

Task<Outcome<Answer>> read_final_response(Stream& stream, const Exchange& exchange) {
  for (int count = 0; count <= max_interim_responses; ++count) {
    ResponseReader reader(exchange);
    auto answer = co_await reader.read(stream);
    if (!answer || answer->response.status >= 200) co_return answer;
  }
  co_return fault(Failure::interrupted, exchange.host, "it sends interim responses and no final one");
}

}  // namespace

Task<Outcome<Answer>> perform(Stream& stream, Exchange exchange) {
  std::string_view unsent = exchange.bytes;
  const ErrorCode write_error = co_await stream.write(unsent);
  const bool sent = unsent.size() < exchange.bytes.size();
  // A request can be large, and its answer can take minutes.
  std::string().swap(exchange.bytes);
  if (!sent) co_return broken(exchange.host, write_error);

  // A server may refuse a request, and say why, before it has read all of it.
  auto answer = co_await read_final_response(stream, exchange);
  if (!answer) answer.error().sent = true;
  if (answer && write_error) answer->reusable = false;
  co_return answer;
}

}  // namespace crewd::net
