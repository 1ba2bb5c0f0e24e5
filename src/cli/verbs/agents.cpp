// crewd agents list, add, rename and remove
#include "crewd/app/duties.hpp"
#include "crewd/base/text.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/setup/common.hpp"
#include "crewd/setup/roster.hpp"
#include "crewd/terminal/prompt.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

setup::NewAgent new_agent_from(const Call& call) {
  setup::NewAgent agent{.id = call.text("id"),
                        .name = call.text("--name"),
                        .about = call.text("--about"),
                        .role = call.text("--role"),
                        .model = call.text("--model"),
                        .workspace = call.text("--workspace"),
                        .channel = call.text("--channel"),
                        .account = lower(call.text("--account"))};
  if (!agent.workspace.empty() && !agent.workspace.starts_with('~'))
    agent.workspace = std::filesystem::absolute(agent.workspace);
  if (!call.has("--from")) return agent;
  const std::string from = call.text("--from");
  agent.from.emplace();
  for (const std::string_view id : split(from, ',')) {
    if (!trim(id).empty() && id != "none") agent.from->emplace_back(trim(id));
  }
  return agent;
}

Task<Outcome> add_agent(const Call& call) {
  CREWD_CO_TRY(const auto& config, read_config(call));
  CREWD_CO_TRY(auto&& draft, setup::open_draft(call));
  const setup::NewAgent agent = new_agent_from(call);
  const auto http = platform::client_for_checks(*config);
  const auto notes = co_await setup::draft_new_agent(draft, agent, *http);
  if (!notes) co_return fail("{} Nothing was changed.", notes.error().message);
  if (!call.has("--dry-run")) {
    CREWD_CO_TRY(setup::make_workspace(draft, agent));
  }
  CREWD_CO_TRY(setup::finish_draft(call, draft));
  print("\n" + join(*notes, "\n") + "\n");
  co_return Outcome();
}

Task<Outcome> change_agent(const Call& call, std::string path, std::string to) {
  const Json body{{"id", call.text("id")}, {"to", to}};
  CREWD_CO_TRY(const auto& answer, co_await change_state(call, path, body));
  for (const std::string& note : texts_at(answer, "notes")) print(terminal::printable(note) + "\n");
  co_return Outcome();
}

Task<Outcome> rename_agent(const Call& call) {
  if (!call.has("--dry-run")) co_return co_await change_agent(call, "agents/rename", call.text("new-id"));
  CREWD_CO_TRY(auto&& draft, setup::open_draft(call));
  CREWD_CO_TRY(setup::draft_rename(draft, lower(call.text("id")), lower(call.text("new-id"))));
  co_return setup::finish_draft(call, draft);
}

/// Empty when the agent has no task and no job.
Result<std::string> fate_of_work(const Call& call, const std::string& id, const std::string& to) {
  CREWD_TRY(const auto& db, read_database(call));
  const app::Duties duties = app::duties_of(*db, id);
  std::string lines;
  for (const crew::TaskRecord& task : duties.tasks)
    lines += fmt::format("  the task \"{}\"\n", terminal::printable(task.title));
  for (const schedules::CronJob& job : duties.jobs)
    lines += fmt::format("  the job \"{}\"\n", terminal::printable(job.name));
  if (lines.empty()) return lines;
  return (to.empty() ? "These would end, unless --to names an agent to take them over:\n"
                     : fmt::format("These would go to {}:\n", to)) +
         lines;
}

Task<Outcome> remove_agent(const Call& call) {
  const std::string id = lower(trim(call.text("id")));
  const std::string to = lower(trim(call.text("--to")));
  const bool asks = to.empty() && terminal::is_interactive() && !call.has("--yes") && !call.has("--force");
  if (asks || call.has("--dry-run")) {
    CREWD_CO_TRY(auto&& draft, setup::open_draft(call));
    CREWD_CO_TRY(setup::draft_dismissal(draft, id, to));
    CREWD_CO_TRY(const auto& fate, fate_of_work(call, id, to));
    print(fate);
    if (call.has("--dry-run")) co_return setup::finish_draft(call, draft);
    if (!fate.empty() && !terminal::confirms("End them?")) co_return fail("nothing was changed.");
  }
  co_return co_await change_agent(call, "agents/remove", to);
}

}  // namespace

void add_agents_verbs(Verbs& verbs) {
  const Option id{"id", "The agent's id", Takes::text, true};
  verbs.push_back({.name = "agents", .summary = "Show and change the crew"});
  verbs.push_back(listing_verb(listings::agents()));
  verbs.push_back({"agents add",
                   "Add an agent, with its workspace and channel",
                   {id,
                    {"--channel", "Its channel, by id or name", Takes::text},
                    {"--about", "What it is for, as a sentence to it", Takes::text},
                    {"--from", "Who may delegate to it, such as cos,cto or none", Takes::text},
                    {"--role", "One of the crew's roles, or a new one", Takes::text},
                    {"--name", "The name that it posts under", Takes::text},
                    {"--model", "In place of the crew's", Takes::text},
                    {"--workspace", "Its folder, made if it is missing", Takes::text},
                    {"--account", "The bot whose channel it is (default: the first)", Takes::text},
                    setup::dry_run_option()},
                   add_agent});
  verbs.push_back({"agents rename",
                   "Give an agent another id, with its conversations, tasks and jobs",
                   {id, {"new-id", "Its new id", Takes::text, true}, setup::dry_run_option()},
                   rename_agent});
  verbs.push_back({"agents remove",
                   "Remove an agent, and end its tasks and jobs or hand them on. Its workspace stays",
                   {id,
                    {"--to", "The agent that takes over its channels, tasks and jobs", Takes::text},
                    {"--yes", "End them without asking"},
                    {"--force", "As --yes"},
                    setup::dry_run_option()},
                   remove_agent,
                   "delete"});
}

}  // namespace crewd::cli
