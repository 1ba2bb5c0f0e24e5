#include "crewd/chat/restores.hpp"

namespace crewd::chat {

BOOST_DESCRIBE_STRUCT(Restore, (), (last_post, at))

void note_restore(store::Database& db, Time now) {
  const auto last_post = db.first<Time>("SELECT at FROM messages WHERE account != '' ORDER BY sequence DESC LIMIT 1");
  std::ignore = db.integer("REPLACE INTO latest_restore VALUES (1, ?, ?, 1)", {last_post.value_or(Time()), now});
}

Restore latest_restore(store::Database& db) {
  return db.first<Restore>("SELECT last_post, at FROM latest_restore").value_or(Restore());
}

std::optional<Restore> take_new_restore(store::Transaction& tx) {
  if (tx.run("UPDATE latest_restore SET is_new = 0 WHERE is_new") == 0) return std::nullopt;
  return latest_restore(tx.db());
}

}  // namespace crewd::chat
