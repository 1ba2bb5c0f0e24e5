#include "reactions.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/platform/emoji.hpp"

namespace crewd::feishu {
namespace {

/// Feishu has emoji of its own, whose names have capitals. Any that it lacks becomes its "on it".
std::string emoji_type(const std::string& emoji) {
  constexpr auto alike = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"+1", "THUMBSUP"},
      {"eyes", "GLANCE"},
      {"fire", "Fire"},
      {"heart", "HEART"},
      {"ok_hand", "OK"},
      {"thinking_face", "THINKING"},
      {"thumbsup", "THUMBSUP"},
      {"white_check_mark", "DONE"},
  });
  if (emoji != lower(emoji)) return emoji;
  const std::string name = platform::shortcode(emoji);
  const auto* found = std::ranges::find_if(alike, [&](const auto& each) { return each.first == name; });
  return std::string(found == alike.end() ? "OnIt" : found->second);
}

platform::Limit reaction_limit() { return {.bucket = "reactions", .rate = {300, 1min}}; }

/// The reaction's id, or empty.
Task<std::string> add_reaction(Api& api, std::string message, std::string type) {
  Call call{.method = "POST", .path = message_path(message, "/reactions"), .limit = reaction_limit()};
  call.pace = Pace::optional;
  call.body["reaction_type"]["emoji_type"] = type;
  const Answer answer = co_await api.call(std::move(call));
  co_return answer ? text_at(*answer, "reaction_id") : "";
}

/// The reaction stays until it is removed, so it is added once.
class TypingSign final : public platform::WorkSign {
 public:
  TypingSign(std::shared_ptr<Api> api, const chat::Work& work)
      : api_(std::move(api)), message_(work.message), resumed_(work.resumed) {}

  Task<Duration> show() override {
    if (reaction_.empty()) reaction_ = co_await add_reaction(*api_, message_, "Typing");
    co_return 24h;
  }

  Task<> clear() override {
    // Adding it again gives the id of the one that the first run left.
    if (resumed_) co_await show();
    if (reaction_.empty()) co_return;
    const std::string path = message_path(message_, "/reactions/" + net::url_encode(reaction_));
    const Call removal{.method = "DELETE", .path = path, .limit = reaction_limit()};
    const Answer removed = co_await api_->call(removal);
    if (!removed && !removed.error().needs_repair()) std::ignore = co_await api_->call(removal);
  }

 private:
  std::shared_ptr<Api> api_;
  std::string message_;
  bool resumed_;
  std::string reaction_;
};

}  // namespace

Task<> react(std::shared_ptr<Api> api, std::string message, std::string emoji) {
  co_await add_reaction(*api, std::move(message), emoji_type(emoji));
}

std::unique_ptr<platform::WorkSign> typing_sign(std::shared_ptr<Api> api, const chat::Work& work) {
  return std::make_unique<TypingSign>(std::move(api), work);
}

}  // namespace crewd::feishu
