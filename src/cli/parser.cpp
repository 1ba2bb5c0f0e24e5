#include "parser.hpp"

#include <algorithm>
#include <limits>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "crewd/base/text.hpp"
#include "crewd/config/platform.hpp"

namespace crewd::cli {
namespace {

constexpr int most_words = 1 << 20;
constexpr const char* end_of_list = "--end-of-list";

/// In reverse, as CLI11 takes them. It would use up a "--" to end an option's list, so a hidden flag does that first.
std::vector<std::string> words_to_parse(std::span<const std::string> given) {
  std::vector<std::string> words(given.begin(), given.end());
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end() && dashes != words.begin() && !std::prev(dashes)->starts_with('-'))
    words.insert(dashes, end_of_list);
  std::ranges::reverse(words);
  return words;
}

std::string check_number(const std::string& text) {
  const auto number = to_integer(text);
  if (number && *number >= 0 && *number <= std::numeric_limits<int>::max()) return {};
  return fmt::format("\"{}\" is not a whole number from 0 to {}", text, std::numeric_limits<int>::max());
}

void declare_option(CLI::App& command, const Option& option) {
  if (option.takes == Takes::nothing) {
    command.add_flag(option.name)->description(option.help)->disable_flag_override();
    return;
  }
  CLI::Option* added = command.add_option(option.name)->description(option.help)->required(option.required);
  if (option.name.starts_with('-')) added->type_name(option.takes == Takes::number ? "N" : "TEXT");
  if (option.takes == Takes::number) added->check(check_number);
  // CLI11's own list mode would read "[a,b]" as two words, and stop at "--". An unmet minimum keeps it collecting.
  if (option.takes == Takes::words) added->take_all()->expected(most_words, -1);
}

/// The verb that the words begin with; empty when they begin otherwise.
std::string_view first_verb(std::span<const Verb> verbs, std::span<const std::string> words) {
  const auto is_first = [&](const Verb& verb) { return verb.name == words.front() && !verb.name.contains(' '); };
  return !words.empty() && std::ranges::any_of(verbs, is_first) ? words.front() : std::string_view();
}

/// One command for each verb, in the same order. Declaring them all takes longer than most commands do, so where
/// `only` names a verb, those outside it are null.
std::vector<CLI::App*> declare_verbs(CLI::App& program, std::span<const Verb> verbs, std::string_view only) {
  std::vector<CLI::App*> commands;
  for (const Verb& verb : verbs) {
    const auto path = split(verb.name, ' ');
    if (!only.empty() && path.front() != only) {
      commands.push_back(nullptr);
      continue;
    }
    CLI::App* parent = &program;
    for (const std::string_view word : std::span(path).first(path.size() - 1)) {
      parent = parent->get_subcommand(std::string(word));
    }
    commands.push_back(parent->add_subcommand(std::string(path.back()), verb.summary));
    if (!verb.alias.empty()) commands.back()->alias(verb.alias);
    for (const Option& option : verb.options) declare_option(*commands.back(), option);
    commands.back()->add_flag(end_of_list)->group("");
  }
  return commands;
}

CLI::App& deepest_given(CLI::App& command) {
  const auto given = command.get_subcommands();
  return given.empty() ? command : deepest_given(*given.front());
}

std::string full_name(CLI::App& command) {
  CLI::App* parent = command.get_parent();
  return parent == nullptr ? command.get_name() : full_name(*parent) + " " + command.get_name();
}

std::string help_for(CLI::App& command) {
  return command.help(command.get_parent() == nullptr ? "" : full_name(*command.get_parent()));
}

std::string explain_mistake(CLI::App& command, const CLI::ParseError& error) {
  std::string what = error.what();
  if (const auto extra = command.remaining(); !extra.empty()) {
    std::vector<std::string> known;
    for (const CLI::App* verb : command.get_subcommands({})) known.push_back(verb->get_name());
    for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
    what = fmt::format("\"{}\" is not expected here.{}", extra.front(), did_you_mean(extra.front(), known));
  }
  return fmt::format("{}: {}\nSee `{} --help`.\n", full_name(command), what, full_name(command));
}

}  // namespace

std::expected<Parsed, Unparsed> parse(std::span<const Verb> verbs, std::span<const std::string> words,
                                      const std::string& version) {
  CLI::App program(fmt::format("Runs a crew of AI agents in {}, from your openclaw.json. New here? Run `crewd start`.",
                               config::any_platform()),
                   "crewd");
  program.set_version_flag("--version", "crewd " + version, "Print the version and exit");
  program.require_subcommand(0, 1)->group("Commands");
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  const auto commands = declare_verbs(program, verbs, first_verb(verbs, words));
  try {
    program.parse(words_to_parse(words));
  } catch (const CLI::CallForHelp&) {
    return std::unexpected(Unparsed{help_for(deepest_given(program))});
  } catch (const CLI::CallForVersion& shown) {
    return std::unexpected(Unparsed{std::string(shown.what()) + "\n"});
  } catch (const CLI::ParseError& error) {
    return std::unexpected(Unparsed{explain_mistake(deepest_given(program), error), true});
  }

  CLI::App& command = deepest_given(program);
  Parsed parsed{.verb = static_cast<std::size_t>(std::ranges::find(commands, &command) - commands.begin())};
  if (parsed.verb == verbs.size() || verbs[parsed.verb].is_group()) {
    return std::unexpected(Unparsed{help_for(command), true});
  }
  for (const Option& option : verbs[parsed.verb].options) {
    const auto& given = command.get_option(option.name)->results();
    if (!given.empty()) parsed.arguments.values[option.name] = given;
  }
  return parsed;
}

}  // namespace crewd::cli
