// The language in which the gateway speaks for itself. It is never stored: it follows what people write.
#pragma once

#include <optional>
#include <string_view>

namespace crewd::store {
class Database;
}

namespace crewd::chat {

struct Address;

enum class Language { english, chinese };

/// English, unless the text is mainly Chinese. Code, links, paths and mentions do not count.
[[nodiscard]] Language language_of(std::string_view text);
/// That of the latest few messages from people in a thread, or at a top level. Empty when there are none.
[[nodiscard]] std::optional<Language> language_at(store::Database& db, const Address& where);
/// The same, but where nobody has written yet, that of the conversation's top level, or else of `words`.
[[nodiscard]] Language language_for(store::Database& db, const Address& where, std::string_view words = {});

}  // namespace crewd::chat
