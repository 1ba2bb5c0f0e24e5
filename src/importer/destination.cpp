#include "destination.hpp"

#include "crewd/base/text.hpp"
#include "crewd/importer/import.hpp"
#include "crewd/terminal/output.hpp"

namespace crewd::importer {

store::Schema import_schema() {
  return {"app.import", {R"(
    CREATE TABLE imported (kind INTEGER, key TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key)) WITHOUT ROWID;
  )"}};
}

Task<> Destination::commit(store::Change change) {
  const Result<> committed = co_await writer_.try_commit([&](store::Transaction& tx) {
    tx.attempt([&] {
      change(tx);
      return !dry_run();
    });
  });
  if (!committed) throw store::Failure(committed.error().message + ". Repeat the import to bring the rest.", true);
}

std::optional<std::string> Destination::recorded(Brought kind, std::string_view key) const {
  return known_.first<std::string>("SELECT value FROM imported WHERE kind = ? AND key = ?", {kind, key});
}

void Destination::record(store::Transaction& tx, Brought kind, std::string_view key, std::string_view value) const {
  if (!dry_run()) tx.run("REPLACE INTO imported VALUES (?, ?, ?)", {kind, key, value});
}

void Destination::report(std::string_view what, std::string_view why) {
  if (silent) return;
  ++reported_;
  terminal::print_aside(fmt::format("{}: {}\n", excerpt(what, 300), excerpt(why, 400)), terminal::Style::warning);
}

std::map<std::string, std::string> all_recorded(store::Database& db, Brought kind) {
  const auto rows =
      db.all<std::pair<std::string, std::string>>("SELECT key, value FROM imported WHERE kind = ?", {kind});
  return {rows.begin(), rows.end()};
}

}  // namespace crewd::importer
