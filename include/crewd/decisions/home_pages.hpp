// Shows the decision queue on the home page of each owner who has opened theirs since the start, and keeps it current.
// Until one has, it does nothing. Use from the event loop only.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "crewd/chat/channel.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/decisions/decisions.hpp"
#include "crewd/queue/outbox.hpp"

namespace crewd::decisions {

/// Only what can be answered through `account` has buttons.
[[nodiscard]] chat::Home home_page(const std::vector<Decision>& decisions, std::string_view account);

class HomePages {
 public:
  HomePages(Scope& scope, Clock& clock, store::Database& db, const config::Live& config, chat::Channels& channels,
            queue::Outbox& outbox, crew::Tasks& tasks);

  /// The queue, or who is an owner, may have changed.
  void refresh();

 private:
  using Viewer = std::pair<std::string, std::string>;  ///< The account and the user.

  Task<> show(Viewer viewer, bool opened);
  Task<> refresh_soon();

  Scope& scope_;
  Clock& clock_;
  store::Database& db_;
  const config::Live& config_;
  const chat::Channels& channels_;
  /// What each owner was last shown.
  std::map<Viewer, std::vector<Decision>> shown_;
  bool refreshing_ = false;
};

}  // namespace crewd::decisions
