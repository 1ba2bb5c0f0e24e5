// A bot's session on Discord's gateway, and when it may begin a new one. Both outlast a restart: resuming replays what
// was missed, and a thousand new sessions in a day make Discord reset the token. Use from the event loop only.
#pragma once

#include <cstdint>
#include <string>

#include "crewd/platform/reconnector.hpp"

#include "directory.hpp"

namespace crewd::discord {

class Session {
 public:
  explicit Session(Directory& directory);

  [[nodiscard]] bool can_resume() const { return !id_.empty() && !is_outdated(); }
  /// The config now asks for other intents than it did.
  [[nodiscard]] bool is_outdated() const { return intents_ != wanted_intents(); }
  [[nodiscard]] const std::string& id() const { return id_; }
  /// That of the latest event received; 0 before the first.
  [[nodiscard]] std::int64_t sequence() const { return received_; }

  /// Where to connect. For a new session, it fails while it is too early for one.
  Task<Result<std::string, platform::ConnectError>> address();
  /// The frame that resumes it or asks for a new one.
  [[nodiscard]] Json opening();
  void begin(const Json& ready);
  void end();
  /// The connection to address() could not be made.
  void unreachable() { ++unreachable_; }
  /// Discord refuses the Message Content intent. No new session is asked for until the application has it.
  [[nodiscard]] platform::ConnectError lacks_intent();

  void received(std::int64_t sequence) { received_ = sequence; }
  /// The events of that session up to there are in the store. Takes effect with the next save().
  void stored(const std::string& id, std::int64_t sequence);
  /// It has lasted, or carried a message, so the next new one need not wait.
  void prove();
  Task<> save();

 private:
  Task<Result<std::string, platform::ConnectError>> entrance();
  [[nodiscard]] std::int64_t wanted_intents() const;

  Directory& directory_;
  std::string id_;
  std::string url_;
  std::int64_t intents_ = 0;
  std::int64_t received_ = 0;
  std::int64_t stored_ = 0;
  std::int64_t failures_ = 0;  ///< New sessions in a row that came to nothing.
  Time began_at_;              ///< When the latest was asked for.
  bool unproven_ = false;      ///< This process asked for it, and it has yet to prove itself.
  bool lacks_intent_ = false;
  int unreachable_ = 0;
  std::string saved_;
};

/// Whether an application may ask for the text of all messages.
[[nodiscard]] bool allows_content(const Json& application);
inline constexpr const char* content_intent_fix =
    "Turn on Message Content Intent on the application's Bot page, at https://discord.com/developers/applications";

}  // namespace crewd::discord
