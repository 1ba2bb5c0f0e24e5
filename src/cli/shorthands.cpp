#include <algorithm>

#include "parser.hpp"

namespace crewd::cli {
namespace {

const Verb* find_verb(std::span<const Verb> verbs, const std::string& name) {
  const auto found = std::ranges::find(verbs, name, &Verb::name);
  return found == verbs.end() ? nullptr : &*found;
}

bool prints_json(const Verb& verb) {
  return std::ranges::any_of(verb.options, [](const Option& option) { return option.name == "--json"; });
}

}  // namespace

std::vector<std::string> spell_out(std::span<const Verb> verbs, std::vector<std::string> words) {
  if (words.empty()) return words;
  if (words.front() == "version") words.front() = "--version";
  if (words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const Verb* verb = find_verb(verbs, words.front());
  if (verb == nullptr) return words;

  const std::string next = words.size() > 1 ? words[1] : "";
  if (find_verb(verbs, verb->name + " list") == nullptr) {
    if (next == "list" && prints_json(*verb)) words.erase(words.begin() + 1);
  } else if (verb->is_group() && (next.empty() || (next.starts_with("--") && next != "--help"))) {
    words.insert(words.begin() + 1, "list");
  }
  return words;
}

}  // namespace crewd::cli
