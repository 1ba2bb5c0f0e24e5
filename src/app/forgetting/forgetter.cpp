#include "forgetter.hpp"

#include <algorithm>

#include "crewd/app/schemas.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/phrases/upkeep.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/search/index.hpp"

#include "traces.hpp"

namespace crewd::app {
namespace {

/// Keeps each commit, which runs on the event loop, to a few milliseconds.
constexpr std::size_t bytes_per_commit = 64'000;
/// A request to a model is censored on the event loop, so only this many of the latest messages are read for it.
constexpr std::int64_t recent_messages = 200;
/// How far a platform's clock may be ahead of ours, for a message whose arrival is no longer on record.
constexpr Duration clock_difference = 1h;
constexpr Duration between_looks = 250ms;

/// The inbox rows of one message, given the start of their keys.
constexpr const char* its_wakes = "key >= ?1 AND key < ?1 || char(0x10FFFF)";

/// The copies that are known to be the message's own, and so go however short it is.
void clear_wakes(store::Transaction& tx, const Forgotten& message) {
  const std::string key = intake::wake_key(message.conversation, message.message, "");
  const std::string its_work = fmt::format("id IN (SELECT details ->> 'work' FROM inbox WHERE {})", its_wakes);
  tx.run(fmt::format(
             "UPDATE crew_tasks SET title = ?2 WHERE (session, title) IN (SELECT session, title FROM work WHERE {})",
             its_work),
         {key, store::deleted_mark});
  tx.run(fmt::format("UPDATE work SET title = ?2 WHERE {} AND {}", its_work, replace_all(its_wakes, "key", "+key")),
         {key, store::deleted_mark});
  tx.run(fmt::format("UPDATE inbox SET text = ?2, details = json_remove(details, '$.files', '$.modelError') WHERE {}",
                     its_wakes),
         {key, store::deleted_mark});
}

}  // namespace

Forgotten Forgetter::describe(const chat::HistoryRow& message) const {
  store::Database& db = writer_.db();
  Forgotten forgotten{message.conversation, message.id, message.sender, message.sequence,
                      message.at - clock_difference};
  if (const auto decisions = intake::decisions_on(db, message.conversation, message.id); !decisions.empty()) {
    forgotten.since =
        std::min(message.at, std::ranges::min(decisions, {}, &intake::Recorded::decided_at).decided_at) - 1s;
  }
  forgotten.texts = db.texts(fmt::format("SELECT text FROM inbox WHERE {} UNION SELECT ?2", its_wakes),
                             {intake::wake_key(message.conversation, message.id, ""), message.text});
  for (std::string& text : db.texts("SELECT text FROM former_texts WHERE sequence = ?", {message.sequence}))
    forgotten.texts.push_back(std::move(text));
  std::erase(forgotten.texts, "");
  return forgotten;
}

void Forgetter::forget(store::Transaction& tx, const Forgotten& forgotten) {
  if (!forgotten.message.empty()) clear_wakes(tx, forgotten);
  tx.run("DELETE FROM former_texts WHERE sequence = ?", {forgotten.sequence});
  tx.insert("forgetting", forgotten);
  tx.after_commit([this] { start(); });
}

void Forgetter::start() {
  ++asked_;
  erasure_.reset();
  waiting_for_.clear();
  last_change_ = clock_.now();
  if (working_ || writer_.db().integer("SELECT 1 FROM forgetting") == 0) return;
  working_ = true;
  scope_.spawn("forgetting", run());
}

std::vector<Forgotten> Forgetter::pending() const {
  return writer_.db().all<Forgotten>("SELECT * FROM forgetting WHERE texts != ''");
}

/// A person often deletes a message to send it again, corrected, so each new message is spared as it comes.
const Erasure& Forgetter::up_to_date(Erasure& erasure) const {
  while (erasure.spare(writer_.db())) {
  }
  return erasure;
}

std::vector<model::Entry> Forgetter::censor(std::span<const model::Entry> entries) {
  if (!working_) return {};
  if (!erasure_) {
    erasure_.emplace(pending());
    erasure_->skip_to(writer_.db().integer("SELECT max(sequence) FROM messages") - recent_messages);
  }
  return up_to_date(*erasure_).entries(entries);
}

Task<Erasure> Forgetter::prepare(store::Database& db, std::vector<Forgotten> all) {
  std::optional<Erasure> erasure;
  co_await offload([&] { erasure.emplace(std::move(all)); });
  for (bool more = true; more;) co_await offload([&] { more = erasure->spare(db); });
  co_return std::move(*erasure);
}

Task<std::string> Forgetter::settled() {
  while (working_ && waiting_for_.empty()) co_await progressed_.wait();
  co_return waiting_for_;
}

Task<> Forgetter::pause(std::string waiting_for) {
  waiting_for_ = std::move(waiting_for);
  progressed_.notify();
  co_await clock_.sleep(between_looks);
}

Task<> Forgetter::run() {
  for (int failures = 0; writer_.db().integer("SELECT 1 FROM forgetting") != 0;) {
    std::string fault;
    try {
      co_await remove_all();
    } catch (const std::exception& exception) {
      if (is_cancellation(exception)) throw;
      fault = exception.what();
    }
    if (fault.empty()) continue;
    log::error("a deleted text is kept from models, but is still stored; removing it will be tried again: {}", fault);
    co_await pause(fmt::format("a fault has passed ({})", fault));
    co_await clock_.sleep(backoff(failures++, 1s, 1h));
  }
  working_ = false;
  waiting_for_.clear();
  erasure_.reset();
  places_.clear();
  transcripts_.clear();
  progressed_.notify();
}

bool Forgetter::a_turn_may_hold_it() const {
  return std::ranges::any_of(runner_.running(), [this](const auto& each) {
    const agent::Turn& turn = *each.second.turn;
    return each.second.since <= last_change_ &&
           (places_.contains(each.first) || places_.contains(turn.reply_to().conversation) ||
            transcripts_.contains(std::to_string(turn.session.id)));
  });
}

/// One round. It ends the pending requests only if it found nothing, and nothing could have written a copy behind it.
Task<> Forgetter::remove_all() {
  const int asked = asked_;
  const std::int64_t last = writer_.db().integer("SELECT max(id) FROM forgetting");
  const auto config = config_.get();
  auto reader = store::Database::open_to_read(config->paths.database(), all_schemas());
  if (!reader) throw std::runtime_error(reader.error().message);
  Erasure erasure = co_await prepare(**reader, pending());
  for (const Forgotten& each : erasure.all()) {
    if (!each.conversation.empty()) places_.insert(each.conversation);
  }
  const bool was_held = a_turn_may_hold_it();
  bool changed = false;
  Traces traces;
  if (!erasure.all().empty()) {
    changed = co_await sweep(erasure, **reader);
    if (changed) last_change_ = clock_.now();
    co_await offload([&] { traces = find_traces(*config, erasure, Removal::remove); });
  }
  reader->reset();
  if (changed || was_held) {
    if (a_turn_may_hold_it()) std::ignore = store::empty_log(writer_.db());
    while (asked == asked_ && a_turn_may_hold_it()) co_await pause("a running turn has ended");
    waiting_for_.clear();
    co_return;
  }
  if (!traces.left.empty()) log::warn("a forgotten text is still in these files: {}", join(traces.left, ", "));
  co_await search::purge(writer_);
  // The rows stay, without their text, so that a crash cannot leave the write-ahead log as it is.
  co_await writer_.commit(
      [&](store::Transaction& tx) { tx.run("UPDATE forgetting SET texts = '' WHERE id <= ?", {last}); });
  erasure_.reset();
  while (!store::empty_log(writer_.db())) {
    if (asked != asked_) co_return;
    co_await pause("another program has finished reading the database");
    co_await clock_.sleep(2s);
  }
  waiting_for_.clear();
  co_await writer_.commit([&](store::Transaction& tx) { tx.run("DELETE FROM forgetting WHERE id <= ?", {last}); });
  log::info("what was to be forgotten has been removed");
}

Task<bool> Forgetter::sweep(Erasure& erasure, store::Database& reader) {
  bool changed = false;
  for (const Erasure::Hits& hits : co_await erasure.search(reader)) changed |= co_await rewrite(erasure, hits);
  changed |= co_await rewrite_summaries(erasure);
  co_return changed;
}

Task<bool> Forgetter::rewrite(Erasure& erasure, const Erasure::Hits& hits) {
  bool changed = false;
  for (std::size_t from = 0, to = 0; from < hits.rows.size(); from = to) {
    for (std::size_t bytes = 0; to < hits.rows.size() && bytes < bytes_per_commit;) bytes += hits.rows[to++].bytes;
    co_await writer_.commit([&](store::Transaction& tx) {
      up_to_date(erasure);
      for (const auto& hit : std::span(hits.rows).subspan(from, to - from)) {
        if (!hits.table.rewrite_row(tx, hit.row, std::cref(erasure))) continue;
        changed = true;
        follow_change(tx, hits.table.name(), hit);
      }
    });
  }
  for (bool first = true, more = changed; more; first = false) {
    co_await writer_.commit([&](store::Transaction& tx) { more = hits.table.merge_index(tx, first); });
  }
  co_return changed;
}

void Forgetter::follow_change(store::Transaction& tx, const std::string& table, const store::TextTable::Hit& hit) {
  if (!hit.session.empty()) (table == "transcript" ? transcripts_ : places_).insert(hit.session);
  if (table == "transcript") {
    // An image goes with the line that names it.
    tx.run(R"(UPDATE transcript SET details = json_set(details, '$.media', json((SELECT json_group_array(json(value))
                FROM json_each(details, '$.media') WHERE instr(text, value ->> 'name'))))
              WHERE rowid = ? ->> 0 AND role = ? AND details LIKE '%"media":%')",
           {hit.row, model::Role::user});
    // Thinking is signed together with everything that came before it, and may hold the text in a form of its own.
    tx.run(R"(UPDATE transcript SET details = json_remove(details, '$.replay') WHERE session = CAST(?2 AS INTEGER)
              AND position >= (SELECT position FROM transcript WHERE rowid = ?1 ->> 0) AND details LIKE '%"replay":%')",
           {hit.row, hit.session});
  }
  // A call that has lost some of its words is no longer the one on the card, so it must not run.
  if (table == "approvals" && tx.db().integer("SELECT stage <= 1 FROM approvals WHERE id = ? ->> 0", {hit.row}) != 0) {
    runner_.stop(tx, hit.session);
  }
  if (table == "crew_jobs") {
    const auto [id, account, conversation, thread] =
        tx.db()
            .first<std::tuple<std::string, std::string, std::string, std::string>>(
                "SELECT id, account, conversation, thread FROM crew_jobs WHERE id = ? ->> 0", {hit.row})
            .value();
    const auto to =
        conversation.empty() ? queue::owners_dm(tx.db(), *config_.get()) : chat::Address{account, conversation, thread};
    const std::string text = phrases::job_lost_words(chat::language_for(tx.db(), to.value_or(chat::Address{})), id);
    if (to) outbox_.add(tx, {.key = "job-reworded:" + random_id(), .to = *to, .text = text, .notice = true});
  }
}

Task<bool> Forgetter::rewrite_summaries(Erasure& erasure) {
  bool changed = false;
  for (const std::string& id : std::set(transcripts_)) {
    co_await writer_.commit([&](store::Transaction& tx) {
      using Summaries = std::pair<std::string, std::string>;
      const auto held = tx.db().first<Summaries>("SELECT summary, shelved_summary FROM sessions WHERE id = ?", {id});
      if (!held) return;
      const Summaries kept{up_to_date(erasure).summary(held->first), erasure.summary(held->second)};
      if (kept == *held) return;
      tx.run("UPDATE sessions SET summary = ?, shelved_summary = ? WHERE id = ?", {kept.first, kept.second, id});
      changed = true;
    });
  }
  co_return changed;
}

}  // namespace crewd::app
