// Granted folders, standing rules and the audit log.
#include "crewd/base/text.hpp"
#include "crewd/listings/definitions.hpp"
#include "crewd/permissions/audit.hpp"
#include "crewd/permissions/grants.hpp"

namespace crewd::listings {
namespace {

Rows list_folder_grants(store::Database& db, const Arguments& /*given*/) {
  Listing listing{"No folder or host has been granted."};
  for (const permissions::Grant& grant : permissions::list_grants(db)) {
    const bool is_folder = permissions::is_folder(grant.kind);
    listing.rows.push_back({{"id", "id", grant.id},
                            {"at", "granted", grant.at},
                            {"agent", "agent", grant.agent},
                            {"scope", "for", grant.session.empty() ? "always" : "task"},
                            {"folder", "folder", is_folder ? grant.subject : ""},
                            {"access", "access",
                             !is_folder                                  ? ""
                             : grant.kind == permissions::read_allowance ? "read"
                                                                         : "write"},
                            {"host", "host", is_folder ? "" : grant.subject},
                            {"grantedBy", "by", grant.granted_by},
                            {"session", grant.session}});
  }
  return listing;
}

Rows list_standing_rules(store::Database& db, const config::Snapshot& config, const Arguments& given) {
  Listing listing{"There are no standing rules."};
  for (const config::Agent& agent : config.agents) {
    if (given.has("--agent") && !equal_ignoring_case(given.text("--agent"), agent.id)) continue;
    for (const permissions::StandingRule& rule : permissions::standing_rules(db, config, agent.id)) {
      listing.rows.push_back({{"agent", "agent", rule.agent},
                              {"kind", "kind", rule.kind},
                              {"rule", "rule", rule.subject},
                              {"secrets", "secrets", rule.secrets},
                              {"source", "from", rule.granted_by.empty() ? "configuration" : rule.granted_by}});
    }
  }
  return listing;
}

Rows list_audit(store::Database& db, const Arguments& given) {
  Listing listing{"No L2 or L3 action has been taken."};
  for (const permissions::AuditEntry& entry :
       permissions::read_audit(db, chosen_agent(given), row_limit(given), row_offset(given))) {
    listing.rows.push_back({{"at", "at", entry.at},
                            {"agent", "agent", entry.agent},
                            {"level", "level", entry.level},
                            {"tool", "tool", entry.tool},
                            {"authority", "allowed by", entry.authority},
                            {"detail", "action", entry.detail},
                            {"session", entry.session}});
  }
  return listing;
}

}  // namespace

Definition grants() { return {"grants", "List the folders and hosts granted to agents", {}, list_folder_grants}; }

Definition rules() {
  return {"rules", "List what agents may do without asking", {agent_option()}, list_standing_rules};
}

Definition audit() {
  return {"audit",
          "List the L2 and L3 actions that agents took",
          {agent_option(), limit_option(), offset_option()},
          list_audit};
}

}  // namespace crewd::listings
