#include "confirm.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

constexpr int deepest_wrapping = 4;
constexpr std::size_t most_wrapper_arguments = 64;
constexpr std::size_t longest_route = 4096;
/// git commands after which the current branch and the settings are what they were.
constexpr std::string_view git_staying_put = "add commit status diff log show fetch pull push rm mv";

struct EffectWording {
  std::string_view effect;
  std::string_view words;
};

constexpr auto effect_wordings = std::to_array<EffectWording>({
    {changes_main, "push or merge to a main branch"},
    {forces_push, "force a push"},
    {deletes_branch, "delete a branch"},
    {makes_release, "publish a release"},
});

/// Commands other than git's that have an effect.
constexpr auto commands_with_effects = std::to_array<EffectWording>({
    {changes_main, "gh pr merge"},        {changes_main, "glab mr merge"},        {changes_main, "gh repo sync"},
    {deletes_branch, "gh repo delete"},   {deletes_branch, "gh --delete-branch"}, {deletes_branch, "gh pr close -d"},
    {makes_release, "gh release create"}, {makes_release, "gh release edit"},     {makes_release, "gh release upload"},
    {makes_release, "gh release delete"}, {makes_release, "npm publish"},         {makes_release, "npm unpublish"},
    {makes_release, "pnpm publish"},      {makes_release, "yarn publish"},        {makes_release, "cargo publish"},
    {makes_release, "uv publish"},        {makes_release, "poetry publish"},      {makes_release, "twine upload"},
    {makes_release, "gem push"},          {makes_release, "docker push"},
});

/// The entry's arguments may lie anywhere among the call's, in order, so that an option in between hides nothing.
bool holds_entry(const ProgramCall& call, std::string_view entry) {
  if (!entry.contains(call.program)) return false;
  const std::vector<ShellWord> words = words_of_entry(entry);
  if (words.empty() || ProgramCall::of(words).program != call.program) return false;
  auto wanted = words.begin() + 1;
  for (const ShellWord& argument : call.arguments) {
    if (wanted != words.end() && wanted->text == argument.text) ++wanted;
  }
  return wanted == words.end();
}

std::string step_into(std::string_view cd, std::string_view folder) {
  const std::string_view home = folder.starts_with("~/") ? "~/" : "";
  return fmt::format("{} {}{} && ", cd, home, shell_quoted(folder.substr(home.size())));
}

/// For each command, the `cd`s that lead to its folder. Empty once an earlier command may have changed anything.
std::vector<std::optional<std::string>> routes_of(const CommandLine& line) {
  std::vector<std::optional<std::string>> routes;
  std::optional<std::string> here = "";
  for (const SimpleCommand& command : line.commands) {
    const ProgramCall call = ProgramCall::of(command.words);
    if (command.has_assignments || call.reconfigured || (here && here->size() > longest_route)) here.reset();
    std::optional<std::string>& route = routes.emplace_back(here);
    if (!route) continue;
    for (const std::string& folder : call.folders) *route += step_into("cd -P", folder);
    if (call.program == "cd" && call.arguments.size() == 1 && line.plain) {
      *here += step_into("cd", call.subcommand());
    } else if (call.program != "git" || !is_one_of(call.subcommand(), git_staying_put)) {
      here.reset();
    }
  }
  return routes;
}

/// The programs that a confirm list can be about.
std::set<std::string, std::less<>> watched_programs(const config::Autonomy& autonomy) {
  std::set<std::string, std::less<>> programs{"git"};
  for (const EffectWording& command : commands_with_effects) programs.emplace(split(command.words, ' ').front());
  for (const std::string& entry : autonomy.confirm) {
    if (const auto words = words_of_entry(entry); !words.empty()) programs.emplace(ProgramCall::of(words).program);
  }
  return programs;
}

class ConfirmCheck {
 public:
  explicit ConfirmCheck(const config::Autonomy& autonomy) : autonomy_(autonomy) {}

