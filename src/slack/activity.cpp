#include "activity.hpp"

#include <optional>
#include <utility>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "compose.hpp"
#include "emoji.hpp"
#include "timestamp.hpp"

namespace crewd::slack {
namespace {

constexpr Duration quiet_start = 1s;
constexpr Duration preview_interval = 1s;
/// The older status method forgets after two minutes.
constexpr Duration status_interval = 90s;
/// A preview shows the first message's worth, so there is no need to keep or convert much more.
constexpr std::size_t max_preview_source = 16'000;

struct StatusMethod {
  const char* name;
  const char* working;
  const char* idle;
};
/// The first that the workspace accepts is used.
constexpr StatusMethod status_methods[] = {{"agents.sessions.setStatus", "processing", "active"},
                                           {"assistant.threads.setStatus", "is working...", ""}};

bool may_have_worked(const Answer& answer) {
  return answer || (!answer.error().permanent() && answer.error().code != dropped_call);
}

/// Empty when no reaction can be made.
std::optional<net::Fields> reaction_fields(const Api& api, std::string channel, std::string ts,
                                           std::string_view emoji) {
  std::string name = shortcode(emoji);
  if (name.empty() || !is_ts(ts) || !api.allows("reactions:write")) return std::nullopt;
  return net::Fields{{"channel", std::move(channel)}, {"timestamp", std::move(ts)}, {"name", std::move(name)}};
}

/// Shared by a turn's Activity and the job that shows it, which outlives the turn to clear up.
class WorkIndicator {
 public:
  WorkIndicator(std::shared_ptr<Api> api, std::shared_ptr<Poster> poster, chat::Work work)
      : api_(std::move(api)), poster_(std::move(poster)), work_(std::move(work)) {
    if (api_->settings()->stream_partial && !work_.draft.empty()) {
      draft_ = poster_->open_draft(work_.draft, work_.resumed);
    }
  }

  static Task<> show(std::shared_ptr<WorkIndicator> self) {
    co_await self->pause(quiet_start);
    // A resumed turn, however short, clears what its first run left behind.
    if (!self->ended_ || self->work_.resumed) co_await self->show_until_end();
  }

  [[nodiscard]] bool previews() const { return draft_ && !draft_->closed; }

  void preview(std::string_view markdown) {
    if (previews()) markdown_ = head(markdown, max_preview_source);
  }

  bool end_preview() {
    if (!draft_) return false;
    draft_->closed = true;
    return draft_->may_show();
  }

  void end() {
    if (draft_ && !end_preview()) poster_->release_draft(work_.draft);
    ended_ = true;
    end_.notify();
  }

 private:
  Task<> pause(Duration duration) {
    if (!ended_) co_await end_.wait_for(api_->clock(), duration);
  }

  Task<> show_until_end() {
    const auto reaction =
        reaction_fields(*api_, work_.to.conversation, work_.message, api_->settings()->typing_reaction);
    bool reacted = work_.resumed;
    if (reaction && !ended_)
      reacted |= may_have_worked(co_await api_->call("reactions.add", *reaction, Pace::optional));
    if (work_.resumed) status_shown_ = status_methods;

    for (Duration status_due{}; !ended_;) {
      if (is_ts(work_.to.thread) && api_->clock().awake() >= status_due) {
        status_due = api_->clock().awake() + status_interval;
        co_await show_status();
      }
      co_await show_preview();
      co_await pause(previews() ? preview_interval : status_interval);
    }
    if (status_shown_ && is_ts(work_.to.thread)) {
      co_await set_status(*status_shown_, status_shown_->idle, Pace::patient);
    }
    if (reaction && reacted) co_await api_->call("reactions.remove", *reaction, Pace::patient);
  }

  Task<> show_status() {
    for (const StatusMethod& method : status_methods) {
      if (ended_) break;
      const Answer answer = co_await set_status(method, method.working, Pace::optional);
      if (may_have_worked(answer)) status_shown_ = &method;
      if (answer || !answer.error().permanent()) break;
    }
  }

  Task<Answer> set_status(const StatusMethod& method, const char* status, Pace pace) {
    return api_->call(
        method.name, {{"channel_id", work_.to.conversation}, {"thread_ts", work_.to.thread}, {"status", status}}, pace);
  }

  Task<> show_preview() {
    if (!previews()) co_return;
    const auto parts = message_parts(markdown_, api_->settings()->chunk_limit);
    if (parts.empty() || parts.front() == on_show_) co_return;
    chat::Post post{
        .to = work_.to, .text = parts.front(), .persona = work_.persona, .draft = work_.draft, .since = work_.since};
    if (co_await poster_->preview(draft_, std::move(post))) on_show_ = parts.front();
  }

  std::shared_ptr<Api> api_;
  std::shared_ptr<Poster> poster_;
  chat::Work work_;
  std::shared_ptr<Draft> draft_;  ///< Null unless the account streams.
  std::string markdown_;
  std::string on_show_;
  const StatusMethod* status_shown_ = nullptr;
  bool ended_ = false;
  Signal end_;
};

class TurnActivity final : public chat::Activity {
 public:
  explicit TurnActivity(std::shared_ptr<WorkIndicator> indicator) : indicator_(std::move(indicator)) {}
  ~TurnActivity() override { indicator_->end(); }
  TurnActivity(const TurnActivity&) = delete;
  TurnActivity& operator=(const TurnActivity&) = delete;

  void preview(std::string markdown) override { indicator_->preview(markdown); }
  [[nodiscard]] bool previews() const override { return indicator_->previews(); }
  [[nodiscard]] bool end_preview() override { return indicator_->end_preview(); }

 private:
  std::shared_ptr<WorkIndicator> indicator_;
};

}  // namespace

std::unique_ptr<chat::Activity> begin_activity(Scope& scope, std::shared_ptr<Api> api, std::shared_ptr<Poster> poster,
                                               chat::Work work) {
  auto indicator = std::make_shared<WorkIndicator>(std::move(api), std::move(poster), std::move(work));
  scope.spawn("slack activity", WorkIndicator::show(indicator));
  return std::make_unique<TurnActivity>(std::move(indicator));
}

Task<> react(std::shared_ptr<Api> api, std::string channel, std::string ts, std::string emoji) {
  if (emoji.empty()) co_return;
  if (shortcode(emoji).empty()) emoji = "eyes";
  auto fields = reaction_fields(*api, std::move(channel), std::move(ts), emoji);
  if (fields) co_await api->call("reactions.add", std::move(*fields), Pace::optional);
}

}  // namespace crewd::slack
