#include "thread_feed.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/json_codec.hpp"
#include "crewd/intake/records.hpp"

namespace crewd::web {
namespace {

constexpr int messages_replayed = 1000;

const char* author_name(chat::Author author) {
  switch (author) {
    case chat::Author::person:
      return "person";
    case chat::Author::outside_bot:
      return "bot";
    case chat::Author::agent:
      return "agent";
    case chat::Author::daemon:
      return "daemon";
  }
  std::unreachable();
}

class ThreadFeed {
 public:
  ThreadFeed(const LocalChat& chat, chat::Address thread, std::int64_t after, std::string question)
      : chat_(chat), thread_(std::move(thread)), after_(after), question_(std::move(question)) {}

  /// Notes each notification, so that none is missed while a write is under way.
  Task<> relay(Signal& source) {
    for (;;) {
      co_await source.wait();
      stale_ = true;
      changed_.notify();
    }
  }

  Task<> pump(net::BodyWriter& out) {
    for (;;) {
      while (!std::exchange(stale_, false)) co_await changed_.wait();
      std::string events = new_messages();
      events += new_preview();
      events += idle_mark();
      if (!co_await out.write(std::move(events))) co_return;
    }
  }

 private:
  std::string new_messages() {
    std::string events;
    const std::int64_t latest = chat_.history.latest_sequence();
    for (const chat::HistoryRow& row : chat_.history.between(thread_, after_, latest, messages_replayed)) {
      if (row.author == chat::Author::person) question_ = row.id;
      // This feed carries no edits, so a status message would stay as it began.
      if (std::ranges::count(row.buttons, "/stop", &chat::Button::command) > 0) continue;
      idle_ = false;
      events += event_text("message", message_json(*chat_.config.get(), row));
    }
    after_ = latest;
    return events;
  }

  /// A preview that only grew is sent as its new end.
  std::string new_preview() {
    const auto& working = chat_.channel.working();
    const auto found = std::ranges::find_if(
        working, [&](const auto& progress) { return progress.work.to == thread_ && !progress.preview.empty(); });
    if (found == working.end()) preview_.clear();
    if (found == working.end() || found->preview == preview_) return {};
    const std::size_t kept = found->preview.starts_with(preview_) ? preview_.size() : 0;
    preview_ = found->preview;
    return event_text("preview",
                      {{"name", found->work.persona.name}, {"text", preview_.substr(kept)}, {"continues", kept > 0}});
  }

  std::string idle_mark() {
    const bool idle = chat_.inbox.open_sessions(thread_).empty() && !chat_.outbox.owes(thread_);
    if (std::exchange(idle_, idle) || !idle) return {};
    return event_text("idle", {{"ending", ending()}});
  }

  /// How the turn for the latest person's message ended; empty when it had none.
  [[nodiscard]] std::string_view ending() const {
    for (const auto& decision : intake::decisions_on(chat_.db, thread_.conversation, question_)) {
      const auto item = chat_.inbox.find(intake::wake_key(thread_.conversation, question_, decision.agent));
      if (item) return queue::name(item->ending);
    }
    return {};
  }

  const LocalChat& chat_;
  chat::Address thread_;
  std::int64_t after_;
  std::string question_;
  std::string preview_;
  bool idle_ = false;
  bool stale_ = true;
  Signal changed_;
};

Task<> relay_and_pump(ThreadFeed& feed, Signal& source, net::BodyWriter& out) {
  co_await race(feed.relay(source), feed.pump(out));
}

}  // namespace

std::string event_text(std::string_view name, const Json& data) {
  return fmt::format("event: {}\ndata: {}\n\n", name, to_text(data));
}

net::ServerResponse event_stream(std::function<Task<>(net::BodyWriter&)> feed) {
  return {.headers = {{"Content-Type", "text/event-stream"}, {"Cache-Control", "no-store"}}, .stream = std::move(feed)};
}

Json message_json(const config::Snapshot& config, const chat::HistoryRow& row) {
  const config::Agent* agent = config.find_agent(row.agent);
  const std::string& sender = row.sender_name.empty() ? row.sender : row.sender_name;
  return {{"sequence", row.sequence}, {"id", row.id},
          {"at", iso_time(row.at)},   {"author", author_name(row.author)},
          {"agent", row.agent},       {"name", agent != nullptr ? agent->name : sender},
          {"text", row.text},         {"buttons", encode(row.buttons)}};
}

Task<> feed_thread(const LocalChat& chat, chat::Address thread, std::int64_t after, std::string question,
                   net::BodyWriter& out) {
  ThreadFeed feed(chat, std::move(thread), after, std::move(question));
  co_await race(feed.relay(chat.history.changed), relay_and_pump(feed, chat.inbox.finished, out));
}

}  // namespace crewd::web
