// Grouped commits: changes that are ready together share one fsync, and each is all or nothing on its own.
// A group runs without suspending, so a read outside a change sees only committed data. Use from the event loop only.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "crewd/base/async.hpp"
#include "crewd/store/database.hpp"

namespace crewd::store {

class Transaction {
 public:
  /// Returns the number of rows changed.
  int run(std::string_view sql, Values values = {}) { return db_.run(sql, values); }
  /// Returns the new row's id; empty when a conflict clause skipped the row.
  std::optional<std::int64_t> insert(std::string_view sql, Values values = {});
  /// The same for a struct's members (row.hpp), with `columns` besides. A zero in an INTEGER PRIMARY KEY asks for a
  /// new id. `on_conflict` is what follows ON CONFLICT, such as "DO NOTHING".
  template <Described T>
  std::optional<std::int64_t> insert(std::string_view table, const T& row, Columns columns = {},
                                     std::string_view on_conflict = {}) {
    return db_.write({"INSERT", table, columns, on_conflict}, detail::layout_of<T>(), &row);
  }
  /// As insert(), in place of any row with the same key.
  template <Described T>
  std::int64_t replace(std::string_view table, const T& row, Columns columns = {}) {
    return db_.write({"REPLACE", table, columns}, detail::layout_of<T>(), &row).value_or(0);
  }
  /// Runs `part`, and undoes it, after_commit() included, when it returns false.
  bool attempt(const std::function<bool()>& part);
  /// Runs `part`. If it throws through a fault of its own, it is undone and logged, and the transaction goes on.
  /// Returns the fault, if any.
  std::optional<std::string> contain(std::string_view what, const std::function<void()>& part);
  /// Reads through this see the transaction's own changes.
  [[nodiscard]] Database& db() const { return db_; }
  /// The time of the commit.
  [[nodiscard]] Time now() const { return now_; }
  /// Runs once the change is on disk, and never if it is rolled back.
  void after_commit(std::function<void()> action) { actions_.push_back(std::move(action)); }
  /// For a change that finds it lacks something which takes time to get: all of it is undone, and it runs again once
  /// `wait` has ended. The last of a few runs is kept, so the change must be able to do without.
  void redo_after(std::function<Task<>()> wait) { wait_ = std::move(wait); }

 private:
  friend class Writer;
  Transaction(Database& db, Time now) : db_(db), now_(now) {}

  Database& db_;
  Time now_;
  std::vector<std::function<void()>> actions_;
  std::function<Task<>()> wait_;
};

/// May run more than once, so anything it does outside the database must be repeatable or go in after_commit().
using Change = std::function<void(Transaction&)>;

class Writer {
 public:
  Writer(Database& db, Clock& clock) : db_(db), clock_(clock) {}

  /// Returns once the change is synced to disk, or with the reason why the store cannot be written.
  /// Anything else that the change throws is rethrown. A change that has been queued cannot be cancelled.
  Task<Result<>> try_commit(Change change);
  /// The same, but waits for as long as the store cannot be written.
  Task<> commit(Change change);

  /// Why the last commit failed; empty when it succeeded.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }
  [[nodiscard]] Database& db() const { return db_; }

 private:
  struct Pending;
  void gather(const boost::asio::any_io_executor& loop, std::size_t seen, int quiet_rounds);
  void flush();
  void apply(const std::vector<Pending*>& group);

  Database& db_;
  Clock& clock_;
  std::vector<Pending*> pending_;
  std::string trouble_;
};

}  // namespace crewd::store
