#include "crewd/store/search.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include <utf8proc.h>

#include "script.hpp"

namespace crewd::store {
namespace {

constexpr std::size_t max_query_terms = 256;

/// Calls `take(script, character)` for each character. A byte that is not UTF-8 is a separator.
template <class Take>
void each_character(std::string_view text, Take take) {
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const auto size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
    const std::size_t bytes = size > 0 ? static_cast<std::size_t>(size) : 1;
    take(size > 0 ? script_of(character) : Script::separator, text.substr(0, bytes));
    text.remove_prefix(bytes);
  }
}

std::string folded_words(std::string_view text) {
  std::string words;
  each_character(text, [&](Script script, std::string_view one) { words += script == Script::separator ? " " : one; });
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(words.c_str())), &std::free);
  return folded ? reinterpret_cast<const char*>(folded.get()) : words;
}

}  // namespace

std::string search_text(std::string_view text) {
  std::string words;
  each_character(folded_words(text), [&](Script script, std::string_view one) {
    if (script == Script::spaced) {
      words += one;
      return;
    }
    if (!words.empty() && words.back() != ' ') words += ' ';
    if (script == Script::unspaced) words.append(one).push_back(' ');
  });
  if (words.ends_with(' ')) words.pop_back();
  return words;
}

std::vector<std::string> search_terms(std::string_view text) {
  std::vector<std::string> terms;
  const auto add = [&](std::string_view term) {
    if (term.empty() || terms.size() == max_query_terms) return;
    std::string quoted = '"' + std::string(term) + '"';
    if (std::ranges::find(terms, quoted) == terms.end()) terms.push_back(std::move(quoted));
  };
  Script current = Script::separator;
  std::string term;  // A word so far, or the last one or two characters of a run without spaces.
  std::string last;
  each_character(folded_words(text) + ' ', [&](Script script, std::string_view one) {
    if (script != std::exchange(current, script)) {
      add(std::exchange(term, {}));
      last.clear();
    }
    if (script == Script::spaced) term += one;
    if (script != Script::unspaced) return;
    term = last.empty() ? std::string(one) : last + ' ' + std::string(one);
    if (!last.empty()) add(term);
    last = one;
  });
  return terms;
}

std::vector<std::string> search_words(std::string_view text) {
  std::vector<std::string> words = search_terms(text);
  for (std::string& word : words) {
    std::erase_if(word, [](char letter) { return letter == '"' || letter == ' '; });
    constexpr std::size_t shortest_stem = 4;
    for (const std::string_view ending : {"ing", "ed", "es", "s"}) {
      if (!word.ends_with(ending) || word.size() < shortest_stem + ending.size()) continue;
      word.resize(word.size() - ending.size());
      break;
    }
  }
  return words;
}

std::string indexed_words(std::string_view text) {
  const std::string folded = folded_words(text) + ' ';
  std::vector<std::string_view> words;
  Script current = Script::separator;
  const char* start = folded.data();
  each_character(folded, [&](Script script, std::string_view one) {
    if (script == Script::spaced && current == Script::spaced) return;
    // A character of a run without spaces is joined by the next one.
    const bool is_pair = script == Script::unspaced && current == Script::unspaced;
    if (current != Script::separator) words.emplace_back(start, is_pair ? std::to_address(one.end()) : one.data());
    current = script;
    start = one.data();
  });
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  std::string joined;
  for (const std::string_view word : words) joined.append(word).push_back(' ');
  return joined;
}

}  // namespace crewd::store
