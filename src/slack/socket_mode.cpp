#include "socket_mode.hpp"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"

namespace crewd::slack {
namespace {

constexpr Duration silence_limit = 12s;
constexpr Duration hello_limit = 10s;
/// How long a replaced socket is still read, for the events that were already on their way to it.
constexpr Duration overlap = 1s;
/// How long a socket stays open for the acknowledgements that it still owes.
constexpr Duration drain_limit = 1s;
constexpr int max_unanswered = 256;
/// Well below Slack's ten for an app.
constexpr int max_open_sockets = 4;

std::string acknowledgement(const std::string& envelope_id) {
  Json json;
  json["envelope_id"] = envelope_id;
  return to_text(json);
}

Task<Result<>> tell(chat::Listener& listener, ParsedMessage parsed) {
  switch (parsed.event) {
    case ParsedMessage::Event::sent:
      return listener.receive(std::move(parsed.message));
    case ParsedMessage::Event::edited:
      return listener.edited(std::move(parsed.message), std::move(parsed.mentioned_before));
    case ParsedMessage::Event::deleted:
      return listener.deleted(std::move(parsed.message));
    case ParsedMessage::Event::pressed:
      return listener.pressed(std::move(parsed.message));
  }
  std::unreachable();
}

}  // namespace

SocketMode::SocketMode(const platform::Services& services, std::shared_ptr<Api> api,
                       std::shared_ptr<Directory> directory)
    : scope_(services.scope),
      api_(std::move(api)),
      directory_(std::move(directory)),
      ours_(services.channels),
      listener_(services.listener),
      reconnector_(services, api_->account()) {}

void SocketMode::start() {
  identifying_ = scope_.spawn("slack identity", identify(shared_from_this()));
  reconnector_.start([self = shared_from_this()] { return self->serve(); });
}

void SocketMode::reconnect() {
  reconnector_.hurry();
  drop_all();
}

void SocketMode::stop() {
  if (identifying_) identifying_->cancel();
  drop_all();
  reconnector_.stop();
}

Task<> SocketMode::closed() {
  while (open_sockets_ > 0) co_await changed_.wait();
}

chat::Status SocketMode::status() const {
  chat::Status status = reconnector_.status();
  for (const auto& link : links_) {
    if (link->greeted) status.alive_at = std::max(status.alive_at, link->socket->last_heard());
  }
  if (!api_->refusal().empty()) return {chat::Status::State::failed, api_->refusal(), status.alive_at};
  return status;
}

bool SocketMode::listening() const {
  return std::ranges::any_of(links_, [](const auto& link) { return link->greeted; });
}

Task<bool> SocketMode::until(std::function<bool()> condition, Duration limit) {
  Clock& clock = api_->clock();
  const Duration deadline = clock.awake() + limit;
  while (!condition() && clock.awake() < deadline) co_await changed_.wait_for(clock, deadline - clock.awake());
  co_return condition();
}

Task<> SocketMode::identify(Self self) {
  for (int failures = 0;; ++failures) {
    const auto identified = co_await self->api_->identify();
    if (identified) break;
    const auto error = ConnectError::from(identified.error());
    self->reconnector_.note(error);
    co_await self->api_->clock().sleep(platform::Reconnector::pause_after(error, failures));
  }
  self->changed_.notify();
  self->directory_->resolve_channels();
}

Task<std::optional<SocketMode::ConnectError>> SocketMode::serve() {
  auto error = co_await serve_socket();
  // Without the identity a socket would only take events that it cannot hand over.
  while (!co_await api_->identified(1h)) continue;
  if (error) error->still_up = listening();
  co_return error;
}

Task<std::optional<SocketMode::ConnectError>> SocketMode::serve_socket() {
  while (open_sockets_ >= max_open_sockets) co_await changed_.wait();
  auto opened = co_await open();
  if (!opened) co_return std::move(opened.error());
  const std::shared_ptr<Link> link = *opened;
  const auto spent = [&] { return link->dropped || link->notice; };
  co_await until([&] { return link->greeted || spent(); }, hello_limit);
  while (link->greeted && !spent()) co_await changed_.wait();

  if (link->notice == "link_disabled") {
    drop(link);
    co_return ConnectError{"Socket Mode is switched off (link_disabled); switch it on in the app's settings", true};
  }
  if (link->notice == "too_many_websockets") {
    drop(link);
    co_return ConnectError{"the app has ten sockets open (too_many_websockets); stop the other programs that use it"};
  }
  if (link->greeted) co_return std::nullopt;
  drop(link);
  co_return ConnectError{"the socket opened, but Slack did not say hello"};
}

Task<Result<std::shared_ptr<SocketMode::Link>, SocketMode::ConnectError>> SocketMode::open() {
  const int expected_connections = open_sockets_ + 1;
  // Pacing this call is what slows a peer down that greets every socket and then drops it.
  const Answer ticket = co_await api_->call("apps.connections.open", {}, Pace::patient);
  if (!ticket) co_return std::unexpected(ConnectError::from(ticket.error()));
  auto socket = co_await api_->http().connect(text_at(*ticket, "url"), silence_limit);
  if (!socket) co_return std::unexpected(ConnectError{"cannot open the socket: " + socket.error().message});

  auto link = std::make_shared<Link>(Link{.socket = std::move(*socket), .expected_connections = expected_connections});
  links_.push_back(link);
  ++open_sockets_;
  scope_.spawn("slack socket", read(shared_from_this(), link));
  if (reconnector_.is_stopped()) drop(link);
  co_return link;
}

Task<> SocketMode::read(Self self, std::shared_ptr<Link> link) {
  const Finally gone([&] { self->drop(link); });
  Api& api = *self->api_;
  if (!co_await self->until([&] { return link->dropped || !api.identity().user_id.empty(); }, hello_limit)) co_return;
  while (!link->dropped) {
    const auto text = co_await link->socket->read();
    if (!text) {
      if (link->dropped || link->notice) break;
      log::warn("[slack] [{}] socket lost: {}", api.account(), text.error().message);
      // What silenced the socket has most likely silenced the pooled connections too.
      if (text.error().kind == net::Failure::timed_out) api.http().drop_idle();
      break;
    }
    if (!self->reconnector_.is_stopped()) co_await self->handle(link, read_frame(*text, api.clock().now()));
    while (link->unanswered >= max_unanswered) co_await self->changed_.wait();
  }
}

/// Look-ups happen here, before the envelope gets its job, so that the jobs start in the order of arrival.
Task<> SocketMode::handle(const std::shared_ptr<Link>& link, Frame frame) {
  std::optional<ParsedMessage> ready;
  if (const auto* hello = std::get_if<Hello>(&frame.content)) {
    greet(link, *hello);
  } else if (const auto* disconnect = std::get_if<Disconnect>(&frame.content)) {
    link->notice = disconnect->reason;
    changed_.notify();
  } else if (const auto* dropped = std::get_if<EventsDropped>(&frame.content)) {
    log::warn("[slack] [{}] Slack dropped events (app_rate_limited); reading them from history", api_->account());
    reconnector_.missed(dropped->since);
  } else if (std::holds_alternative<TokensRevoked>(frame.content) && !identifying_->running()) {
    identifying_ = scope_.spawn("slack identity", identify(shared_from_this()));
  } else if (const auto* opened = std::get_if<HomeOpened>(&frame.content)) {
    if (ours_.home_opened) ours_.home_opened(api_->account(), opened->user);
  } else if (const auto* moved = std::get_if<PeopleMoved>(&frame.content)) {
    directory_->readers().moved(moved->user);
    if (ours_.audiences_changed) ours_.audiences_changed();
  } else if (auto* parsed = std::get_if<ParsedMessage>(&frame.content)) {
    const Time sent_at = parsed->message.sent_at;
    ParsedMessage told{.event = parsed->event, .mentioned_before = std::move(parsed->mentioned_before)};
    auto message = co_await directory_->complete(std::move(*parsed));
    if (!message) {
      log::warn("[slack] [{}] a message has to wait: {}", api_->account(), message.error().message);
      co_return reconnector_.missed(sent_at);
    }
    told.message = std::move(*message);
    ready = std::move(told);
  }
  if (frame.envelope_id.empty() || reconnector_.is_stopped()) co_return;
  ++link->unanswered;
  scope_.spawn("slack event", answer(shared_from_this(), link, std::move(frame.envelope_id), std::move(ready)));
}

Task<> SocketMode::answer(Self self, std::shared_ptr<Link> link, std::string envelope_id,
                          std::optional<ParsedMessage> parsed) {
  const Finally answered([&] {
    if (link->unanswered-- == max_unanswered || link->dropped) self->changed_.notify();
  });
  if (parsed) {
    const Result<> stored = co_await tell(self->listener_, std::move(*parsed));
    if (!stored) {
      co_return log::warn("[slack] [{}] an event is left for Slack to send again: {}", self->api_->account(),
                          stored.error().message);
    }
  }
  // If this fails, Slack sends the event again and the Listener knows it for a duplicate.
  co_await link->socket->write(acknowledgement(envelope_id));
}

void SocketMode::greet(const std::shared_ptr<Link>& link, const Hello& hello) {
  if (link->greeted || link->dropped) return;
  link->greeted = true;
  changed_.notify();
  for (const auto& older : links_) {
    if (older != link) scope_.spawn("slack socket refresh", retire(shared_from_this(), older));
  }
  if (hello.connections > link->expected_connections) {
    log::warn(
        "[slack] [{}] Slack counts {} connections for this app, more than ours. If another gateway uses the same app "
        "token, it takes a share of the messages: stop it, or give it its own app",
        api_->account(), hello.connections);
  }
  if (!reconnector_.is_up()) log::info("[slack] [{}] socket mode connected", api_->account());
  reconnector_.up();
}

Task<> SocketMode::retire(Self self, std::shared_ptr<Link> link) {
  co_await self->until([&] { return link->dropped; }, overlap);
  self->drop(link);
}

void SocketMode::drop(const std::shared_ptr<Link>& link) {
  if (std::exchange(link->dropped, true)) return;
  std::erase(links_, link);
  scope_.spawn("slack socket close", close(shared_from_this(), link));
  changed_.notify();
  if (!link->greeted) return;
  reconnector_.heard(link->socket->last_heard());
  if (!listening()) reconnector_.down();
}

void SocketMode::drop_all() {
  for (const auto& link : std::vector(links_)) drop(link);
  changed_.notify();
}

Task<> SocketMode::close(Self self, std::shared_ptr<Link> link) {
  const Finally counted([&] {
    --self->open_sockets_;
    self->changed_.notify();
  });
  co_await self->until([&] { return link->unanswered == 0; }, drain_limit);
  co_await link->socket->close();
}

}  // namespace crewd::slack
