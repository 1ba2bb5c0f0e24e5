// Discord's messages as crewd's. Use from the event loop only.
#pragma once

#include <optional>

#include "directory.hpp"

namespace crewd::discord {

/// Whether someone said it. The others are notices, as of a pin or a new thread.
[[nodiscard]] bool is_speech(const Json& message);
/// Whether this bot or one of its webhooks posted it.
[[nodiscard]] bool is_own(const Directory& directory, const Json& message);
/// The key in the State that marks a webhook as this bot's.
[[nodiscard]] std::string webhook_note(const std::string& id);

/// Who, where and when, for a message or anything else with an id.
[[nodiscard]] chat::Message envelope(const Directory& directory, const Whereabouts& where, const std::string& id);
/// `membership` is null where Discord gives none.
[[nodiscard]] chat::Sender sender_of(const Json& user, const Json& membership);
/// From an event or from history. What it replies to, forwards or embeds becomes part of its text.
Task<Result<chat::Message, Fault>> read_message(Directory& directory, const Whereabouts& where, const Json& message);

/// Renews the link if it has expired.
Task<Result<std::string, Fault>> download_file(Directory& directory, chat::File file);

}  // namespace crewd::discord
