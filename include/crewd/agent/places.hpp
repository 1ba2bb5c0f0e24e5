// Where an agent works.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crewd/queue/inbox.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::agent {

/// The first agent with this role; null when the crew has none.
[[nodiscard]] const config::Agent* agent_with_role(const config::Snapshot& config, std::string_view role);
/// By id, else by name or role, in any letter case and with or without "@". Null when there is none.
[[nodiscard]] const config::Agent* agent_called(const config::Snapshot& config, std::string_view name);

/// Who answers when this account's bot is mentioned in this channel; empty for nobody.
[[nodiscard]] std::string agent_at(const config::Snapshot& config, const chat::Address& where);

/// The top level of the channel bound to the agent, on the account that serves it there. It is on the platform of
/// `near`, so work begun in the local chat stays there; for an empty `near`, the local chat comes last.
[[nodiscard]] std::optional<chat::Address> channel_of(const config::Snapshot& config, std::string_view agent,
                                                      const chat::Address& near);

/// The same place, on the account through which the agent speaks there: its own app if that serves the conversation.
[[nodiscard]] chat::Address seat_of(const config::Snapshot& config, std::string_view agent, const chat::Address& where);

/// The top level at which to start a thread for the agent: its channel. One with none on that platform works in the
/// channel that the work comes from, or else at its desk in the local chat.
[[nodiscard]] chat::Address workplace_of(const config::Snapshot& config, std::string_view agent,
                                         const chat::Address& near);

struct Workplace {
  chat::Address where;
  std::string note;  ///< To add to the thread's first post; empty in the usual place.
};

/// The same for taking up `work`. Where that channel is too wide for it, the agent works in the conversation `near`.
[[nodiscard]] Workplace workplace_for(store::Transaction& tx, work::Audiences& audiences,
                                      const config::Snapshot& config, std::string_view agent, work::Id work,
                                      const chat::Address& near);

/// The start of a wake for the agent in a channel's thread: the session that a person's reply there would reach.
[[nodiscard]] queue::Wake wake_in(const config::Snapshot& config, std::string_view agent, const chat::Address& thread);

}  // namespace crewd::agent
