// The audit: every L2 and L3 action, on record before it is taken. Use from the event loop only.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/agent/turn.hpp"

namespace crewd::permissions {

struct Action {
  std::string key;  ///< A second action with the same key is not recorded.
  int level = 2;
  std::string tool;
  std::string detail;     ///< What was done. Known secrets are masked.
  std::string authority;  ///< What allowed it: "rule: npm install", "approved by U123".
};

struct AuditEntry : Action {
  std::int64_t id = 0;
  Time at;
  std::string agent;
  std::string session;
};

class Audit {
 public:
  using Listener = std::function<void(store::Transaction&, const agent::Turn&, const Action&)>;

  void record(store::Transaction& tx, const agent::Turn& turn, const Action& action) const;
  /// Runs inside the transaction that records an action, of either level.
  void on_recorded(Listener listener) { listeners_.push_back(std::move(listener)); }

 private:
  std::vector<Listener> listeners_;
};

/// Latest first. An empty `agent` matches any.
[[nodiscard]] std::vector<AuditEntry> read_audit(store::Database& db, std::string_view agent, int limit,
                                                 int offset = 0);

}  // namespace crewd::permissions
