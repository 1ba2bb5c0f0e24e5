// Gaps: for each account, the time during which it may have missed messages.
//
// An account's row says until when it has heard everything, and moves on only while no gap is open. So a crash needs
// no record of its own: the next start finds the gap there. Replies in older threads take long to find, so the row
// keeps a time of their own while they are being looked for.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "crewd/chat/channel.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::intake {

class Gaps {
 public:
  struct Gap {
    Time from;
    /// Changes whenever more may have been missed, which makes the scan so far insufficient.
    int round = 0;
    /// As `from`, for replies in older threads. It is earlier if the search for them has been cut off before.
    Time older_from;
    bool recent_read = false;  ///< Only such replies can still be missing.
  };

  Gaps(Clock& clock, store::Writer& writer, const chat::Channels& channels)
      : clock_(clock), writer_(writer), channels_(channels) {}

  /// Opens the gap since the last run. A first start records "now", so that nothing old is answered.
  Task<> begin(std::string account);
  /// The gap reaches back to `since`, or further if the account's row or a gap that is still open does.
  void open(const std::string& account, Time since);
  /// A conversation or a thread has been read up to the present, in this round.
  void mark_read(const chat::Address& where, int round);
  /// As close(), but for the replies in older threads.
  Task<> close_recent(std::string account, Gap gap, Time scanned_at);
  /// Everything up to `scanned_at` has been accepted. The gap stays open if the round has changed.
  Task<> close(std::string account, int round, Time scanned_at);

  [[nodiscard]] std::optional<Gap> find(std::string_view account) const;
  /// Whether messages of this thread may still be missing.
  [[nodiscard]] bool covers(const chat::Address& thread) const;
  /// Whether another gateway had the account then, and whether that one was stopping.
  [[nodiscard]] bool is_before_takeover(std::string_view account, Time time) const;
  [[nodiscard]] bool is_during_takeover(std::string_view account, Time time) const;

  /// Moves the rows on now and then, which keeps the next scan short. Runs until cancelled.
  Task<> keep_time();

 private:
  struct Open : Gap {
    std::set<chat::Address> read;
  };

  void heard_until(store::Transaction& tx, const std::string& account, Time time) const;

  Clock& clock_;
  store::Writer& writer_;
  const chat::Channels& channels_;
  std::map<std::string, Open, std::less<>> open_;
  int rounds_ = 0;
};

}  // namespace crewd::intake
