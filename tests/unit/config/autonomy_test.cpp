#include "crewd/config/autonomy.hpp"

#include "support/home.hpp"

namespace crewd::config {
namespace {

Autonomy builder_autonomy(const std::string& tools, const std::string& entry = "", const std::string& settings = "{}") {
  const Home home;
  home.write("crewd.json", settings);
  return home.load("{tools: {" + tools + "}, agents: {entries: {builder: {" + entry + "}}}}").autonomies->of("builder");
}

}  // namespace

TEST_CASE("the exec mode is honoured in every spelling, or fails closed") {
  struct Row {
    const char* tools;
    const char* entry;
    ExecMode expected;
  };
  const Row row = GENERATE(values<Row>({
      {"", "", ExecMode::sandbox},
      {"exec: {mode: 'full'}", "", ExecMode::full},
      {"exec: {mode: 'full'}", "tools: {exec: {mode: 'deny'}}", ExecMode::deny},
      {"exec: {mode: 'full'}", "sandbox: {mode: 'all', workspaceAccess: 'rw'}", ExecMode::sandbox},
      {"exec: {mode: 'full', host: 'sandbox'}", "", ExecMode::sandbox},
      {"exec: {node: 'laptop'}", "", ExecMode::sandbox},
      {"exec: {mode: 'auto'}", "", ExecMode::ask},
      {"exec: {mode: 'whatever'}", "", ExecMode::deny},
      {"exec: {mdoe: 'full'}", "", ExecMode::sandbox},
      {"exec: {security: 'full', ask: 'off'}", "", ExecMode::full},
      {"exec: {security: 'full', ask: 'always'}", "", ExecMode::ask_always},
      {"exec: {security: 'allowlist', ask: 'on-miss'}", "", ExecMode::ask},
      {"exec: {security: 'allowlist'}", "", ExecMode::allowlist},
      {"exec: {security: 'deny', mode: 'full'}", "", ExecMode::deny},
  }));
  CAPTURE(row.tools, row.entry);
  CHECK(builder_autonomy(row.tools, row.entry).exec == row.expected);
}

TEST_CASE("OpenClaw's other restrictions carry over") {
  CHECK(builder_autonomy("", "sandbox: {mode: 'non-main'}").workspace == WorkspaceAccess::none);
  CHECK(builder_autonomy("", "sandbox: {workspaceAccess: 'ro'}").workspace == WorkspaceAccess::read_only);
  CHECK(builder_autonomy("", "sandbox: {mode: 'off', workspaceAccess: 'ro'}").workspace == WorkspaceAccess::read_write);
  CHECK(builder_autonomy("fs: {workspaceOnly: 'perhaps'}").workspace_only);
  CHECK_FALSE(builder_autonomy("elevated: {enabled: false}", "tools: {elevated: {enabled: true}}").elevated);
  CHECK(builder_autonomy("elevated: {allowFrom: {slack: ['user:U1'], discord: ['*']}}").elevated_for ==
        std::vector<Texts>{{"U1", "discord:*"}});
  CHECK(builder_autonomy("elevated: {allowFrom: {telegram: [5], signal: ['*']}}").elevated_for ==
        std::vector<Texts>{{"telegram:5"}});
  CHECK(builder_autonomy("exec: {mode: 'ask'}").secrets.empty());
}

TEST_CASE("hosts add up, and a secret's hosts replace the inherited ones") {
  const Autonomy autonomy = builder_autonomy("", "", R"({
    ladder: {hosts: ['HTTPS://A.test/', 'a b', 'a*.test', 'a.test:0'], secrets: {ACME_KEY: ['a.test']}},
    agents: {builder: {hosts: ['*.b.test:8443'], secrets: {ACME_KEY: ['c.test', '*'], GH_TOKEN: []}}}})");
  CHECK(autonomy.hosts == Texts{"a.test", "*.b.test:8443"});
  CHECK(autonomy.secrets.at("ACME_KEY") == Texts{"c.test"});
  CHECK(autonomy.secrets.at("GH_TOKEN").empty());
  CHECK(autonomy.secrets.at("GITHUB_TOKEN").front() == "github.com");
}

TEST_CASE("crewd.json sets the ladder for everyone, a role and an agent") {
  const Autonomy autonomy = builder_autonomy("", "", R"({
    ladder: {level: 1, standardRules: false, rules: ['make deps'], mainBranches: ['trunk']},
    roles: {builder: {confirm: ['@main', 'make deploy']}},
    agents: {builder: {level: 'L2', rules: [{command: 'fly status', secrets: ['FLY_TOKEN']}, 'git *']}}})");
  CHECK(autonomy.level == 2);
  CHECK(autonomy.confirm == Texts{"@main", "make deploy"});
  CHECK(autonomy.main_branches == Texts{"main", "master", "trunk"});
  REQUIRE(autonomy.rules.size() == 2);
  CHECK(autonomy.rules.front().secrets == Texts{"FLY_TOKEN"});
  CHECK(builder_autonomy("", "", "{ladder: {confirm: ['make\u00A0deploy']}}").confirm == Texts{"make deploy"});
  CHECK(builder_autonomy("", "", "{ladder: {level: 'high'}}").level == 0);
  CHECK(builder_autonomy("", "", "{ladder: {confirm: ['@mian']}}").confirm == builder_autonomy("").confirm);
}

}  // namespace crewd::config
