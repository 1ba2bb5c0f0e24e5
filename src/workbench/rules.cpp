#include "rules.hpp"

#include <algorithm>
#include <set>

#include "invocation.hpp"

namespace crewd::workbench {
namespace {

constexpr std::size_t most_subcommands_in_rule = 2;
constexpr std::size_t longest_offered_rule = 200;

bool is_force_flag(const ProgramCall& call, std::string_view word) {
  // To curl and gh, -f means "fail", "fill" or "field".
  return word.starts_with("--force") || is_long_option(word, "--force") ||
         (has_short_option(word, "f") && !is_one_of(call.program, "curl gh")) ||
         (call.program == "git" && word.starts_with('+'));
}

bool makes_git_run_a_program(const ProgramCall& call, std::string_view word) {
  const auto is = [&](std::string_view option) { return is_long_option(word, option); };
  return is("--upload-pack") || is("--receive-pack") || is("--exec") || is("--config") || is("--template") ||
         word.starts_with("ext::") || word == "foreach" ||
         (call.subcommand() == "clone" && has_short_option(word, "uc"));
}

/// Whether any rule at all could cover it.
bool is_coverable(const ProgramCall& call) {
  // `gh api` can do all that the confirm list names.
  if (call.reconfigured || (call.program == "gh" && call.subcommand() == "api")) return false;
  return std::ranges::none_of(call.arguments, [&](const ShellWord& word) {
    return is_force_flag(call, word.text) || (call.program == "git" && makes_git_run_a_program(call, word.text));
  });
}

/// A rule for a shell or a wrapper must go on to name what it runs, as "bash deploy.sh" does.
bool begins_with_rule(const SimpleCommand& command, const ProgramCall& call, const config::CommandRule& rule) {
  if (!rule.command.contains(call.program)) return false;
  const std::vector<ShellWord> words = words_of_entry(rule.command);
  const auto names_a_file = [](const ShellWord& word) { return word.text.find_first_of("./") != std::string::npos; };
  if (words.empty() || (call.is_wrapper() && std::none_of(words.begin() + 1, words.end(), names_a_file))) return false;
  return words.front().text == command.words.front().text && words.size() - 1 <= call.arguments.size() &&
         std::equal(words.begin() + 1, words.end(), call.arguments.begin(),
                    [](const ShellWord& one, const ShellWord& other) { return one.text == other.text; });
}

bool is_change_of_folder(const SimpleCommand& command) { return command.words.front().text == "cd"; }

bool looks_like_subcommand(const ShellWord& word) {
  return !word.text.empty() && !word.text.starts_with('-') &&
         word.text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string::npos;
}

}  // namespace

std::optional<Coverage> coverage_of(const CommandLine& line, std::span<const config::CommandRule> rules) {
  if (!line.plain) return std::nullopt;
  std::optional<Coverage> coverage;
  for (const SimpleCommand& command : line.commands) {
    if (is_change_of_folder(command)) continue;
    const ProgramCall call = ProgramCall::of(command.words);
    const auto rule =
        std::ranges::find_if(rules, [&](const auto& one) { return begins_with_rule(command, call, one); });
    if (rule == rules.end() || !is_coverable(call)) return std::nullopt;
    if (!coverage) coverage = Coverage{.secrets = rule->secrets};
    coverage->rules.push_back(rule->command);
    std::erase_if(coverage->secrets,
                  [&](const std::string& name) { return std::ranges::count(rule->secrets, name) == 0; });
  }
  return coverage;
}

std::optional<std::string> rule_to_offer(const CommandLine& line) {
  const auto command = std::ranges::find_if_not(line.commands, is_change_of_folder);
  if (!line.plain || line.commands.end() - command != 1) return std::nullopt;
  const ProgramCall call = ProgramCall::of(command->words);
  // A script can be rewritten, so only the settings may name one.
  if (!is_coverable(call) || call.is_wrapper() || command->words.front().text.contains('/')) return std::nullopt;
  // Without a subcommand the program's name alone would allow too much, so the rule keeps every argument.
  const auto subcommands = static_cast<std::size_t>(std::ranges::find_if_not(call.arguments, looks_like_subcommand) -
                                                    call.arguments.begin());
  std::string rule = shell_quoted(call.program);
  for (const ShellWord& word :
       subcommands == 0 ? call.arguments : call.arguments.first(std::min(subcommands, most_subcommands_in_rule))) {
    // Inside quotes, "~/" would no longer mean the home folder.
    rule += word.text.starts_with("~/") ? " ~/" + shell_quoted(word.text.substr(2)) : " " + shell_quoted(word.text);
  }
  return rule.size() <= longest_offered_rule && begins_with_rule(*command, call, {rule}) ? std::optional(rule)
                                                                                         : std::nullopt;
}

std::vector<std::string> secrets_for_programs(const CommandLine& line, std::span<const config::CommandRule> rules) {
  std::set<std::string_view> programs;
  for (const SimpleCommand& command : line.commands) programs.insert(command.words.front().text);
  std::set<std::string> names;
  for (const config::CommandRule& rule : rules) {
    const std::vector<ShellWord> words = words_of_entry(rule.command);
    if (!words.empty() && programs.contains(words.front().text)) names.insert(rule.secrets.begin(), rule.secrets.end());
  }
  return {names.begin(), names.end()};
}

}  // namespace crewd::workbench
