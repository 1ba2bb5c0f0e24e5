// Where an import goes, and its record of what it has brought. That record is what makes a repeat add nothing twice
// and bring back nothing that has since been removed here. Use from the event loop only.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "crewd/store/writer.hpp"

namespace crewd::importer {

/// Stored as numbers. A job is recorded twice: as OpenClaw had it, and as it stood here afterwards.
enum class Brought { event = 0, source_job = 1, job = 2, pairing = 3, proposal = 4, board_record = 5 };

/// How one kind of thing fared.
struct Tally {
  std::int64_t added = 0;
  std::int64_t present = 0;
};

class Destination {
 public:
  /// For a dry run, `writable` is a scratch database, and every change to it is undone.
  Destination(store::Database& known, store::Database& writable) : known_(known), writer_(writable, system_clock()) {}

  [[nodiscard]] bool dry_run() const { return &known_ != &writer_.db(); }
  /// What crewd holds. Read this, and not a transaction's own database.
  [[nodiscard]] store::Database& known() const { return known_; }
  [[nodiscard]] store::Writer& writer() { return writer_; }
  /// Throws store::Failure when the store cannot be written.
  Task<> commit(store::Change change);

  [[nodiscard]] std::optional<std::string> recorded(Brought kind, std::string_view key) const;
  void record(store::Transaction& tx, Brought kind, std::string_view key, std::string_view value = {}) const;

  /// Tells the user about something that is left out or changed.
  void report(std::string_view what, std::string_view why);
  [[nodiscard]] std::int64_t reported() const { return reported_; }

  bool silent = false;  ///< Nothing is reported.

 private:
  store::Database& known_;
  store::Writer writer_;
  std::int64_t reported_ = 0;
};

[[nodiscard]] std::map<std::string, std::string> all_recorded(store::Database& db, Brought kind);

}  // namespace crewd::importer
