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

struct CommandEffect {
  std::string_view effect;
  std::string_view words;
};

/// Commands other than git's that have an effect.
constexpr auto commands_with_effects = std::to_array<CommandEffect>({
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

struct Route {
  std::string steps;  ///< The `cd`s that lead to a command's folder.
  /// No earlier command can have changed the repository's branch or settings.
  bool settled = true;
};

/// For each command. Absent where its folder cannot be told.
std::vector<std::optional<Route>> routes_of(const CommandLine& line) {
  std::vector<std::optional<Route>> routes;
  std::optional<Route> here = Route{};
  for (const SimpleCommand& command : line.commands) {
    const ProgramCall call = ProgramCall::of(command.words);
    if (here && here->steps.size() > longest_route) here.reset();
    if (here && (command.has_assignments || call.reconfigured)) here->settled = false;
    std::optional<Route>& route = routes.emplace_back(here);
    if (!route) continue;
    for (const std::string& folder : call.folders) route->steps += step_into("cd -P", folder);
    if (call.program != "cd") {
      here->settled &= call.program == "git" && is_one_of(call.subcommand(), git_staying_put);
    } else if (call.arguments.size() == 1 && call.arguments.front().literal) {
      here = Route{here->steps + step_into("cd", call.subcommand()), here->settled && line.plain};
    } else {
      here.reset();
    }
  }
  return routes;
}

bool names_a_remote_of_its_own(const ProgramCall& call) {
  return std::ranges::any_of(call.arguments, [](const ShellWord& word) {
    return word.text.contains("://") || word.text.find_first_of("./~") == 0;
  });
}

/// The programs that a confirm list can be about.
std::set<std::string, std::less<>> watched_programs(const config::Autonomy& autonomy) {
  std::set<std::string, std::less<>> programs{"git"};
  for (const CommandEffect& command : commands_with_effects) programs.emplace(split(command.words, ' ').front());
  for (const std::string& entry : autonomy.confirm) {
    if (const auto words = words_of_entry(entry); !words.empty()) programs.emplace(ProgramCall::of(words).program);
  }
  return programs;
}

class ConfirmCheck {
 public:
  ConfirmCheck(const config::Autonomy& autonomy, bool behind_proxy)
      : autonomy_(autonomy), behind_proxy_(behind_proxy) {}

  std::optional<Confirmation> of_line(const CommandLine& line, const Repositories& repositories, int depth) const {
    const std::vector<std::optional<Route>> routes = routes_of(line);
    std::optional<Confirmation> found;
    for (std::size_t index = 0; index < line.commands.size(); ++index) {
      const SimpleCommand& command = line.commands[index];
      const auto known = routes[index] ? repositories.find(routes[index]->steps) : repositories.end();
      const bool described = known != repositories.end();
      const ProgramCall call = ProgramCall::of(command.words);
      if (behind_proxy_ && described && known->second.watched && call.program == "git" && call.subcommand() == "push" &&
          !names_a_remote_of_its_own(call))
        continue;
      auto one = of_call(call, described && routes[index]->settled ? known->second : unknown_, command.has_assignments);
      if (!one && call.is_wrapper()) one = of_wrapped(command, depth + 1);
      if (one && found) found->effects.merge(one->effects);
      if (!found) found = std::move(one);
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
    call.reconfigured |= has_assignments;
    Effects effects = call.program == "git" ? git_effects(call, repository, autonomy_.main_branches) : Effects{};
    for (const CommandEffect& command : commands_with_effects) {
      if (holds_entry(call, command.words)) effects.emplace(command.effect);
    }
    for (const std::string& entry : autonomy_.confirm) {
      if (holds_entry(call, entry)) effects.insert(entry);
    }
    effects = to_confirm(std::move(effects), autonomy_.confirm);
    if (effects.empty()) return std::nullopt;
    // The card shows the line, so it names only the gravest of what the line might do.
    const std::string words = in_words(effects);
    return Confirmation{words.substr(0, words.find(',')), std::move(effects)};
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
  bool behind_proxy_;
  Repository unknown_;
};

}  // namespace

std::set<std::string> repositories_to_describe(const CommandLine& line) {
  const std::vector<std::optional<Route>> routes = routes_of(line);
  std::set<std::string> wanted;
  for (std::size_t index = 0; index < routes.size(); ++index) {
    const ProgramCall call = ProgramCall::of(line.commands[index].words);
    if (routes[index] && call.program == "git" && call.subcommand() == "push") wanted.insert(routes[index]->steps);
  }
  return wanted;
}

std::optional<Confirmation> confirmation_for(const CommandLine& line, const Repositories& repositories,
                                             const config::Autonomy& autonomy, bool behind_proxy) {
  return ConfirmCheck(autonomy, behind_proxy).of_line(line, repositories, 0);
}

}  // namespace crewd::workbench
