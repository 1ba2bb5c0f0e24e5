#include "client.hpp"

#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"

namespace crewd::cli {

std::string ChatClient::path_of(const Place& place) {
  const std::string channel = "chat/" + net::url_encode(place.channel);
  return place.thread.empty() ? channel : channel + "/" + net::url_encode(place.thread);
}

Task<Result<>> ChatClient::move_to(Place place) {
  if (place.channel.empty()) {
    CREWD_CO_TRY(const auto& all, co_await channels());
    place.channel = text_at(all.at(0), "name");
  }
  if (place.thread.empty()) {
    CREWD_CO_TRY(co_await daemon_.get(path_of(place)));
  } else {
    const auto found = co_await daemon_.follow(path_of(place), [](const std::string&, const Json&) { return false; });
    if (!found) co_return found;
  }
  place_ = {lower(place.channel), place.thread};
  shown_up_to_ = 0;
  last_said_.clear();
  busy_ = false;
  co_return Result<>();
}

Task<Result<>> ChatClient::say(std::string text) {
  const auto clean = as_text(text);
  if (!clean) co_return fail("the message cannot be sent: {}", clean.error().message);
  const Json body{{"text", *clean}, {"thread", place_.thread}};
  CREWD_CO_TRY(const auto& posted, co_await daemon_.post(path_of({place_.channel}), body));
  if (posted.contains("unanswered")) co_return fail("{}", trim(text_at(posted, "unanswered")));
  place_.thread = text_at(posted, "thread");
  last_said_ = text_at(posted, "id");
  if (shown_up_to_ == 0) shown_up_to_ = integer_at(posted, "after");
  busy_ = true;
  co_return Result<>();
}

Task<Result<>> ChatClient::follow(std::function<bool(const std::string&)> on_idle) {
  const auto show = [&](const std::string& name, const Json& event) {
    busy_ = name != "idle";
    if (name == "preview") screen_.preview(event);
    if (name == "message") {
      shown_up_to_ = integer_at(event, "sequence");
      if (text_at(event, "id") != last_said_) screen_.message(event);
    }
    return busy_ || on_idle(text_at(event, "ending"));
  };
  co_return co_await daemon_.follow(fmt::format("{}?after={}&message={}", path_of(place_), shown_up_to_, last_said_),
                                    show);
}

}  // namespace crewd::cli
