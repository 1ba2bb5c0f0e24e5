#include "crewd/queue/renames.hpp"

namespace crewd::queue {

void record_rename(store::Transaction& tx, std::string_view former, std::string_view account) {
  tx.run("UPDATE renames SET account = ? WHERE account = ?", {account, former});
  tx.run("REPLACE INTO renames VALUES (?, ?)", {former, account});
}

std::string current_name(store::Database& db, const config::Snapshot& config, std::string account) {
  if (account.empty() || config.find_account(account) != nullptr) return account;
  return db.text("SELECT coalesce((SELECT account FROM renames WHERE former = ?1), ?1)", {account});
}

std::vector<std::string> stored_names(store::Database& db, const config::Snapshot& config, std::string_view account) {
  auto names = db.texts("SELECT ?1 UNION ALL SELECT former FROM renames WHERE account = ?1", {account});
  std::erase_if(names, [&](const std::string& name) { return current_name(db, config, name) != account; });
  return names;
}

}  // namespace crewd::queue
