#include "crewd/permissions/audit.hpp"

#include "crewd/base/secrets.hpp"

namespace crewd::permissions {

BOOST_DESCRIBE_STRUCT(Action, (), (key, level, tool, detail, authority))
BOOST_DESCRIBE_STRUCT(AuditEntry, (Action), (id, at, agent, session))

void Audit::record(store::Transaction& tx, const agent::Turn& turn, const Action& action) const {
  const AuditEntry entry{action, 0, tx.now(), turn.session.agent, turn.session.key};
  if (!tx.insert("audit", entry, {{"detail", mask_secrets(action.detail)}}, "DO NOTHING")) return;
  for (const Listener& listener : listeners_) listener(tx, turn, action);
}

std::vector<AuditEntry> read_audit(store::Database& db, std::string_view agent, int limit, int offset) {
  const std::string sql = fmt::format("SELECT * FROM audit {} ORDER BY id DESC LIMIT ?2 OFFSET ?3",
                                      agent.empty() ? "" : "WHERE agent = ?1");
  return db.all<AuditEntry>(sql, {agent, limit, offset});
}

}  // namespace crewd::permissions
