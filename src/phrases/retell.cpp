#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/args.h>

#include "crewd/base/text.hpp"
#include "crewd/phrases/cause.hpp"
#include "crewd/phrases/terms.hpp"

namespace crewd::phrases {
namespace {

constexpr std::string_view gap = "{}";
constexpr auto nowhere = std::string_view::npos;

/// For a term, or several that "and" joins; any other text comes back as it is.
std::string chinese_terms(std::string_view text) {
  constexpr std::string_view joint = " and ";
  std::vector<std::string> said;
  const std::string spaced = replace_all(replace_all(text, joint, "\n"), "_", " ");
  for (const std::string_view word : split(spaced, '\n')) {
    const auto* term = std::ranges::find(terms, word, &Term::english);
    if (term == terms.end()) return std::string(text);
    said.emplace_back(term->chinese);
  }
  return join(said, "、");
}

/// What stands between the arguments. The first and the last may be empty.
std::vector<std::string_view> fixed_words(std::string_view wording) {
  std::vector<std::string_view> words;
  for (std::size_t at = wording.find(gap); at != nowhere; at = wording.find(gap)) {
    words.push_back(wording.substr(0, at));
    wording.remove_prefix(at + gap.size());
  }
  words.push_back(wording);
  return words;
}

struct Found {
  std::size_t begin = nowhere;
  std::size_t end = 0;
  std::vector<std::string> arguments;
};

/// An argument that opens or ends the wording has no bound, so it is left where it stands.
std::optional<Found> find_wording(std::string_view line, const std::vector<std::string_view>& words) {
  Found found;
  for (std::size_t place = 0; place < words.size(); ++place) {
    const std::size_t at = line.find(words[place], found.end);
    if (at == nowhere) return std::nullopt;
    const bool is_bounded = found.begin != nowhere;
    if (place > 0) found.arguments.push_back(is_bounded ? chinese_terms(line.substr(found.end, at - found.end)) : "");
    if (!is_bounded && !words[place].empty()) found.begin = at;
    found.end = at + words[place].size();
  }
  return found;
}

std::string retell_cause(std::string_view text, const Wordings& cause) {
  const std::vector<std::string_view> words = fixed_words(cause.english);
  std::vector<std::string> retold;
  for (std::string_view line : split(text, '\n')) {
    std::string& said = retold.emplace_back();
    while (const auto found = find_wording(line, words)) {
      fmt::dynamic_format_arg_store<fmt::format_context> arguments;
      for (const std::string& argument : found->arguments) arguments.push_back(argument);
      said.append(line.substr(0, found->begin)).append(fmt::vformat(cause.chinese, arguments));
      line.remove_prefix(found->end);
    }
    said += line;
  }
  return join(retold, "\n");
}

}  // namespace

std::string retell(chat::Language language, std::string text) {
  if (language == chat::Language::english) return text;
  std::vector<const Wordings*> causes;
  for (const Wordings* cause = Wordings::first(); cause != nullptr; cause = cause->next) {
    const auto is_there = [&](std::string_view words) { return text.contains(words); };
    if (std::ranges::all_of(fixed_words(cause->english), is_there)) causes.push_back(cause);
  }
  if (causes.empty()) return chinese_terms(text);
  // The longest first, since one may hold the words of another.
  std::ranges::sort(causes, std::greater(),
                    [](const Wordings* cause) { return std::pair(cause->english.size(), cause->english); });
  for (const Wordings* cause : causes) text = retell_cause(text, *cause);
  return replace_all(text, "。 ", "。");
}

}  // namespace crewd::phrases
