// Discussions as stored. These are free functions over the database, so that listings can call them while the daemon
// is stopped.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/enum_names.hpp"
#include "crewd/chat/message.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::crew {

store::Schema discussions_schema();

/// Stored as numbers. A paused discussion waits for a person.
enum class DiscussionState { running = 0, paused = 1, closed = 2 };
BOOST_DESCRIBE_ENUM(DiscussionState, running, paused, closed)
using crewd::name;

/// Why a discussion paused or closed. Stored as numbers.
enum class Halt { none = 0, criteria_met = 1, round_limit = 2, no_progress = 3, silence = 4, needs_person = 5 };
[[nodiscard]] std::string_view name(Halt halt);

struct Discussion {
  std::int64_t id = 0;
  chat::Address thread;  ///< On the orchestrator's account.
  std::string orchestrator;
  std::string session;  ///< The orchestrator's.
  std::vector<std::string> workers;
  std::string person;  ///< Who is called when it pauses; empty when nobody began it.
  std::string topic;
  std::string spec;
  std::vector<std::string> criteria;

  DiscussionState state = DiscussionState::running;
  Halt halt = Halt::none;
  int round = 0;
  int max_rounds = 8;
  int allowance = 8;  ///< The rounds that a person's go-ahead adds.
  /// The agents whose turn it is.
  std::vector<std::string> speakers;
  /// The most criteria that the orchestrator has marked as met, and its verdicts since that number last grew.
  int met = 0;
  int idle_rounds = 0;
  int judged_round = 0;

  std::string close;  ///< The DISCUSSION_CLOSE as written.
  std::string consensus;
  std::string actions;
  Time started_at;
  Time updated_at;
};

/// Latest first.
[[nodiscard]] std::vector<Discussion> list_discussions(store::Database& db, int limit, int offset = 0);
/// For the decision queue. Latest first.
[[nodiscard]] std::vector<Discussion> paused_discussions(store::Database& db, int limit);
[[nodiscard]] std::int64_t count_discussions(store::Database& db, DiscussionState state);

}  // namespace crewd::crew
