#include <algorithm>
#include <csignal>

#include "crewd/app/signals.hpp"
#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"

#include "../console_link.hpp"
#include "chat.hpp"
#include "keyboard.hpp"

namespace crewd::cli {
namespace {

constexpr const char* chat_help = R"(#name [message]  go to a channel
/channels        list the channels
/thread          start a new thread
/threads         list this channel's threads
/thread N        go back into one of them
/quit            leave; so does Ctrl-D. Ctrl-C stops a running turn)";

class InteractiveChat {
 public:
  InteractiveChat(const boost::asio::any_io_executor& executor, Daemon& daemon, bool offers_console)
      : daemon_(daemon),
        offers_console_(offers_console),
        signals_(executor, {SIGINT, SIGTERM, SIGHUP}),
        keyboard_(executor),
        client_(daemon, screen_) {}

  /// When the gateway is lost it fails, and the next call carries on from there.
  Task<Outcome> run(const Place& first) {
    if (client_.place().channel.empty()) {
      CREWD_CO_TRY(co_await greet(first));
    }
    while (!leaving_) {
      if (!line_) {
        CREWD_CO_TRY(co_await show_until_input());
        continue;
      }
      const auto done = co_await handle(std::string(trim(*line_)));
      if (!done && daemon_.lost()) co_return done;
      if (!done) screen_.note(done.error().message, Style::bad);
      line_.reset();
    }
    screen_.end_line();
    co_return Outcome();
  }

 private:
  Task<Result<>> greet(Place first) {
    if (offers_console_) co_await offer_console(daemon_);
    CREWD_CO_TRY(co_await client_.move_to(std::move(first)));
    CREWD_CO_TRY(co_await list_channels());
    screen_.note("Type a message. #name changes channel, /thread starts a new thread, /help tells more.");
    co_return Result<>();
  }

  Task<Result<>> show_until_input() {
    std::optional<Result<>> lost;
    if (client_.place().thread.empty()) {
      prompt();
      co_await read_input();
    } else {
      co_await race(read_input(), store_in(lost, client_.follow([this](const auto& ending) { return idle(ending); })));
    }
    if (lost) screen_.end_line();
    co_return lost.value_or(Result<>());
  }

  void prompt() {
    screen_.prompt(
        fmt::format("#{} ({})> ", client_.place().channel, client_.place().thread.empty() ? "new thread" : "thread"));
  }

  bool idle(const std::string& ending) {
    if (ending == "silent") screen_.note("The agent chose to say nothing.");
    stop_sent_ = false;
    prompt();
    return true;
  }

  /// Ctrl-C stands for /stop during a turn. At any other time, or when that has not helped, it leaves.
  Task<> read_input() {
    std::optional<int> signal;
    co_await race(read_line(), store_in(signal, signals_.next()));
    if (!signal) co_return;
    const bool stops_turn = *signal == SIGINT && client_.busy() && !std::exchange(stop_sent_, true);
    line_ = stops_turn ? "/stop" : "/quit";
  }

  Task<> read_line() {
    const auto typed = co_await keyboard_.next();
    if (typed) screen_.line_entered();
    line_ = typed.value_or("/quit");
  }

  Task<Result<>> handle(std::string line) {
    const std::size_t gap = std::min(line.find_first_of(" \t\n"), line.size());
    const std::string word = lower(line.substr(0, gap));
    const std::string rest(trim(std::string_view(line).substr(gap)));
    leaving_ = word == "/quit" || word == "/exit";
    if (leaving_ || line.empty()) co_return Result<>();
    if (word == "/channels") co_return co_await list_channels();
    if (word == "/threads") co_return co_await list_threads();
    if (word == "/thread") co_return co_await enter_thread(rest);
    if (word == "/help") screen_.note(chat_help, Style::plain);
    // "# Title" and "#12 is fixed" are messages.
    if (word.starts_with('#') && word.find_first_not_of("#0123456789") != std::string::npos) {
      const Place place{word.substr(1)};
      if (auto moved = co_await client_.move_to(place); !moved || rest.empty()) co_return moved;
      line = rest;
    }
    co_return co_await client_.say(std::move(line));
  }

  Task<Result<>> list_channels() {
    CREWD_CO_TRY(const auto& channels, co_await client_.channels());
    std::vector<std::string> names;
    for (const Json& channel : channels) {
      names.push_back(fmt::format("#{} ({})", text_at(channel, "name"), text_at(channel, "agentName")));
    }
    screen_.note("Channels: " + join(names, ", "), Style::plain);
    co_return Result<>();
  }

  Task<Result<>> list_threads() {
    CREWD_CO_TRY(const auto& threads, co_await client_.threads());
    int number = 0;
    for (const Json& thread : threads) {
      screen_.note(fmt::format("{:>2}  {}", ++number, excerpt(text_at(thread, "title"), 70)), Style::plain);
    }
    screen_.note(threads.empty() ? "This channel has no threads yet." : "/thread N goes back into one.");
    co_return Result<>();
  }

  /// By its number in /threads or by its id; with neither, a new one.
  Task<Result<>> enter_thread(std::string which) {
    Place place{client_.place().channel, which};
    if (const auto number = to_integer(which)) {
      CREWD_CO_TRY(const auto& threads, co_await client_.threads());
      if (*number < 1 || std::cmp_greater(*number, threads.size())) co_return fail("/threads has no number {}.", which);
      place.thread = text_at(threads.at(static_cast<std::size_t>(*number - 1)), "id");
    }
    co_return co_await client_.move_to(std::move(place));
  }

  Daemon& daemon_;
  bool offers_console_;
  app::Signals signals_;
  Keyboard keyboard_;
  Screen screen_{true, print};
  ChatClient client_;
  std::optional<std::string> line_;  ///< Typed, and not yet handled.
  bool stop_sent_ = false;
  bool leaving_ = false;
};

}  // namespace

Task<Outcome> chat_interactively(const Call& call, Place place, app::Scale scale) {
  Daemon daemon(call.paths);
  InteractiveChat dialogue(co_await boost::asio::this_coro::executor, daemon, scale == app::Scale::full);
  co_return co_await with_daemon(call, daemon, scale, [&] { return dialogue.run(place); });
}

}  // namespace crewd::cli
