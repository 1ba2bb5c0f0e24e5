// While a turn is at work: the platform's own sign, a preview of the reply, and a connection kept ready for the post.
#include <algorithm>
#include <utility>

#include "crewd/base/text.hpp"
#include "crewd/platform/poster.hpp"

namespace crewd::platform {
namespace {

constexpr Duration quiet_start = 1s;
constexpr Duration preview_interval = 1s;
/// A preview shows the first message's worth, so there is no need to keep or convert much more.
constexpr std::size_t max_preview_source = 16'000;
/// One for the post, and one for what may be under way at that moment: a sign of work, a preview or a poll.
constexpr int ready_connections = 2;
constexpr Duration readiness_interval = 1s;
constexpr Duration readiness_retry = 30s;

}  // namespace

/// Shared by a turn's Activity and the job that shows it, which outlives the turn to clear up.
class Poster::Indicator {
 public:
  class Handle final : public chat::Activity {
   public:
    explicit Handle(std::shared_ptr<Indicator> indicator) : indicator_(std::move(indicator)) {}
    ~Handle() override { indicator_->end(); }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    void preview(std::string markdown) override {
      if (previews()) indicator_->markdown_ = head(markdown, max_preview_source);
    }
    [[nodiscard]] bool previews() const override { return indicator_->previews(); }
    [[nodiscard]] bool end_preview() override { return indicator_->end_preview(); }

   private:
    std::shared_ptr<Indicator> indicator_;
  };

  Indicator(std::shared_ptr<Poster> poster, chat::Work work)
      : poster_(std::move(poster)), clock_(poster_->services_.clock), work_(std::move(work)) {
    const auto config = poster_->services_.config.get();
    const config::Account* account = config->find_account(poster_->account_);
    if (account != nullptr && account->stream_partial && !work_.draft.empty()) {
      draft_ = poster_->open_draft(work_.draft, work_.resumed);
    }
  }

  static Task<> show(std::shared_ptr<Indicator> self) {
    co_await self->pause(quiet_start);
    // A resumed turn, however short, clears what its first run left behind.
    if (!self->ended_ || self->work_.resumed) co_await self->show_until_end();
  }

 private:
  [[nodiscard]] bool previews() const { return draft_ && !draft_->closed; }

  bool end_preview() {
    if (!draft_) return false;
    draft_->closed = true;
    return draft_->may_show();
  }

  void end() {
    if (draft_ && !end_preview()) poster_->drafts_.erase(work_.draft);
    --poster_->turns_at_work_;
    ended_ = true;
    end_.notify();
  }

  Task<> pause(Duration duration) {
    if (!ended_) co_await end_.wait_for(clock_, duration);
  }

  Task<> show_until_end() {
    const std::unique_ptr<WorkSign> sign = poster_->messenger_->sign_for(work_);
    for (Duration sign_due{}; !ended_;) {
      if (const Duration now = clock_.awake(); now >= sign_due) sign_due = now + (sign ? co_await sign->show() : 1h);
      co_await show_preview();
      co_await pause(previews() ? preview_interval : std::max(sign_due - clock_.awake(), preview_interval));
    }
    if (sign) co_await sign->clear();
  }

  Task<> show_preview() {
    if (!previews()) co_return;
    const auto parts = poster_->messenger_->split(markdown_);
    if (parts.empty() || parts.front() == on_show_) co_return;
    chat::Post post{.to = work_.to,
                    .key = work_.draft,
                    .text = parts.front(),
                    .persona = work_.persona,
                    .draft = work_.draft,
                    .since = work_.since};
    const auto config = poster_->services_.config.get();
    const config::Account* account = config->find_account(poster_->account_);
    if (account != nullptr && account->quotes != config::ReplyTo::off) post.quotes = work_.message;
    post.thread_title = poster_->services_.history.title_of(work_.to);
    if (co_await poster_->preview(draft_, std::move(post))) on_show_ = parts.front();
  }

  std::shared_ptr<Poster> poster_;
  Clock& clock_;
  chat::Work work_;
  std::shared_ptr<Draft> draft_;  ///< Null unless the account streams.
  std::string markdown_;
  std::string on_show_;
  bool ended_ = false;
  Signal end_;
};

Task<> Poster::stay_ready(std::shared_ptr<Poster> self) {
  Clock& clock = self->services_.clock;
  do {
    const bool is_ready = co_await self->messenger_->get_ready(ready_connections);
    co_await clock.sleep(is_ready ? readiness_interval : readiness_retry);
  } while (self->turns_at_work_ > 0);
}

std::unique_ptr<chat::Activity> Poster::begin(chat::Work work) {
  auto indicator = std::make_shared<Indicator>(shared_from_this(), std::move(work));
  services_.scope.spawn("showing work", Indicator::show(indicator));
  ++turns_at_work_;
  if (!staying_ready_.running())
    staying_ready_ = services_.scope.spawn("staying ready", stay_ready(shared_from_this()));
  return std::make_unique<Indicator::Handle>(std::move(indicator));
}

}  // namespace crewd::platform
