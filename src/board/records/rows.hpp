// The board's own reads and writes, beyond those that listings use.
#pragma once

#include <initializer_list>

#include "crewd/board/records.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::board {

struct KeyHolder;

/// A version 4 UUID.
[[nodiscard]] std::string new_id();
/// One whose short form no task or sub-task has, so that it names one folder, and people and agents can use it.
[[nodiscard]] std::string new_work_id(store::Database& db);

template <class T>
struct Numbered : T {
  std::int64_t seq = 0;
  BOOST_DESCRIBE_CLASS(Numbered, (T), (seq), (), ())
};

/// The rows' items, with no total.
template <class T>
[[nodiscard]] Slice<T> slice_of(store::Rows rows) {
  Slice<T> slice;
  while (auto row = rows.next<Numbered<T>>()) {
    slice.end = row->seq;
    slice.items.push_back(std::move(*row));
  }
  return slice;
}

struct Criterion {
  std::string_view condition;  ///< It uses the parameter whose number is its place in the list.
  bool applies = false;
};

/// A WHERE clause of those that apply. Every parameter appears in it, so one list of values serves each variant.
[[nodiscard]] std::string where(std::initializer_list<Criterion> criteria);

/// `clauses` follow WHERE, and come from a fixed set of texts.
[[nodiscard]] std::vector<MainTask> tasks_where(store::Database& db, std::string_view clauses,
                                                store::Values values = {});
[[nodiscard]] std::vector<SubTask> subs_where(store::Database& db, std::string_view clauses, store::Values values = {});
[[nodiscard]] std::vector<SubTask> open_subs_of(store::Database& db, std::string_view task);
[[nodiscard]] std::int64_t count_open_subs(store::Database& db, std::string_view task);
[[nodiscard]] std::vector<SubTask> dependents_of(store::Database& db, std::string_view sub_task);
[[nodiscard]] bool inputs_finished(store::Database& db, std::string_view sub_task);
/// The ids of the sub-task and of all that wait for it through any chain of inputs, sorted.
[[nodiscard]] std::vector<std::string> with_all_that_follow(store::Database& db, std::string_view sub_task);
/// The member's most urgent sub-task that may start, else the most urgent one that nobody has.
[[nodiscard]] std::optional<SubTask> next_to_start(store::Database& db, std::string_view member);

void write(store::Transaction& tx, const MainTask& task);
void write(store::Transaction& tx, const SubTask& sub);
void write(store::Transaction& tx, const Module& module);
/// Leaves the points of a known member alone.
void write(store::Transaction& tx, const Member& member);
void write(store::Transaction& tx, const KeyHolder& member);
void write(store::Transaction& tx, const Review& review);
/// Adds its points to its member's.
void write(store::Transaction& tx, const Reward& reward);
void write(store::Transaction& tx, const Log& log);
/// These give the row its id and time.
Review append(store::Transaction& tx, Review review);
Reward append(store::Transaction& tx, Reward reward);
Log append(store::Transaction& tx, Log log);
Finding append(store::Transaction& tx, Finding finding);

void write_inputs(store::Transaction& tx, std::string_view sub_task, std::span<const std::string> inputs);
void write_rule(store::Transaction& tx, std::string_view scope, std::string_view content);
/// Its points, logs, reviews and sub-tasks become those of `heir`.
void transfer_record(store::Transaction& tx, const Member& member, std::string_view heir);
/// Returns the new key, of which only a digest is kept. The old one stops working.
std::string issue_key(store::Transaction& tx, std::string_view member);

}  // namespace crewd::board
