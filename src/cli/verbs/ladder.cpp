// crewd approvals, grants, rules and audit
#include "crewd/base/text.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/permissions/inert.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Outcome list_approvals(const Call& call) {
  CREWD_TRY(const auto& db, read_database(call));
  const std::vector<permissions::PendingApproval> pending = permissions::pending_approvals(*db);
  // A table would cut the action short, and that is what is being judged.
  if (!call.has("--json") && !pending.empty()) {
    for (const permissions::PendingApproval& one : pending) {
      print(fmt::format("Request {}, {}: {} asks to {}\n    {}\n  Its reason: {}\n\n", one.id, local_time(one.asked_at),
                        one.agent, one.summary, replace_all(permissions::inert(one.action), "\n", "\n    "),
                        permissions::inert(excerpt(one.reason, 400))));
    }
    print("Decide with `crewd approvals approve ID` or `crewd approvals deny ID`.\n");
    return {};
  }
  Listing listing{"Nothing waits for approval."};
  for (const permissions::PendingApproval& one : pending) {
    listing.rows.push_back({{"id", one.id},
                            {"askedAt", one.asked_at},
                            {"agent", one.agent},
                            {"session", one.session},
                            {"summary", one.summary},
                            {"action", one.action},
                            {"reason", one.reason}});
  }
  print_listing(call, listing);
  return {};
}

Task<Outcome> change_ladder(const Call& call, std::string path, Json body, std::string done) {
  CREWD_CO_TRY(co_await change_state(call, std::move(path), std::move(body)));
  print(done + "\n");
  co_return Outcome();
}

Json numbered(const Call& call) { return {{"id", call.number("id").value_or(0)}, {"always", call.has("--always")}}; }

Task<Outcome> approve_action(const Call& call) {
  return change_ladder(call, "approvals/approve", numbered(call), "Approved.");
}

Task<Outcome> deny_action(const Call& call) { return change_ladder(call, "approvals/deny", numbered(call), "Denied."); }

Task<Outcome> add_folder_grant(const Call& call) {
  std::string folder = call.text("folder");
  if (folder.empty() == call.text("--host").empty())
    co_return exit_with(Exit::Code::usage, "Name either a folder or, with --host, a host.");
  if (!folder.empty() && !folder.starts_with('~')) folder = std::filesystem::absolute(folder);
  const Json body{{"agent", call.text("agent")},
                  {"folder", folder},
                  {"host", call.text("--host")},
                  {"readOnly", call.has("--read-only")}};
  co_return co_await change_ladder(call, "grants/add", body, "Granted.");
}

Task<Outcome> add_standing_rule(const Call& call) {
  return change_ladder(call, "rules/add", {{"agent", call.text("agent")}, {"rule", join(call.words("rule"), " ")}},
                       "Added.");
}

Task<Outcome> revoke_folder_grant(const Call& call) {
  return change_ladder(call, "grants/revoke", numbered(call), "Revoked.");
}

Task<Outcome> revoke_standing_rule(const Call& call) {
  return change_ladder(call, "rules/revoke", {{"agent", call.text("agent")}, {"rule", join(call.words("rule"), " ")}},
                       "Revoked.");
}

}  // namespace

void add_ladder_verbs(Verbs& verbs) {
  const Option id{"id", "Its number in the list", Takes::number, true};
  // The bare word lists, as its `list` does.
  const auto add_listing = [&](const Verb& verb) {
    verbs.push_back(verb);
    verbs.push_back({verb.name + " list", verb.summary, verb.options, verb.run});
  };
  add_listing({"approvals", "List what waits for an owner's approval", {json_option()}, list_approvals});
  verbs.push_back({"approvals approve",
                   "Let the agent do it",
                   {id, {"--always", "Also add the rule, or keep the folder or host"}},
                   approve_action});
  verbs.push_back({"approvals deny", "Refuse it", {id}, deny_action});
  add_listing(listing_verb(listings::grants()));
  const Option agent{"agent", "The agent's id", Takes::text, true};
  verbs.push_back({"grants add",
                   "Give an agent a folder or a host for good",
                   {agent,
                    {"folder", "Made if it is missing", Takes::text},
                    {"--read-only", "The folder may only be read"},
                    {"--host", "A host, in place of a folder", Takes::text}},
                   add_folder_grant});
  verbs.push_back({"grants revoke", "Take a folder or a host back", {id}, revoke_folder_grant});
  add_listing(listing_verb(listings::rules()));
  verbs.push_back({"rules add",
                   "Let an agent run a command with the whole network",
                   {agent, {"rule", "The command's leading arguments", Takes::words, true}},
                   add_standing_rule});
  verbs.push_back({"rules revoke",
                   "Take a standing rule from an agent",
                   {agent, {"rule", "The rule, as it is listed", Takes::words, true}},
                   revoke_standing_rule});
  verbs.push_back(listing_verb(listings::audit()));
}

}  // namespace crewd::cli
