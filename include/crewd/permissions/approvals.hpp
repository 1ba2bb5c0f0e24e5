// Approvals: how any tool takes an L3 step. The call is stored and a card is posted. An owner's decision arrives as an
// inbox row of the same session, whose turn runs the stored call, once, and shows the model what came of it.
// Use from the event loop only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/agent/tool.hpp"

namespace crewd::permissions {

/// What "Always allow" permits, to the asking agent alone.
struct Allowance {
  std::string kind;     ///< Such as "tool" or "send".
  std::string subject;  ///< Such as "github__create_issue". Later requests must have the same one.
};

struct Request {
  std::string tool;     ///< The name under which the stored call is run.
  std::string summary;  ///< Our own words, after "<agent> asks to": "send a message outside the crew".
  std::string action;   ///< Exactly what will happen. Shown whole, as inert text.
  std::string reason;   ///< The agent's.
  std::optional<Allowance> always;
  std::vector<Allowance> also;  ///< Further folders or hosts that come with `always`.
  /// When set, an approval of any request with the same `step` covers this one, however its card was worded.
  std::string step;
};

/// One card for all that a call needs. Grants come first, and at most one request is for anything else.
[[nodiscard]] Request together(std::vector<Request> requests);

class Approvals {
 public:
  virtual ~Approvals() = default;

  /// Empty when the call may go ahead: an owner approved it, or a standing rule allows it. Either is in the audit.
  /// Otherwise the tool must return this result at once; it is run again, with the same arguments, if approved.
  ///
  ///     if (auto held = co_await approvals.clear(call, request)) co_return std::move(*held);
  virtual Task<std::optional<agent::ToolResult>> clear(const agent::Call& call, Request request) = 0;
  /// What an owner has approved, if that is why the call runs; else null.
  [[nodiscard]] virtual const Request* approved(const agent::Call& call) const = 0;
};

/// A request that nobody has decided yet.
struct PendingApproval {
  std::int64_t id = 0;
  Time asked_at;
  std::string agent;
  std::string session;
  chat::Address thread;  ///< Where its card is.
  std::string summary;
  std::string action;
  std::string reason;
  std::string wake;  ///< The key of the inbox row whose turn asked.
};

/// Oldest first. An empty `session` matches any.
[[nodiscard]] std::vector<PendingApproval> pending_approvals(store::Database& db, std::string_view session = {});

/// Deletes some closed requests that were made before then. False when none are left. Their numbers are never used
/// again, so an old card cannot decide a new request.
bool prune_approvals(store::Transaction& tx, Time before);

/// The tables of approvals, grants, rules and the audit.
[[nodiscard]] store::Schema ladder_schema();

}  // namespace crewd::permissions
