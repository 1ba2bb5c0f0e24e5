#include "crewd/importer/import.hpp"

#include "crewd/config/key_copies.hpp"
#include "crewd/config/lock.hpp"
#include "crewd/intake/takeover.hpp"
#include "crewd/terminal/output.hpp"
#include "crewd/terminal/read_config.hpp"

#include "parts.hpp"

namespace crewd::importer {
namespace {

void print_tally(std::string_view label, const Tally& tally) {
  terminal::print_field(label, fmt::format("{} new, {} already here", tally.added, tally.present));
}

Task<terminal::Outcome> import_everything(const terminal::Call& call, std::shared_ptr<const config::Snapshot> config,
                                          Destination& to, std::optional<Time> swap_began) {
  workbench::Needs needs(*config);
  const TranscriptTally transcripts = co_await import_transcripts(*config, to, needs);
  const Tally jobs = co_await import_jobs(config, to, needs, swap_began ? Pass::last : Pass::first);
  const Tally pairings = co_await import_pairings(*config, to);
  CREWD_CO_TRY(const auto& keys, config::copy_stored_keys(*config, to.dry_run()));
  if (swap_began) {
    co_await to.commit([&](store::Transaction& tx) { intake::take_over_accounts(tx, *config, *swap_began); });
    co_return terminal::Outcome();
  }
  for (const std::string& reason : keys.left_out) to.report("API keys", reason);
  // Their senders would go on posting, to nobody.
  for (const config::Diagnostic& warning : config->warnings) {
    if (warning.source.path.starts_with("hooks.")) to.report("hooks", config::describe(warning));
  }

  print_tally("Sessions", transcripts.sessions);
  print_tally("Messages", transcripts.messages);
  print_tally("Cron jobs", jobs);
  print_tally("Pairings", pairings);
  print_tally("API keys", {keys.copied, keys.unchanged});
  if (to.reported() > 0)
    terminal::print_field("Warnings", fmt::format("{}, above", to.reported()), terminal::Style::warning);

  offer_skills(call, *config);
  co_await offer_permissions(call, to, needs);
  CREWD_CO_TRY(offer_unrestricted_exec(call, *config));
  if (to.dry_run()) terminal::print("\nThis was a dry run: nothing was changed.\n");
  co_return terminal::Outcome();
}

Task<terminal::Outcome> open_and_import(const terminal::Call& call, std::span<const store::Schema> schemas,
                                        std::optional<Time> swap_began) {
  CREWD_CO_TRY(const auto& config, terminal::read_config(call));
  if (call.has("--dry-run")) {
    CREWD_CO_TRY(const auto& known, store::Database::open_to_read(call.paths.database(), schemas));
    const auto scratch = store::Database::open(":memory:", schemas);
    Destination to(*known, *scratch.value());
    co_return co_await import_everything(call, config, to, swap_began);
  }
  const auto lock = config::lock_stopped_state(call.paths);
  if (!lock) co_return std::unexpected(lock.error());
  CREWD_CO_TRY(const auto& db, store::Database::open(call.paths.database(), schemas));
  Destination to(*db, *db);
  co_return co_await import_everything(call, config, to, swap_began);
}

}  // namespace

std::vector<Option> import_options() {
  return {{"--dry-run", "Say what would be done, and change nothing"},
          {"--yes", "Accept the proposed folders, standing rules and skills"},
          {"--keep-unrestricted-exec", "Run commands outside the sandbox, as OpenClaw does"}};
}

Task<terminal::Outcome> import_openclaw(const terminal::Call& call, std::span<const store::Schema> schemas) {
  return open_and_import(call, schemas, std::nullopt);
}

Task<terminal::Outcome> import_latest(const terminal::Call& call, std::span<const store::Schema> schemas,
                                      Time swap_began) {
  return open_and_import(call, schemas, swap_began);
}

}  // namespace crewd::importer
