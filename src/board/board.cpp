#include "crewd/board/board.hpp"

#include "actions/request.hpp"
#include "agents/board_observer.hpp"
#include "agents/tool.hpp"

namespace crewd::board {
namespace {

/// The crew's members whose rows differ from the config, as they should be.
std::vector<Member> changed_members(store::Database& db, const config::Snapshot& config) {
  const std::vector<Member> known = leaderboard(db);
  std::vector<Member> changed;
  for (Member member : known) {
    if (member.outside || member.standing == Standing::disabled || config.board->members.contains(member.id)) continue;
    member.standing = Standing::disabled;
    changed.push_back(std::move(member));
  }
  for (const auto& [id, seat] : config.board->members) {
    Member wanted{.id = id, .name = config.find_agent(id)->name, .role = seat.role, .description = seat.specialisation};
    const auto row = std::ranges::find(known, id, &Member::id);
    if (row == known.end() || !row->serves_as(wanted.role) || row->name != wanted.name ||
        row->description != wanted.description) {
      changed.push_back(std::move(wanted));
    }
  }
  return changed;
}

/// The task that an action's entity belongs to; empty for none.
std::string task_behind(store::Database& db, const Json& entity) {
  for (const char* field : {"task_id", "sub_task_id", "id"}) {
    const std::string& id = text_at(entity, field);
    if (find_task(db, id)) return id;
    if (const auto sub = find_sub_task(db, id)) return sub->task;
  }
  return {};
}

}  // namespace

struct Board::Parts : Needs {
  store::Database& db = writer.db();
  Threads threads{config, outbox, audiences};
  Duties duties{config, inbox, tree, crew_tasks};
  Flow flow{config, timers, threads, duties};
  Dispatcher dispatcher{config, flow, threads, duties};
  BoardObserver observer{db, inbox, duties, dispatcher};

  void enrol(store::Transaction& tx) {
    for (const Member& member : changed_members(db, *config.get())) {
      const auto before = find_member(db, member.id);
      write(tx, member);
      if (before && !member.serves_as(before->role)) flow.relieve(tx, *before);
    }
  }

  void thread_posted(store::Transaction& tx, const queue::OutboxRow& post) {
    MainTask task = find_task(db, post.key.substr(task_prefix.size())).value();
    task.posting = false;
    task.thread.thread = post.message;
    if (post.message.empty()) task.thread = {};
    flow.save(tx, task);
    dispatcher.settle(tx);
  }

  /// A task is also cancelled from the list of the crew's tasks, and with the work that made it.
  void work_cancelled(store::Transaction& tx, const work::Work& cancelled) {
    auto task = find_task(db, cancelled.key.substr(work_prefix.size()));
    if (task && flow.set_status(tx, *task, TaskStatus::cancelled)) dispatcher.settle(tx);
  }
};

Board::Board(const Needs& needs) : parts_(std::make_unique<Parts>(needs)) {
  Parts& parts = *parts_;
  for (const Role role : {Role::planner, Role::executor, Role::reviewer, Role::patrol}) {
    needs.tools.add(make_board_tool(*this, role));
  }
  needs.outbox.on_settled([&parts](store::Transaction& tx, const queue::OutboxRow& post) {
    if (post.key.starts_with(task_prefix)) parts.thread_posted(tx, post);
  });
  needs.tree.on_cancelled([&parts](store::Transaction& tx, const work::Work& cancelled, std::string_view /*why*/) {
    if (cancelled.kind == work::Kind::board_task) parts.work_cancelled(tx, cancelled);
  });
  needs.timers.on(patrol_timer, [&parts](store::Transaction& tx, const queue::Timer& timer) {
    parts.flow.check(tx, find_sub_task(parts.db, timer.key).value(), Duration(to_integer(timer.data).value()));
    parts.dispatcher.settle(tx);
  });
  needs.timers.on(arrival_timer, [&parts](store::Transaction& tx, const queue::Timer& timer) {
    parts.flow.take_up(tx, find_task(parts.db, timer.key).value());
    parts.dispatcher.settle(tx);
  });
  needs.timers.on(round_timer, [&parts](store::Transaction& tx, const queue::Timer& timer) {
    parts.flow.start_round(tx, find_task(parts.db, timer.key).value());
    parts.dispatcher.settle(tx);
  });
}

Board::~Board() = default;

agent::TurnObserver& Board::observer() { return parts_->observer; }

void Board::share_folders(permissions::Boundaries& boundaries) {
  boundaries.extend([this](const agent::Turn& turn, permissions::Boundary& boundary) {
    parts_->observer.open_folders(turn, boundary);
  });
}

void Board::add_commands(intake::Commands& commands) { commands.add(board_command(*this, parts_->config)); }

Task<> Board::follow_config() {
  if (changed_members(parts_->db, *parts_->config.get()).empty()) co_return;
  co_await parts_->writer.commit([this](store::Transaction& tx) {
    parts_->enrol(tx);
    parts_->dispatcher.settle(tx);
  });
}

Task<> Board::follow_clock(Time now) {
  if (parts_->flow.misplanned(parts_->db, now).empty()) co_return;
  co_await parts_->writer.commit([this](store::Transaction& tx) {
    for (MainTask& task : parts_->flow.misplanned(tx.db(), tx.now())) {
      parts_->timers.set(tx, {.kind = round_timer, .key = task.id, .due = *task.next_round_at});
      parts_->flow.save(tx, task);
    }
  });
}

Result<Json> Board::perform(store::Transaction& tx, const Actor& actor, std::string_view action,
                            const Json& arguments) {
  CREWD_TRY(permits(actor, action));
  const auto config = parts_->config.get();
  Result<Json> result;
  tx.attempt([&] {
    // The command line changes a board whose gateway may never have started.
    if (!actor.member) parts_->enrol(tx);
    result = run_action(action, {tx, parts_->flow, *config, actor, arguments});
    if (!result) return false;
    if (actor.work != 0 && adds_words(action, arguments))
      Duties::share(tx, actor.work, task_behind(tx.db(), *result), text_at(*result, "agent_id"));
    parts_->dispatcher.settle(tx, actor.session);
    return true;
  });
  return result;
}

work::Audiences& Board::audiences() { return parts_->audiences; }

Signal& Board::changed() { return parts_->dispatcher.changed; }

}  // namespace crewd::board
