#include "crewd/platform/state.hpp"

namespace crewd::platform {

store::Schema State::schema() {
  return {"platform", {R"(
    CREATE TABLE bot_state (
      bot TEXT NOT NULL, key TEXT NOT NULL, id TEXT NOT NULL, expires_at INTEGER, PRIMARY KEY (bot, key)) WITHOUT ROWID;
    CREATE INDEX bot_state_by_expiry ON bot_state (expires_at) WHERE expires_at IS NOT NULL;
  )"}};
}

std::string State::get(std::string_view key) const {
  return writer_->db().text("SELECT id FROM bot_state WHERE bot = ? AND key = ?", {bot_, key});
}

std::vector<std::string> State::values_under(std::string_view prefix) const {
  return writer_->db().texts(
      "SELECT id FROM bot_state WHERE bot = ?1 AND key >= ?2 AND key < ?2 || char(1114111) ORDER BY key",
      {bot_, prefix});
}

Task<Result<>> State::set(std::vector<Entry> entries) const {
  return writer_->try_commit([bot = bot_, entries = std::move(entries)](store::Transaction& tx) {
    tx.run(R"(DELETE FROM bot_state WHERE (bot, key) IN
                (SELECT bot, key FROM bot_state WHERE expires_at < ? LIMIT 100))",
           {tx.now()});
    for (const Entry& entry : entries) {
      const auto expiry = entry.life ? std::optional<Time>(tx.now() + *entry.life) : std::nullopt;
      if (entry.value.empty()) {
        tx.run("DELETE FROM bot_state WHERE bot = ? AND key = ?", {bot, entry.key});
      } else {
        tx.run("REPLACE INTO bot_state VALUES (?, ?, ?, ?)", {bot, entry.key, entry.value, expiry});
      }
    }
  });
}

Task<Result<>> State::set(std::string key, std::string value, std::optional<Duration> life) const {
  return set(std::vector<Entry>{{std::move(key), std::move(value), life}});
}

}  // namespace crewd::platform
