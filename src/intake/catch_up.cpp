#include "catch_up.hpp"

#include <algorithm>
#include <tuple>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/chat/json.hpp"
#include "crewd/queue/renames.hpp"

namespace crewd::intake {
namespace {

constexpr int thread_messages = 200;
/// After this many failed reads, a held message is answered without its thread's past.
constexpr int thread_attempts = 4;
/// A forgotten mention is added soon or never, and looking for it in a thread takes a rate-limited call.
constexpr Duration time_to_add_mention = 1h;
/// Bounds the time that one commit takes.
constexpr std::size_t most_decided_together = 200;
/// After the first, in each conversation.
constexpr int most_steps_back = 20;

auto position_of(const auto& message) { return std::pair(message.ordinal, message.id); }

Duration pause_after(const chat::Fault& fault, int attempt) {
  return fault.retry_after.value_or(backoff(attempt, 500ms, 1min));
}

/// Each conversation takes a rate-limited call, so those likeliest to hold a missed message go first: where the account
/// has `threads` going, then DMs, then the rest, each by its latest message.
std::vector<const chat::Conversation*> likeliest_first(const std::vector<chat::Conversation>& conversations,
                                                       const std::map<std::string, std::vector<std::string>>& threads,
                                                       const chat::History& history) {
  std::multimap<std::tuple<bool, bool, std::int64_t>, const chat::Conversation*, std::greater<>> ranked;
  for (const chat::Conversation& each : conversations) {
    const auto latest = history.between({.conversation = each.id}, 0, INT64_MAX, 1);
    ranked.insert(
        {{threads.contains(each.id), each.kind == chat::Kind::direct, latest.empty() ? 0 : latest[0].sequence}, &each});
  }
  std::vector<const chat::Conversation*> ordered;
  ordered.reserve(ranked.size());
  for (const auto& [rank, conversation] : ranked) ordered.push_back(conversation);
  return ordered;
}

}  // namespace

CatchUp::CatchUp(Scope& scope, Clock& clock, store::Writer& writer, const chat::Channels& channels,
                 const chat::History& history, queue::Outbox& outbox, Admission& admission, Gaps& gaps)
    : scope_(scope),
      clock_(clock),
      writer_(writer),
      channels_(channels),
      history_(history),
      outbox_(outbox),
      admission_(admission),
      gaps_(gaps),
      started_at_(clock.now()) {}

void CatchUp::start(const std::string& account) {
  pause(account);
  scans_[account] = scope_.spawn("catching up", scan(account));
  release_all(account);
}

void CatchUp::release_all(const std::string& account) {
  const char* sql = "SELECT DISTINCT account, conversation, root AS thread FROM held WHERE account = ?";
  for (const chat::Address& thread : writer_.db().all<chat::Address>(sql, {account})) release_later(thread);
}

void CatchUp::pause(const std::string& account) { scans_[account].cancel(); }

/// A renamed account owes whatever its bot owed under the former name.
Task<> CatchUp::follow_renames(const std::string& account) {
  for (const std::string& former : admission_.former_names(account)) {
    log::info(R"([{}] it has the bot of "{}", and carries on in its place)", account, former);
    co_await writer_.commit([&](store::Transaction& tx) {
      queue::record_rename(tx, former, account);
      rename_account(tx, former, account);
    });
    gaps_.open(account, clock_.now());
    release_all(account);
  }
}

Task<> CatchUp::check_for_lost_posts(std::vector<chat::Address> threads) {
  unchecked_ = std::move(threads);
  while (!unchecked_.empty()) co_await checked_.wait();
}

Task<> CatchUp::check_unfinished(const std::string& account) {
  for (const chat::Address& thread : std::vector(unchecked_)) {
    const auto gap = gaps_.find(account);
    const auto channel = channels_.find(account);
    if (thread.account != account || !gap || !channel) continue;
    const chat::Conversation conversation = known_conversation(writer_.db(), thread.conversation);
    const auto said = co_await (thread.thread.empty() ? channel->recent(conversation, thread_messages)
                                                      : channel->thread(conversation, thread.thread, thread_messages));
    // What cannot be read now is left to the scan, which tries again.
    if (said) co_await record_losses(lost_among(*said, gap->older_from));
    std::erase(unchecked_, thread);
    checked_.notify();
  }
}

Task<> CatchUp::scan(std::string account) {
  co_await follow_renames(account);
  const Time began = clock_.now();
  co_await check_unfinished(account);
  std::vector<Reading> older;
  for (int failures = 0;;) {
    const auto gap = gaps_.find(account);
    const auto channel = channels_.find(account);
    if (!gap || !channel) co_return;
    bool whole = gap->recent_read || co_await read_recent(*channel, account, *gap, older);
    if (whole && older.empty()) co_return co_await gaps_.close(account, gap->round, began);
    if (whole && !gap->recent_read) co_await gaps_.close_recent(account, *gap, began);
    for (Reading& reading : older) whole &= co_await step(*channel, account, *gap, reading);
    std::erase_if(older, [](const Reading& reading) { return reading.reached.empty(); });
    if (!whole) co_await clock_.sleep(backoff(failures++, 500ms, 5min));
  }
}

Task<bool> CatchUp::read_recent(chat::Channel& channel, const std::string& account, Gaps::Gap gap,
                                std::vector<Reading>& older) {
  const config::Capabilities& can = config::platform_of(account).can;
  if (!can.history) {
    if (can.keeps_events_for > 0ms && clock_.now() - gap.from > can.keeps_events_for) {
      co_await writer_.commit([&](store::Transaction& tx) { admission_.say_messages_expired(tx, account, gap.from); });
    }
    co_return true;
  }
  auto conversations = co_await channel.conversations();
  if (!conversations) {
    log::warn("[{}] cannot list channels to catch up on: {}", account, conversations.error().message);
    co_return conversations.error().kind == chat::Fault::Kind::permanent;
  }
  for (chat::Conversation& direct :
       can.lists_direct ? std::vector<chat::Conversation>() : direct_conversations(writer_.db(), account)) {
    if (std::ranges::count(*conversations, direct.id, &chat::Conversation::id) == 0)
      conversations->push_back(std::move(direct));
  }
  bool whole = true;
  auto threads = history_.recent_threads(account);
  for (const chat::Conversation* each : likeliest_first(*conversations, threads, history_)) {
    const bool is_begun =
        std::ranges::any_of(older, [&](const Reading& one) { return one.conversation.id == each->id; });
    if (is_begun || !admission_.is_served(account, *each) || !gaps_.covers({account, each->id, ""})) continue;
    Reading reading{.conversation = *each, .recent_threads = std::move(threads[each->id])};
    whole &= co_await step(channel, account, gap, reading);
    if (!reading.reached.empty()) older.push_back(std::move(reading));
  }
  co_return whole;
}

Task<bool> CatchUp::step(chat::Channel& channel, const std::string& account, Gaps::Gap gap, Reading& reading) {
  const chat::Address where{account, reading.conversation.id, ""};
  std::pair<std::string, Time> next;
  chat::Search search{.since = reading.steps == 0 ? gap.from : gap.older_from, .before = reading.reached};
  search.is_known = [&](const std::string& root, const std::string& latest, std::int64_t replies) {
    return is_up_to_date({account, where.conversation, root}, latest, replies);
  };
  if (reading.steps == 0) {
    search.edited_threads = threads_lacking_mention(writer_.db(), where, gap.from - time_to_add_mention);
  }
  if (reading.steps < most_steps_back) {
    search.stopped_at = [&](const std::string& root, Time sent_at) { next = {root, sent_at}; };
  } else {
    // Beyond this, a call for each thread that is still in use is cheaper than going on.
    std::ranges::copy_if(reading.recent_threads, std::back_inserter(search.threads), [&](const std::string& root) {
      return history_.find(where.conversation, root).value_or(chat::HistoryRow{}).at < reading.reached_at;
    });
  }
  auto said = co_await channel.said_since(reading.conversation, search);
  if (said) {
    co_await decide(account, reading.conversation, std::move(*said), search.since);
  } else {
    log::warn("[{}] cannot catch up on {}: {}", account, where.conversation, said.error().message);
    if (said.error().kind != chat::Fault::Kind::permanent) co_return false;
    next = {};
  }
  ++reading.steps;
  std::tie(reading.reached, reading.reached_at) = next;
  if (reading.reached.empty()) gaps_.mark_read(where, gap.round);
  co_return true;
}

Task<> CatchUp::decide(const std::string& account, const chat::Conversation& conversation,
                       std::vector<chat::Message> said, Time from) {
  co_await record_losses(lost_among(said, from));
  // Threads that began before the gap come first.
  std::map<Position, Thread> by_root;
  std::map<std::string, std::int64_t> new_roots;
  Position answered_at_top;
  for (const chat::Message& message : said) {
    if ((admission_.is_echo(message) && !as_lost(message, from)) || !is_news(message, from)) continue;
    if (!message.edited_at && admission_.is_decided(message)) continue;
    if (message.thread.empty()) new_roots[message.id] = message.ordinal;
    if (message.thread.empty() && is_foreign_answer(message, from)) answered_at_top = position_of(message);
    by_root[{new_roots[message.root()], message.root()}][position_of(message)] = message;
  }
  // Where replies are not threaded, the top level is one conversation, whose backlog must reach one turn too.
  Batch batch;
  for (auto& [root, messages] : by_root) {
    const chat::Address thread{account, conversation.id, root.second};
    const bool is_new = messages.contains(root);
    if (!is_new && !history_.knows_thread(thread)) {
      if (auto earlier = co_await read_thread(thread, conversation)) messages.merge(*earlier);
    }
    co_await gather(batch, thread, std::move(messages), from, answered_at_top);
    if (!is_new || batch.arrivals.size() >= most_decided_together) co_await accept(std::exchange(batch, {}));
  }
  co_await accept(std::move(batch));
}

std::optional<queue::LostPost> CatchUp::as_lost(const chat::Message& message, std::optional<Time> from) const {
  auto post = from && admission_.is_echo(message) ? outbox_.as_lost(message, *from) : std::nullopt;
  if (post) post->reopened_at = started_at_;
  return post;
}

std::vector<queue::LostPost> CatchUp::lost_among(const std::vector<chat::Message>& messages, Time from) const {
  std::vector<queue::LostPost> posts;
  for (const chat::Message& message : messages) {
    if (auto post = as_lost(message, from)) posts.push_back(std::move(*post));
  }
  return posts;
}

/// Before any message near them is decided, since that may be the answer to a card that they close.
Task<> CatchUp::record_losses(std::vector<queue::LostPost> posts) {
  if (posts.empty()) co_return;
  co_await writer_.commit([&](store::Transaction& tx) {
    for (const queue::LostPost& post : posts) outbox_.record_lost(tx, post);
  });
}

/// Reading a thread takes a rate-limited call, which a busy crew's restart would otherwise need for every thread.
bool CatchUp::is_up_to_date(const chat::Address& thread, const std::string& latest, std::int64_t replies) const {
  // Enough for the root and one reply too many.
  const auto known = history_.between(thread, 0, history_.latest_sequence(), static_cast<int>(replies) + 2);
  std::int64_t dealt_with = 0;
  Position last;
  for (const chat::HistoryRow& said : known) {
    const chat::Message reply{.account = thread.account, .conversation = {.id = thread.conversation}, .id = said.id};
    if (said.id == said.root || said.deleted || (said.account.empty() && !admission_.is_decided(reply))) continue;
    ++dealt_with;
    last = std::max(last, position_of(said));
  }
  return dealt_with == replies && last.second == latest;
}

bool CatchUp::hold(store::Transaction& tx, const chat::Message& message) {
  const chat::Address thread{message.account, message.conversation.id, message.thread};
  if (message.thread.empty() || message.account == config::local_account) return false;
  if (!gaps_.covers(thread) && history_.knows_thread(thread) && held(thread).empty()) return false;
  if (!admission_.is_served(message.account, message.conversation) || admission_.is_decided(message) ||
      admission_.is_command(message)) {
    return false;
  }
  if (const auto copy = held_copy(message); !copy || (message.edited_at && message.edited_at >= copy->edited_at)) {
    tx.run("REPLACE INTO held VALUES (?, ?, ?, ?, ?)",
           {thread.account, thread.conversation, thread.thread, message.id, mask_secrets(to_text(encode(message)))});
  }
  tx.after_commit([this, thread] { release_later(thread); });
  return true;
}

void CatchUp::drop(store::Transaction& tx, const chat::Message& message) {
  tx.run("DELETE FROM held WHERE account = ? AND conversation = ? AND id = ?",
         {message.account, message.conversation.id, message.id});
}

std::optional<chat::Message> CatchUp::held_copy(const chat::Message& message) const {
  const auto stored = writer_.db().first<Json>(
      "SELECT message FROM held WHERE account = ? AND conversation = ? AND root = ? AND id = ?",
      {message.account, message.conversation.id, message.root(), message.id});
  return stored ? std::optional(decode<chat::Message>(*stored)) : std::nullopt;
}

bool CatchUp::is_news(const chat::Message& message, Time from) const {
  // A platform may give an edit's time in whole seconds.
  return message.sent_at >= from || (message.edited_at > from - 1s && admission_.is_decided(message));
}

CatchUp::Thread CatchUp::held(const chat::Address& thread) const {
  Thread messages;
  for (const Json& stored :
       writer_.db().all<Json>("SELECT message FROM held WHERE account = ? AND conversation = ? AND root = ?",
                              {thread.account, thread.conversation, thread.thread})) {
    const auto message = decode<chat::Message>(stored);
    messages[position_of(message)] = message;
  }
  return messages;
}

void CatchUp::release_later(const chat::Address& thread) {
  if (releasing_.insert(thread).second) scope_.spawn("reading a thread", release(thread));
}

Task<> CatchUp::release(chat::Address thread) {
  const Finally done([&] { releasing_.erase(thread); });
  for (Thread waiting = held(thread); !waiting.empty(); waiting = held(thread)) {
    const auto gap = gaps_.covers(thread) ? gaps_.find(thread.account) : std::nullopt;
    std::optional<Thread> earlier;
    if (gap || !history_.knows_thread(thread)) {
      earlier = co_await read_thread(thread, waiting.begin()->second.conversation);
    }
    const bool read_all = earlier && earlier->size() < thread_messages;
    Batch batch;
    co_await gather(batch, thread, std::move(earlier).value_or(Thread()),
                    gap ? std::optional(gap->older_from) : std::nullopt, {});
    co_await accept(std::move(batch));
    if (gap && read_all) gaps_.mark_read(thread, gap->round);
  }
}

Task<std::optional<CatchUp::Thread>> CatchUp::read_thread(const chat::Address& thread,
                                                          const chat::Conversation& conversation) {
  for (int attempt = 1;; ++attempt) {
    const auto channel = channels_.find(thread.account);
    if (!channel) co_return std::nullopt;
    const auto said = co_await channel->thread(conversation, thread.thread, thread_messages);
    if (said) {
      Thread messages;
      for (const chat::Message& message : *said) messages[position_of(message)] = message;
      co_return messages;
    }
    if (said.error().kind == chat::Fault::Kind::permanent || attempt == thread_attempts) {
      log::warn("[{}] cannot read thread {} in {}: {}", thread.account, thread.thread, thread.conversation,
                said.error().message);
      co_return std::nullopt;
    }
    co_await clock_.sleep(pause_after(said.error(), attempt - 1));
  }
}

/// An upload carries no key, so it could be this gateway's own.
bool CatchUp::is_foreign_answer(const chat::Message& message, std::optional<Time> from) const {
  const routing::Bot* bot = routing::sent_by(message, admission_.bots());
  if (bot == nullptr || bot->account != message.account) return false;
  // Where history has no keys, another gateway's posts look like ours.
  if (message.key.empty() && gaps_.is_before_takeover(message.account, message.sent_at) &&
      !history_.find(message.conversation.id, message.id))
    return true;
  return admission_.is_echo(message) ? as_lost(message, from).has_value() : message.files.empty();
}

Task<> CatchUp::gather(Batch& batch, chat::Address thread, Thread messages, std::optional<Time> from,
                       Position answered_at_top) {
  const Thread waiting = held(thread);
  messages.insert(waiting.begin(), waiting.end());
  Position answered_in_thread;
  for (const auto& [position, message] : messages) {
    if (is_foreign_answer(message, from)) answered_in_thread = position;
  }
  const std::size_t arrivals_before = batch.arrivals.size();
  for (auto& [position, message] : messages) {
    if (admission_.is_echo(message)) {
      if (auto lost = as_lost(message, from))
        batch.arrivals.push_back({.message = std::move(message), .lost = std::move(lost)});
    } else if (waiting.contains(position) || (from && is_news(message, *from))) {
      Arrival& arrival = batch.arrivals.emplace_back(co_await admission_.identify(std::move(message)));
      arrival.backlog = from.has_value();
      arrival.from_history = !waiting.contains(position);
      // A gateway that is stopping finishes its turns, and starts none.
      if (gaps_.is_during_takeover(thread.account, arrival.message.sent_at)) continue;
      arrival.answered_in_thread = position < answered_in_thread;
      arrival.answered_at_top = position < answered_at_top;
    } else if (batch.arrivals.size() == arrivals_before) {
      // What is later than a held message is still on its way over the socket.
      batch.context.push_back(std::move(message));
    }
  }
}

Task<> CatchUp::accept(Batch batch) {
  if (batch.context.empty() && batch.arrivals.empty()) co_return;
  co_await writer_.commit([&](store::Transaction& tx) {
    for (const Arrival& arrival : batch.arrivals) {
      if (arrival.lost) outbox_.record_lost(tx, *arrival.lost);
    }
    for (const chat::Message& message : batch.context) admission_.remember(tx, message, admission_.is_command(message));
    for (const Arrival& arrival : batch.arrivals) {
      const chat::Message& message = arrival.message;
      if (arrival.lost) {
        admission_.remember(tx, message);
        continue;
      }
      tx.contain("deciding a missed message", [&] { admission_.admit(tx, arrival); });
      // It may have been edited while its thread was being read.
      if (const auto copy = held_copy(message); copy && copy->edited_at > message.edited_at) {
        tx.contain("deciding an edit",
                   [&] { admission_.admit(tx, {.message = *copy, .from_admin = arrival.from_admin}); });
      }
      drop(tx, message);
    }
  });
}

}  // namespace crewd::intake
