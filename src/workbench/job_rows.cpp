#include "job_rows.hpp"

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/workbench/workbench.hpp"

namespace crewd::workbench {

BOOST_DESCRIBE_STRUCT(JobRow, (), (id, agent, session, title, ending, reply_to, sender, hops, work, quiet))

store::Schema schema() {
  return {"workbench",
          {R"(
    CREATE TABLE background_commands(
      id TEXT PRIMARY KEY, agent TEXT NOT NULL, session TEXT NOT NULL, title TEXT NOT NULL, ending TEXT NOT NULL,
      account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL,
      sender TEXT NOT NULL, hops INTEGER NOT NULL, work INTEGER NOT NULL, quiet INTEGER NOT NULL) WITHOUT ROWID;
  )",
           R"(
    CREATE TABLE checkouts(
      repository TEXT PRIMARY KEY, task TEXT NOT NULL, session TEXT NOT NULL, at INTEGER NOT NULL) WITHOUT ROWID;
  )"}};
}

std::string JobRow::in_words() const {
  return fmt::format("Background command {} ({}) {}.", id, title,
                     ending.empty() ? "was cut off, perhaps part of the way through" : ending);
}

void save_job(store::Transaction& tx, const JobRow& row) { tx.replace("background_commands", row); }

void delete_job(store::Transaction& tx, const JobRow& row) {
  tx.run("DELETE FROM background_commands WHERE id = ?", {row.id});
}

void wake_about(store::Transaction& tx, queue::Inbox& inbox, const JobRow& row, std::string text) {
  const auto added = inbox.add(tx, {.key = "command:" + random_id(),
                                    .agent = row.agent,
                                    .session = row.session,
                                    .reply_to = row.reply_to,
                                    .sender = row.sender,
                                    .hops = row.hops,
                                    .work = row.work,
                                    .text = std::move(text),
                                    .kind = queue::WakeKind::command,
                                    .quiet = row.quiet});
  if (!added) log::info("Command {} wakes nobody: {}", row.id, added.error().message);
}

std::vector<JobRow> stored_jobs(store::Database& db) {
  return db.all<JobRow>("SELECT * FROM background_commands ORDER BY session, work");
}

Task<> report_lost_jobs(store::Writer& writer, queue::Inbox& inbox, std::vector<JobRow> rows) {
  co_await writer.commit([&](store::Transaction& tx) {
    std::string news;
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      delete_job(tx, *row);
      news += row->in_words() + "\n";
      if (row + 1 != rows.end() && row[1].session == row->session) continue;
      wake_about(tx, inbox, *row,
                 "The gateway has restarted, which ends all commands and loses their output.\n" +
                     std::exchange(news, {}) + "Check what was done before you run anything again.");
    }
  });
}

}  // namespace crewd::workbench
