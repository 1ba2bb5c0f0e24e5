#include "gateway.hpp"

#include <utility>

#include "crewd/base/log.hpp"

#include "events.hpp"
#include "ids.hpp"
#include "interactions.hpp"

namespace crewd::discord {
namespace {

using platform::ConnectError;

enum Op : std::int64_t {
  dispatch = 0,
  heartbeat = 1,
  please_resume = 7,
  invalid_session = 9,
  hello = 10,
  heartbeat_ack = 11,
};

/// Discord promises no pongs, so it is the heartbeats that find a dead link.
constexpr Duration silence_limit = 3min;
constexpr Duration hello_limit = 10s;
constexpr Duration steady_time = 30s;
/// Closing with 1000 or 1001 would end the session.
constexpr int keep_session = 4000;
constexpr std::size_t most_queued = 500;
/// A turn's own commits go first. After a kill, Discord replays what was not saved, and the core knows it.
constexpr Duration save_delay = 2s;
constexpr int look_up_attempts = 3;

}  // namespace

Gateway::Gateway(std::shared_ptr<Directory> directory)
    : directory_(std::move(directory)),
      session_(*directory_),
      reconnector_(directory_->services, directory_->account) {}

void Gateway::start() {
  reconnector_.start([self = shared_from_this()] { return self->serve(); });
}

void Gateway::reconfigure() {
  if (session_.is_outdated()) reconnect();
}

void Gateway::reconnect() {
  reconnector_.hurry();
  hurried_.notify();
}

/// While a session can be resumed nothing is missed, so the core hears of a lost connection only if that fails.
Task<Gateway::Ending> Gateway::serve() {
  const auto address = co_await session_.address();
  if (!address) co_return address.error();
  if (!session_.can_resume()) reconnector_.down();
  auto socket = co_await directory_->services.http.connect(*address, silence_limit);
  if (!socket) {
    session_.unreachable();
    co_return ConnectError{"cannot open the socket: " + socket.error().message};
  }
  Link link{.socket = std::move(*socket), .opened_at = directory_->services.clock.awake()};
  const auto interval = co_await greet(link);
  if (!interval) co_return interval.error();
  co_await race(read(link), beat(link, *interval));
  co_await link.socket->close(keep_session);
  co_return link.ending;
}

Task<Result<Duration, ConnectError>> Gateway::greet(Link& link) {
  const auto text = co_await within(directory_->services.clock, hello_limit, link.socket->read());
  const Json frame = parse_json_or_null(text && *text ? **text : "");
  const Duration interval(integer_at(member(frame, "d"), "heartbeat_interval"));
  if (integer_at(frame, "op") != hello || interval <= 0ms) {
    session_.unreachable();
    co_return std::unexpected(ConnectError{"the socket opened, but Discord did not say hello"});
  }
  // If this fails, so does the next read.
  std::ignore = co_await link.socket->write(to_text(session_.opening()));
  co_return interval;
}

Task<> Gateway::beat(Link& link, Duration interval) {
  Clock& clock = directory_->services.clock;
  // The first comes early by a random part, so that all the bots of a restarted gateway do not beat together.
  for (Duration pause = backoff(0, interval, interval); !co_await hurried_.wait_for(clock, pause); pause = interval) {
    if (link.awaits_ack && !link.paused) {
      log::warn("[discord] [{}] no heartbeat was answered; connecting again", directory_->account);
      // What silenced the socket has most likely silenced the pooled connections too.
      directory_->services.http.drop_idle();
      co_return;
    }
    if (!link.is_open && clock.awake() - link.opened_at > steady_time && !link.paused) {
      link.ending = ConnectError{"Discord has not opened the session"};
      co_return lose_session();
    }
    link.awaits_ack = true;
    co_await send_heartbeat(link);
  }
}

Task<> Gateway::send_heartbeat(Link& link) {
  const Json frame{{"op", heartbeat}, {"d", session_.sequence() > 0 ? Json(session_.sequence()) : Json()}};
  std::ignore = co_await link.socket->write(to_text(frame));
}

Task<> Gateway::read(Link& link) {
  for (;;) {
    const auto text = co_await link.socket->read();
    if (!text) link.ending = after_loss(link, text.error());
    if (!text || !co_await take(link, parse_json_or_null(*text))) co_return;
    while ((link.paused = queue_.size() >= most_queued)) co_await changed_.wait();
  }
}

Task<bool> Gateway::take(Link& link, Json frame) {
  switch (integer_at(frame, "op", -1)) {
    case dispatch:
      co_await take_event(link, std::move(frame));
      break;
    case heartbeat:
      co_await send_heartbeat(link);
      break;
    case heartbeat_ack:
      link.awaits_ack = false;
      if (link.is_open && directory_->services.clock.awake() - link.opened_at > steady_time) session_.prove();
      if (link.is_open) enqueue("", {});
      break;
    case invalid_session:
      if (!flag_at(frame, "d")) lose_session();
      co_return false;
    case please_resume:
      co_return false;
    default:
      break;
  }
  co_return true;
}

Task<> Gateway::take_event(Link& link, Json frame) {
  const std::string name = text_at(frame, "t");
  session_.received(integer_at(frame, "s", session_.sequence()));
  Scope& scope = directory_->services.scope;
  if (name == "READY") session_.begin(member(frame, "d"));
  if (name == "READY" || name == "RESUMED") {
    link.is_open = true;
    reconnector_.up();
    scope.spawn("discord command menu", publish_menu(directory_));
    co_await session_.save();
    co_await directory_->record_first_start();
  }
  if (name == "MESSAGE_CREATE" && link.is_open) session_.prove();
  if (name == "INTERACTION_CREATE") scope.spawn("discord interaction", acknowledge(directory_, member(frame, "d")));
  enqueue(name, std::move(frame["d"]));
}

Gateway::Ending Gateway::after_loss(const Link& link, const net::Fault& fault) {
  const int code = fault.close_code;
  const bool is_final = code == 4004 || (code >= 4010 && code <= 4014);
  if (is_final || code == 4003 || code == 4007 || code == 4009) lose_session();
  if (code == 4014) return session_.lacks_intent();
  if (code == 4004) return ConnectError{.why = refused_token, .needs_repair = true};
  const std::string why = code == 0 ? fault.message : fmt::format("Discord closed the socket with {}", code);
  if (is_final) return ConnectError{.why = why, .needs_repair = true, .retry_after = 1h};
  if (code == 4008) return ConnectError{.why = why, .retry_after = 1min};
  if (!link.is_open) return ConnectError{why};
  log::info("[discord] [{}] connecting again: {}", directory_->account, why);
  return std::nullopt;
}

void Gateway::lose_session() {
  session_.end();
  reconnector_.down();
}

void Gateway::enqueue(std::string name, Json data) {
  queue_.push_back(
      {std::move(name), std::move(data), session_.id(), session_.sequence(), directory_->services.clock.now()});
  if (!std::exchange(working_, true)) directory_->services.scope.spawn("discord events", work(shared_from_this()));
}

/// Apart from the socket, so that a slow look-up delays no heartbeat and no answer to a press.
Task<> Gateway::work(Self self) {
  const Finally idle([&] { self->working_ = false; });
  while (!self->queue_.empty() && !self->reconnector_.is_stopped()) {
    const std::vector<Event> events = std::exchange(self->queue_, {});
    self->changed_.notify();
    for (const Event& event : events) co_await self->hand_on(event);
    while (self->storing_ > 0) co_await self->changed_.wait();
    self->session_.stored(events.back().session, events.back().sequence);
    self->reconnector_.heard(events.back().received_at);
    if (!std::exchange(self->saving_, true)) self->directory_->services.scope.spawn("discord session", save_soon(self));
  }
}

Task<> Gateway::hand_on(const Event& event) {
  const platform::Services& services = directory_->services;
  auto news = co_await news_in(*directory_, event.name, event.data);
  for (int attempt = 1; !news && !news.error().permanent() && attempt < look_up_attempts; ++attempt) {
    co_await services.clock.sleep(2500ms);
    news = co_await news_in(*directory_, event.name, event.data);
  }
  if (!news) {
    log::warn("[discord] [{}] cannot read {}: {}", directory_->account, event.name, news.error().message);
    if (!news.error().permanent()) reconnector_.missed(event.received_at - steady_time);
    co_return;
  }
  // Each has a job of its own, so that they share a commit. The jobs start in this order.
  for (Task<Result<>>& telling : *news) {
    ++storing_;
    services.scope.spawn("discord event", count(shared_from_this(), std::move(telling)));
  }
}

Task<> Gateway::count(Self self, Task<Result<>> storing) {
  const Finally done([&] {
    if (--self->storing_ == 0) self->changed_.notify();
  });
  // The core looks for a message in history if it could not store it.
  if (const Result<> stored = co_await std::move(storing); !stored) {
    log::warn("[discord] [{}] an event was not stored: {}", self->directory_->account, stored.error().message);
  }
}

Task<> Gateway::save_soon(Self self) {
  co_await self->directory_->services.clock.sleep(save_delay);
  self->saving_ = false;
  if (!self->reconnector_.is_stopped()) co_await self->session_.save();
}

}  // namespace crewd::discord
