// A background command as it is stored, from when it outlasts its call until its agent has heard of its end.
#pragma once

#include <string>

#include "crewd/queue/inbox.hpp"

namespace crewd::workbench {

struct JobRow {
  std::string id;
  std::string agent;
  std::string session;
  std::string title;   ///< The start of its command, with secrets masked.
  std::string ending;  ///< "has ended with exit code 1"; empty while it runs.

  // For the wake.
  chat::Address reply_to;
  std::string sender;
  int hops = 0;
  std::int64_t work = 0;
  bool quiet = false;

  [[nodiscard]] std::string in_words() const;
};

void save_job(store::Transaction& tx, const JobRow& row);
void delete_job(store::Transaction& tx, const JobRow& row);
void wake_about(store::Transaction& tx, queue::Inbox& inbox, const JobRow& row, std::string text);
[[nodiscard]] std::vector<JobRow> stored_jobs(store::Database& db);
/// For the rows that an earlier run of the gateway left: one wake for each session.
Task<> report_lost_jobs(store::Writer& writer, queue::Inbox& inbox, std::vector<JobRow> rows);

}  // namespace crewd::workbench
