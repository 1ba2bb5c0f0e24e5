// crewd approvals, grants, rules and audit
#include "crewd/base/text.hpp"
#include "crewd/tools/approvals.hpp"
#include "crewd/tools/audit.hpp"
#include "crewd/tools/inert.hpp"
#include "crewd/tools/permissions.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Outcome list_approvals(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  const std::vector<tools::PendingApproval> pending = tools::pending_approvals(**db);
  // A table would cut the action short, and that is what is being judged.
  if (!call.has("--json") && !pending.empty()) {
    for (const tools::PendingApproval& one : pending) {
      print(fmt::format("Request {}, {}: {} asks to {}\n    {}\n  Its reason: {}\n\n", one.id, local_time(one.asked_at),
                        one.agent, one.summary, replace_all(tools::inert(one.action), "\n", "\n    "),
                        tools::inert(excerpt(one.reason, 400))));
    }
    print("Decide with `crewd approvals approve ID` or `crewd approvals deny ID`.\n");
    return {};
  }
  Listing listing{.columns = {{"id"}, {"askedAt"}, {"agent"}, {"session"}, {"summary"}, {"action"}, {"reason"}},
                  .when_empty = "Nothing waits for approval."};
  for (const tools::PendingApproval& one : pending) {
    listing.rows.push_back({one.id, one.asked_at, one.agent, one.session, one.summary, one.action, one.reason});
  }
  print_listing(call, listing);
  return {};
}

Outcome list_folder_grants(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  Listing listing{.columns = {{"id", "id"},
                              {"at", "granted"},
                              {"agent", "agent"},
                              {"scope", "for"},
                              {"folder", "folder"},
                              {"grantedBy", "by"},
                              {"session"}},
                  .when_empty = "No folder has been granted."};
  for (const tools::Grant& grant : tools::list_grants(**db)) {
    listing.rows.push_back({grant.id, grant.at, grant.agent, grant.session.empty() ? "always" : "task", grant.folder,
                            grant.granted_by, grant.session});
  }
  print_listing(call, listing);
  return {};
}

Outcome list_standing_rules(const Call& call) {
  const auto config = read_config(call);
  if (!config) return std::unexpected(config.error());
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  Listing listing{
      .columns = {{"agent", "agent"}, {"kind", "kind"}, {"rule", "rule"}, {"secrets", "secrets"}, {"source", "from"}},
      .when_empty = "There are no standing rules."};
  for (const config::Agent& agent : (*config)->agents) {
    if (call.has("--agent") && !equal_ignoring_case(call.text("--agent"), agent.id)) continue;
    for (const tools::StandingRule& rule : tools::standing_rules(**db, **config, agent.id)) {
      listing.rows.push_back({rule.agent, rule.kind, rule.subject, rule.secrets,
                              rule.granted_by.empty() ? "configuration" : rule.granted_by});
    }
  }
  print_listing(call, listing);
  return {};
}

Outcome list_audit(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  Listing listing{.columns = {{"at", "at"},
                              {"agent", "agent"},
                              {"level", "level"},
                              {"tool", "tool"},
                              {"authority", "allowed by"},
                              {"detail", "action"},
                              {"session"}},
                  .when_empty = "No L2 or L3 action has been taken."};
  for (const tools::AuditEntry& entry :
       tools::read_audit(**db, lower(call.text("--agent")), row_limit(call), row_offset(call))) {
    listing.rows.push_back(
        {entry.at, entry.agent, entry.level, entry.tool, entry.authority, entry.detail, entry.session});
  }
  print_listing(call, listing);
  return {};
}

Task<Outcome> change_ladder(const Call& call, std::string path, Json body, std::string done) {
  const auto changed = co_await change_state(call, std::move(path), std::move(body));
  if (!changed) co_return std::unexpected(changed.error());
  print(done + "\n");
  co_return Outcome();
}

Json numbered(const Call& call) { return {{"id", call.number("id").value_or(0)}, {"always", call.has("--always")}}; }

Task<Outcome> approve_action(const Call& call) {
  return change_ladder(call, "approvals/approve", numbered(call), "Approved.");
}

Task<Outcome> deny_action(const Call& call) { return change_ladder(call, "approvals/deny", numbered(call), "Denied."); }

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
  const Option agent{"--agent", "Only this agent's", Takes::text};
  // The bare word lists, as its `list` does.
  const auto add_listing = [&](const Verb& verb) {
    verbs.push_back(verb);
    verbs.push_back({verb.name + " list", verb.summary, verb.options, verb.run});
  };
  add_listing({"approvals", "List what waits for an owner's approval", {json_option()}, list_approvals});
  verbs.push_back({"approvals approve",
                   "Let the agent do it",
                   {id, {"--always", "Also add the rule, or keep the folder"}},
                   approve_action});
  verbs.push_back({"approvals deny", "Refuse it", {id}, deny_action});
  add_listing({"grants", "List the folders granted to agents", {json_option()}, list_folder_grants});
  verbs.push_back({"grants revoke", "Take a folder back", {id}, revoke_folder_grant});
  add_listing({"rules", "List what agents may do without asking", {agent, json_option()}, list_standing_rules});
  verbs.push_back(
      {"rules revoke",
       "Take a standing rule from an agent",
       {{"agent", "The agent's id", Takes::text, true}, {"rule", "The rule, as it is listed", Takes::words, true}},
       revoke_standing_rule});
  verbs.push_back({"audit",
                   "List the L2 and L3 actions that agents took",
                   {agent, limit_option(), offset_option(), json_option()},
                   list_audit});
}

}  // namespace crewd::cli
