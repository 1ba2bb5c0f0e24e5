#include "crewd/setup/common.hpp"

#include "crewd/config/paths.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/review/diff.hpp"
#include "crewd/terminal/output.hpp"

namespace crewd::setup {

Option dry_run_option() { return {"--dry-run", "Show the difference, and change nothing"}; }

Result<config::Draft, terminal::Exit> open_draft(const terminal::Call& call) {
  auto draft = config::Draft::open(call.paths, call.environment);
  if (!draft) return terminal::exit_with(terminal::Exit::Code::bad_config, draft.error().message);
  return std::move(*draft);
}

void print_diff(const config::Draft& draft) {
  std::string file;
  for (const config::Draft::Step& step : draft.steps()) {
    if (std::exchange(file, step.file) != step.file)
      terminal::print(fmt::format("--- {0}\n+++ {0}\n", file), terminal::Style::strong);
    terminal::print(step.before == step.after ? step.summary + "\n" : review::unified_diff(step.before, step.after));
  }
}

terminal::Outcome finish_draft(const terminal::Call& call, const config::Draft& draft) {
  const auto checked = draft.check();
  if (!checked) return fail("{} Nothing was changed.", checked.error().message);
  for (const std::string& warning : checked->new_warnings)
    terminal::print_aside("warning: " + warning + "\n", terminal::Style::warning);
  if (draft.steps().empty()) terminal::print("It is set that way already.\n");
  if (call.has("--dry-run")) {
    print_diff(draft);
    return {};
  }
  CREWD_TRY(draft.save());
  for (const config::Draft::Step& step : draft.steps())
    terminal::print(fmt::format("{}: {}\n", step.file, step.summary));
  return {};
}

}  // namespace crewd::setup
