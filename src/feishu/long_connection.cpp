#include "long_connection.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"

namespace crewd::feishu {
namespace {

constexpr Duration socket_silence = 30s;
constexpr Duration pong_limit = 15s;
constexpr int most_unanswered = 256;

std::int32_t service_in(std::string_view url) {
  constexpr std::string_view name = "service_id=";
  for (const std::string_view field : split(url.substr(url.find('?') + 1), '&')) {
    if (field.starts_with(name)) return static_cast<std::int32_t>(to_integer(field.substr(name.size())).value_or(0));
  }
  return 0;
}

}  // namespace

Task<std::optional<platform::ConnectError>> LongConnection::run(Endpoint endpoint) {
  auto opened = co_await services_.http.connect(endpoint.url, socket_silence);
  if (!opened) co_return platform::ConnectError{"cannot open the socket: " + opened.error().message};
  socket_ = std::move(*opened);
  obey(endpoint.client_config);
  link_.up();
  co_await race(read(), keep_pinging(service_in(endpoint.url)));
  co_return std::nullopt;
}

std::optional<Time> LongConnection::last_heard() const {
  return socket_ ? std::optional(socket_->last_heard()) : std::nullopt;
}

void LongConnection::obey(const Json& client_config) {
  const std::int64_t seconds = integer_at(client_config, "PingInterval");
  if (seconds > 0) ping_interval_ = std::min<std::int64_t>(seconds, 3600) * 1s;
}

Task<> LongConnection::read() {
  for (;;) {
    const auto bytes = co_await socket_->read();
    if (!bytes) {
      log::warn("[feishu] socket lost: {}", bytes.error().message);
      // What silenced the socket has most likely silenced the pooled connections too.
      if (bytes.error().kind == net::Failure::timed_out) services_.http.drop_idle();
      co_return;
    }
    pinged_at_.reset();
    if (auto frame = decode_frame(*bytes)) co_await take(std::move(*frame));
    heard_.notify();
    while (unanswered_ >= most_unanswered) co_await answered_.wait();
  }
}

/// Ends when a ping has gone unanswered. These pings are not calls, and cost no quota.
Task<> LongConnection::keep_pinging(std::int32_t service) {
  Clock& clock = services_.clock;
  while (co_await socket_->write(encode_frame(ping_frame(service)), net::WebSocket::Payload::binary)) {
    const Duration sent_at = clock.awake();
    pinged_at_ = pinged_at_.value_or(sent_at);
    for (Duration now = sent_at; now < sent_at + ping_interval_; now = clock.awake()) {
      if (pinged_at_ && now >= *pinged_at_ + pong_limit) co_return log::warn("[feishu] a ping went unanswered");
      const Duration next_ping = sent_at + ping_interval_;
      co_await heard_.wait_for(clock, (pinged_at_ ? std::min(next_ping, *pinged_at_ + pong_limit) : next_ping) - now);
    }
  }
}

/// Look-ups happen here, before the event gets its job, so that the jobs start in the order of arrival.
Task<> LongConnection::take(Frame frame) {
  const Duration began = services_.clock.awake();
  if (frame.method != Frame::Method::data) co_return obey(parse_json_or_null(frame.payload));
  const std::optional<std::string> payload = fragments_.add(frame, began);
  if (!payload) co_return;
  News news = co_await events_->read(parse_json_or_null(*payload));
  if (news.kind == News::Kind::unreadable) link_.missed(news.message.sent_at);
  ++unanswered_;
  services_.scope.spawn("feishu event", answer(shared_from_this(), std::move(frame), std::move(news), began));
}

Task<> LongConnection::answer(std::shared_ptr<LongConnection> self, Frame frame, News news, Duration began) {
  const Finally answered([&] {
    --self->unanswered_;
    self->answered_.notify();
  });
  const bool taken = co_await self->events_->tell(std::move(news));
  const Frame ack = acknowledgement(std::move(frame), taken, self->services_.clock.awake() - began);
  // If this fails, Feishu sends the event again and the Listener knows it for a duplicate.
  std::ignore = co_await self->socket_->write(encode_frame(ack), net::WebSocket::Payload::binary);
}

}  // namespace crewd::feishu
