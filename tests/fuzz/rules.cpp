// A shell line, judged against standing rules and the confirm list. Nothing is run.
#include "workbench/rules.hpp"

#include "fuzz.hpp"
#include "workbench/confirm.hpp"

namespace crewd::fuzz {
namespace {

bool is_covered(std::string_view text, std::span<const config::CommandRule> rules) {
  return workbench::coverage_of(workbench::parse_command_line(text), rules).has_value();
}

void check_covered(const std::string& text, std::span<const config::CommandRule> rules) {
  if (text.find_first_of("'\"\\#") == std::string::npos) {
    expect(text.find_first_of("$`|()<*?[{") == std::string::npos, "a rule covers nothing that the shell would expand");
  }
  expect(!is_covered(text + "\n\nuninvited", rules), "a rule covers no further command");
  expect(!is_covered("PATH=. " + text, rules), "a rule covers no assignment");
}

void try_rules(std::string_view input) {
  const std::string text(input);
  const workbench::CommandLine line = workbench::parse_command_line(text);
  const std::vector<config::CommandRule> standing{{"npm install"}, {"git push"}, {"gh pr create", {"GH_TOKEN"}}};
  if (is_covered(text, standing)) check_covered(text, standing);

  if (const auto offer = workbench::rule_to_offer(line); offer && !offer->contains("uninvited")) {
    const std::vector<config::CommandRule> added{{*offer}};
    expect(is_covered(text, added), "the rule that is offered covers its line");
    check_covered(text, added);
  }

  const config::Autonomy autonomy;
  (void)workbench::repositories_to_describe(line);
  (void)workbench::confirmation_for(line, {}, autonomy);

  if (text.contains('\0')) return;
  const workbench::CommandLine quoted = workbench::parse_command_line("echo " + workbench::shell_quoted(text));
  expect(
      quoted.commands.size() == 1 && quoted.commands[0].words.size() == 2 && quoted.commands[0].words[1].text == text,
      "a quoted text is one word");
}

const Target rules_target("rules", try_rules);

}  // namespace
}  // namespace crewd::fuzz
