// When a request's status message is posted, and when it is edited. Use from the event loop only.
#pragma once

#include <map>

#include "crewd/chat/history.hpp"
#include "crewd/chat/language.hpp"
#include "crewd/progress/outline.hpp"
#include "crewd/queue/outbox.hpp"
#include "crewd/work/audience.hpp"

#include "records.hpp"

namespace crewd::progress {

/// Work that ends sooner than this gets no status message: with colleagues, and without.
inline constexpr Duration brief_with_colleagues = 2s;
inline constexpr Duration brief_alone = 30s;

class StatusMessages {
 public:
  StatusMessages(const queue::Inbox& inbox, const chat::History& history, queue::Outbox& outbox,
                 work::Audiences& audiences)
      : inbox_(inbox), history_(history), outbox_(outbox), audiences_(audiences) {}

  /// Returns when to look again, if time alone will change anything.
  std::optional<Time> update(store::Transaction& tx, Followed followed, const Outline& outline);

  /// The latest step of each running turn, by session. After a restart a part only reads "working" until its next.
  std::map<std::string, std::string, std::less<>> steps;

 private:
  /// The first reply, as it now reads, if the status goes at its foot and not in a message of its own.
  [[nodiscard]] std::optional<queue::OutboxRow> host_of(const work::Work& root) const;
  [[nodiscard]] bool expects_host(const Outline& outline) const;
  void post(store::Transaction& tx, Followed& followed, queue::Outgoing status,
            const std::optional<queue::OutboxRow>& host);

  const queue::Inbox& inbox_;
  const chat::History& history_;
  queue::Outbox& outbox_;
  work::Audiences& audiences_;
};

}  // namespace crewd::progress
