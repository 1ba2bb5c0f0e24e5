// What an action is given, and the actions themselves. Roles and the fields' types have been checked by then.
#pragma once

#include "crewd/board/actions.hpp"
#include "crewd/board/json.hpp"

#include "../flow/flow.hpp"
#include "../records/rows.hpp"

namespace crewd::board {

struct Request {
  store::Transaction& tx;
  Flow& flow;
  const config::Snapshot& config;
  const Actor& actor;
  const Json& arguments;

  [[nodiscard]] store::Database& db() const { return tx.db(); }
  [[nodiscard]] bool has(std::string_view field) const { return !member(arguments, field).is_null(); }
  /// Trimmed, with known secrets masked.
  [[nodiscard]] std::string text(std::string_view field) const;

  /// These leave `target` alone when the field is absent.
  void read(std::string_view field, std::string& target) const;
  Result<> read_name(std::string& target) const;
  template <class Enum>
  Result<> read_choice(std::string_view field, Enum& target) const {
    if (!has(field)) return {};
    CREWD_TRY(const auto& value, named<Enum>(field, text(field)));
    target = value;
    return {};
  }

  /// From task_id and sub_task_id. An outside agent must give the whole id.
  [[nodiscard]] Result<MainTask> task() const;
  [[nodiscard]] Result<SubTask> sub_task() const;
  /// The id of the active executor that the field names; empty when it names nobody.
  [[nodiscard]] Result<std::string> executor(std::string_view field) const;
};

/// The first failure among steps that have all been taken.
[[nodiscard]] Result<> all_of(std::initializer_list<Result<>> steps);

/// Runs an action for an actor that permits() has let through.
Result<Json> run_action(std::string_view action, const Request& request);
/// For a plan, whose work would start without what a misnamed field says. An empty field says nothing.
Result<> refuse_unknown_fields(std::string_view action, const Json& arguments, std::string_view harmless = {});

// tasks.cpp
/// From type, schedule and timezone. A task can become recurring, and does not stop being so.
Result<> read_recurrence(const Request& request, MainTask& task);
/// Whether one more task may be open, be it new or reopened.
Result<> has_room_for_task(const Request& request);
Result<Json> create_task(const Request& request);
Result<Json> edit_task(const Request& request);
Result<Json> set_task_status(const Request& request);
Result<Json> add_module(const Request& request);
Result<Json> set_rule(const Request& request);
Result<Json> cancel_either(const Request& request);
Result<Json> retry_either(const Request& request);
Result<Json> run_round(const Request& request);
// planning.cpp
Result<Json> plan_task(const Request& request);
Result<Json> add_sub_task(const Request& request);
Result<Json> edit_sub_task(const Request& request);
Result<Json> reassign_sub_task(const Request& request);
// working.cpp
Result<Json> claim_sub_task(const Request& request);
Result<Json> start_sub_task(const Request& request);
Result<Json> bind_session(const Request& request);
Result<Json> submit_sub_task(const Request& request);
Result<Json> release_sub_task(const Request& request);
Result<Json> give_up_sub_task(const Request& request);
Result<Json> block_sub_task(const Request& request);
Result<Json> review_sub_task(const Request& request);
Result<Json> complete_sub_task(const Request& request);
Result<Json> rework_sub_task(const Request& request);
// members.cpp
Result<Json> add_log(const Request& request);
Result<Json> adjust_score(const Request& request);
Result<Json> add_member(const Request& request);
Result<Json> rekey_member(const Request& request);
/// An outside agent's record and work go to one of the crew, and it is disabled.
Result<Json> hand_over_member(const Request& request);
Result<Json> set_member_status(const Request& request);

/// Adds to the sub-task's log, which whoever works on it next is shown. An empty summary adds nothing.
void log_work(const Request& request, const SubTask& sub, LogAction action, std::string summary);
/// The sub-task once it has made the move.
Result<Json> after_move(const Request& request, SubTask& sub, Move move);

}  // namespace crewd::board
