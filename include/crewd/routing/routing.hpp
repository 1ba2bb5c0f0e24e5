// Who answers. Pure functions of the config, the message and a few facts.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/config/snapshot.hpp"
#include "crewd/routing/decision.hpp"

namespace crewd::routing {

/// One of our accounts, as its platform knows it.
struct Bot {
  std::string account;
  std::string user_id;
  std::string bot_id;
};

struct Facts {
  std::span<const Bot> bots;
  bool owner = false;    ///< The sender is an owner.
  bool paired = false;   ///< The sender has been paired with this account.
  bool command = false;  ///< The text is a chat command.
  bool pressed = false;  ///< It is a button, or the platform's own kind of command, rather than a message.
  /// Set when one of our agents wrote it and it is being handed over in-process.
  std::string from_agent;
  std::string holder;       ///< The account whose thread this is; empty when our bots take no part in it.
  std::string root_author;  ///< The account that wrote the thread's root, if ours.
  std::string root_agent;   ///< And the agent.
  int agent_turns = 0;      ///< Since a person last spoke here.
  int recent_from_bot = 0;  ///< By this outside bot, within botLoopProtection's window.
};

[[nodiscard]] Decision decide(const config::Snapshot& config, const chat::Message& message, const Facts& facts);

/// The accounts that the message is meant for, to the exclusion of the others, in order of mention.
[[nodiscard]] std::vector<std::string> addressees(const config::Snapshot& config, const chat::Message& message,
                                                  std::span<const Bot> bots);

/// Null for anyone but our own bots.
[[nodiscard]] const Bot* sent_by(const chat::Message& message, std::span<const Bot> bots);

[[nodiscard]] const config::ChannelRules& rules_for(const config::Account& account,
                                                    const chat::Conversation& conversation);
/// The refusal, if the account does not serve this conversation at all.
[[nodiscard]] std::optional<Decision> refuse_conversation(const config::Account& account,
                                                          const chat::Conversation& conversation);
/// Whether the sender's words may be shown to a model as context.
[[nodiscard]] bool may_be_context(const config::Account& account, const chat::Message& message);
[[nodiscard]] bool includes(const config::People& people, const chat::Sender& sender);
/// `is_admin` counts only where the config names no owner.
[[nodiscard]] bool is_owner(const config::Account& account, const chat::Sender& sender, bool is_admin);

/// The best binding for a conversation (for a DM, `peer` is the user); null when only the default agent is left.
[[nodiscard]] const config::Binding* find_binding(const config::Snapshot& config, const config::Account& account,
                                                  chat::Kind kind, std::string_view peer, std::string_view team);

}  // namespace crewd::routing
