// Redactor: finds quotations of some texts in others. It compares words, so a copy is found whatever its letter case,
// punctuation, line breaks or JSON escapes. Each Chinese character is a word. Time is linear in the text that is read.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace crewd::store {

/// What stands in for removed text.
inline constexpr std::string_view deleted_mark = "[deleted]";

class Redactor {
 public:
  struct Span {
    std::size_t from;
    std::size_t to;
  };

  /// Seeks what could hardly be written again by chance: any stretch of 20 letters over three words, the whole text
  /// from 16 letters, and whatever looks like a code, such as `hunter22`. A Chinese character counts as three letters.
  void seek_quotations(std::string_view text);
  /// Seeks each word of five letters or more, and each pair of Chinese characters.
  void seek_words(std::string_view text);
  /// Seeks the whole text, which spare() does not take back.
  void seek_exactly(std::string_view text);
  /// Stops seeking whatever this text has too.
  void spare(std::string_view text);

  [[nodiscard]] bool empty() const { return phrases_.empty(); }
  /// In order, and apart from each other.
  [[nodiscard]] std::vector<Span> find(std::string_view text) const;
  /// Puts `deleted_mark` in place of each span.
  [[nodiscard]] std::string redact(std::string_view text) const;

  /// The letters and digits of a text, counted as above.
  [[nodiscard]] static std::size_t letters_in(std::string_view text);

 private:
  enum class Sought : std::uint8_t { start_only, unless_shared, always };
  struct Word;
  using Found = std::function<void(std::uint64_t phrase, std::size_t first, std::size_t last)>;

  static std::vector<Word> words_of(std::string_view text);
  void seek(const std::vector<Word>& words, std::size_t first, std::size_t end, Sought how = Sought::unless_shared);
  void seek_codes(std::string_view text, const std::vector<Word>& words);
  void match(const std::vector<Word>& words, const Found& found) const;

  /// By the hash of its words: each phrase, and each start of one.
  std::unordered_map<std::uint64_t, Sought> phrases_;
};

}  // namespace crewd::store
