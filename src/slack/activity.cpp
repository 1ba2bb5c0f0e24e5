#include "activity.hpp"

#include <optional>
#include <utility>

#include <nlohmann/json.hpp>

#include "crewd/platform/emoji.hpp"

#include "timestamp.hpp"

namespace crewd::slack {
namespace {

/// The older status method forgets after two minutes.
constexpr Duration status_interval = 90s;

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
  std::string name = platform::shortcode(emoji);
  if (name.empty() || !is_ts(ts) || !api.allows("reactions:write")) return std::nullopt;
  return net::Fields{{"channel", std::move(channel)}, {"timestamp", std::move(ts)}, {"name", std::move(name)}};
}

class ThreadStatus final : public platform::WorkSign {
 public:
  ThreadStatus(std::shared_ptr<Api> api, chat::Work work)
      : api_(std::move(api)),
        work_(std::move(work)),
        reaction_(reaction_fields(*api_, work_.to.conversation, work_.message, api_->settings()->typing_reaction)),
        reacted_(work_.resumed),
        status_shown_(work_.resumed ? status_methods : nullptr) {}

  Task<Duration> show() override {
    if (reaction_ && !std::exchange(shown_, true)) {
      reacted_ |= may_have_worked(co_await api_->call("reactions.add", *reaction_, Pace::optional));
    }
    if (is_ts(work_.to.thread)) co_await show_status();
    co_return status_interval;
  }

  Task<> clear() override {
    if (status_shown_ && is_ts(work_.to.thread)) {
      co_await set_status(*status_shown_, status_shown_->idle, Pace::patient);
    }
    if (reaction_ && reacted_) co_await api_->call("reactions.remove", *reaction_, Pace::patient);
  }

 private:
  Task<> show_status() {
    for (const StatusMethod& method : status_methods) {
      const Answer answer = co_await set_status(method, method.working, Pace::optional);
      if (may_have_worked(answer)) status_shown_ = &method;
      if (answer || !answer.error().permanent()) break;
    }
  }

  Task<Answer> set_status(const StatusMethod& method, const char* status, Pace pace) {
    return api_->call(
        method.name, {{"channel_id", work_.to.conversation}, {"thread_ts", work_.to.thread}, {"status", status}}, pace);
  }

  std::shared_ptr<Api> api_;
  chat::Work work_;
  std::optional<net::Fields> reaction_;
  bool reacted_;
  const StatusMethod* status_shown_;
  bool shown_ = false;
};

}  // namespace

std::unique_ptr<platform::WorkSign> work_sign(std::shared_ptr<Api> api, chat::Work work) {
  return std::make_unique<ThreadStatus>(std::move(api), std::move(work));
}

Task<> react(std::shared_ptr<Api> api, std::string channel, std::string ts, std::string emoji) {
  if (emoji.empty()) co_return;
  if (platform::shortcode(emoji).empty()) emoji = "eyes";
  auto fields = reaction_fields(*api, std::move(channel), std::move(ts), emoji);
  if (fields) co_await api->call("reactions.add", std::move(*fields), Pace::optional);
}

}  // namespace crewd::slack
