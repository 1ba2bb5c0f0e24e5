#include "crewd/tools/skills.hpp"

#include "crewd/base/text.hpp"

#include "support/configured.hpp"
#include "support/loop.hpp"
#include "tools/skills/front_matter.hpp"

namespace crewd::tools {
namespace {

fs::path write_skill(const test::Configured& home, const std::string& folder, const std::string& more = "") {
  return home.write(folder + "/SKILL.md", "---\ndescription: from " + folder + "\n" + more + "\n---\nSteps.");
}

std::string skills_prompt(test::Loop& loop, SkillLibrary& library, const agent::Turn& turn) {
  loop.advance(1s);
  loop.run(library.refresh(turn));
  return library.prompt(turn);
}

}  // namespace

TEST_CASE("front matter is read as authors write it") {
  const auto [text, description] = GENERATE(table<std::string, std::string>({
      {"\xEF\xBB\xBF---\r\nname: a\r\ndescription: 查天气\r\n---\r\n", "查天气"},
      {"---\ndescription: Use when: it's #1\n  or later\n---", "Use when: it's #1 or later"},
      {"---\ndescription: \"a: b\"\nmetadata:\n  {\n    \"openclaw\": { \"emoji\": \"x\", },\n  }\n---", "a: b"},
      {"---\ndescription: >\n  a\n  b\n---", "a b"},
      {"---\rname: a\rdescription: b\r---\r", "b"},
      {"---\ndescription:\u00A0copied\nmetadata:\n\u00A0\u00A0a: b\n---", "copied"},
      {"---\ndescription: d\nx: &a linux\nmetadata: {openclaw: {os: [" + join(config::Texts(101, "*a"), ", ") +
           "]}}\n---",
       "its YAML front matter cannot be read: os lists more than 100 items"},
      {"---\nname: a\n---", "its front matter needs a description"},
      {"# Title", "it must start with a name and a description between two --- lines"},
  }));
  const auto header = read_skill_header(text);
  CHECK((header ? header->description : header.error().message) == description);
}

TEST_CASE("a skill is ready only when it is allowed and its requirements are met") {
  using enum Skill::State;
  struct Row {
    const char* name;
    std::string metadata;
    std::string root;
    std::string own;
    Skill::State state;
  };
  const Row row = GENERATE(values<Row>({
      {"a missing program", "{openclaw: {requires: {bins: [sh, no-such-program]}}}", "", "", missing_requirements},
      {"any program", "{clawdbot: {requires: {anyBins: [no-such-program, sh]}}}", "", "", ready},
      {"always", "{openclaw: {always: true, requires: {env: [K]}}}", "", "", ready},
      {"another system", "{openclaw: {os: [win32]}}", "", "", missing_requirements},
      {"a missing variable", "{clawdbot: {requires: {env: [K]}}}", "", "", missing_requirements},
      {"its key", "{openclaw: {primaryEnv: K, requires: {env: [K]}}}", "skills: {entries: {A: {apiKey: 'k'}}}", "",
       ready},
      {"a setting that is on", "{openclaw: {requires: {config: [browser.enabled]}}}", "browser: {enabled: true}", "",
       ready},
      {"one that is off", "{openclaw: {requires: {config: [browser.enabled]}}}", "browser: {enabled: false}", "",
       missing_requirements},
      {"turned off", "{openclaw: {skillKey: b}}", "skills: {entries: {b: {enabled: false}}}", "", disabled},
      {"an empty list", "{}", "", "skills: []", not_allowed},
      {"broken YAML", "{a: [}", "", "", broken},
  }));
  CAPTURE(row.name);
  const test::Configured home;
  write_skill(home, "skills/a", "metadata: " + row.metadata);
  const agent::Turn turn = home.turn(row.root, row.own);
  CHECK(scan_skills(*turn.config, *turn.agent()).skills.at(0).state == row.state);
}

TEST_CASE("the nearest skill of a name wins, and a link cannot lead out of a workspace") {
  const test::Configured home;
  write_skill(home, "skills/a");
  write_skill(home, "workspace/skills/deep/er/a");
  fs::create_directory_symlink(write_skill(home, "elsewhere/b").parent_path(),
                               home.paths().state / "workspace/skills/b");
  fs::create_directory_symlink(write_skill(home, "elsewhere/c").parent_path(), home.paths().state / "skills/c");
  const agent::Turn turn = home.turn();
  config::Texts found;
  for (const Skill& skill : scan_skills(*turn.config, *turn.agent()).skills) found.push_back(skill.description);
  CHECK(found == config::Texts{"from workspace/skills/deep/er/a", "from elsewhere/c"});
}

TEST_CASE("the prompt follows the skills on disk, within its caps") {
  test::Loop loop;
  const test::Configured home;
  SkillLibrary library(loop);
  const agent::Turn turn = home.turn("skills: {limits: {maxSkillsInPrompt: 1}}");
  CHECK(skills_prompt(loop, library, turn).empty());
  write_skill(home, "skills/b");
  CHECK(skills_prompt(loop, library, turn).contains("from skills/b"));
  write_skill(home, "skills/b", "disable-model-invocation: true");
  CHECK(skills_prompt(loop, library, turn).empty());
  write_skill(home, "workspace/skills/d");
  write_skill(home, "workspace/skills/c");
  CHECK(skills_prompt(loop, library, turn).contains("from workspace/skills/c\n(1 more"));
}

}  // namespace crewd::tools
