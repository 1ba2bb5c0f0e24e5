#include "api.hpp"

#include "crewd/base/json_codec.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/restores.hpp"
#include "crewd/platform/settings.hpp"

namespace crewd::telegram {
namespace {

/// In a longer absence than this, another gateway may have had the bot.
constexpr Duration short_restart = 5min;
constexpr const char* first_start_note = "first start";

/// Posts and edits share their chat's allowance, whichever topic they are in.
platform::Limit limit_in(const std::string& chat) {
  return {.bucket = "chat " + chat, .rate = {Place{chat}.is_private() ? 60 : 20, 1min}};
}

platform::Limit limit_on(const std::string& method, const Json& arguments) {
  const Json& chat = member(arguments, "chat_id");
  const bool writes = method.starts_with("send") || method.starts_with("edit") || method.starts_with("create");
  if (!writes || method == "sendChatAction") return {.bucket = method, .rate = {30, 1s}};
  return limit_in(chat.is_string() ? text_at(arguments, "chat_id") : to_text(chat));
}

}  // namespace

Api::Api(const platform::Services& given, const config::Account& settings)
    : services(given),
      account(settings.id),
      client(given.http, settings.credentials),
      directory(given.writer),
      pacer_(given.clock) {}

Task<Done> Api::identify() {
  if (me_.id != 0) co_return Done();
  CREWD_CO_TRY(const Json answer, co_await call("getMe", {}));
  auto me = decode<wire::Me>(answer);
  if (me.id == 0) co_return std::unexpected(Fault{.message = "getMe: the answer names no bot"});
  CREWD_CO_TRY(stored(co_await directory.note_our_bot(me)));
  const platform::State own(services.writer, user_id(me.id));
  const Time now = services.clock.now();
  const auto noted = to_integer(own.get(first_start_note));
  if (!noted) {
    CREWD_CO_TRY(stored(co_await own.set(first_start_note, std::to_string(now.time_since_epoch().count()))));
  }
  const Time first_start = noted ? Time(Duration(*noted)) : now;
  knows_posts_since_ = std::chrono::floor<std::chrono::seconds>(
      std::max({first_start, chat::latest_restore(services.writer.db()).at, now - short_restart}));
  me_ = std::move(me);
  co_return Done();
}

std::shared_ptr<const config::Account> Api::settings() const {
  return platform::settings_now(services.config, account);
}

Task<Answer> Api::call(std::string method, Json arguments, Pace pace, const net::FormPart* upload) {
  co_return co_await pacer_.call(limit_on(method, arguments), pace,
                                 [&] { return client.call(method, arguments, upload); });
}

Done Api::check_room(const std::string& chat, Pace pace) {
  const platform::Limit limit = limit_in(chat);
  const Duration blocked = pacer_.blocked_for(limit.bucket);
  if (blocked > 0ms) {
    return std::unexpected(Fault{.message = "Telegram has asked us to wait", .retry_after = blocked});
  }
  if (pace != Pace::optional || pacer_.book(limit, pace)) return {};
  return std::unexpected(
      Fault{.message = "left out to spare the rate limit", .code = std::string(platform::dropped_call)});
}

}  // namespace crewd::telegram
