#include <csignal>

#include "crewd/app/signals.hpp"
#include "crewd/base/async.hpp"

#include "chat.hpp"

namespace crewd::cli {
namespace {

Outcome conclude_exchange(const Place& place, const std::string& ending) {
  if (ending == "silent") print_aside("The agent chose to say nothing.\n", Style::faint);
  if (terminal::prints_to_terminal()) {
    print_aside(fmt::format("\nTo go on: crewd chat '#{}' --thread {}\n", place.channel, place.thread), Style::faint);
  }
  if (ending.empty() || ending == "answered" || ending == "silent" || ending == "waiting") return {};
  return fail("the turn ended without an answer ({})", ending);
}

Task<Outcome> exchange_once(ChatClient& client, Screen& screen, const Place& place, const std::string& text) {
  app::Signals signals(co_await boost::asio::this_coro::executor, {SIGINT, SIGTERM});
  if (!client.has_spoken()) {
    CREWD_CO_TRY(co_await client.move_to(place));
    CREWD_CO_TRY(co_await client.say(text));
  }
  std::string ending;
  std::optional<Result<>> followed;
  std::optional<int> signal;
  const auto on_idle = [&](const std::string& how) {
    ending = how;
    return false;
  };
  co_await race(store_in(followed, client.follow(on_idle)), store_in(signal, signals.next()));
  screen.end_line();
  if (signal) {
    const auto stopped = co_await client.say("/stop");
    co_return exit_with(Exit::Code::interrupted, stopped ? "" : stopped.error().message);
  }
  if (!*followed) co_return *followed;
  co_return conclude_exchange(client.place(), ending);
}

}  // namespace

Task<Outcome> chat_once(const Call& call, Place place, std::string text) {
  Daemon daemon(call.paths);
  Screen screen(terminal::prints_to_terminal(), print);
  ChatClient client(daemon, screen);
  co_return co_await with_daemon(call, daemon, app::Scale::local,
                                 [&] { return exchange_once(client, screen, place, text); });
}

}  // namespace crewd::cli
