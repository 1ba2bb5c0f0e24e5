#include "crewd/permissions/grants.hpp"

#include <algorithm>
#include <set>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/permissions/remotes.hpp"
#include "crewd/work/work.hpp"

namespace crewd::permissions {

BOOST_DESCRIBE_STRUCT(Grant, (), (id, agent, session, kind, subject, granted_by, at))
BOOST_DESCRIBE_STRUCT(StandingRule, (), (agent, kind, subject, granted_by))

namespace {

/// A DM is one task for ever, so what is granted there "for this task" lapses instead.
constexpr Duration threadless_grant_lasts = 24h;

bool has_no_thread(std::string_view task) { return task.ends_with('/'); }

struct RuleRow : StandingRule {
  bool revoked = false;
};
BOOST_DESCRIBE_STRUCT(RuleRow, (StandingRule), (revoked))

void save_rule(store::Transaction& tx, const StandingRule& rule, bool revoked) {
  tx.replace("standing_rules", rule, {{"revoked", revoked}});
}

}  // namespace

std::vector<std::string> granted(store::Database& db, const agent::Turn& turn, std::string_view kind) {
  std::vector<work::Work> holders{{.agent = turn.session.agent, .session = turn.session.key}};
  std::ranges::move(work::above_session(db, turn.session.key), std::back_inserter(holders));
  std::vector<std::string> subjects;
  for (const work::Work& one : holders) {
    // A visitor gets only what an owner has granted for their own task.
    auto own = db.texts("SELECT subject FROM grants WHERE session IN (?, ?) AND agent = ? AND kind = ?",
                        {turn.visitor.empty() ? "" : one.session, one.session, one.agent, kind});
    std::ranges::move(own, std::back_inserter(subjects));
  }
  // A thread keeps its own task's grants while it answers another task.
  std::set<std::string> tasks{turn.task};
  if (turn.visitor.empty() && !turn.session.address.thread.empty())
    tasks.insert(work::task_at(turn.session.address, turn.session.key));
  for (const std::string& task : tasks) {
    const Time since = has_no_thread(task) ? turn.first().added_at - threadless_grant_lasts : Time();
    auto shared = db.texts("SELECT subject FROM grants WHERE session = ? AND session != '' AND kind = ? AND at >= ?",
                           {task, kind, since});
    std::ranges::move(shared, std::back_inserter(subjects));
  }
  return subjects;
}

void add_grant(store::Transaction& tx, const Grant& grant) {
  tx.insert("grants", grant, {{"at", tx.now()}},
            "DO UPDATE SET kind = excluded.kind, at = excluded.at, granted_by = excluded.granted_by");
  if (grant.kind != folder_allowance) return;
  // A link may have been put in its way since it was asked for.
  if (std::error_code error; fs::weakly_canonical(grant.subject, error) == grant.subject) {
    fs::create_directories(grant.subject, error);
    if (error) log::warn("{} was granted, but cannot be made: {}", grant.subject, error.message());
  }
  for (const std::string& host : remote_hosts(grant.subject))
    add_grant(tx, {.agent = grant.agent,
                   .session = grant.session,
                   .kind = host_allowance,
                   .subject = host,
                   .granted_by = grant.granted_by});
}

void end_task_grants(store::Transaction& tx, std::string_view session) {
  if (session.empty()) return;
  const work::Work latest = work::find(tx.db(), work::latest_in(tx.db(), session)).value_or(work::Work{});
  const std::string task = work::task_at(latest.thread, session);
  tx.run("DELETE FROM grants WHERE session IN (?, ?)",
         {session, has_no_thread(task) && latest.parent == 0 ? task : session});
}

void prune_grants(store::Transaction& tx) {
  tx.run("DELETE FROM grants WHERE session LIKE '%/' AND at < ?", {tx.now() - threadless_grant_lasts});
}

std::vector<Grant> list_grants(store::Database& db) { return db.all<Grant>("SELECT * FROM grants ORDER BY id"); }

Result<> revoke_grant(store::Transaction& tx, std::int64_t id) {
  if (tx.run("DELETE FROM grants WHERE id = ?", {id}) > 0) return {};
  return fail("There is no grant {}. `crewd grants` lists them.", id);
}

std::vector<StandingRule> standing_rules(store::Database& db, const config::Snapshot& config, std::string_view agent) {
  std::vector<StandingRule> rules;
  for (const config::CommandRule& rule : config.autonomies->of(agent).rules) {
    rules.push_back({std::string(agent), command_allowance, rule.command, rule.secrets, {}});
  }
  for (const std::string& tool : config.autonomies->of(agent).mcp_tools)
    rules.push_back({std::string(agent), tool_allowance, tool, {}, {}});
  for (const RuleRow& row : db.all<RuleRow>("SELECT * FROM standing_rules WHERE agent = ?", {agent})) {
    const auto same = [&](const StandingRule& rule) { return rule.kind == row.kind && rule.subject == row.subject; };
    if (row.revoked) {
      std::erase_if(rules, same);
    } else if (std::ranges::none_of(rules, same)) {
      rules.push_back(row);
    }
  }
  return rules;
}

void add_rule(store::Transaction& tx, std::string_view agent, const Allowance& allowance, std::string_view granted_by) {
  save_rule(tx, {std::string(agent), allowance.kind, allowance.subject, {}, std::string(granted_by)}, false);
}

Result<> revoke_rule(store::Transaction& tx, const config::Snapshot& config, std::string_view agent,
                     std::string_view subject) {
  std::vector<std::string> others;
  for (const StandingRule& rule : standing_rules(tx.db(), config, agent)) {
    if (rule.subject == subject) {
      save_rule(tx, rule, true);
      return {};
    }
    others.push_back(rule.subject);
  }
  return fail("{} has no rule \"{}\".{} `crewd rules` lists them.", agent, subject, did_you_mean(subject, others));
}

}  // namespace crewd::permissions
