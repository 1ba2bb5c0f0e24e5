#include <nlohmann/json.hpp>

#include "crewd/base/files.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/inspect.hpp"

#include "config/variables.hpp"
#include "support/home.hpp"

namespace crewd::config {

TEST_CASE("paths follow OpenClaw's variables") {
  CHECK(Paths::from({{"HOME", "/nowhere"}}).config == "/nowhere/.openclaw/openclaw.json");
  CHECK(Paths::from({{"HOME", "/nowhere"}, {"OPENCLAW_PROFILE", "a"}}).state == "/nowhere/.openclaw-a");
  CHECK(Paths::from({{"HOME", "/nowhere"}, {"OPENCLAW_STATE_DIR", "~/s/"}}).config == "/nowhere/s/openclaw.json");
  CHECK(Paths::from({{"OPENCLAW_HOME", "/h"}, {"OPENCLAW_CONFIG_PATH", "~/c.json"}}).settings() == "/h/crewd.json");
}

TEST_CASE_METHOD(Home, "a file that cannot be used is an error") {
  struct Row {
    const char* text;
    const char* message;
  };
  write("loop.json5", "{$include: 'openclaw.json'}");
  write("broken.json5", "{\n\n a: }");
  scratch.write("outside.json5", "{}");
  fs::create_symlink(scratch.path() / "outside.json5", paths().state / "link.json5");
  const Row row = GENERATE(values<Row>({{"[]", "must hold one object"},
                                        {"{bindings: {}}", "openclaw.json:1: bindings must be a list"},
                                        {"{agents: {list: 'cos'}}", "agents.list must be an object"},
                                        {"{$include: 'absent.json5'}", "absent.json5, which does not exist"},
                                        {"{$include: 'loop.json5'}", "Break the cycle"},
                                        {"{$include: 'broken.json5'}", "broken.json5:3: expected a value"},
                                        {"{$include: '../outside.json5'}", "OPENCLAW_INCLUDE_ROOTS"},
                                        {"{$include: 'link.json5'}", "OPENCLAW_INCLUDE_ROOTS"}}));
  const Loaded loaded = try_load(row.text);
  CHECK_FALSE(loaded.snapshot);
  CHECK(loaded.stamps.contains(paths().config));
  check_says(all_of(loaded.errors), row.message);
}

TEST_CASE_METHOD(Home, "includes merge in order, under the keys beside them") {
  write("parts/a.json5", "{list: [{id: 'one'}], defaults: {maxConcurrent: 1, timeoutSeconds: 1}}");
  write("parts/b.json5", "{list: {$include: 'c.json5'},\n defaults: {maxConcurrent: 2, timeoutSecond: 9}}");
  const fs::path nested = write("parts/c.json5", "[{id: 'Two'}]");
  const Snapshot config =
      load("{agents: {$include: ['parts/a.json5', 'parts/b.json5'], defaults: {timeoutSeconds: 3}}}");
  REQUIRE(config.agents.size() == 2);
  CHECK(config.agents[1].id == "two");
  CHECK(config.turns.max_concurrent == 2);
  CHECK(config.turns.timeout == 3s);
  CHECK(std::ranges::count(config.files, nested) == 1);
  check_says(all_of(config.warnings),
             "parts/b.json5:2: agents.defaults.timeoutSecond is not a setting that crewd "
             "knows, and is ignored. Did you mean \"timeoutSeconds\"?");
}

TEST_CASE_METHOD(Home, "a later include of another kind replaces all before it") {
  write("a.json5", "{list: [{id: 'one'}]}");
  write("b.json5", "{list: 0}");
  write("c.json5", "{list: [{id: 'two'}]}");
  write("d.json5", "{list: [{id: 'three'}]}");
  const Snapshot config = load("{agents: {$include: ['a.json5', 'b.json5', 'c.json5', 'd.json5']}}");
  REQUIRE(config.agents.size() == 2);
  CHECK(config.agents[0].id == "two");
  CHECK(config.agents[1].id == "three");
}

TEST_CASE_METHOD(Home, "values are bounded in one file and over all") {
  const auto zeros = [](std::size_t count) { return "[" + join(std::vector<std::string>(count, "0"), ",") + "]"; };
  write("half.json5", zeros(100'000));
  write("whole.json5", zeros(200'000));
  CHECK(try_load("{_a: {$include: 'half.json5'}}").snapshot);
  check_says(all_of(try_load("{_a: {$include: ['half.json5', 'half.json5']}}").errors), "above 200000 values");
  check_says(all_of(try_load("{_a: {$include: 'whole.json5'}}").errors), "more than 200000 values");
}

TEST_CASE_METHOD(Home, "over 1,000 agents are refused") {
  std::string list;
  for (int index = 0; index <= 1000; ++index) list += fmt::format("{{id: 'a{}'}},", index);
  check_says(all_of(try_load("{agents: {list: [" + list + "]}}").errors), "agents.list has more than 1000 agents");
}

TEST_CASE_METHOD(Home, "a loose variable gives way to the one under vars, in either order") {
  const char* text = GENERATE("{env: {A: 'loose', vars: {A: 'kept'}}}", "{env: {vars: {A: 'kept'}, A: 'loose'}}");
  const Snapshot config = load(text);
  CHECK(config.environment.at("A") == "kept");
  check_says(all_of(config.warnings), "env.A is ignored, because env.vars.A replaces it");
}

TEST_CASE("variables expand once") {
  const Environment environment{{"A", "${B}"}, {"B", "b"}, {"EMPTY", ""}};
  std::size_t room = 100;
  CHECK(expand("${A}-${B} $${B} ${lower} ${B", environment, room).text == "${B}-b ${B} ${lower} ${B");
  CHECK(expand("$${MISSING}", environment, room).unset.empty());
  CHECK(expand("x${EMPTY}${MISSING}", environment, room).unset == "EMPTY");
}

TEST_CASE("a .env file is read as OpenClaw reads it") {
  struct Row {
    const char* name;
    const char* text;
    Environment expected;
  };
  const Row row = GENERATE(values<Row>({
      {"comments and other lines", "# A=no\nexport\tA = 1 # c\nnoise\nhttp://x\nD=", {{"A", "1"}, {"D", ""}}},
      {"quotes", "B=\"x#\\ny\" # c\nC='p\nq'", {{"B", "x#\ny"}, {"C", "p\nq"}}},
      {"a colon", "A: b:c", {{"A", "b:c"}}},
      {"an escaped quote", R"(A="a\"#b")", {{"A", R"(a\"#b)"}}},
      {"a backslash at the end", "A='c:\\'\nB='b'", {{"A", "c:\\"}, {"B", "b"}}},
      {"quotes inside quotes", R"(A="{"a":1}")", {{"A", R"({"a":1})"}}},
      {"a quote left open swallows no other variable", "A=\"a\nB=\"b\"", {{"A", "\"a"}, {"B", "b"}}},
  }));
  CAPTURE(row.name);
  CHECK(parse_dotenv(row.text) == row.expected);
}

TEST_CASE_METHOD(Home, "a small file cannot stand for a huge one") {
  std::string doubling = "V0: 'x'";
  for (int i = 0; i < 60; ++i) doubling += fmt::format(", V{}: '${{V{}}}${{V{}}}'", i + 1, i, i);
  check_says(all_of(try_load("{env: {" + doubling + "}}").errors), "stand for 16 MB of text or more");

  const std::string key(max_path_bytes, 'k');
  CHECK(try_load("{" + key + ": [1], _" + key + ": 'a long remark'}").snapshot);
  check_says(all_of(try_load("{\na: {" + key + ": [1]}}").errors), "openclaw.json:2: the keys that lead here are over");
}

TEST_CASE_METHOD(Home, "lower sources of variables only fill gaps") {
  environment["A"] = "process";
  write(".env",
        "\xEF\xBB\xBF"
        "B=state\r\nA=state\r\n");
  scratch.write(".config/openclaw/gateway.env", "B=gateway\nC=gateway");
  const Snapshot config = load(
      "{env: {E: 'loose', vars: {C: 'file', D: '${A}!'}},"
      " agents: {entries: {a: {name: '${A} ${B} ${C} ${D} ${E}'}}}}");
  CHECK(config.agents[0].name == "process state gateway process! loose");
  CHECK(all_of(config.warnings).empty());
}

TEST_CASE_METHOD(Home, "a secret comes from a variable, a file or a program, and a failure stops only its account") {
  struct Row {
    const char* token;
    const char* value;
    const char* fault;
  };
  environment["SOME_NAME"] = "xoxb-from-variable";
  write("secrets.json", R"({"a/b": ["xoxb-from-json"]})");
  write("bare", "xoxb-from-file\n");
  const auto program = [&](const std::string& name, const std::string& body, int milliseconds) {
    const fs::path path = write(name, "#!/bin/sh\n" + body);
    fs::permissions(path, fs::perms::owner_all);
    return fmt::format("{}: {{source: 'exec', command: '{}', timeoutMs: {}}},", name, path.string(), milliseconds);
  };
  const std::string providers =
      program("good", R"(read -r ask; case $ask in *'["k"]'*) echo '{"values":{"k":"xoxb-run'$SOME_NAME'"}}'; esac)",
              60'000) +
      program("slow", "/bin/sleep 600", 50) + program("bad", "exit 3", 60'000) +
      "json: {source: 'file', path: 'secrets.json'}, bare: {source: 'file', path: 'bare', mode: 'singleValue'},"
      "few: {source: 'env', allowlist: ['OTHER']}";
  const Row row = GENERATE(values<Row>({{"'$SOME_NAME'", "xoxb-from-variable"},
                                        {"{source: 'env', provider: 'default', id: 'SOME_NAME'}", "xoxb-from-variable"},
                                        {"{source: 'file', provider: 'json', id: '/a~1b/0'}", "xoxb-from-json"},
                                        {"{source: 'file', provider: 'bare', id: 'value'}", "xoxb-from-file"},
                                        {"{source: 'exec', provider: 'good', id: 'k'}", "xoxb-run"},
                                        {"{source: 'exec', provider: 'slow', id: 'k'}", "", "did not finish"},
                                        {"{source: 'exec', provider: 'bad', id: 'k'}", "", "status 3"},
                                        {"{source: 'env', provider: 'few', id: 'SOME_NAME'}", "", "allowlist"},
                                        {"'${UNSET}'", "", "uses ${UNSET}, which is not set"},
                                        {"'xoxb-YOUR_TOKEN'", "", "placeholder"},
                                        {"'xapp-swapped'", "", "starts with xoxb-"}}));
  CAPTURE(row.token);
  const Snapshot config = load_slack(fmt::format("accounts: {{b: {{appToken: 'xapp-b', botToken: {}}}}}", row.token),
                                     "secrets: {providers: {" + providers + "}}");
  CHECK(config.find_account("default")->unusable.empty());
  CHECK(config.find_account("b")->credentials.token({.key = "botToken"}) == row.value);
  if (row.fault) check_says(config.find_account("b")->unusable, row.fault);
  if (!row.fault) CHECK(mask_secrets(row.value) != row.value);
}

TEST_CASE_METHOD(Home, "what is left unread is said once, by section") {
  const Snapshot config =
      load("{$schema: 'x', meta: {a: 1}, wizard: {}, _note: 1,\n discovery: {a: 1, b: 2},\n bindngs: []}");
  CHECK(all_of(config.warnings) ==
        "openclaw.json:2: discovery is an OpenClaw setting that crewd does not act on.\n"
        "openclaw.json:3: bindngs is not a setting that crewd knows, and is ignored. Did you mean \"bindings\"?\n");
}

TEST_CASE_METHOD(Home, "the last good files outlive a bad edit, without the secrets they refer to") {
  CHECK_FALSE(load_last_good(paths(), environment).snapshot);
  write(".env", "KEPT_TOKEN=first-secret");
  const fs::path part = write("gateway.json5", "{auth: {token: '${KEPT_TOKEN}'}}");
  write("crewd.json", "{limits: {hops: 5}}");
  write("openclaw.json", "{gateway: {$include: 'gateway.json5'}}");
  REQUIRE(load_and_keep(paths(), environment).snapshot);
  const fs::path kept = paths().own() / "last-good.json";
  CHECK(fs::status(kept).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK_FALSE(read_file(kept, 1000).value().contains("first-secret"));
  fs::create_hard_link(kept, scratch.path() / "same");
  REQUIRE(load_and_keep(paths(), environment).snapshot);
  CHECK(fs::equivalent(kept, scratch.path() / "same"));

  fs::remove(part);
  write("crewd.json", "{");
  write(".env", "KEPT_TOKEN=second-secret");
  CHECK_FALSE(load_and_keep(paths(), environment).snapshot);
  const Loaded good = load_last_good(paths(), environment);
  REQUIRE(good.snapshot);
  CHECK(good.snapshot->listener.token == "second-secret");
  CHECK(good.snapshot->limits.hops == 5);
}

TEST_CASE_METHOD(Home, "the listener leaves loopback only with a token") {
  CHECK(load("{gateway: {bind: 'lan'}}").listener.address == "127.0.0.1");
  CHECK(load("{gateway: {bind: 'lan', auth: {token: '${UNSET}'}}}").listener.address == "127.0.0.1");
  CHECK(load("{gateway: {bind: 'lan', port: 80, auth: {token: 't'}}}").listener == Listener{"0.0.0.0", 80, "t"});
  write("crewd.json", "{gateway: {port: 81}}");
  CHECK(load("{gateway: {port: 80}}").listener.port == 81);
  environment["OPENCLAW_GATEWAY_PORT"] = "82";
  CHECK(load("{gateway: {port: 80}}").listener.port == 82);
}

TEST_CASE_METHOD(Home, "inspect finds either spelling and shows no secret") {
  environment["PIN"] = "1234";
  write("openclaw.json", R"({
    agents: {list: [{id: 'cos'}], defaults: {models: {'a/b-1.5': {params: {maxTokens: 5}}}}},
    channels: {slack: {dmPolicy: 'open', channels: {C1: {allow: true}}, botToken: {source: 'env', id: 'T'}},
               line: {channelSecret: '${PIN}', note: 'copy of line-long-token', token: 'line-long-token'}},
    mcp: {servers: {s: {env: {ODD: 'v'}, args: ['--token', 'v', '-v'], url: 'https://u:p@h/x?api_key=v&a=1'}}}})");
  struct Row {
    const char* path;
    const char* json;
  };
  const Row row =
      GENERATE(values<Row>({{"agents.list[0].id", R"("cos")"},
                            {"agents.entries.cos.id", R"("cos")"},
                            {"agents.defaults.models.a/b-1.5.params", R"({"maxTokens":5})"},
                            {"agents.defaults.models[\"a/b-1.5\"].params.maxTokens", "5"},
                            {"channels.slack.dm.policy", R"("open")"},
                            {"slack.channels.C1.enabled", "true"},
                            {"channels.slack.botToken", R"({"id":"T","source":"env"})"},
                            {"channels.line.channelSecret", R"("[secret]")"},
                            {"mcp.servers.s", R"({"args":["--token","[secret]","-v"],"env":{"ODD":"[secret]"},)"
                                              R"("url":"https://[secret]@h/x?api_key=[secret]&a=1"})"}}));
  CAPTURE(row.path);
  CHECK(to_text(inspect(paths(), environment, row.path).value()) == row.json);
  CHECK_FALSE(to_text(inspect(paths(), environment, "").value()).contains("line-long-token"));
  check_says(inspect(paths(), environment, "channels.slak").error().message, "Did you mean \"slack\"?");
}

TEST_CASE_METHOD(Home, "the examples load without a warning") {
  for (const char* name : {"SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "ORCHESTRATOR_BOT_TOKEN", "ORCHESTRATOR_APP_TOKEN",
                           "ANTHROPIC_API_KEY", "OPENAI_API_KEY"}) {
    environment[name] = std::string("value-of-") + name;
  }
  // Tests run from the project's root, or from a build folder that need not be under it.
  const fs::path examples =
      fs::exists("config/crewd.example.json5") ? "config" : fs::path(__FILE__).parent_path() / "../../../config";
  write("crewd.json", read_file(examples / "crewd.example.json5", 100'000).value());
  CHECK(all_of(load(read_file(examples / "openclaw.example.json5", 100'000).value()).warnings) == "");
}

}  // namespace crewd::config
