// Streamable HTTP: one POST for each message, answered with JSON or with events.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/net/sse.hpp"

#include "remote.hpp"

namespace crewd::mcp {
namespace {

constexpr int max_replies_per_request = 100;
// Before a broken stream is resumed.
constexpr std::int64_t usual_pause_ms = 1'000;
constexpr std::int64_t shortest_pause_ms = 100;
constexpr std::int64_t longest_pause_ms = 30'000;
constexpr int max_failed_resumptions = 2;

class HttpLink final : public Link {
 public:
  HttpLink(const Needs& needs, config::McpServer settings, Listener listener)
      : needs_(needs), settings_(std::move(settings)), listener_(std::move(listener)) {}
  ~HttpLink() override {
    if (session_.empty() || expired_) return;
    RemoteRequest request = post({}, {});
    request.http.method = "DELETE";
    request.http.body.clear();
    needs_.scope.spawn("mcp goodbye", send_regardless(needs_, std::move(request)));
  }
  HttpLink(const HttpLink&) = delete;
  HttpLink& operator=(const HttpLink&) = delete;

  Task<Answer> exchange(Json request, net::Headers headers) override {
    Reading reading{.id = integer_at(request, "id"), .headers = headers};
    Result<void, Fault> read = co_await fetch(post(request, headers), reading);
    if (!read && read.error().status != 0) co_return std::unexpected(refusal(std::move(read.error())));
    if (reading.response.is_null() && !reading.last_event.empty()) read = co_await resume(reading);
    if (!reading.response.is_null()) co_return std::move(reading.response);
    co_return std::unexpected(read ? Fault{.message = "its answer holds no MCP response"} : read.error());
  }

  Task<> tell(Json message, net::Headers headers) override { co_await send_regardless(needs_, post(message, headers)); }
  [[nodiscard]] bool alive() const override { return !expired_; }

 private:
  struct Reading {
    std::int64_t id = 0;
    net::Headers headers;
    int replies = 0;
    std::string last_event;
    std::int64_t pause_ms = usual_pause_ms;
    Json response;
  };

  [[nodiscard]] net::Headers with_session(net::Headers headers) const {
    if (!session_.empty()) headers.push_back({"Mcp-Session-Id", session_});
    return headers;
  }

  [[nodiscard]] RemoteRequest post(const Json& message, net::Headers headers) const {
    return post_request(settings_, with_session(std::move(headers)), message);
  }

  /// Reads until the response has come or the body has ended.
  Task<Result<void, Fault>> fetch(RemoteRequest request, Reading& reading) {
    net::SseParser parser;
    std::string body;
    net::BodySink sink = [&](const net::Response& head, std::string_view bytes) {
      if (session_.empty()) session_ = net::header(head.headers, "Mcp-Session-Id");
      if (!lower(net::header(head.headers, "Content-Type")).starts_with("text/event-stream")) {
        body += bytes;
        return true;
      }
      const auto events = parser.feed(bytes);
      if (!events) return false;
      for (const net::SseEvent& event : *events) take(reading, parse_json_or_null(event.data));
      return reading.response.is_null();
    };
    Result<void, Fault> read = co_await send_to_server(needs_, std::move(request), std::move(sink));
    if (!body.empty()) take(reading, parse_json_or_null(body));
    if (!parser.last_id().empty()) reading.last_event = parser.last_id();
    reading.pause_ms = std::clamp(parser.retry().value_or(reading.pause_ms), shortest_pause_ms, longest_pause_ms);
    co_return read;
  }

  /// A server that numbers its events may close the stream during a long call, and is then asked for the rest.
  Task<Result<void, Fault>> resume(Reading& reading) {
    for (int failures = 0; reading.response.is_null();) {
      co_await needs_.clock.sleep(Duration(reading.pause_ms));
      net::Headers headers = with_session(reading.headers);
      headers.push_back({"Last-Event-ID", reading.last_event});
      const Result<void, Fault> read = co_await fetch(get_request(settings_, std::move(headers)), reading);
      failures = read ? 0 : failures + 1;
      // However it fails now, the server did get the request.
      if (failures == max_failed_resumptions) co_return std::unexpected(Fault{.message = read.error().message});
    }
    co_return Result<void, Fault>{};
  }

  void take(Reading& reading, Json message) {
    if (message.is_array()) {
      for (Json& one : message) take(reading, std::move(one));
    } else if (text_at(message, "method").empty()) {
      // An error has no id when the server could not read the request's.
      const std::int64_t id = integer_at(message, "id", message.contains("error") ? reading.id : 0);
      if (id == reading.id) reading.response = std::move(message);
    } else if (const Json reply = listener_(message);
               !reply.is_null() && ++reading.replies <= max_replies_per_request) {
      needs_.scope.spawn("mcp reply", send_regardless(needs_, post(reply, reading.headers)));
    }
  }

  Fault refusal(Fault fault) {
    // The specification says 404, but the reference server says 400.
    const bool forgotten = fault.status == 404 || (fault.status == 400 && lower(fault.message).contains("session"));
    if (!session_.empty() && forgotten) {
      expired_ = true;
      fault.kind = Fault::Kind::expired;
    }
    return fault;
  }

  Needs needs_;
  config::McpServer settings_;
  Listener listener_;
  std::string session_;
  bool expired_ = false;
};

}  // namespace

std::shared_ptr<Link> open_http(const Needs& needs, const config::McpServer& settings, Listener listener) {
  return std::make_shared<HttpLink>(needs, settings, std::move(listener));
}

}  // namespace crewd::mcp
