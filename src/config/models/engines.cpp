#include "engines.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/base/wildcard.hpp"

#include "../secrets/sensitive.hpp"

namespace crewd::config {
namespace {

struct EngineFacts {
  Engine::Kind kind;
  std::string_view command;  ///< Also its name in crewd.json.
  std::string_view title;
  std::string_view vendor;
  std::string_view backend;  ///< Its name in OpenClaw's cliBackends.
  std::string_view aliases;
  std::string_view home_variable;
};

constexpr auto engine_facts = std::to_array<EngineFacts>({
    {Engine::Kind::claude, "claude", "Claude Code", "anthropic", "claude-cli", "claude-cli", "CLAUDE_CONFIG_DIR"},
    {Engine::Kind::codex, "codex", "Codex", "openai", "codex-cli", "codex codex-cli openai-codex", "CODEX_HOME"},
});

/// In lower case. They lead a program to its login, its libraries and the network.
constexpr std::string_view inherited_variables =
    "path home user logname shell lang lc_* tz tmpdir xdg_* dbus_session_bus_address http_proxy https_proxy all_proxy "
    "no_proxy ssl_cert_file ssl_cert_dir node_extra_ca_certs";

const EngineFacts& facts_of(Engine::Kind kind) { return *std::ranges::find(engine_facts, kind, &EngineFacts::kind); }

void read_program(const Setting& section, const Sources& sources, const Paths& paths, Engine& engine) {
  section["command"].read(engine.command);
  if (engine.command.starts_with("~/")) engine.command = paths.home / engine.command.substr(2);
  for (const Setting& entry : section["env"].members()) {
    const bool is_secret = names_a_secret(entry.key()) || entry.is(Node::Kind::object);
    if (const auto value = is_secret ? sources.secrets.read(entry) : entry.filled_in())
      engine.environment[entry.key()] = *value;
  }
}

Engine read_engine(const EngineFacts& facts, const Sources& sources, const Snapshot& snapshot) {
  Engine engine = usual_engine(facts.kind, snapshot.environment);
  const Setting section = sources.crewd["engines"];
  read_program(sources.openclaw["agents"]["defaults"]["cliBackends"][facts.backend], sources, snapshot.paths, engine);
  const Node* plugins = sources.openclaw.node().find("plugins");
  const Node* entries = plugins != nullptr ? plugins->find("entries") : nullptr;
  // Looking it up would have every other plugin's warning change.
  if (facts.kind == Engine::Kind::codex && entries != nullptr && entries->find("codex") != nullptr) {
    read_program(sources.openclaw["plugins"]["entries"]["codex"]["config"]["appServer"], sources, snapshot.paths,
                 engine);
  }
  read_program(section[facts.command], sources, snapshot.paths, engine);
  section["for"].read(engine.for_anyone, {{"owners", false}, {"anyone", true}});
  if (const auto seconds = section["idleSeconds"].integer(1, 86'400)) engine.idle = *seconds * 1s;
  return engine;
}

std::vector<std::string> read_agents_with_own_tools(const Setting& list, const Snapshot& snapshot) {
  std::vector<std::string> ids;
  for (const Setting& item : list.items()) {
    const std::string& id = ids.emplace_back(lower(trim(item.text().value_or(""))));
    if (!snapshot.find_agent(id)) item.warn("is not an agent." + item.suggest(id, snapshot.agent_ids()));
  }
  return ids;
}

}  // namespace

Engine usual_engine(Engine::Kind kind, const Environment& gateway) {
  const EngineFacts& facts = facts_of(kind);
  Engine engine{.kind = kind, .title = std::string(facts.title), .command = std::string(facts.command)};
  std::vector<std::string> inherited{lower(facts.home_variable)};
  for (const std::string_view name : split(inherited_variables, ' ')) inherited.emplace_back(name);
  for (const auto& variable : gateway) {
    if (matches_any_wildcard(inherited, lower(variable.first))) engine.environment.insert(variable);
  }
  return engine;
}

std::map<std::string, Engines> read_engines(const Sources& sources, const Snapshot& snapshot) {
  const auto with_own_tools = read_agents_with_own_tools(sources.crewd["engines"]["ownTools"], snapshot);
  std::map<std::string, Engines> by_agent;
  for (const EngineFacts& facts : engine_facts) {
    Engine engine = read_engine(facts, sources, snapshot);
    const auto usual = by_agent[""][facts.kind] = std::make_shared<const Engine>(engine);
    engine.own_tools = true;
    for (const Agent& agent : snapshot.agents) {
      by_agent[agent.id][facts.kind] =
          contains_ignoring_case(with_own_tools, agent.id) ? std::make_shared<const Engine>(engine) : usual;
    }
  }
  return by_agent;
}

std::optional<Engine::Kind> engine_named(std::string_view id) {
  for (const EngineFacts& facts : engine_facts) {
    if (std::ranges::count(split(facts.aliases, ' '), id) > 0) return facts.kind;
  }
  return std::nullopt;
}

std::optional<Engine::Kind> engine_of_vendor(std::string_view provider) {
  const auto* facts = std::ranges::find(engine_facts, provider, &EngineFacts::vendor);
  return facts == engine_facts.end() ? engine_named(provider) : facts->kind;
}

std::string_view vendor_of(Engine::Kind kind) { return facts_of(kind).vendor; }

}  // namespace crewd::config
