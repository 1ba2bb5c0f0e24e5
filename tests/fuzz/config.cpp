// openclaw.json and crewd.json, through every reader.
#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "crewd/config/load.hpp"

#include "config/files/documents.hpp"
#include "config/syntax/json5.hpp"
#include "fuzz.hpp"

namespace crewd::fuzz {
namespace {

/// Secret providers and the login shell run programs, which random input must not choose.
bool may_run_programs(std::string_view text) {
  config::Report report;
  const auto tree = config::parse_json5(text, "f", report);
  const std::string plain = tree ? to_text(to_json(*tree)) : "";
  return plain.contains(R"("secrets":{)") || plain.contains("shellEnv") || plain.contains("SHELL_ENV");
}

void check_snapshot(const config::Snapshot& snapshot) {
  std::set<std::string> ids;
  for (const config::Agent& agent : snapshot.agents) {
    expect(!agent.id.empty() && ids.insert(agent.id).second, "each agent has its own id");
    expect(!agent.name.empty() && !agent.models.empty(), "an agent has a name and a model");
    expect(agent.workspace.is_absolute(), "a workspace does not depend on the working folder");
  }
  expect(snapshot.default_agent.empty() || ids.contains(snapshot.default_agent), "the default agent exists");
  ids.clear();
  for (const config::Account& account : snapshot.accounts) {
    expect(ids.insert(account.id).second, "each account has its own id");
    expect(std::ranges::count(account.owners, "*") == 0, "not everyone is an owner");
    for (const config::Token& token : account.platform->tokens) {
      expect(!account.unusable.empty() || !account.credentials.token(token).empty(), "a usable account has tokens");
    }
  }
  expect(snapshot.turns.max_concurrent > 0 && snapshot.limits.turn_steps > 0, "turns can run");
}

void try_config(std::string_view input) {
  const auto [openclaw, settings] = halves(input);
  if (may_run_programs(openclaw) || may_run_programs(settings)) return;
  const config::Environment environment{{"HOME", "/nonexistent"}, {"TOKEN", "xoxb-from-a-variable"}};
  const auto paths = config::Paths::from(environment);
  config::TextByPath texts{{paths.config, std::string(openclaw)}, {paths.state / "more.json", "{agents: {}, a: [1]}"}};
  if (!settings.empty()) texts.emplace(paths.settings(), settings);

  const config::Loaded loaded = config::load_texts(paths, environment, std::move(texts));
  expect((loaded.snapshot != nullptr) == loaded.errors.empty(), "there is a snapshot or an error");
  if (loaded.snapshot) check_snapshot(*loaded.snapshot);
}

const Target config_target("config", try_config);

}  // namespace
}  // namespace crewd::fuzz
