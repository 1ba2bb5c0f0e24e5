// Taking in another board's records, with their own ids and times. Nobody is woken by that: each open task is taken up
// when the gateway next runs.
#pragma once

#include <map>
#include <vector>

#include "crewd/board/entities.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/queue/timers.hpp"

namespace crewd::board {

/// An outside agent. Its score is what it starts with, before its rewards.
struct KeyHolder : Member {
  std::string key_hash;
};

struct Rule {
  std::string id;  ///< Of its task or sub-task; empty for the global one.
  std::string content;
};

/// Each list is oldest first. A member, task, sub-task or rule takes the place of one with the same id.
struct Arrivals {
  std::vector<KeyHolder> members;
  std::vector<MainTask> tasks;
  std::vector<Module> modules;
  std::vector<SubTask> sub_tasks;
  std::vector<Review> reviews;
  std::vector<Reward> rewards;
  std::vector<Log> logs;
  std::vector<Rule> rules;
};

/// A task or sub-task with no `folder` of its own name is given one.
void take_in(store::Transaction& tx, queue::Timers& timers, const config::Snapshot& config, const Arrivals& arrivals);

[[nodiscard]] std::string digest_of_key(std::string_view key);
[[nodiscard]] std::optional<KeyHolder> find_key_holder(store::Database& db, std::string_view id);
/// Whether one of the crew's agents has a duty on this task or sub-task.
[[nodiscard]] bool is_in_hand(store::Database& db, std::string_view id);

}  // namespace crewd::board
