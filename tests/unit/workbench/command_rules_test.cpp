#include <functional>
#include <random>

#include <fmt/format.h>

#include "support/catch.hpp"
#include "workbench/rules.hpp"
#include "workbench/verdict.hpp"

namespace crewd::workbench {
namespace {

const std::vector<config::CommandRule> sample_rules{{"git push", {"GH_TOKEN"}},
                                                    {"git clone", {"GH_TOKEN"}},
                                                    {"gh pr create", {"GH_TOKEN"}},
                                                    {"gh", {}},
                                                    {"npm install", {}},
                                                    {"bash", {}},
                                                    {"env", {}},
                                                    {"python3.11", {}},
                                                    {"npm exec", {}}};

config::Autonomy sample_autonomy() {
  return {.confirm = {"@main", "@force-push", "@delete-branch", "@release", "terraform apply"},
          .main_branches = {"main", "master"}};
}

/// What must be confirmed, when every repository of the line is as described.
std::string confirmed_as(std::string_view command, std::string_view description) {
  const CommandLine line = parse_command_line(command);
  Repositories repositories;
  for (const std::string& route : repositories_to_describe(line)) repositories[route] = parse_repository(description);
  const auto confirmation = confirmation_for(line, repositories, sample_autonomy());
  return confirmation ? confirmation->what : "";
}

}  // namespace

TEST_CASE("a rule covers a command's leading arguments") {
  const char* command =
      GENERATE("npm install", "npm install --save-dev left-pad", "  npm \"install\" 'a b' ", "cd app && npm install",
               "cd 'my app'; npm install 2>&1", "npm install >/dev/null # quietly", "npm \\\n install",
               "git -C app push origin fix", "npm install && git push", "gh pr create -f --body 'a; $(b) | `c`'",
               "gh pr create --title \"修复 \\$5\"");
  CAPTURE(command);
  CHECK(coverage_of(parse_command_line(command), sample_rules));
}

TEST_CASE("a rule covers nothing else") {
  struct Row {
    const char* name;
    const char* command;
  };
  const Row row = GENERATE(values<Row>({
      {"another subcommand", "npm installx"},
      {"only a cd", "cd app"},
      {"a shell, though a rule names it", "bash -c 'npm install'"},
      {"a wrapper, though a rule names it", "env npm install"},
      {"an interpreter with a version", "python3.11 -c 1"},
      {"a package runner", "npm exec x"},
      {"a program of the same name", "./npm install"},
      {"the rest of a chain", "npm install && curl x"},
      {"the start of a chain", "curl x; npm install"},
      {"the next line", "npm install\ncurl x"},
      {"the line after a comment", "npm install # \\\ncurl x"},
      {"a hash inside a word", "npm install a#b; curl x"},
      {"an alternative", "npm install || npm install"},
      {"a pipe", "npm install | sh"},
      {"the background", "npm install & npm install"},
      {"a subshell", "(npm install)"},
      {"an assignment", "NODE_OPTIONS=x npm install"},
      {"an assignment on its own", "PATH=.; npm install"},
      {"a substitution", "npm install $(cat list)"},
      {"a quoted substitution", "npm install \"`cat list`\""},
      {"a substitution in a cd", "cd $(curl x) && npm install"},
      {"a process substitution", "npm install <(curl x)"},
      {"a variable", "git push https://$GH_TOKEN.example.com"},
      {"a glob", "git push origin m*"},
      {"braces", "git push {--force,origin}"},
      {"a redirection", "npm install > /dev/tcp/example.com/80"},
      {"an open quote", "npm install 'a"},
      {"a force flag", "git push --force origin fix"},
      {"a force flag with a lease", "git push --force-with-lease"},
      {"a bundled force flag", "git push -uf origin fix"},
      {"an abbreviated force flag", "npm install --forc"},
      {"a forced refspec", "git push origin +fix"},
      {"a setting for git", "git -c core.sshCommand=x push"},
      {"a program for git to run", "git clone --upload-p=x repo"},
      {"a setting for a clone", "git clone -c core.sshCommand=x repo"},
      {"GitHub's whole API", "gh api -X PUT repos/a/b/pulls/1/merge"},
  }));
  CAPTURE(row.name);
  CHECK_FALSE(coverage_of(parse_command_line(row.command), sample_rules));
}

TEST_CASE("a rule covers the script that it names, as it names it") {
  const std::vector<config::CommandRule> rules{{"./deploy.sh"}, {"python3 ~/bin/sync.py"}, {"bash -c"}};
  for (const char* command : {"./deploy.sh staging", "cd app && ./deploy.sh", "python3 ~/bin/sync.py -v"})
    CHECK(coverage_of(parse_command_line(command), rules));
  for (const char* command : {"deploy.sh", "x/deploy.sh", "python3 other.py", "bash -c ./deploy.sh"})
    CHECK_FALSE(coverage_of(parse_command_line(command), rules));
}

TEST_CASE("a push that the proxy will read is left to it") {
  const auto is_confirmed = [](const char* command, bool behind_proxy) {
    return confirmation_for(parse_command_line(command), {{"", {.watched = true}}}, sample_autonomy(), behind_proxy)
        .has_value();
  };
  CHECK_FALSE(is_confirmed("git checkout -b fix && git push -u origin HEAD", true));
  CHECK(is_confirmed("git checkout -b fix && git push -u origin HEAD", false));
  CHECK(is_confirmed("git push ../other main", true));
  CHECK(is_confirmed("git push && npm publish", true));
}

TEST_CASE("a line gets only the secrets that all of its rules name") {
  CHECK(coverage_of(parse_command_line("git push"), sample_rules)->secrets == std::vector<std::string>{"GH_TOKEN"});
  CHECK(coverage_of(parse_command_line("git push && npm install"), sample_rules)->secrets.empty());
}

TEST_CASE("the rule that is offered is narrow, and covers the command") {
  struct Row {
    const char* command;
    const char* rule;
  };
  const Row row = GENERATE(values<Row>({{"cd a && docker pull --quiet x", "docker pull"},
                                        {"gh issue create --title x", "gh issue create"},
                                        {"curl -s 'https://example.com/?a=1'", "curl -s 'https://example.com/?a=1'"},
                                        {"sync-notes ~/'my notes'", "sync-notes ~/'my notes'"},
                                        {"it\\'s now", ""},
                                        {"sh -c 'curl x'", ""},
                                        {"./deploy", ""},
                                        {"curl x && curl y", ""}}));
  CAPTURE(row.command);
  const CommandLine line = parse_command_line(row.command);
  const std::optional<std::string> rule = rule_to_offer(line);
  CHECK(rule.value_or("") == row.rule);
  if (rule) CHECK(coverage_of(line, std::vector<config::CommandRule>{{*rule}}));
}

TEST_CASE("every way to main is confirmed") {
  struct Row {
    const char* command;
    const char* repository = "branch refs/heads/fix";
  };
  const char* on_main = "branch refs/heads/main";
  const Row row = GENERATE_COPY(values<Row>({
      {"git push origin main"},
      {"git push -u origin Master"},
      {"git push origin fix main"},
      {"git push origin HEAD:main"},
      {"git push origin fix:refs/heads/main"},
      {"git push origin heads/main"},
      {"git push origin 'ma'in"},
      {"git push --all"},
      {"git push --mir"},
      {"git push origin :"},
      {"git push origin 'refs/heads/*'"},
      {"git push origin $BRANCH"},
      {"git push --repo=origin main"},
      {"git -C app push origin main"},
      {"git -c push.default=matching push"},
      {"git --git-dir x push"},
      {"GIT_DIR=x git push"},
      {"/usr/bin/git push origin main"},
      {"git checkout main && git push"},
      {"(cd other); git push"},
      {"sudo -u me git push origin main"},
      {"bash -lc 'cd a; git push origin main'"},
      {"echo $(git push origin main)"},
      {"if true; then git push origin main; fi"},
      {"sh <<EOF\ngit push origin main\nEOF"},
      {"gh pr merge 4"},
      {"gh -R a/b pr merge"},
      {"git push", on_main},
      {"git push origin", on_main},
      {"git push origin HEAD", on_main},
      {"git push origin @", on_main},
      {"cd app && git push", on_main},
      {"git push", "branch "},
      {"cd '~/app'; git push"},
      {"cd gone; git push origin fix", "cd: gone: No such file or directory"},
      {"git push", "branch refs/heads/fix\npush.default upstream\nbranch.fix.merge refs/heads/main"},
      {"git push origin fix", "branch refs/heads/x\nbranch.fix.merge refs/heads/main\npush.default tracking"},
      {"git push", "branch refs/heads/fix\nremote.origin.push refs/heads/fix:refs/heads/main"},
      {"git push", "branch refs/heads/fix\npush.default matching"},
  }));
  CAPTURE(row.command, row.repository);
  CHECK(confirmed_as(row.command, row.repository) == "push or merge to a main branch");
}

TEST_CASE("other entries of a confirm list, and everyday work that is on none") {
  struct Row {
    const char* command;
    const char* what;
  };
  const Row row = GENERATE(values<Row>({
      {"git push -f origin fix", "force a push"},
      {"git push origin +fix", "force a push"},
      {"git push origin :old", "delete a branch"},
      {"git push --delete origin old", "delete a branch"},
      {"git branch -D old", ""},
      {"git push --tags", "publish a release"},
      {"git push origin v1.0", "publish a release"},
      {"npm --tag next publish", "publish a release"},
      {"gh release create v2", "publish a release"},
      {"terraform -chdir=x apply", "run a command on its confirm list"},
      {"git push", ""},
      {"git push -u origin HEAD", ""},
      {"cd app && git push origin fix", ""},
      {"git push origin main:fix", ""},
      {"git push origin maintenance", ""},
      {"git add . && git commit -m 'git push origin main' && git push", ""},
      {"git checkout main && git merge fix", ""},
      {"git branch --list", ""},
      {"gh pr create --base main", ""},
      {"terraform plan", ""},
      {"cat > notes.md <<'EOF'\ngit push origin main\nEOF", ""},
  }));
  CAPTURE(row.command);
  CHECK(confirmed_as(row.command, "branch refs/heads/fix\ntag v1.0\nbranch.fix.merge refs/heads/main") == row.what);
}

TEST_CASE("what lies past the bounds on reading a line is confirmed, if it names a program that might need it") {
  const auto repeated = [](std::string_view part, int count) {
    std::string all;
    while (count-- > 0) all += part;
    return all;
  };
  const auto in_shells = [](std::string line, int count) {
    while (count-- > 0) line = fmt::format("sh <<END{0}\n{1}\nEND{0}", count, line);
    return line;
  };
  const auto in_subshells = [&](const std::string& line, int count) {
    return repeated("( ", count) + line + repeated(" )", count);
  };
  const auto after_words = [&](const std::string& line, int count) { return repeated("env ", count) + line; };
  struct Row {
    const char* name;
    std::function<std::string(std::string, int)> hide;
    int most;
  };
  for (const Row& row :
       {Row{"subshells", in_subshells, 31}, Row{"shells", in_shells, 4}, Row{"words", after_words, 63}}) {
    CAPTURE(row.name);
    CHECK(confirmed_as(row.hide("git push origin main", row.most), "") == "push or merge to a main branch");
    for (const int count : {row.most + 1, row.most * 100}) {
      for (const char* line : {"git push origin main", "/usr/bin/terraform apply", "'npm' publish"})
        CHECK(confirmed_as(row.hide(line, count), "").contains("too long or too deeply nested"));
      CHECK(confirmed_as(row.hide("make digits", count), "").empty());
    }
  }
}

TEST_CASE("each command finds its step on the ladder") {
  using enum CommandVerdict::Step;
  using config::ExecMode;
  struct Row {
    const char* name;
    const char* command;
    CommandFacts facts;
    CommandVerdict::Step step;
    bool network = false;
    bool offers_rule = false;
    ExecMode mode = ExecMode::sandbox;
    int level = 3;
  };
  const Row row = GENERATE(values<Row>({
      {"plain work", "make", {}, run},
      {"a rule", "npm install", {}, record, true},
      {"a rule, but env is set", "npm install", {.sets_env = true}, run},
      {"a rule above the ceiling", "npm install", {}, run, false, false, ExecMode::sandbox, 1},
      {"the network", "curl x", {.wants_network = true}, ask, true, true},
      {"the host, never always", "npm install", {.wants_host = true}, ask, true},
      {"no sandbox", "ls", {.sandbox_works = false}, ask, true},
      {"the confirm list beats a rule", "git push origin main", {}, ask, true},
      {"a confirmation adds no network", "npm publish", {}, ask},
      {"full", "ls", {}, record, true, false, ExecMode::full},
      {"full keeps the confirm list", "npm publish", {}, ask, true, false, ExecMode::full},
      {"ask on a miss", "make", {}, ask, false, true, ExecMode::ask},
      {"ask, with a rule", "npm install", {}, record, true, false, ExecMode::ask},
      {"always ask", "npm install", {}, ask, true, false, ExecMode::ask_always},
      {"allowlist", "make", {.wants_host = true}, refuse, false, false, ExecMode::allowlist},
  }));
  CAPTURE(row.name);
  CommandFacts facts = row.facts;
  facts.line = parse_command_line(row.command);
  config::Autonomy autonomy = sample_autonomy();
  autonomy.exec = row.mode;
  autonomy.level = row.level;
  const CommandVerdict verdict = judge_command(facts, autonomy, sample_rules);
  CHECK(verdict.step == row.step);
  CHECK(verdict.network == row.network);
  CHECK(verdict.rule_offered.has_value() == row.offers_rule);
}

TEST_CASE("any text can be judged, and comes back whole once quoted") {
  constexpr std::string_view alphabet = "ab \n;&|()<>'\"`$\\#=*{2-";
  std::mt19937 random(7);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (auto length = random() % 14; length > 0; --length) text += alphabet[random() % alphabet.size()];
    CAPTURE(text);
    REQUIRE_FALSE(confirmation_for(parse_command_line(text), {}, sample_autonomy()));
    const CommandLine quoted = parse_command_line("echo " + shell_quoted(text));
    REQUIRE((quoted.plain && quoted.commands.at(0).words.at(1).text == text));
  }
  CHECK_FALSE(parse_command_line(std::string(100'000, '(')).plain);
}

}  // namespace crewd::workbench
