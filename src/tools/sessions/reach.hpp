// The session that an agent names, and whether it may look into it or send to it.
#pragma once

#include <string>
#include <string_view>

#include "crewd/agent/sessions.hpp"
#include "crewd/agent/turn.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::tools {

struct NamedSession {
  std::string text;  ///< As sessions are stored.
  std::string agent;
  // For the session of a channel or of a thread in one.
  const config::Platform* platform = nullptr;
  std::string conversation;
  std::string thread;
};

/// Takes a key in any letter case, "current", "main", or just an agent's id for its main session.
[[nodiscard]] Result<NamedSession> read_session_key(const config::Snapshot& config, const agent::Session& caller,
                                                    std::string_view written);

/// How another session stands to the caller's.
struct SessionRelation {
  bool same_session = false;
  bool handed_by_session = false;  ///< The caller's session spawned it or gave it work.
  bool handed_by_agent = false;    ///< One of the sessions of the caller's agent did.
  bool gave_work = false;          ///< It gave the caller's session work.
  bool is_private = false;         ///< A direct conversation with a person.
  /// Memory is closed to the caller's session, and so are its agent's other sessions, which would show it.
  bool from_outside = false;
};

[[nodiscard]] SessionRelation kinship(store::Database& db, const agent::Session& caller, const agent::Session& other);

/// Whether what the other session has been told may pass to the turn. The error is as work::Audiences gives it.
[[nodiscard]] Result<> may_hear(store::Transaction& tx, work::Audiences& audiences, const agent::Turn& turn,
                                const agent::Session& other);

/// Pure. The error names the setting. The role matrix is the inbox's to apply.
[[nodiscard]] Result<> may_look(const config::Snapshot& config, std::string_view caller, std::string_view other,
                                const SessionRelation& kin);
[[nodiscard]] Result<> may_send(const config::Snapshot& config, std::string_view caller, std::string_view other,
                                const SessionRelation& kin);

}  // namespace crewd::tools
