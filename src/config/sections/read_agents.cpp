// agents: who they are, where they work, and what they answer to.
#include <algorithm>
#include <cctype>

#include "crewd/base/text.hpp"

#include "../sections.hpp"
#include "../variables.hpp"

namespace crewd::config {
namespace {

constexpr std::size_t longest_agent_id = 64;
constexpr std::size_t most_agents = 1000;

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool is_agent_id(std::string_view id) {
  return !id.empty() && id.size() <= longest_agent_id && id.front() != '-' && id.front() != '_' &&
         std::ranges::all_of(id, [](char c) { return is_word_character(c) || c == '-'; });
}

/// The name as a whole word, with or without "@". Scripts without spaces between words have no boundary to ask for.
std::string name_pattern(std::string_view name) {
  const auto boundary = [](char edge) { return is_word_character(edge) ? "\\b" : ""; };
  return fmt::format("{}\\Q{}\\E{}", boundary(name.front()), replace_all(name, "\\", "\\E\\\\\\Q"),
                     boundary(name.back()));
}

Result<Pattern> compile_for(const Setting& setting, std::string_view expression) {
  // One that is refused is not kept, but finding that out takes time.
  constexpr std::size_t bytes_if_refused = std::size_t{32} << 10;
  Result<Pattern> pattern = Pattern::compile(expression);
  setting.charge(pattern ? pattern->bytes() : bytes_if_refused);
  return pattern;
}

/// `shared` is messages.groupChat.mentionPatterns, when that is set.
void read_identity(const Setting& entry, const std::optional<std::vector<Pattern>>& shared, Agent& agent) {
  const Setting identity = entry["identity"];
  const std::string own_name(trim(identity["name"].text().value_or("")));
  const std::string label(trim(entry["name"].text().value_or("")));
  agent.name = !own_name.empty() ? own_name : !label.empty() ? label : agent.id;
  identity["emoji"].read(agent.emoji);
  const std::string avatar = identity["avatar"].text().value_or("");
  if (avatar.starts_with("https://") || avatar.starts_with("http://")) agent.avatar_url = avatar;

  if (const Setting own = entry["groupChat"]["mentionPatterns"]) {
    agent.mention_patterns = read_patterns(own);
  } else if (shared) {
    agent.mention_patterns = *shared;
  } else if (!own_name.empty()) {
    if (const auto pattern = compile_for(identity, name_pattern(own_name))) agent.mention_patterns = {*pattern};
  }
}

std::optional<fs::path> read_folder(const Setting& setting, const Paths& paths) {
  const std::string written(trim(setting.text().value_or("")));
  if (written.empty()) return std::nullopt;
  return resolve_path(written, paths.home, paths.config.parent_path());
}

void read_folders(const Sources& sources, const Snapshot& snapshot, bool is_first, Agent& agent) {
  const Paths& paths = snapshot.paths;
  const auto from_variable = [&](std::string_view name, const fs::path& otherwise) {
    const std::string value = variable(snapshot.environment, name);
    return is_first && !value.empty() ? resolve_path(value, paths.home, working_folder()) : otherwise;
  };
  const Setting entry = agent_entry(sources, agent.id);
  const std::optional<fs::path> common = read_folder(sources.openclaw["agents"]["defaults"]["workspace"], paths);
  const fs::path usual = is_first ? common.value_or(from_variable("OPENCLAW_WORKSPACE_DIR", paths.state / "workspace"))
                         : common ? *common / agent.id
                                  : paths.state / ("workspace-" + agent.id);
  const std::optional<fs::path> own = read_folder(entry["workspace"], paths);
  agent.workspace = own.value_or(usual);
  agent.named_folder = own.value_or(common.value_or(""));
  agent.agent_dir = read_folder(entry["agentDir"], paths)
                        .value_or(from_variable("OPENCLAW_AGENT_DIR", paths.state / "agents" / agent.id / "agent"));
}

/// A crew that has no rules has none to lose, so its workspaces in the state folder need not exist yet.
void allow_new_workspaces(Snapshot& snapshot) {
  const auto has_rules = [](const Agent& agent) {
    std::error_code error;
    return fs::exists(agent.workspace / "SOUL.md", error) || fs::exists(agent.workspace / "AGENTS.md", error);
  };
  if (std::ranges::any_of(snapshot.agents, has_rules)) return;
  for (Agent& agent : snapshot.agents) {
    if (agent.named_folder.parent_path() == snapshot.paths.state) agent.named_folder = snapshot.paths.state;
  }
}

/// Returns the agent that is the only one, or is marked as the default; empty when there is none.
std::string read_roster(const Sources& sources, Snapshot& snapshot) {
  std::string marked;
  for (const Setting& entry : sources.openclaw["agents"]["entries"].members()) {
    const std::string id = lower(trim(entry.key()));
    if (!is_agent_id(id)) {
      entry.warn("is left out: an agent needs an id of up to 64 letters, digits, \"-\" and \"_\".");
    } else if (snapshot.find_agent(id)) {
      entry.warn(fmt::format("is left out: an earlier agent has the id \"{}\".", id));
    } else {
      snapshot.agents.push_back({.id = id});
      if (!entry["default"].flag().value_or(false)) continue;
      if (!marked.empty()) entry["default"].warn(fmt::format("is ignored: \"{}\" is the default already.", marked));
      if (marked.empty()) marked = id;
    }
  }
  if (snapshot.agents.empty()) snapshot.agents.push_back({.id = "main"});
  return snapshot.agents.size() == 1 ? snapshot.agents.front().id : marked;
}

/// OpenClaw's first agent needs no entry: a binding to it is enough.
void add_main_if_bound(const Sources& sources, Snapshot& snapshot) {
  const Setting bindings = sources.openclaw["bindings"];
  if (snapshot.find_agent("main") || !bindings.is(Node::Kind::array)) return;
  const bool bound = std::ranges::any_of(bindings.node().children, [](const Node& binding) {
    const Node* agent = binding.find("agentId");
    return agent && equal_ignoring_case(trim(agent->text), "main");
  });
  if (bound) snapshot.agents.push_back({.id = "main"});
}

std::string read_system_agent(const Setting& setting, const Snapshot& snapshot) {
  std::string id = lower(setting.text().value_or(""));
  if (id.empty() || snapshot.find_agent(id)) return id;
  setting.warn(fmt::format("\"{}\" is not an agent.{}", id, did_you_mean(id, snapshot.agent_ids())));
  return {};
}

}  // namespace

Setting agent_entry(const Sources& sources, std::string_view id) {
  const Setting entries = sources.openclaw["agents"]["entries"];
  if (!entries.is(Node::Kind::object)) return entries;
  for (const Node& entry : entries.node().children) {
    if (equal_ignoring_case(trim(entry.key), id)) return entries[entry.key];
  }
  return entries[id];
}

std::vector<Pattern> read_patterns(const Setting& list) {
  std::vector<Pattern> patterns;
  for (const Setting& item : list.items()) {
    const std::string expression = item.text().value_or("");
    if (trim(expression).empty()) continue;
    if (const Result<Pattern> pattern = compile_for(item, expression)) {
      patterns.push_back(*pattern);
    } else {
      item.warn(fmt::format("is ignored: {}. Patterns use RE2's syntax, which has no lookaround or backreference.",
                            pattern.error().message));
    }
  }
  return patterns;
}

void read_agents(const Sources& sources, Snapshot& snapshot) {
  const Setting agents = sources.openclaw["agents"];
  agents.require(Node::Kind::object);
  const Setting entries = agents["entries"];
  entries.require(Node::Kind::object);
  if (!entries.has_at_most(most_agents, "agents")) return;
  const std::string first = read_roster(sources, snapshot);
  const bool is_explicit = agents["ownership"].text() == "explicit" && snapshot.agents.size() > 1;
  const std::string system = read_system_agent(agents["defaults"]["systemAgent"]["agentId"], snapshot);
  snapshot.default_agent = is_explicit || first.empty() ? system : first;
  add_main_if_bound(sources, snapshot);

  std::optional<std::vector<Pattern>> shared;
  if (const Setting list = sources.openclaw["messages"]["groupChat"]["mentionPatterns"]) shared = read_patterns(list);
  for (Agent& agent : snapshot.agents) {
    read_identity(agent_entry(sources, agent.id), shared, agent);
    read_folders(sources, snapshot, agent.id == first && !is_explicit, agent);
  }
  allow_new_workspaces(snapshot);
}

}  // namespace crewd::config
