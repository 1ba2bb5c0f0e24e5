#include "crewd/store/redactor.hpp"

#include <algorithm>
#include <charconv>

#include "script.hpp"

namespace crewd::store {
namespace {

constexpr std::size_t quotation_letters = 20;
constexpr std::size_t quotation_words = 3;
constexpr std::size_t whole_letters = 16;
constexpr std::size_t word_letters = 5;
constexpr std::size_t code_letters = 6;
/// A date has eight digits, and a telephone number more.
constexpr std::size_t grouped_digits = 10;
constexpr std::size_t most_words_in_code = 32;
constexpr std::size_t letters_in_ideograph = 3;

struct Character {
  utf8proc_int32_t code = ' ';
  std::size_t bytes = 1;
};

/// A JSON escape, however often it has been escaped again.
Character escaped_character(std::string_view text) {
  const std::size_t slashes = std::min(text.find_first_not_of('\\'), text.size());
  const std::string_view rest = text.substr(slashes);
  unsigned code = 0;
  if (rest.size() >= 5 && rest[0] == 'u' && std::from_chars(&rest[1], &rest[1] + 4, code, 16).ptr == &rest[1] + 4) {
    return {static_cast<utf8proc_int32_t>(code), slashes + 5};
  }
  return {' ', slashes + (!rest.empty() && std::string_view("nrt").contains(rest[0]) ? 1 : 0)};
}

Character first_character(std::string_view text) {
  if (text[0] == '\\') return escaped_character(text);
  if (static_cast<unsigned char>(text[0]) < 0x80) return {text[0], 1};
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return size > 0 ? Character{code, static_cast<std::size_t>(size)} : Character{};
}

std::uint64_t mixed(std::uint64_t hash, std::uint64_t next) {
  hash = (hash + next + 1) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29);
}

}  // namespace

struct Redactor::Word {
  Span span;
  std::uint64_t hash = 0;
  std::size_t letters = 0;
  std::size_t digits = 0;
  bool unspaced = false;
  /// Only punctuation parts it from the word before, as in `sk-live`.
  bool joined = false;
};

std::vector<Redactor::Word> Redactor::words_of(std::string_view text) {
  std::vector<Word> words;
  bool in_word = false;
  bool joined = false;
  for (std::size_t at = 0; at < text.size();) {
    const auto [code, bytes] = first_character(text.substr(at));
    const Script script = script_of(code);
    if (script != Script::separator) {
      const bool unspaced = script == Script::unspaced;
      if (!in_word || unspaced)
        words.push_back({.span = {at, at}, .unspaced = unspaced, .joined = joined && !unspaced});
      Word& word = words.back();
      word.span.to = at + bytes;
      word.hash = mixed(word.hash, static_cast<std::uint64_t>(utf8proc_tolower(code)));
      word.letters += unspaced ? letters_in_ideograph : 1;
      word.digits += code >= '0' && code <= '9' ? 1 : 0;
    }
    in_word = script == Script::spaced;
    joined = in_word || (joined && code > ' ' && code < 0x7F && code != '"');
    at += bytes;
  }
  return words;
}

std::size_t Redactor::letters_in(std::string_view text) {
  std::size_t letters = 0;
  for (const Word& word : words_of(text)) letters += word.letters;
  return letters;
}

void Redactor::seek(const std::vector<Word>& words, std::size_t first, std::size_t end, Sought how) {
  std::uint64_t phrase = 0;
  for (std::size_t at = first; at < end; ++at) {
    phrase = mixed(phrase, words[at].hash);
    Sought& sought = phrases_[phrase];
    if (at + 1 == end) sought = std::max(sought, how);
  }
}

void Redactor::seek_codes(std::string_view text, const std::vector<Word>& words) {
  for (std::size_t first = 0, end = 0; first < words.size(); first = end) {
    std::size_t letters = 0;
    std::size_t digits = 0;
    do {
      const Word& word = words[end];
      if (word.digits > 0 && word.letters >= code_letters) seek(words, end, end + 1);
      letters += word.letters;
      digits += word.digits;
    } while (++end < words.size() && words[end].joined && end - first < most_words_in_code);
    // Agents come by the same path or address in the course of their work.
    if (text.substr(words[first].span.from, words[end - 1].span.to - words[first].span.from).contains('/')) continue;
    const std::size_t enough = digits == letters ? grouped_digits : digits > 0 ? code_letters : whole_letters;
    if (letters >= enough) seek(words, first, end);
  }
}

void Redactor::seek_quotations(std::string_view text) {
  const auto words = words_of(text);
  seek_codes(text, words);
  std::size_t first_unsought = 0;
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::size_t letters = 0;
    std::size_t apart = 0;
    for (std::size_t at = first; at < std::min(words.size(), first + most_words_in_code); ++at) {
      letters += words[at].letters;
      apart += at == first || !words[at].joined ? 1 : 0;
      if (letters < quotation_letters || apart < quotation_words) continue;
      seek(words, first, at + 1);
      first_unsought = first;
      break;
    }
  }
  // The last stretch goes on to the end, where too little may be left for one of its own.
  if (words.size() - first_unsought <= 2 * most_words_in_code && letters_in(text) >= whole_letters) {
    seek(words, first_unsought, words.size());
  }
}

void Redactor::seek_words(std::string_view text) {
  const auto words = words_of(text);
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at].letters >= word_letters) seek(words, at, at + 1);
    if (at > 0 && words[at].unspaced && words[at - 1].unspaced) seek(words, at - 1, at + 1);
  }
}

void Redactor::seek_exactly(std::string_view text) {
  const auto words = words_of(text);
  seek(words, 0, words.size(), Sought::always);
}

void Redactor::match(const std::vector<Word>& words, const Found& found) const {
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::uint64_t phrase = 0;
    for (std::size_t last = first; last < words.size(); ++last) {
      phrase = mixed(phrase, words[last].hash);
      const auto known = phrases_.find(phrase);
      if (known == phrases_.end()) break;
      if (known->second != Sought::start_only) found(phrase, first, last);
    }
  }
}

void Redactor::spare(std::string_view text) {
  if (empty()) return;
  match(words_of(text), [this](std::uint64_t phrase, std::size_t /*first*/, std::size_t /*last*/) {
    if (Sought& sought = phrases_.at(phrase); sought != Sought::always) sought = Sought::start_only;
  });
}

std::vector<Redactor::Span> Redactor::find(std::string_view text) const {
  std::vector<Span> spans;
  if (empty()) return spans;
  const auto words = words_of(text);
  std::size_t next = 0;
  match(words, [&](std::uint64_t /*phrase*/, std::size_t first, std::size_t last) {
    // An excerpt may end within the next word.
    if (last + 1 < words.size() && text.substr(words[last + 1].span.to).starts_with("…")) ++last;
    if (spans.empty() || first > next) spans.push_back(words[first].span);
    next = std::max(next, last + 1);
    spans.back().to = words[next - 1].span.to;
  });
  return spans;
}

std::string Redactor::redact(std::string_view text) const {
  std::string kept;
  std::size_t at = 0;
  for (const auto [from, to] : find(text)) {
    // Redacting twice changes nothing, even when the mark's own word is sought.
    if (from > 0 && text.substr(from - 1, to - from + 2) == deleted_mark) continue;
    kept.append(text.substr(at, from - at)).append(deleted_mark);
    at = to;
  }
  return kept.append(text.substr(at));
}

}  // namespace crewd::store
