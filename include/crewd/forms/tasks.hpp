// The forms of tasks and delegations: read from what agents write, and written for their tool calls.
// Pure functions, in linear time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/chat/message.hpp"

namespace crewd::forms {

/// Q, A, P and S, in order of what they owe. Stored as numbers.
enum class TaskType { query = 0, artifact = 1, project = 2, system = 3 };
/// "Q", "A", "P" or "S".
[[nodiscard]] std::string_view name(TaskType type);

/// What a task's card says of the work.
struct Brief {
  std::string objective;
  std::string done_when;
  std::string risks;
  std::string next_action;
  std::string rollback;
};

/// What a closeout and a checkpoint have in common. Whoever stores one fills in whose it is, and where.
struct Entry {
  std::int64_t id = 0;
  std::int64_t task = 0;
  std::string agent;
  std::string session;
  chat::Address thread;
  Time at;
  TaskType type = TaskType::query;
  std::string title;
  std::string tid;
  /// The whole form, fit to post.
  std::string text;
  std::string turn;  ///< The key of the turn that wrote it.
  /// Where the agent has itself posted it: nobody else should post it there.
  chat::Address posted_to;
};

struct Closeout : Entry {
  std::optional<int> signal;  ///< 0 to 3.
  std::string result;
  std::string decisions;
  std::string next_actions;
  std::string pitfalls;
  std::string rollback;
};

struct Checkpoint : Entry {
  std::optional<int> progress;  ///< 0 to 100.
  std::string completed;
  std::string in_progress;
  std::string blocked;
  std::string next_actions;
  std::string decisions;
  std::string pitfalls;
};

[[nodiscard]] std::optional<TaskType> read_type(std::string_view text);

/// A form, and the rest of the message that it was in.
template <class T>
struct Written {
  T form;
  std::string rest;
};

[[nodiscard]] std::optional<Written<Closeout>> read_closeout(std::string_view text);
[[nodiscard]] std::optional<Written<Checkpoint>> read_checkpoint(std::string_view text);
[[nodiscard]] std::string write_form(const Closeout& closeout);
[[nodiscard]] std::string write_form(const Checkpoint& checkpoint);

/// What an agent says of a task, its own or one it hands over. An empty field says nothing.
struct Card : Brief {
  std::optional<TaskType> type;
  std::string title;
  std::string tid;
  std::string owner;
};

[[nodiscard]] std::optional<Card> read_card(std::string_view text);
[[nodiscard]] std::string write_card(const Card& card);
/// The card's fields in text with no header, such as a delegation's packet.
[[nodiscard]] Card read_packet(std::string_view text);
/// The unfinished rows of the tables in a TASKS.md, or in a piece of one.
[[nodiscard]] std::vector<Card> read_ledger(std::string_view text);
/// `A2A cto→builder | title | TID:…` and the packet under it. `owner` is the target.
[[nodiscard]] std::optional<Card> read_anchor(std::string_view text);
[[nodiscard]] std::string write_anchor(std::string_view from, const Card& card, std::string_view context);

/// A `Status:` or `WAIT:` report.
enum class Report { none, finished, unfinished };
[[nodiscard]] Report read_report(std::string_view text);
/// Whether the text ends by asking for something.
[[nodiscard]] bool asks(std::string_view text);

}  // namespace crewd::forms
