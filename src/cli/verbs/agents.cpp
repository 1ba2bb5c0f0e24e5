// crewd agents list, add, rename and remove
#include "crewd/base/text.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/setup/common.hpp"
#include "crewd/setup/roster.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"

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

Outcome preview_change(const Call& call) {
  CREWD_TRY(auto&& draft, setup::open_draft(call));
  const std::string id = lower(call.text("id"));
  CREWD_TRY(call.has("new-id") ? setup::draft_rename(draft, id, lower(call.text("new-id")))
                               : setup::draft_dismissal(draft, id));
  return setup::finish_draft(call, draft);
}

Task<Outcome> change_agent(const Call& call) {
  if (call.has("--dry-run")) co_return preview_change(call);
  const Json body{{"id", call.text("id")}, {"to", call.text("new-id")}};
  const std::string path = call.has("new-id") ? "agents/rename" : "agents/remove";
  CREWD_CO_TRY(const auto& answer, co_await change_state(call, path, body));
  for (const std::string& note : texts_at(answer, "notes")) print(terminal::printable(note) + "\n");
  co_return Outcome();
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
                   change_agent});
  verbs.push_back({"agents remove",
                   "Remove an agent, and end its tasks and jobs. Its workspace stays",
                   {id, setup::dry_run_option()},
                   change_agent,
                   "delete"});
}

}  // namespace crewd::cli
