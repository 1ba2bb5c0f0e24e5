#include "signs.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/platform/emoji.hpp"

#include "threads.hpp"

namespace crewd::telegram {
namespace {

/// Telegram shows it for five seconds.
constexpr Duration typing_interval = 4500ms;
constexpr Duration after_refusal = 5min;
constexpr const char* eyes = "👀";

class Typing final : public platform::WorkSign {
 public:
  Typing(std::shared_ptr<Api> api, chat::Address where) : api_(std::move(api)), where_(std::move(where)) {}

  /// Unlike a message, it must name General.
  Task<Duration> show() override {
    const Place place = destination_of(*api_, where_, "").place;
    Json arguments = in_chat(place.chat);
    arguments["action"] = "typing";
    if (place.topic != 0) arguments["message_thread_id"] = place.topic;
    const Answer answer = co_await api_->call("sendChatAction", std::move(arguments), Pace::optional);
    co_return !answer && answer.error().needs_repair() ? after_refusal : typing_interval;
  }

 private:
  std::shared_ptr<Api> api_;
  chat::Address where_;
};

}  // namespace

std::unique_ptr<platform::WorkSign> typing_sign(std::shared_ptr<Api> api, chat::Address where) {
  return std::make_unique<Typing>(std::move(api), std::move(where));
}

Task<> react(std::shared_ptr<Api> api, std::string conversation, std::string message, std::string emoji) {
  const Place place = api->directory.current_place(conversation);
  Json arguments = in_chat(place.chat);
  arguments["message_id"] = message_number(place, message, api->me().id);
  arguments["reaction"][0]["type"] = "emoji";
  const std::string wanted = replace_all(platform::emoji_character(emoji), "\uFE0F", "");
  for (std::string shown = wanted.empty() ? eyes : wanted;; shown = eyes) {
    arguments["reaction"][0]["emoji"] = shown;
    const Answer answer = co_await api->call("setMessageReaction", arguments, Pace::optional);
    if (answer || shown == eyes || !is_bad_request(answer.error())) co_return;
  }
}

}  // namespace crewd::telegram
