// Recorder: takes snapshots around turns, and files each change under whoever made it. A turn's first call that can
// change a folder waits for one; the last is taken after the turn has ended. Use from the event loop only.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "crewd/base/async.hpp"

#include "snapshot.hpp"

namespace crewd::undo {

/// An author who may be changing a folder.
struct Writing {
  Author author;
  Watched folder;
  /// When it ran nothing, so that a file which was saved then is someone else's. The last may have no end yet.
  std::vector<std::pair<Time, Time>> pauses;
  bool has_run = true;  ///< Since the last snapshot.
  bool has_ended = false;

  [[nodiscard]] bool is_paused() const { return !pauses.empty() && pauses.back().second == Time::max(); }
  [[nodiscard]] bool may_have_made(const Change& change) const;
};

/// Takes a snapshot and files its changes. It blocks.
[[nodiscard]] Result<Snapshot> record_changes(const Store& store, const Watched& folder,
                                              const std::vector<Writing>& writers, Time now,
                                              const std::atomic<bool>& stop);

class Recorder {
 public:
  using Work = std::function<void(const std::atomic<bool>& stop)>;

  /// `own` is the gateway's own folder.
  Recorder(Scope& scope, Clock& clock, const fs::path& own)
      : scope_(scope), clock_(clock), home_(own / "undo"), open_(own / "undo-open") {}

  /// Closes the records of turns that the last run of the gateway left open. Only its first call counts.
  void recover();
  /// Before a call. Cancelling it does not wait for the snapshot.
  Task<Result<>> begin(Author author, Watched folder);
  /// After a call that left nothing running.
  void pause(std::string_view id);
  void end(std::string_view id);

  /// The turns that are still at work, once those that have ended are recorded.
  Task<std::vector<Author>> at_work();
  /// Runs blocking work while nothing else uses the store.
  Task<> with_store(Store store, Work work);
  /// Keeps all stores within their limits. False when there are none.
  Task<bool> sweep();

  [[nodiscard]] const fs::path& home() const { return home_; }

 private:
  Task<> open(Author author, bool is_new, std::shared_ptr<Result<>> outcome);
  Task<> close(Author author);
  /// The caller holds the store.
  Task<Result<>> settle(Store store, Watched folder);
  Task<> lock(const Store& store);
  void unlock(const Store& store);
  [[nodiscard]] std::list<Writing>::iterator find(const Author& author);
  [[nodiscard]] fs::path note_of(const Author& author) const;

  Scope& scope_;
  Clock& clock_;
  fs::path home_;
  fs::path open_;  ///< A note of each Writing, for after a crash.
  std::list<Writing> writing_;
  std::set<fs::path> locked_;
  bool recovered_ = false;
  std::uint64_t added_since_sweep_ = 0;
  Signal changed_;
};

}  // namespace crewd::undo
