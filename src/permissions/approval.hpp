// An approval as it is stored.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/permissions/approvals.hpp"

namespace crewd::permissions {

struct Approval {
  /// Stored as numbers. `started` is committed before the call runs, so finding it later means that a crash cut it off.
  /// From `done` on, it is closed.
  enum class Stage { pending = 0, approved = 1, started = 2, done = 3, denied = 4, expired = 5, withdrawn = 6 };

  std::int64_t id = 0;
  std::string key;  ///< The asking call's.
  Time asked_at;
  Stage stage = Stage::pending;
  std::string agent;
  std::string session;
  std::string wake;  ///< The key of the inbox row whose turn asked.
  Request request;
  std::string arguments;
  chat::Address thread;  ///< Where its card is.
  chat::Address origin;  ///< Where the person first asked.
  std::string decided_by;
  std::string result;

  [[nodiscard]] bool is_for(const Request& other) const {
    return request.tool == other.tool && request.summary == other.summary && request.action == other.action;
  }
};

[[nodiscard]] std::optional<Approval> find_approval(store::Database& db, std::int64_t id);
/// Oldest first. An empty `session` matches any.
[[nodiscard]] std::vector<Approval> undecided_approvals(store::Database& db, std::string_view session = {});
/// Returns its id; empty when the key has been seen.
std::optional<std::int64_t> insert_approval(store::Transaction& tx, const Approval& approval);
/// Every later approval gets a greater id.
void reserve_approval_id(store::Transaction& tx, std::int64_t id);
/// Leaves out more numbers than lost cards are likely to have had.
void skip_approval_ids(store::Transaction& tx);
/// Writes the stage, who decided, and the result.
void update_approval(store::Transaction& tx, const Approval& approval);

}  // namespace crewd::permissions
