#include "crewd/store/writer.hpp"

#include <boost/asio/post.hpp>
#include <sqlite3.h>

#include "crewd/base/log.hpp"

namespace crewd::store {
namespace {

/// A group is flushed when the loop has gone round this often without adding to it, or when it is full.
constexpr int rounds_to_wait = 6;
constexpr std::size_t full_group = 64;
constexpr int most_runs = 6;

bool is_storage_failure(const std::exception& exception) {
  const auto* failure = dynamic_cast<const Failure*>(&exception);
  return failure != nullptr && failure->storage();
}

}  // namespace

struct Writer::Pending {
  const Change& change;
  bool may_wait = false;
  std::function<Task<>()> wait;  ///< Set when it was undone, to run again.
  std::vector<std::function<void()>> actions;
  std::exception_ptr thrown;
  Result<> result;
  Latch settled;
};

std::optional<std::int64_t> Transaction::insert(std::string_view sql, Values values) {
  if (db_.run(sql, values) == 0) return std::nullopt;
  return sqlite3_last_insert_rowid(db_.handle_);
}

bool Transaction::attempt(const std::function<bool()>& part) {
  const std::size_t actions_before = actions_.size();
  db_.run("SAVEPOINT part");
  bool kept = false;
  std::exception_ptr thrown;
  try {
    kept = part();
  } catch (const std::exception& exception) {
    // SQLite may have rolled everything back. Any other savepoint left open would be taken for the enclosing one.
    if (is_storage_failure(exception)) throw;
    thrown = std::current_exception();
  }
  if (!kept) {
    db_.run("ROLLBACK TO part");
    actions_.resize(actions_before);
  }
  db_.run("RELEASE part");
  if (thrown) std::rethrow_exception(thrown);
  return kept;
}

std::optional<std::string> Transaction::contain(std::string_view what, const std::function<void()>& part) {
  std::optional<std::string> fault;
  attempt([&] {
    try {
      part();
      return true;
    } catch (const std::exception& exception) {
      if (is_storage_failure(exception)) throw;
      log::error("{} failed: {}", what, exception.what());
      fault = exception.what();
      return false;
    }
  });
  return fault;
}

Task<Result<>> Writer::try_commit(Change change) {
  const auto loop = co_await boost::asio::this_coro::executor;
  for (int run = 1;; ++run) {
    Pending pending{.change = change, .may_wait = run < most_runs};
    pending_.push_back(&pending);
    if (pending_.size() == 1) gather(loop, 1, 0);
    co_await pending.settled.wait_regardless();
    if (pending.thrown) std::rethrow_exception(pending.thrown);
    if (!pending.wait || !pending.result) co_return pending.result;
    co_await pending.wait();
  }
}

Task<> Writer::commit(Change change) {
  for (int attempt = 0; !co_await try_commit(std::ref(change)); ++attempt) {
    co_await clock_.sleep(backoff(attempt, 100ms, 2s));
  }
}

void Writer::gather(const boost::asio::any_io_executor& loop, std::size_t seen, int quiet_rounds) {
  boost::asio::post(loop, [this, loop, seen, quiet_rounds] {
    const int quiet = pending_.size() == seen ? quiet_rounds + 1 : 0;
    if (quiet < rounds_to_wait && pending_.size() < full_group) {
      gather(loop, pending_.size(), quiet);
    } else {
      flush();
    }
  });
}

void Writer::flush() {
  const std::vector<Pending*> group = std::exchange(pending_, {});
  try {
    apply(group);
  } catch (const Failure& failure) {
    if (db_.in_transaction()) sqlite3_exec(db_.handle_, "ROLLBACK", nullptr, nullptr, nullptr);
    if (trouble_.empty()) log::error("the database cannot be written, so nothing is accepted: {}", failure.what());
    trouble_ = failure.what();
    for (Pending* pending : group) {
      pending->actions.clear();
      pending->thrown = nullptr;
      pending->result = fail("the database cannot be written: {}", trouble_);
    }
  }
  for (Pending* pending : group) {
    pending->settled.open();
    for (const auto& action : pending->actions) action();
  }
}

void Writer::apply(const std::vector<Pending*>& group) {
  const auto changes_before = sqlite3_total_changes64(db_.handle_);
  db_.run("BEGIN IMMEDIATE");
  for (Pending* pending : group) {
    Transaction transaction(db_, clock_.now());
    db_.run("SAVEPOINT change");
    try {
      pending->change(transaction);
      if (transaction.wait_ && pending->may_wait) {
        pending->wait = std::move(transaction.wait_);
        db_.run("ROLLBACK TO change");
      } else {
        pending->actions = std::move(transaction.actions_);
      }
    } catch (const std::exception& exception) {
      if (is_storage_failure(exception)) throw;
      pending->thrown = std::current_exception();
      db_.run("ROLLBACK TO change");
    }
    db_.run("RELEASE change");
  }
  db_.run("COMMIT");
  // A commit that wrote nothing proves nothing about the disk.
  if (!trouble_.empty() && sqlite3_total_changes64(db_.handle_) != changes_before) {
    log::info("the database can be written again");
    trouble_.clear();
  }
}

}  // namespace crewd::store
