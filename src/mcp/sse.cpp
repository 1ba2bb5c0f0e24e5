// The older transport over HTTP: the server's messages come down one lasting stream of events, whose first names the
// address to which ours are posted.
#include "crewd/net/sse.hpp"

#include "crewd/net/url.hpp"
#include "crewd/rpc/inbox.hpp"

#include "remote.hpp"

namespace crewd::mcp {
namespace {

// Past either bound the stream ends, and the next call opens another.
constexpr Duration longest_stream = 24h;
constexpr std::size_t max_stream_bytes = std::size_t{256} << 20;
constexpr int max_unsent_replies = 100;

/// Shared by the link and the jobs that serve it.
class EventStream : public std::enable_shared_from_this<EventStream> {
 public:
  EventStream(const Needs& needs, config::McpServer settings, Listener listener)
      : needs_(needs), settings_(std::move(settings)), inbox_(std::move(listener)) {}

  static Task<> listen(std::shared_ptr<EventStream> self) {
    RemoteRequest request = get_request(self->settings_, {});
    request.http.idle_timeout = request.http.timeout = longest_stream;
    request.http.max_body = max_stream_bytes;
    net::BodySink sink = [&](const net::Response&, std::string_view bytes) { return self->read(bytes); };
    const auto read = co_await send_to_server(self->needs_, std::move(request), std::move(sink));
    self->inbox_.end(read ? Fault{.message = "it closed its stream of events"} : read.error());
  }

  Task<Result<void, Fault>> post(Json message, net::Headers headers) {
    while (endpoint_.empty() && !inbox_.ended()) co_await inbox_.changed().wait();
    if (const auto& ended = inbox_.ended()) co_return std::unexpected(*ended);
    RemoteRequest request = post_request(settings_, std::move(headers), message);
    request.http.url = endpoint_;
    Result<void, Fault> sent = co_await send_to_server(needs_, std::move(request));
    if (!sent && sent.error().status == 404) {
      inbox_.end({.message = "it has ended its session"});
      sent.error().kind = Fault::Kind::expired;
    }
    co_return sent;
  }

  [[nodiscard]] rpc::Inbox& inbox() { return inbox_; }

 private:
  static Task<> reply(std::shared_ptr<EventStream> self, Json message) {
    std::ignore = co_await self->post(std::move(message), {});
    --self->unsent_replies_;
  }

  bool read(std::string_view bytes) {
    const auto events = parser_.feed(bytes);
    if (!events) {
      inbox_.end({.message = events.error().message});
      return false;
    }
    for (const net::SseEvent& event : *events) {
      if (event.name == "endpoint") {
        take_endpoint(net::resolve_url(settings_.url, event.data));
      } else if (Json due = inbox_.take(event.data); !due.is_null() && unsent_replies_ < max_unsent_replies) {
        ++unsent_replies_;
        needs_.scope.spawn("mcp reply", reply(shared_from_this(), std::move(due)));
      }
    }
    return !inbox_.ended();
  }

  void take_endpoint(std::string url) {
    if (!within_origin(settings_.url, url)) {
      return inbox_.end({Fault::Kind::refused, "it wants its messages at another host or port than its url's"});
    }
    endpoint_ = std::move(url);
    inbox_.changed().notify();
  }

  Needs needs_;
  config::McpServer settings_;
  rpc::Inbox inbox_;
  net::SseParser parser_;
  std::string endpoint_;
  int unsent_replies_ = 0;
};

class SseLink final : public Link {
 public:
  SseLink(Scope& scope, std::shared_ptr<EventStream> stream)
      : stream_(std::move(stream)), listening_(scope.spawn("mcp events", EventStream::listen(stream_))) {}
  ~SseLink() override {
    stream_->inbox().end({.message = "its session is over"});
    listening_.cancel();
  }
  SseLink(const SseLink&) = delete;
  SseLink& operator=(const SseLink&) = delete;

  Task<Answer> exchange(Json request, net::Headers headers) override {
    const std::int64_t id = integer_at(request, "id");
    return stream_->inbox().response_to(id, stream_->post(std::move(request), std::move(headers)));
  }

  Task<> tell(Json message, net::Headers headers) override {
    std::ignore = co_await stream_->post(std::move(message), std::move(headers));
  }
  [[nodiscard]] bool alive() const override { return !stream_->inbox().ended(); }

 private:
  std::shared_ptr<EventStream> stream_;
  Job listening_;
};

}  // namespace

std::shared_ptr<Link> open_sse(const Needs& needs, const config::McpServer& settings, Listener listener) {
  return std::make_shared<SseLink>(needs.scope, std::make_shared<EventStream>(needs, settings, std::move(listener)));
}

}  // namespace crewd::mcp