  std::optional<Confirmation> of_line(const CommandLine& line, const Repositories& repositories, int depth) const {
    const std::vector<std::optional<std::string>> routes = routes_of(line);
    std::optional<Confirmation> found;
    for (std::size_t index = 0; index < line.commands.size(); ++index) {
      const SimpleCommand& command = line.commands[index];
      const auto known = routes[index] ? repositories.find(*routes[index]) : repositories.end();
      const ProgramCall call = ProgramCall::of(command.words);
      auto one = of_call(call, known == repositories.end() ? unknown_ : known->second, command.has_assignments);
      if (!one && call.is_wrapper()) one = of_wrapped(command, depth + 1);
      if (one && (!found || (one->remote && !found->remote))) found = std::move(one);
    }
    return found ? found : of_unread(line.unread);
  }

 private:
  /// What lies past a bound on the reading is confirmed if it so much as names a program that might need it.
  std::optional<Confirmation> of_unread(std::string text) const {
    if (text.empty() || autonomy_.confirm.empty()) return std::nullopt;
    std::erase_if(text, [](char c) { return std::string_view("'\"\\").contains(c); });
    std::ranges::replace_if(text, [](char c) { return std::string_view("\t\n;&|()<>`/").contains(c); }, ' ');
    const auto programs = watched_programs(autonomy_);
    if (std::ranges::none_of(split(text, ' '), [&](std::string_view word) { return programs.contains(word); }))
      return std::nullopt;
    return Confirmation{"run a command that is too long or too deeply nested to check against its confirm list"};
  }

  std::optional<Confirmation> of_call(ProgramCall call, const Repository& repository, bool has_assignments) const {
    const bool is_git = call.program == "git";
    call.reconfigured |= has_assignments;
    Effects effects = is_git ? git_effects(call, repository, autonomy_.main_branches) : Effects{};
    for (const EffectWording& command : commands_with_effects) {
      if (holds_entry(call, command.words)) effects.insert(command.effect);
    }
    const bool remote = is_git ? call.subcommand() == "push" : call.program == "gh" || !effects.empty();
    for (const EffectWording& wording : effect_wordings) {
      if (effects.contains(wording.effect) && std::ranges::count(autonomy_.confirm, wording.effect) > 0) {
        return Confirmation{std::string(wording.words), remote};
      }
    }
    const auto is_listed = [&](const std::string& entry) { return holds_entry(call, entry); };
    if (std::ranges::none_of(autonomy_.confirm, is_listed)) return std::nullopt;
    return Confirmation{"run a command on its confirm list", remote};
  }

  /// Any argument of a wrapper may be the real program, or a whole line.
  std::optional<Confirmation> of_wrapped(const SimpleCommand& command, int depth) const {
    std::vector<std::string> scripts = command.documents;
    const std::size_t read = std::min(command.words.size(), most_wrapper_arguments);
    for (std::size_t start = 1; start < read; ++start) {
      const ProgramCall inner = ProgramCall::of(ShellWords(command.words).subspan(start));
      if (auto found = of_call(inner, unknown_, false)) return found;
      if (command.words[start].text.contains(' ')) scripts.push_back(command.words[start].text);
    }
    for (const std::string& script : scripts) {
      if (auto found = depth > deepest_wrapping ? of_unread(script) : of_line(parse_command_line(script), {}, depth))
        return found;
    }
    std::string rest;
    for (const ShellWord& word : ShellWords(command.words).subspan(read)) rest.append(word.text).append(" ");
    return of_unread(std::move(rest));
  }

  const config::Autonomy& autonomy_;
  Repository unknown_;
};

}  // namespace

std::set<std::string> repositories_to_describe(const CommandLine& line) {
  const std::vector<std::optional<std::string>> routes = routes_of(line);
  std::set<std::string> wanted;
  for (std::size_t index = 0; index < routes.size(); ++index) {
    const ProgramCall call = ProgramCall::of(line.commands[index].words);
    if (routes[index] && call.program == "git" && is_one_of(call.subcommand(), "push merge"))
      wanted.insert(*routes[index]);
  }
  return wanted;
}

std::optional<Confirmation> confirmation_for(const CommandLine& line, const Repositories& repositories,
                                             const config::Autonomy& autonomy) {
  return ConfirmCheck(autonomy).of_line(line, repositories, 0);
}

}  // namespace crewd::workbench
