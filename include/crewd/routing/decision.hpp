// What is decided about one message for one account. The reason is what gets recorded, counted and shown.
#pragma once

#include <string>
#include <string_view>

#include "crewd/chat/message.hpp"
#include "crewd/config/source.hpp"

namespace crewd::routing {

enum class Reason {
  // These reach an agent.
  mentioned,
  direct_message,
  no_mention_needed,
  holds_thread,
  // These do not.
  command,
  own_message,
  unknown_account,
  bots_not_allowed,
  channel_not_allowed,
  channel_name_unknown,
  dm_disabled,
  dm_not_allowed,
  needs_pairing,
  sender_not_allowed,
  command_not_allowed,
  no_agent,
  another_bot_mentioned,
  another_bot_holds_thread,
  someone_else_mentioned,
  not_mentioned,
  empty,
  too_many_bot_turns,
  bot_too_fast,
  handover_refused,
  already_answered,
  too_old,
  deleted,
};

[[nodiscard]] constexpr bool wakes(Reason reason) { return reason < Reason::command; }
/// "not_mentioned": the stored form.
[[nodiscard]] std::string_view name(Reason reason);
/// A sentence for the stored form.
[[nodiscard]] std::string_view explain(std::string_view name);

/// Whose a message would be, and where the answer would go.
struct Route {
  std::string agent;
  std::string session;
  chat::Address reply_to;
  config::Source binding;  ///< Empty for the default agent.
  /// The agent's own channel or an owner's DM, where its MEMORY.md may be shown.
  bool at_home = false;
};

struct Decision {
  Reason reason = Reason::not_mentioned;
  config::Source rule;  ///< The setting that decided, if one did.
  Route route;          ///< Empty when the gate refused.
};

}  // namespace crewd::routing
