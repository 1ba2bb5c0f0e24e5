// Once a day, old decisions, finished queue rows and closed approvals are deleted, a small batch to a commit.
// The audit trail is never pruned: it is the lasting record of what was done, and on whose authority.
#include "crewd/intake/records.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/permissions/grants.hpp"

#include "gateway/core.hpp"

namespace crewd::app {
namespace {

constexpr const char* prune_kind = "prune";
constexpr Duration between_prunes = 24h;
constexpr Duration between_batches = 20ms;

void prune_after(queue::Timers& timers, store::Transaction& tx, Duration wait) {
  timers.set(tx, {.kind = prune_kind, .due = tx.now() + wait});
}

void prune_batch(Core& core, store::Transaction& tx) {
  const Time before = tx.now() - core.config.get()->limits.keep_decisions;
  const bool more = intake::prune_decisions(tx, before) || core.inbox.prune(tx, before) ||
                    core.outbox.prune(tx, before) || permissions::prune_approvals(tx, before) ||
                    work::prune(tx, before);
  prune_after(core.timers, tx, more ? between_batches : between_prunes);
  if (more) return;
  permissions::prune_grants(tx);
  tx.after_commit([&core] {
    core.scope.spawn("pruning folders",
                     offload([paths = core.config.get()->paths] { permissions::prune_task_folders(paths); }));
  });
}

}  // namespace

void wire_pruning(Core& core) {
  core.timers.on(prune_kind, [&core](store::Transaction& tx, const queue::Timer&) { prune_batch(core, tx); });
  const auto plan = [&core] {
    core.scope.spawn("pruning", core.timers.ensure_within(prune_kind, between_prunes, between_prunes));
  };
  core.on_start.emplace_back(plan);
  core.timers.on_set_back(plan);
}

}  // namespace crewd::app
