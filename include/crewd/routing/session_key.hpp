// The name of a session, spelt as OpenClaw spells it. Only this type builds one or takes one apart.
//
//   agent:cos:main
//   agent:cto:<platform>:channel:c123:thread:<id>    config::Platform spells what follows its name
//   agent:cos:<platform>:direct:u123
//   agent:cos:cron:<job>
//   agent:ko:subagent:<id>:subagent:<id>             one for each level
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crewd/chat/message.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::routing {

class SessionKey {
 public:
  /// What a session is for that serves one piece of work and no conversation.
  /// `aside` stands in for the main session, for a conversation that may not share it.
  enum class Use { aside, board, closeout, cron, hook, http, review };

  /// Any text will do; one that is no key has no agent.
  explicit SessionKey(std::string stored) : text_(std::move(stored)) {}

  [[nodiscard]] static SessionKey main(std::string_view agent);
  [[nodiscard]] static SessionKey for_use(std::string_view agent, Use use, std::string_view id);
  /// The session that a person's message at this place in a channel or a group reaches.
  [[nodiscard]] static SessionKey at(const config::Sessions& settings, std::string_view agent,
                                     const config::Platform& platform, const config::SessionPlace& place);
  /// A person's DM. `scope` is not `unset`.
  [[nodiscard]] static SessionKey direct(const config::Sessions& settings, config::DmScope scope,
                                         std::string_view agent, const config::Account& account,
                                         std::string_view person);
  /// As someone wrote it, in any letter case: a whole key, or else the name of one of `agent`'s sessions.
  [[nodiscard]] static SessionKey written(std::string_view agent, std::string_view text);
  /// The same, where it has to be `agent`'s.
  [[nodiscard]] static Result<SessionKey> of_own(std::string_view agent, std::string_view text);
  /// As someone wrote it who may have left out "agent:", or given only an agent's id for its main session.
  [[nodiscard]] static SessionKey of_any(std::string_view text);
  /// A thread's key with blanks, for help and errors.
  [[nodiscard]] static std::string pattern(const config::Platform& platform);

  /// For an empty `thread`, the same key.
  [[nodiscard]] SessionKey in_thread(std::string_view thread) const;
  /// For a new sub-agent of this session.
  [[nodiscard]] SessionKey spawn(std::string_view agent) const;
  /// For an imported transcript that cannot be added to this session.
  [[nodiscard]] SessionKey set_aside() const;

  [[nodiscard]] const std::string& text() const { return text_; }
  /// Rows hold the text.
  operator std::string() const { return text_; }
  bool operator==(const SessionKey&) const = default;

  [[nodiscard]] std::string agent() const;
  [[nodiscard]] bool is_main() const { return name() == "main"; }
  [[nodiscard]] bool is_for(Use use) const;
  /// 0 unless it is a sub-agent's.
  [[nodiscard]] int spawn_depth() const;
  /// Null where it names none.
  [[nodiscard]] const config::Platform* platform() const;
  /// For the session of a channel or a group, or of a thread in one.
  [[nodiscard]] std::optional<config::SessionPlace> place() const;
  /// Empty unless it is a thread's.
  [[nodiscard]] std::string thread() const;
  /// Whether it is that thread's own, also where a key names a thread as if it were a channel.
  [[nodiscard]] bool is_of_thread(const chat::Address& place) const;
  /// Without its thread.
  [[nodiscard]] SessionKey top_level() const;
  /// The same for the key of that thread.
  [[nodiscard]] SessionKey top_level(const chat::Address& place) const;

 private:
  SessionKey(std::string_view agent, std::string_view name);
  SessionKey(std::string_view agent, const config::Platform& platform, const config::SessionPlace& place);
  /// What follows the agent's id.
  [[nodiscard]] std::string_view name() const;

  std::string text_;
};

}  // namespace crewd::routing
