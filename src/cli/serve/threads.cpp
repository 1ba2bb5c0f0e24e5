#include "threads.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/chat/history.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/decisions/decisions.hpp"
#include "crewd/net/url.hpp"
#include "crewd/work/work.hpp"

#include "../state.hpp"

namespace crewd::cli {
namespace {

/// The crew is told who speaks. And what starts with this is no command and no answer to a card, so the editor's model
/// cannot approve anything in the owner's name.
constexpr const char* editor_mark = "[via MCP] ";
constexpr int messages_looked_back = 200;
constexpr int decisions_looked_at = 1000;
constexpr Duration time_to_stop = 10s;

std::string thread_name(const Place& place) { return place.channel + "/" + place.thread; }

Result<Place> named_thread(std::string_view name) {
  const auto parts = split(trim(name), '/');
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty()) return fail("`thread` is as ask gave it: CHANNEL/ID.");
  return Place{lower(parts[0]), std::string(parts[1])};
}

Result<Place> desk_of(const Call& call, std::string_view agent) {
  const auto config = read_config(call);
  if (!config) return fail("{}", config.error().message);
  const std::string id = agent.empty() ? (*config)->default_agent : lower(trim(agent));
  if (const config::Agent* found = (*config)->find_agent(id)) return Place{found->desk};
  return fail("There is no agent \"{}\". The agents are {}.", excerpt(agent, 64), join((*config)->agent_ids(), ", "));
}

Task<Result<>> reach_gateway(Daemon& daemon) {
  CREWD_CO_TRY(const auto& status, co_await daemon.find());
  if (status.is_null()) co_return fail("The crew's gateway is not running. The user can start it with `crewd start`.");
  co_return Result<>();
}

/// What the store knows of a thread, beyond its messages.
struct Standing {
  bool delegated = false;              ///< Work that it began goes on elsewhere.
  std::string status;                  ///< Its status message, while that changes.
  std::vector<std::string> answers;    ///< The commands that answer its open cards.
  std::vector<std::string> questions;  ///< What waits for a reply in it.
};

Standing standing_of(store::Database& db, const Place& place) {
  const chat::Address thread{config::local_account, upper(place.channel), place.thread};
  Standing standing{.delegated = !work::sessions_at_work(db, thread).empty()};
  const chat::History history(db);
  std::set<std::string> offered;
  for (const chat::HistoryRow& row : history.between(thread, 0, history.latest_sequence(), messages_looked_back)) {
    for (const chat::Button& button : row.buttons) {
      if (button.command == "/stop") standing.status = row.text;
      offered.insert(button.command);
    }
  }
  // A button may outlast what it decides.
  for (const decisions::Decision& open : decisions::decision_queue(db, system_clock().now(), decisions_looked_at)) {
    for (const chat::Button& button : open.buttons) {
      if (offered.contains(button.command)) standing.answers.push_back(button.command);
    }
    if (open.kind == decisions::DecisionKind::question && open.thread == thread)
      standing.questions.push_back(open.title);
  }
  return standing;
}

std::string closing_words(const Place& place, const Standing& standing, bool idle, const std::string& ending) {
  if (!standing.answers.empty()) {
    return fmt::format(
        "It waits for the user's decision, which is not yours to make. They can answer in `crewd console`, or type "
        "one of {} in `crewd chat --channel {} --thread {}`. Then call follow.",
        join(standing.answers, ", "), place.channel, place.thread);
  }
  if (idle && !standing.questions.empty())
    return fmt::format("It waits for a reply, which ask can give in this thread: {}", join(standing.questions, "; "));
  if (!idle || standing.delegated)
    return fmt::format("The crew is still at work. Call follow for what comes next.\n{}", standing.status);
  if (ending.empty() || ending == "answered" || ending == "silent" || ending == "waiting")
    return "The crew has finished.";
  return fmt::format("The last turn ended without an answer ({}).", ending);
}

/// Gathers a thread's events.
struct News {
  std::int64_t up_to = 0;
  std::vector<std::string> messages;
  bool idle = false;
  std::string ending;

  void take(const std::string& name, const Json& event) {
    idle = name == "idle";
    if (idle) ending = text_at(event, "ending");
    if (name != "message") return;
    up_to = integer_at(event, "sequence");
    const std::string& author = text_at(event, "author");
    const std::string speaker = author == "person" ? "user" : author == "daemon" ? "crewd" : text_at(event, "agent");
    messages.push_back(fmt::format("{}: {}\n\n", speaker, text_at(event, "text")));
  }
};

}  // namespace

Task<Result<std::string>> Threads::ask(std::string agent, std::string thread, std::string text, Duration wait) {
  CREWD_CO_TRY(const auto& place, thread.empty() ? desk_of(call_, agent) : named_thread(thread));
  co_return co_await say(place, editor_mark + text, wait);
}

Task<Result<std::string>> Threads::follow(std::string thread, Duration wait) {
  CREWD_CO_TRY(const auto& place, named_thread(thread));
  Daemon daemon(call_.paths);
  CREWD_CO_TRY(co_await reach_gateway(daemon));
  co_return co_await news_of(daemon, place, wait);
}

Task<Result<std::string>> Threads::stop(std::string thread) {
  CREWD_CO_TRY(const auto& place, named_thread(thread));
  co_return co_await say(place, "/stop", time_to_stop);
}

Task<Result<std::string>> Threads::say(Place place, std::string text, Duration wait) {
  Daemon daemon(call_.paths);
  CREWD_CO_TRY(co_await reach_gateway(daemon));
  const Json body{{"text", text}, {"thread", place.thread}};
  CREWD_CO_TRY(const auto& posted, co_await daemon.post("chat/" + net::url_encode(place.channel), body));
  if (posted.contains("unanswered")) co_return fail("{}", trim(text_at(posted, "unanswered")));
  place.thread = text_at(posted, "thread");
  told_up_to_.try_emplace(thread_name(place), integer_at(posted, "after"));
  said_.insert(text_at(posted, "id"));
  const Result<std::string> news = co_await news_of(daemon, place, wait);
  if (news) co_return news;
  co_return fail("It was sent, in thread {}, but {} Call follow, and do not ask again.", thread_name(place),
                 news.error().message);
}

Task<Result<std::string>> Threads::news_of(Daemon& daemon, Place place, Duration wait) {
  CREWD_CO_TRY(const auto& db, read_database(call_));
  News news{.up_to = told_up_to_[thread_name(place)]};
  const auto goes_on = [&](const std::string& name, const Json& event) {
    news.take(name, event);
    if (name == "message" && said_.contains(text_at(event, "id"))) news.messages.pop_back();
    // A thread whose turn a budget has paused never falls idle.
    if (!array_at(event, "buttons").empty() && !standing_of(*db, place).answers.empty()) return false;
    if (!news.idle || !news.messages.empty()) return !news.idle;
    const Standing standing = standing_of(*db, place);
    return standing.delegated && standing.questions.empty();
  };
  const std::string path =
      fmt::format("chat/{}/{}?after={}", net::url_encode(place.channel), net::url_encode(place.thread), news.up_to);
  // Even with no wait, there must be time to hear what has been said.
  const auto followed = co_await within(system_clock(), std::max<Duration>(wait, 500ms), daemon.follow(path, goes_on));
  CREWD_CO_TRY(followed.value_or(Result<>()));
  told_up_to_[thread_name(place)] = news.up_to;
  co_return fmt::format("{}[thread {}] {}", join(news.messages, ""), thread_name(place),
                        trim(closing_words(place, standing_of(*db, place), news.idle, news.ending)));
}

}  // namespace crewd::cli
