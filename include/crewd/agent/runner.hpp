// Runner: turns the inbox into turns, one at a time for each session, and sessions side by side up to maxConcurrent.
// People's turns are counted apart from background work, so that neither can hold the other up for good.
// A start is the same as a recovery. Use from the event loop only.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "crewd/agent/preamble.hpp"
#include "crewd/agent/role_files.hpp"
#include "crewd/agent/tool.hpp"
#include "crewd/chat/channel.hpp"
#include "crewd/intake/commands.hpp"
#include "crewd/model/client.hpp"
#include "crewd/work/audience.hpp"
#include "crewd/work/tree.hpp"

namespace crewd::agent {

class Budgets;

/// What the runner's turns work with. A feature takes the parts that it needs, never this.
struct TurnServices {
  Clock& clock;
  store::Writer& writer;
  const chat::Channels& channels;
  const chat::History& history;
  queue::Inbox& inbox;
  queue::Outbox& outbox;
  work::Tree& tree;
  work::Audiences& audiences;
  model::Client& models;
  const Toolbox& tools;
  std::vector<TurnObserver*> observers;
  /// Shows an HTTP caller the reply as it grows, as a Channel would.
  std::function<std::unique_ptr<chat::Activity>(const Turn&)> watch_call;
  LinkCheck check_link;        ///< For role files. Without it, no link leads out of a workspace.
  Budgets* budgets = nullptr;  ///< Without them, nothing limits model calls.
  Preambles preambles;
};

class Runner {
 public:
  struct Running {
    std::unique_ptr<Turn> turn;
    Time since;
    Job job;
    bool foreground = false;
    /// How often paused turns had been resumed when it began.
    std::int64_t resumptions = 0;
    /// It has been resumed so often that it runs with no other turn until it makes progress.
    bool alone = false;
    /// Set when a budget cut it off: the latest of its session's rows at that time.
    std::optional<std::int64_t> paused_at;
  };
  using Stopped = std::function<void(store::Transaction&, const std::string& session)>;

  Runner(Scope& scope, const config::Live& config, TurnServices& services);

  /// Takes up what an earlier run left, then whatever is added.
  void start();
  /// Starts waiting turns, as after a reload that raised the limit.
  void dispatch();
  /// Tries again the turns that a budget has paused. A new wake does the same for its own session.
  void resume_paused();
  [[nodiscard]] bool is_paused(std::string_view session) const { return paused_.contains(session); }
  /// Ends a session's running turn, or else its waiting one. False when it has neither.
  bool stop(store::Transaction& tx, const std::string& session);
  struct Stoppage {
    bool here = false;  ///< A turn, or a session that was waiting.
    std::vector<work::Work> beneath;
  };
  /// Stops the sessions of this work, and cancels all that it has started elsewhere. Whoever gave those sessions their
  /// work hears of it as of any stopped turn. Requests that wait for their turn still run.
  Stoppage stop_work(store::Transaction& tx, std::vector<work::Work> here, std::string_view why);
  /// The same for what was begun in a thread, and in `session` within the thread's conversation.
  Stoppage stop_thread(store::Transaction& tx, const chat::Address& thread, const std::string& session);
  /// Runs inside stop(), whether or not a turn was running: the place to end a session's commands and children.
  void on_stop(Stopped listener) { stop_listeners_.push_back(std::move(listener)); }
  /// Starts nothing more, gives running turns this long, and leaves the rest to resume at the next start.
  Task<> drain(Duration limit);

  [[nodiscard]] const std::map<std::string, Running, std::less<>>& running() const { return running_; }

 private:
  void added(const queue::Wake& wake);
  void enqueue(const std::string& session);
  void enqueue(const std::string& session, bool foreground);
  /// The queue whose first session may start now; null for neither.
  [[nodiscard]] std::deque<std::string>* next_queue(int limit);
  void interrupt(const work::Work& cancelled);
  void clear_of_suspicion(Running& running);
  Task<> supervise(Running& running);
  Task<> work(Running& running);
  Task<queue::Ending> count_recovery(const Turn& turn);

  Scope& scope_;
  const config::Live& config_;
  TurnServices& services_;
  std::map<std::string, Running, std::less<>> running_;
  /// Sessions that are ready for a turn: those for which a person waits, and the rest.
  std::deque<std::string> foreground_;
  std::deque<std::string> background_;
  std::map<std::string, bool, std::less<>> queued_;  ///< All of those, and whether each is in the foreground.
  std::ptrdiff_t running_in_foreground_ = 0;
  std::int64_t resumptions_ = 0;
  /// Sessions that an earlier run left open, and sessions whose turn was cancelled in this one.
  std::set<std::string, std::less<>> inherited_;
  std::set<std::string, std::less<>> interrupted_;
  std::set<std::string, std::less<>> paused_;
  std::vector<Stopped> stop_listeners_;
  Signal turn_ended_;
  bool started_ = false;
  bool one_runs_alone_ = false;
};

/// /new, /reset, /stop, /status, /model and /compact.
void add_session_commands(intake::Commands& commands, const config::Live& config, queue::Inbox& inbox, Runner& runner,
                          model::Client& models);

}  // namespace crewd::agent
