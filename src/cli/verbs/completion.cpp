// crewd completion. Each script finds the longest verb that has been typed, and offers the words that may follow it.
#include <map>

#include "crewd/base/text.hpp"

#include "../verb.hpp"

namespace crewd::cli {
namespace {

struct NextWord {
  std::string word;
  std::string help;
};

/// By what has been typed: "crewd", "crewd gateway".
using NextWords = std::map<std::string, std::vector<NextWord>>;

NextWords next_words() {
  NextWords next{{"crewd", {{"--version", "Print the version and exit"}}}};
  for (const Verb& verb : all_verbs()) {
    const std::string typed = "crewd " + verb.name;
    const std::size_t space = typed.rfind(' ');
    next[typed.substr(0, space)].push_back({typed.substr(space + 1), verb.summary});
    std::vector<NextWord>& words = next[typed];
    for (const Option& option : verb.options) {
      if (option.name.starts_with('-')) words.push_back({option.name, option.help});
    }
  }
  for (auto& [typed, words] : next) words.push_back({"--help", "Print help and exit"});
  return next;
}

std::string bash_word(const NextWord& next) { return next.word; }

std::string zsh_word(const NextWord& next) {
  return fmt::format("'{}:{}'", next.word, replace_all(next.help, "'", "'\\''"));
}

std::string fish_word(const NextWord& next) {
  return fmt::format("{} '{}'", next.word, replace_all(replace_all(next.help, "\\", "\\\\"), "'", "\\'"));
}

constexpr const char* bash_script = R"sh(_crewd_after() {{
  case $1 in
{}    *) return 1 ;;
  esac
}}
_crewd() {{
  local typed=crewd word words
  _crewd_after crewd
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do _crewd_after "$typed $word" && typed+=" $word"; done
  COMPREPLY=($(compgen -W "$words" -- "${{COMP_WORDS[COMP_CWORD]}}"))
}}
complete -o default -F _crewd crewd
)sh";

constexpr const char* zsh_script = R"sh(#compdef crewd
_crewd_after() {{
  case $1 in
{}    *) return 1 ;;
  esac
}}
_crewd() {{
  local typed=crewd word
  local -a next
  _crewd_after crewd
  for word in "${{(@)words[2,CURRENT-1]}}"; do _crewd_after "$typed $word" && typed+=" $word"; done
  _describe crewd next || _files
}}
if [[ $funcstack[1] == _crewd ]]; then _crewd; else compdef _crewd crewd; fi
)sh";

constexpr const char* fish_script = R"sh(function __crewd_after
  switch $argv[1]
{}    case '*'; return 1
  end
end
function __crewd_next
  set -l typed crewd
  for word in (commandline -opc)[2..]
    __crewd_after "$typed $word" >/dev/null; and set typed "$typed $word"
  end
  __crewd_after $typed
end
complete -c crewd -f -a '(__crewd_next)'
complete -c crewd -F -n 'string match -qr "^[./~]" -- (commandline -ct)'
)sh";

/// `branch` takes what has been typed, and the words that may follow.
Outcome print_completion(const char* script, const char* branch, std::string (*written)(const NextWord&)) {
  std::string branches;
  for (const auto& [typed, next] : next_words()) {
    std::vector<std::string> words;
    for (const NextWord& word : next) words.push_back(written(word));
    branches += fmt::format(fmt::runtime(branch), typed, join(words, " "));
  }
  print(fmt::format(fmt::runtime(script), branches));
  return {};
}

Outcome complete_bash(const Call&) { return print_completion(bash_script, "    '{}') words='{}' ;;\n", bash_word); }
Outcome complete_zsh(const Call&) { return print_completion(zsh_script, "    '{}') next=({}) ;;\n", zsh_word); }
Outcome complete_fish(const Call&) {
  return print_completion(fish_script, "    case '{}'; printf '%s\\t%s\\n' {}\n", fish_word);
}

}  // namespace

void add_completion_verbs(Verbs& verbs) {
  verbs.push_back({.name = "completion", .summary = "Print a completion script for a shell"});
  verbs.push_back({"completion bash", "In ~/.bashrc: eval \"$(crewd completion bash)\"", {}, complete_bash});
  verbs.push_back({"completion zsh", "In ~/.zshrc, after compinit: source <(crewd completion zsh)", {}, complete_zsh});
  verbs.push_back({"completion fish", "In config.fish: crewd completion fish | source", {}, complete_fish});
}

}  // namespace crewd::cli
