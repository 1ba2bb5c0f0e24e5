#include "crewd/importer/openmoss.hpp"

#include "crewd/board/records.hpp"
#include "crewd/config/lock.hpp"
#include "crewd/terminal/output.hpp"
#include "crewd/terminal/read_config.hpp"

#include "merge.hpp"

namespace crewd::importer {
namespace {

using terminal::print;

/// The files come first: a repeat after a failure finds them to be the same.
Task<Result<>> store_merge(store::Database& db, const config::Snapshot& config, const moss::Merge& merge) {
  for (const moss::Prompt& prompt : merge.prompts) {
    CREWD_CO_TRY(write_file(file_of(prompt, config), prompt.content));
  }
  Destination to(db, db);
  queue::Timers timers(system_clock(), to.writer());
  co_return co_await to.writer().try_commit([&](store::Transaction& tx) {
    board::take_in(tx, timers, config, merge.records);
    for (const auto& [key, value] : merge.fingerprints) to.record(tx, Brought::board_record, key, value);
  });
}

void print_counts(const moss::Merge& merge, const moss::Warnings& warnings) {
  for (const moss::Count& count : merge.counts) {
    const std::string changed = count.changed == 0 ? "" : fmt::format("{} changed, ", count.changed);
    terminal::print_field(count.label, fmt::format("{} new, {}{} already here", count.added, changed, count.present));
  }
  if (!warnings.empty()) print("\n");
  for (const std::string& warning : warnings) print(warning + "\n", terminal::Style::warning);
}

void print_next_steps(const moss::Installation& from, const config::Snapshot& config, const moss::Merge& merge) {
  print(
      fmt::format("\nAgents keep their keys. Stop OpenMOSS, start the gateway, and set BASE_URL in each task-cli.py "
                  "to the gateway's address, such as http://127.0.0.1:{}.\n",
                  config.listener.port));
  print("For one that now runs in crewd, add it to board.members, and run `crewd board hand-over NAME AGENT`.\n");
  if (!config.board->members.empty()) print("The crew's own members will take up unassigned work and reviews.\n");
  if (std::ranges::any_of(merge.records.tasks, [](const auto& task) { return task.by_planner && task.running(); }))
    print("Planners go on making the rounds of recurring tasks, until `crewd board set-schedule ID CRON`.\n");
  std::error_code absent;
  const fs::path workspace = (from.folder / from.workspace).lexically_normal();
  if (!from.workspace.empty() && !fs::equivalent(workspace, config.board->root, absent)) {
    print(
        fmt::format("Deliverables stay in {}. To have the crew and the console use them, set board.root to that "
                    "folder in crewd.json, and repeat the import.\n",
                    workspace.string()));
  }
  if (!merge.prompts.empty()) {
    print(
        fmt::format("Prompts are in {}, for the `specialisation` of a member. First take out their steps for "
                    "task-cli.py.\n",
                    file_of(merge.prompts.front(), config).parent_path().string()));
  }
  if (from.open_to_registration && config.board->registration_token.empty())
    print("New agents cannot register until you set board.registrationToken.\n");
}

}  // namespace

Task<terminal::Outcome> import_openmoss(const terminal::Call& call, std::span<const store::Schema> schemas) {
  const bool dry_run = call.has("--dry-run");
  CREWD_CO_TRY(const auto& config, terminal::read_config(call));
  CREWD_CO_TRY(const auto& from, moss::find_installation(call.text("folder").empty() ? "." : call.text("folder")));
  const auto lock = dry_run ? Result<Descriptor>() : config::lock_stopped_state(call.paths);
  if (!lock) co_return std::unexpected(lock.error());
  moss::Warnings warnings;
  CREWD_CO_TRY(auto&& records, read_records(from, warnings));
  CREWD_CO_TRY(const auto& db, dry_run ? store::Database::open_to_read(call.paths.database(), schemas)
                                       : store::Database::open(call.paths.database(), schemas));
  const std::string default_rule = board::rule_of(*store::Database::open(":memory:", schemas).value(), "");
  const moss::Merge merge =
      moss::merge(std::move(records), read_prompts(from, warnings), *db, *config, default_rule, warnings);
  if (!dry_run) {
    CREWD_CO_TRY(co_await store_merge(*db, *config, merge));
  }

  terminal::print_field("From", from.database.string());
  print_counts(merge, warnings);
  print_next_steps(from, *config, merge);
  if (dry_run) print("\nThis was a dry run: nothing was changed.\n");
  co_return terminal::Outcome();
}

}  // namespace crewd::importer
