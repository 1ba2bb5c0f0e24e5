#include "threads.hpp"

#include "crewd/agent/places.hpp"
#include "crewd/phrases/cause.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/tools/results.hpp"

#include "../records/rows.hpp"
#include "duties.hpp"
#include "folders.hpp"

namespace crewd::board {
namespace {

/// Empty for a round that the schedule began.
work::Work request_for_round(store::Database& db, const MainTask& task) {
  const work::Work own = work::find_named(db, std::string(work_prefix) + task.id).value();
  if (task.round > 1) return work::origin_of(db, to_integer(own.data).value_or(0));
  const auto requests = work::requests_behind(db, own.id);
  return requests.empty() ? work::Work{} : std::ranges::min(requests, {}, &work::Work::id);
}

}  // namespace

void note_who_runs(store::Transaction& tx, const MainTask& task, work::Id asked) {
  work::Work own = work::find_named(tx.db(), std::string(work_prefix) + task.id).value();
  own.data = std::to_string(asked);
  work::save(tx, std::move(own));
}

std::string host_agent(const config::Snapshot& config) {
  for (const auto& [id, seat] : config.board->members) {
    if (seat.role == Role::planner) return id;
  }
  return config.default_agent.empty() && !config.agents.empty() ? config.agents.front().id : config.default_agent;
}

chat::Language language_of(const MainTask& task) { return chat::language_of(task.name + "\n" + task.description); }

void Threads::open(store::Transaction& tx, MainTask& task, work::Id asked, const chat::Address& near) {
  const auto config = config_.get();
  const std::string host = host_agent(*config);
  const auto place = agent::workplace_for(tx, audiences_, *config, host, asked, near);
  task.thread = place.where;
  task.posting = !task.thread.conversation.empty();
  if (!task.posting) return;
  outbox_.add(tx, {.key = std::string(task_prefix) + task.id,
                   .to = task.thread,
                   .text = phrases::board_task(language_of(task), short_id(task.id), task.name) + "\n" +
                           excerpt(task.description, 1000) + place.note,
                   .agent = host,
                   .hands_over = false});
}

void Threads::post(store::Transaction& tx, std::string_view task, std::string text) {
  const auto found = find_task(tx.db(), task);
  if (!found || found->thread.conversation.empty()) return;
  outbox_.add(tx, {.key = "board-post:" + random_id(),
                   .to = found->thread,
                   .text = phrases::retell(language_of(*found), std::move(text)),
                   .notice = true});
}

void Threads::call(store::Transaction& tx, std::string_view task, std::string_view text) {
  const chat::Address thread = find_task(tx.db(), task).value().thread;
  if (!thread.conversation.empty()) post(tx, task, queue::mention_owners(tx.db(), *config_.get(), thread).append(text));
}

void Threads::deliver(store::Transaction& tx, const MainTask& task, std::string_view headline, const Results& results) {
  const auto send = [&](const chat::Address& to, std::string text) {
    const queue::Outgoing post{.key = "board-post:" + random_id(), .to = to, .text = std::move(text), .notice = true};
    outbox_.add(tx, post);
    for (const fs::path& file : results.files)
      outbox_.add(tx, tools::result_upload(post, folder_path(*config_.get()->board, task.folder), file));
  };
  if (task.thread.conversation.empty()) return;
  send(task.thread, std::string(headline) + results.text);
  const work::Work asked = results.text.empty() ? work::Work{} : request_for_round(tx.db(), task);
  if (!asked.by_person || asked.thread.conversation.empty()) return;
  const bool is_there =
      asked.thread.conversation == task.thread.conversation && asked.thread.thread == task.thread.thread;
  if (is_there || !audiences_.may_pass(tx, task.thread, asked.thread)) return;
  send(asked.thread, work::mention_of(asked) + phrases::board_result(language_of(task), task.name) + results.text);
}

void Threads::announce(store::Transaction& tx, std::string_view task, config::BoardEvent event, std::string text) {
  if (config_.get()->board->events.contains(event)) post(tx, task, std::move(text));
}

}  // namespace crewd::board
