#include "session.hpp"

#include <utility>

#include "crewd/chat/restores.hpp"

#include "settings.hpp"

namespace crewd::discord {
namespace {

using platform::ConnectError;

/// Servers and their channels, the messages in them, and DMs.
constexpr int usual_intents = 1 << 0 | 1 << 9 | 1 << 12;
constexpr int content_intent = 1 << 15;
/// With fewer new sessions left for the day, they are spread over the rest of it.
constexpr std::int64_t plenty_of_sessions = 500;
constexpr int most_tries_at_resume_host = 3;

std::string with_query(std::string url) {
  url = url.substr(0, url.find('?'));
  return fmt::format("{}{}?v=10&encoding=json", url, std::ranges::count(url, '/') < 3 ? "/" : "");
}

}  // namespace

bool allows_content(const Json& application) {
  constexpr std::int64_t approved = 1 << 18;
  constexpr std::int64_t for_small_bots = 1 << 19;
  return (integer_at(application, "flags") & (approved | for_small_bots)) != 0;
}

Session::Session(Directory& directory) : directory_(directory), saved_(directory.state.get("session")) {
  const Json saved = parse_json_or_null(saved_);
  directory.identify(text_at(saved, "user"), text_at(saved, "application"));
  id_ = text_at(saved, "id");
  url_ = text_at(saved, "url");
  intents_ = integer_at(saved, "intents");
  received_ = stored_ = integer_at(saved, "sequence");
  failures_ = integer_at(saved, "failures");
  began_at_ = Time(Duration(integer_at(saved, "began")));
  // Resuming would replay, as news, what has been answered since the backup.
  if (began_at_ < chat::latest_restore(directory.services.writer.db()).at) end();
}

std::int64_t Session::wanted_intents() const {
  return usual_intents | (settings_of(*directory_.settings()).reads_content ? content_intent : 0);
}

Task<> Session::save() {
  const std::string text = to_text({{"id", id_},
                                    {"user", directory_.user()},
                                    {"application", directory_.application()},
                                    {"url", url_},
                                    {"intents", intents_},
                                    {"sequence", stored_},
                                    {"failures", failures_},
                                    {"began", began_at_.time_since_epoch().count()}});
  // If this fails, a restart has more replayed, or catches up from history.
  if (text != saved_ && co_await directory_.state.set("session", text)) saved_ = text;
}

Task<Result<std::string, ConnectError>> Session::address() {
  if (can_resume() && unreachable_ < most_tries_at_resume_host) co_return with_query(url_);
  if (std::exchange(unproven_, false)) ++failures_;
  co_await save();
  CREWD_CO_TRY(const std::string url, co_await entrance());
  end();
  co_return with_query(url);
}

Task<Result<std::string, ConnectError>> Session::entrance() {
  const Answer gateway = co_await directory_.api.get("gateway/bot");
  if (!gateway) co_return std::unexpected(ConnectError::from(gateway.error()));
  if (lacks_intent_ && settings_of(*directory_.settings()).reads_content) {
    const Answer application = co_await directory_.api.get("applications/@me");
    if (application && !allows_content(*application)) co_return std::unexpected(lacks_intent());
  }
  const Json& allowance = member(*gateway, "session_start_limit");
  const std::int64_t left = integer_at(allowance, "remaining", plenty_of_sessions);
  const Duration until_reset(integer_at(allowance, "reset_after"));
  const Duration passed = std::max(directory_.services.clock.now() - began_at_, 0ms);
  Duration wait = failures_ > 0 ? backoff(static_cast<int>(std::min<std::int64_t>(failures_ - 1, 20)), 1s, 5min) : 0ms;
  if (left < plenty_of_sessions) wait = std::max(wait, left > 1 ? until_reset / left : passed + until_reset + 1s);
  if (wait <= passed) co_return text_at(*gateway, "url");
  co_return std::unexpected(
      ConnectError{.why = left < plenty_of_sessions
                              ? "the day's sessions are running out, and using them up would reset the token. Stop any "
                                "other program that keeps connecting as this bot"
                              : "Discord ends each new session, so the next one has to wait",
                   .retry_after = wait - passed});
}

Json Session::opening() {
  if (can_resume()) {
    return {{"op", 6}, {"d", {{"token", directory_.api.token()}, {"session_id", id_}, {"seq", received_}}}};
  }
  unproven_ = true;
  began_at_ = directory_.services.clock.now();
  intents_ = wanted_intents();
  const Json properties{{"os", "unix"}, {"browser", "crewd"}, {"device", "crewd"}};
  return {{"op", 2}, {"d", {{"token", directory_.api.token()}, {"intents", intents_}, {"properties", properties}}}};
}

void Session::begin(const Json& ready) {
  id_ = text_at(ready, "session_id");
  url_ = text_at(ready, "resume_gateway_url");
  stored_ = received_;
  lacks_intent_ = false;
  directory_.guilds_at_ready.clear();
  for (const Json& guild : array_at(ready, "guilds")) directory_.guilds_at_ready.push_back(text_at(guild, "id"));
  directory_.identify(text_at(member(ready, "user"), "id"), text_at(member(ready, "application"), "id"));
}

void Session::end() {
  id_.clear();
  received_ = stored_ = 0;
  unreachable_ = 0;
}

ConnectError Session::lacks_intent() {
  lacks_intent_ = true;
  unproven_ = false;
  return {.why = fmt::format("Discord refuses the Message Content intent (4014). {}, or set intents.messageContent to "
                             "false to hear only mentions and DMs",
                             content_intent_fix),
          .needs_repair = true};
}

void Session::stored(const std::string& id, std::int64_t sequence) {
  if (id == id_) stored_ = std::max(stored_, sequence);
}

void Session::prove() {
  unproven_ = false;
  failures_ = 0;
  unreachable_ = 0;
}

}  // namespace crewd::discord
