#include "poller.hpp"

#include <algorithm>

#include "crewd/base/json_codec.hpp"

#include "menu.hpp"

namespace crewd::telegram {
namespace {

constexpr Duration poll_wait = 25s;
/// For a server that does not hold a poll open.
constexpr Duration least_idle_poll = 200ms;
constexpr std::size_t largest_batch = 100;
constexpr Duration album_wait = 1s;
constexpr Duration paste_wait = 1500ms;
constexpr int most_waits = 6;

bool is_piece(const wire::Update& update) { return update.message && may_go_on(*update.message); }

}  // namespace

Poller::Poller(std::shared_ptr<Api> api, std::shared_ptr<Ledger> ledger)
    : link(api->services, api->account), api_(api), hearing_(std::make_shared<Hearing>(api, std::move(ledger))) {}

void Poller::start() {
  link.start([self = shared_from_this()] { return self->serve(); });
}

void Poller::restart() {
  restarted_.notify();
  link.hurry();
}

void Poller::update_menu() {
  if (link.is_up()) api_->services.scope.spawn("telegram menu", publish_menu(api_));
}

Task<std::optional<platform::ConnectError>> Poller::serve() {
  std::optional<Done> ended;
  co_await race(store_in(ended, listen()), restarted_.wait());
  if (!ended || *ended) co_return std::nullopt;
  auto error = platform::ConnectError::from(ended->error());
  if (ended->error().code == "409") {
    error.why += ". Another program, such as OpenClaw, uses this token. Stop it, or give crewd a bot of its own";
    // Each poll ends the other's, so ours seems to work every time.
    error.retry_after = backoff(conflicts_++, 1s, 30s);
  }
  co_return error;
}

/// The first poll does not wait, so that the account counts as connected only once polling has worked.
Task<Done> Poller::listen() {
  Clock& clock = api_->services.clock;
  CREWD_CO_TRY(co_await api_->identify());
  // If this fails and there is a webhook, the poll says so.
  co_await api_->call("deleteWebhook", {});
  std::optional<std::int64_t> offset;
  for (bool first = true;; first = false) {
    const Duration began = clock.awake();
    CREWD_CO_TRY(auto&& batch, co_await poll(offset, first ? 0s : poll_wait));
    link.heard(clock.now());
    if (first) link.up();
    if (first) update_menu();
    CREWD_CO_TRY(std::vector<wire::Update> updates, co_await with_missing_pieces(std::move(batch), offset));
    if (updates.empty()) {
      offset.reset();
      if (!first) conflicts_ = 0;
      if (!first && clock.awake() < began + least_idle_poll) co_await clock.sleep(least_idle_poll);
      continue;
    }
    offset = std::min(updates.back().update_id, INT64_MAX - 1) + 1;
    CREWD_CO_TRY(stored(co_await hearing_->take(std::move(updates))));
  }
}

Task<Poller::Updates> Poller::poll(std::optional<std::int64_t> offset, Duration wait) {
  Json arguments;
  if (offset) arguments["offset"] = *offset;
  arguments["limit"] = largest_batch;
  arguments["timeout"] = wait / 1s;
  arguments["allowed_updates"] = {"message", "edited_message", "callback_query", "my_chat_member", "chat_member"};
  CREWD_CO_TRY(const Json answer, co_await api_->client.call("getUpdates", std::move(arguments)));
  co_return decode<std::vector<wire::Update>>(answer);
}

/// An album or a long text comes as several updates. They stay unconfirmed while we wait for the rest, so a crash
/// loses none of them.
Task<Poller::Updates> Poller::with_missing_pieces(std::vector<wire::Update> updates,
                                                  std::optional<std::int64_t> offset) {
  std::size_t seen = 0;
  for (int waits = 0; waits < most_waits && updates.size() < largest_batch; ++waits) {
    const auto news = std::span(updates).subspan(std::min(seen, updates.size()));
    const auto piece = std::ranges::find_if(news, is_piece);
    if (piece == news.end()) break;
    seen = updates.size();
    co_await api_->services.clock.sleep(piece->message->media_group_id.empty() ? paste_wait : album_wait);
    CREWD_CO_TRY(updates, co_await poll(offset, 0s));
  }
  // A full batch may end in the middle of one, which is then left for the next.
  if (updates.size() == largest_batch && !std::ranges::all_of(updates, is_piece)) {
    while (is_piece(updates.back())) updates.pop_back();
  }
  co_return updates;
}

}  // namespace crewd::telegram
