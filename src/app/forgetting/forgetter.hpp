// Forgetter: takes a text out of everything that crewd keeps. Asking is one small commit, and from then on the text is
// kept from models. The search for copies runs behind that, and goes on after a restart. Use from the event loop only.
#pragma once

#include <optional>
#include <set>

#include "crewd/agent/runner.hpp"

#include "erasure.hpp"

namespace crewd::app {

class Forgetter {
 public:
  Forgetter(Scope& scope, Clock& clock, store::Writer& writer, const config::Live& config, queue::Outbox& outbox,
            agent::Runner& runner)
      : scope_(scope), clock_(clock), writer_(writer), config_(config), outbox_(outbox), runner_(runner) {}

  /// What there is to forget of a message that is still on record.
  [[nodiscard]] Forgotten describe(const chat::HistoryRow& message) const;
  void forget(store::Transaction& tx, const Forgotten& forgotten);
  /// Takes up what an earlier run left.
  void start();

  /// As Erasure::entries(), for whatever is being forgotten. A running turn has its own copy of the transcript.
  [[nodiscard]] std::vector<model::Entry> censor(std::span<const model::Entry> entries);
  /// Waits until all is removed, or until the rest has to wait. Returns what for; empty when all is removed.
  Task<std::string> settled();

  /// An Erasure that has spared what it should, reading `db` on other threads.
  static Task<Erasure> prepare(store::Database& db, std::vector<Forgotten> all);

 private:
  Task<> run();
  Task<> remove_all();
  Task<bool> sweep(Erasure& erasure, store::Database& reader);
  Task<bool> rewrite(Erasure& erasure, const Erasure::Hits& hits);
  void follow_change(store::Transaction& tx, const std::string& table, const store::TextTable::Hit& hit);
  Task<bool> rewrite_summaries(Erasure& erasure);
  Task<> pause(std::string waiting_for);
  const Erasure& up_to_date(Erasure& erasure) const;
  [[nodiscard]] std::vector<Forgotten> pending() const;
  [[nodiscard]] bool a_turn_may_hold_it() const;

  Scope& scope_;
  Clock& clock_;
  store::Writer& writer_;
  const config::Live& config_;
  queue::Outbox& outbox_;
  agent::Runner& runner_;
  bool working_ = false;
  std::string waiting_for_;
  Signal progressed_;
  /// Counts the requests, so that a new one never waits behind a wait.
  int asked_ = 0;
  /// All that is pending, for censor().
  std::optional<Erasure> erasure_;
  /// Turns that began by then, in these conversations or sessions (a key, or a transcript's id), may hold a copy.
  Time last_change_;
  std::set<std::string> places_;
  std::set<std::string> transcripts_;
};

}  // namespace crewd::app
