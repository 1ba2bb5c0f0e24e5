#include "crewd/config/engine.hpp"

#include "support/home.hpp"

namespace crewd::config {

TEST_CASE_METHOD(Home, "OpenClaw's spellings select an engine") {
  struct Row {
    std::string ref;
    std::string defaults;
    std::string beside;
    std::string command;  ///< Empty for a model whose API is called.
  };
  const std::string login = "auth: {profiles: {p: {provider: 'openai-codex', mode: 'oauth'}}}";
  const Row row = GENERATE_COPY(values<Row>(
      {{"claude-cli/opus", "", "", "claude"},
       {"codex-cli/x", "", "", "codex"},
       {"openai-codex/x", "", "models: {providers: {'openai-codex': {models: [{id: 'x'}]}}}", "codex"},
       {"openai-codex/x", "",
        "models: {providers: {'openai-codex': {baseUrl: 'https://h', api: 'openai-codex-responses'}}}", "codex"},
       {"codex/x", "", "models: {providers: {codex: {baseUrl: 'http://h', api: 'openai-responses'}}}", ""},
       {"anthropic/x", "models: {'anthropic/*': {agentRuntime: {id: 'claude-cli'}}}", "", "claude"},
       {"openai/x", "", "models: {providers: {openai: {apiKey: 'k', agentRuntime: {id: 'codex'}}}}", "codex"},
       {"openai/x", "models: {'openai/x': {agentRuntime: {id: 'openclaw'}}}",
        "models: {providers: {openai: {apiKey: 'k', agentRuntime: {id: 'codex'}}}}", ""},
       {"openai/x", "", login, "codex"},
       {"openai/x", "", login + ", models: {providers: {openai: {apiKey: 'k'}}}", ""},
       {"anthropic/x", "", "models: {providers: {anthropic: {apiKey: 'sk-ant-oat01-a'}}}", "claude"},
       {"claude-cli/x", "cliBackends: {'claude-cli': {command: '/opt/c'}}", "", "/opt/c"},
       {"codex/x", "", "plugins: {entries: {codex: {config: {appServer: {command: '/opt/x'}}}}}", "/opt/x"}}));
  CAPTURE(row.ref, row.defaults, row.beside);
  const Model model = load(fmt::format("{{agents: {{entries: {{a: {{model: '{}'}}}}, defaults: {{{}}}}}, {}}}", row.ref,
                                       row.defaults, row.beside))
                          .agents[0]
                          .models[0];
  CHECK(model.unusable.empty());
  CHECK(model.ref() == row.ref);
  CHECK((model.engine ? model.engine->command : "") == row.command);
  if (model.engine) CHECK(model.api_key.empty());
}

TEST_CASE("a program gets no key and no other endpoint from the gateway's variables") {
  const Engine engine = usual_engine(Engine::Kind::claude, {{"ANTHROPIC_API_KEY", "k"},
                                                            {"ANTHROPIC_BASE_URL", "http://h"},
                                                            {"CLAUDE_CONFIG_DIR", "/c"},
                                                            {"SLACK_BOT_TOKEN", "t"},
                                                            {"https_proxy", "p"}});
  CHECK(engine.environment == Environment{{"CLAUDE_CONFIG_DIR", "/c"}, {"https_proxy", "p"}});
}

}  // namespace crewd::config
