#include "crewd/agent/imported.hpp"

namespace crewd::agent {

BOOST_DESCRIBE_STRUCT(Imported, (), (lines, heard_until))

store::Schema imported_schema() {
  return {"agent.imported", {R"(
    CREATE TABLE imported_sessions (session INTEGER PRIMARY KEY, lines INTEGER NOT NULL, heard_until INTEGER NOT NULL);
  )"}};
}

std::optional<Imported> find_imported(store::Database& db, std::int64_t session) {
  return db.first<Imported>("SELECT * FROM imported_sessions WHERE session = ?", {session});
}

void mark_imported(store::Transaction& tx, std::int64_t session, const Imported& imported) {
  tx.replace("imported_sessions", imported, {{"session", session}});
  tx.run(R"(UPDATE sessions SET (created_at, updated_at) = (SELECT min(at), max(at) FROM transcript WHERE session = ?1)
            WHERE id = ?1)",
         {session});
}

}  // namespace crewd::agent
