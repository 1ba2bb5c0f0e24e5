// The SQL of tasks that only this module needs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/crew/tasks.hpp"

namespace crewd::crew {

/// Returns the row's id.
std::int64_t write_task(store::Transaction& tx, const TaskRecord& task);
std::int64_t write_entry(store::Transaction& tx, const Closeout& closeout);
std::int64_t write_entry(store::Transaction& tx, const Checkpoint& checkpoint);

/// One that is under way there, whichever session or agent has it.
[[nodiscard]] std::optional<TaskRecord> task_in_thread(store::Database& db, const chat::Address& thread);
/// Those under way.
[[nodiscard]] std::vector<TaskRecord> tasks_of_work(store::Database& db, work::Id work);
[[nodiscard]] std::vector<std::string> agents_with_open_tasks(store::Database& db);
/// Latest first. Agents choose TIDs too, so several tasks may share one.
[[nodiscard]] std::vector<TaskRecord> tasks_with_tid(store::Database& db, std::string_view tid);
/// An agent's A, P and S tasks that are under way, oldest first.
[[nodiscard]] std::vector<TaskRecord> tasks_to_show(store::Database& db, std::string_view agent, int limit);
[[nodiscard]] bool has_had_tasks(store::Database& db, std::string_view agent);

}  // namespace crewd::crew
