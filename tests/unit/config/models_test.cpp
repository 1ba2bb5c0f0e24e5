#include <array>

#include "crewd/base/files.hpp"
#include "crewd/store/database.hpp"

#include "support/home.hpp"

namespace crewd::config {
namespace {

Model primary(const Home& home, const std::string& ref, const std::string& beside = "") {
  return home.load("{agents: {entries: {a: {model: '" + ref + "'}}}, " + beside + "}").agents[0].models[0];
}

void write_store(const fs::path& path, const char* script) {
  fs::create_directories(path.parent_path());
  REQUIRE(store::Database::open(path, std::array{store::Schema{"foreign", {script}}}));
}

}  // namespace

TEST_CASE_METHOD(Home, "a provider has an API and an endpoint") {
  environment["OLLAMA_HOST"] = "box";
  struct Row {
    const char* ref;
    const char* providers;
    Api api;
    const char* url;
  };
  const Row row = GENERATE(values<Row>(
      {{"opus", "", Api::anthropic_messages, "https://api.anthropic.com"},
       {"OpenAI/x", "", Api::openai_responses, "https://api.openai.com/v1"},
       {"openai/x", "openai: {baseUrl: 'http://h/v1/'}", Api::openai_completions, "http://h/v1"},
       {"ollama/q:7b", "", Api::ollama, "http://box:11434"},
       {"p/x", "p: {api: 'ollama', baseUrl: 'http://h:1'}", Api::ollama, "http://h:1"},
       {"p/x", "p: {api: 'openai-completions', baseUrl: 'http://h:11434/v1/'}", Api::ollama, "http://h:11434"},
       {"ollama/x", "ollama: {api: 'openai-responses', baseUrl: 'http://h/v1'}", Api::ollama, "http://h"},
       {"p/x", "p: {api: 'azure-openai-responses', baseUrl: 'https://h/'}", Api::openai_responses,
        "https://h/openai/v1"},
       {"p/x", "p: {api: 'azure-openai-responses', baseUrl: 'https://h/openai/responses?api-version=1'}",
        Api::openai_responses, "https://h/openai/v1"},
       {"p/x", "p: {api: 'google-generative-ai', baseUrl: 'https://g/v1beta'}", Api::openai_completions,
        "https://g/v1beta/openai"},
       {"rehearsal/demo", "", Api::rehearsal, ""}}));
  CAPTURE(row.ref, row.providers);
  const Model model = primary(*this, row.ref, std::string("models: {providers: {") + row.providers + "}}");
  CHECK(model.api == row.api);
  CHECK(model.base_url == row.url);
}

TEST_CASE_METHOD(Home, "a model that cannot be called says why") {
  struct Row {
    const char* ref;
    const char* providers;
    const char* reason;
  };
  const Row row =
      GENERATE(values<Row>({{"anthropic/x", "", "Set ANTHROPIC_API_KEY"},
                            {"antropic/x", "", "Did you mean \"anthropic\"?"},
                            {"github-copilot/x", "", "subscription login"},
                            {"groq/x", "groq: {apiKey: 'k', agentRuntime: {id: 'copilot'}}", "subscription login"},
                            {"${UNSET}", "", "uses ${UNSET}"},
                            {"openai/x", "openai: {apiKey: 'k', baseUrl: '${UNSET}'}", "uses ${UNSET}"},
                            {"groq/x", "groq: {apiKey: 'GROQ_API_KEY'}", "GROQ_API_KEY is not set"},
                            {"p/x", "p: {apiKey: 'k'}", "needs a baseUrl"},
                            {"p/x", "p: {baseUrl: 'http://h', api: 'google-vertex'}", "not an API"}}));
  check_says(primary(*this, row.ref, std::string("models: {providers: {") + row.providers + "}}").unusable, row.reason);
}

TEST_CASE_METHOD(Home, "aliases, fallbacks, parameters and policy") {
  const Snapshot config = load(R"({
    models: {providers: {p: {baseUrl: 'http://h', models: [{id: 'org/big', contextWindow: 9000, cost: {input: 2},
                                                           compat: {supportsTools: false}}, {id: 'small'}, {id: 'other'}]}}},
    agents: {defaults: {model: {primary: 'Big', fallbacks: ['small', 'p/org/big']}, params: {temperature: 1, maxTokens: 1},
                        models: {'p/org/big': {alias: 'big', params: {maxTokens: 2, extra_body: {a: 1}}}}},
             entries: {a: {params: {temperature: 0}}, b: {model: 'p/small', modelPolicy: {allow: ['big']}},
                       c: {modelPolicy: {allow: 5}}}}})");
  const Agent& a = config.agents[0];
  const Agent& b = config.agents[1];
  REQUIRE(a.models.size() == 2);
  CHECK(a.models[0].id == "org/big");
  CHECK(a.models[0].context_tokens == 9000);
  CHECK(a.models[0].max_tokens == 2);
  CHECK(a.models[0].temperature == 0);
  CHECK(a.models[0].extra_body == R"({"a":1})");
  CHECK(a.models[0].prices->input == 2);
  CHECK_FALSE(a.models[0].compatibility.tools);
  CHECK(b.models.size() == 1);
  CHECK(config.find_model(a, "other"));
  CHECK(config.find_model(b, "p/org/big"));
  CHECK_FALSE(config.find_model(b, "other"));
  CHECK_FALSE(config.find_model(config.agents[2], "other"));
  CHECK_FALSE(config.find_model(a, "rehearsal/demo"));
  CHECK(config.model_choices(b) == Texts{"p/small", "p/org/big", "big"});
}

TEST_CASE_METHOD(Home, "keys that OpenClaw stored are found, the agent's own first") {
  write("agents/main/agent/auth-profiles.json",
        R"({"profiles": {"groq:login": {"type": "oauth", "provider": "groq"}}})");
  check_says(primary(*this, "groq/x").unusable, "only a subscription login");
  write("agents/a/agent/models.json", R"({"providers": {"groq": {"apiKey": "generated"}}})");
  CHECK(primary(*this, "groq/x").api_key == "generated");
  write_store(paths().state / "state/openclaw.sqlite", R"(
      CREATE TABLE config_machine_state (state_key TEXT, value_json TEXT);
      INSERT INTO config_machine_state VALUES ('authProfiles.store',
        '{"profiles": {"groq:all": {"type": "api_key", "provider": "groq", "key": "shared"}}}'))");
  CHECK(primary(*this, "groq/x").api_key == "shared");
  write_store(paths().state / "agents/a/agent/openclaw-agent.sqlite", R"(
      CREATE TABLE auth_profile_store (store_key TEXT, store_json TEXT);
      INSERT INTO auth_profile_store VALUES ('primary',
        '{"profiles": {"groq:mine": {"type": "api_key", "provider": "groq", "key": "own"}}}'))");
  CHECK(primary(*this, "groq/x").api_key == "own");
  CHECK(primary(*this, "groq/x", "auth: {order: {groq: ['groq:all']}}").api_key == "shared");
  CHECK(primary(*this, "groq/x", "models: {providers: {groq: {apiKey: 'written'}}}").api_key == "written");
}

TEST_CASE_METHOD(Home, "a damaged key store is a warning") {
  write("state/openclaw.sqlite", std::string(4096, 'x'));
  check_says(all_of(load("{}").warnings), "API keys stored here cannot be read");
}

}  // namespace crewd::config
