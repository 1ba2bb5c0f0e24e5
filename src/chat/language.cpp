#include "crewd/chat/language.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/chat/history.hpp"

namespace crewd::chat {
namespace {

constexpr std::size_t bytes_judged = 2000;
constexpr int messages_judged = 5;

struct Scripts {
  int han = 0;
  int kana = 0;
  int latin_words = 0;

  /// Chinese borrows English terms freely, while English only quotes a name or two. Japanese has Han characters too.
  [[nodiscard]] Language language() const {
    return han > latin_words && han > 4 * kana ? Language::chinese : Language::english;
  }
};

bool is_plain_word(std::string_view run) {
  return !run.contains('/') && !run.contains('<') &&
         std::ranges::any_of(run, [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); });
}

/// The first two bytes of a character's UTF-8 tell its block.
void count_prose(std::string_view text, Scripts& scripts) {
  while (!text.empty()) {
    const auto run = static_cast<std::size_t>(
        std::ranges::find_if(text, [](unsigned char c) { return c <= ' ' || c >= 0x80; }) - text.begin());
    if (is_plain_word(text.substr(0, run))) ++scripts.latin_words;
    if (const std::string_view start = text.substr(0, 2); run == 0) {
      if (start >= "\xE4\xB8" && start <= "\xE9\xBF") ++scripts.han;
      if (start >= "\xE3\x81" && start <= "\xE3\x83") ++scripts.kana;
    }
    text.remove_prefix(std::max<std::size_t>(run, 1));
  }
}

void count_scripts(std::string_view text, Scripts& scripts) {
  bool is_code = false;
  for (const std::string_view part : split(head(text, bytes_judged), '`')) {
    if (!is_code) count_prose(part, scripts);
    is_code = !is_code;
  }
}

}  // namespace

Language language_of(std::string_view text) {
  Scripts scripts;
  count_scripts(text, scripts);
  return scripts.language();
}

std::optional<Language> language_at(store::Database& db, const Address& where) {
  const auto texts = db.texts(fmt::format(R"(SELECT text FROM messages WHERE conversation = ?1 AND root = {}
                                             AND author = ?3 AND NOT hidden ORDER BY sequence DESC LIMIT ?4)",
                                          where.thread.empty() ? "id" : "?2"),
                              {where.conversation, where.thread, Author::person, messages_judged});
  Scripts scripts;
  for (const std::string& text : texts) count_scripts(text, scripts);
  return texts.empty() ? std::nullopt : std::optional(scripts.language());
}

Language language_for(store::Database& db, const Address& where, std::string_view words) {
  auto spoken = language_at(db, where);
  if (!spoken && !where.thread.empty()) spoken = language_at(db, {where.account, where.conversation, ""});
  return spoken.value_or(language_of(words));
}

}  // namespace crewd::chat
