// The board in words, for models and for people. Each text has a bounded size.
#pragma once

#include <functional>

#include "crewd/board/entities.hpp"
#include "crewd/chat/language.hpp"
#include "crewd/store/database.hpp"

namespace crewd::board {

/// The active members, most points first.
[[nodiscard]] std::string team_text(store::Database& db, chat::Language in = chat::Language::english);
/// The task, with a line for each sub-task of its current round.
[[nodiscard]] std::string task_text(store::Database& db, const config::Board& settings, const MainTask& task,
                                    chat::Language in = chat::Language::english);
/// The sub-task, with its inputs' folders and deliveries, its reviews and its latest logs.
[[nodiscard]] std::string sub_task_text(store::Database& db, const config::Board& settings, const SubTask& sub,
                                        chat::Language in = chat::Language::english);
/// Whether the reader may see a task with this thread, as work::Audiences answers. Unset, they see all.
using ThreadCheck = std::function<Result<>(const chat::Address&)>;
/// Either of those, by an id or its start; for an empty id, the latest tasks and the team.
[[nodiscard]] Result<std::string> show(store::Database& db, const config::Board& settings, std::string_view id,
                                       const ThreadCheck& may_see = {}, chat::Language in = chat::Language::english);

/// All that a member needs for one piece of work: the rules, its rank and reflections, and the work. Ids may be empty.
[[nodiscard]] std::string briefing(store::Database& db, const config::Board& settings, const Member& member,
                                   std::string_view task, std::string_view sub_task);

struct Work {
  std::string task;
  std::string sub_task;
};

/// What waits for an outside member, by its role.
[[nodiscard]] std::optional<Work> work_for(store::Database& db, const Member& member);

}  // namespace crewd::board
