// Overview: the crew's work as `task list` and `task search` show it to a turn. Use from the event loop only.
#pragma once

#include "crewd/crew/protocol.hpp"

namespace crewd::crew {

class Overview {
 public:
  explicit Overview(work::Audiences& audiences) : audiences_(audiences) {}

  Protocol::WaitingSource waiting;

  /// What waits for a person, what is under way, and what has closed lately.
  [[nodiscard]] std::string list(store::Transaction& tx, const agent::Turn& turn) const;
  [[nodiscard]] Result<std::string> search(store::Transaction& tx, const agent::Turn& turn,
                                           std::string_view query) const;

 private:
  [[nodiscard]] bool may_see(store::Transaction& tx, const agent::Turn& turn, const chat::Address& thread) const;
  [[nodiscard]] bool may_see(store::Transaction& tx, const agent::Turn& turn, const TaskRecord& task) const;

  work::Audiences& audiences_;
};

}  // namespace crewd::crew
