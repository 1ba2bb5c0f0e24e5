#include "threads.hpp"

#include "crewd/agent/places.hpp"

#include "../records/rows.hpp"
#include "folders.hpp"

namespace crewd::board {

std::string host_agent(const config::Snapshot& config) {
  for (const auto& [id, seat] : config.board->members) {
    if (seat.role == Role::planner) return id;
  }
  return config.default_agent.empty() && !config.agents.empty() ? config.agents.front().id : config.default_agent;
}

void Threads::open(store::Transaction& tx, MainTask& task, work::Id asked, const chat::Address& near) {
  const auto config = config_.get();
  const std::string host = host_agent(*config);
  const auto place = agent::workplace_for(tx, audiences_, *config, host, asked, near);
  task.thread = place.where;
  task.posting = !task.thread.conversation.empty();
  if (!task.posting) return;
  outbox_.add(tx, {.key = std::string(task_prefix) + task.id,
                   .to = task.thread,
                   .text = fmt::format("Board task `{}`: **{}**\n{}", short_id(task.id), task.name,
                                       excerpt(task.description, 1000)) +
                           place.note,
                   .agent = host,
                   .hands_over = false});
}

void Threads::post(store::Transaction& tx, std::string_view task, std::string text) {
  const auto found = find_task(tx.db(), task);
  if (!found || found->thread.conversation.empty()) return;
  outbox_.add(tx, {.key = "board-post:" + random_id(), .to = found->thread, .text = std::move(text), .notice = true});
}

void Threads::announce(store::Transaction& tx, std::string_view task, config::BoardEvent event, std::string text) {
  if (config_.get()->board->events.contains(event)) post(tx, task, std::move(text));
}

}  // namespace crewd::board
