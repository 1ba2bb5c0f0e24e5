#include "spellings.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "crewd/base/text.hpp"
#include "crewd/config/platform.hpp"

namespace crewd::config {
namespace {

using Keys = std::span<const std::string_view>;

void invert(Node& node) { node.boolean = !node.boolean; }

void name_stream_mode(Node& node) {
  if (node.kind == Node::Kind::boolean) node.text = node.boolean ? "partial" : "off";
  if (node.kind == Node::Kind::boolean) node.kind = Node::Kind::string;
  if (node.text == "replace") node.text = "partial";
  if (node.text == "append") node.text = "block";
  if (node.text == "status_final") node.text = "progress";
}

void name_sandbox_scope(Node& node) {
  node.text = node.boolean || node.kind != Node::Kind::boolean ? "session" : "shared";
  node.kind = Node::Kind::string;
}

/// In a list, the first agent is the default unless another is marked.
void key_agents_by_id(Node& list) {
  if (!list.is_array()) return;
  list.kind = Node::Kind::object;
  for (Node& agent : list.children) {
    if (const Node* id = agent.find("id")) agent.key = id->text;
  }
  const bool marked = std::ranges::any_of(list.children, [](const Node& agent) {
    const Node* mark = agent.find("default");
    return mark && mark->boolean;
  });
  if (marked || list.children.empty() || !list.children.front().is_object()) return;
  Node& first = list.children.front();
  first.take("default");
  first.add("default", Node::Kind::boolean, first).boolean = true;
}

/// `from` and `to` are paths below every object that `scopes` matches. "*" is any key, and "<platform>" the name of
/// any.
struct Renaming {
  std::string_view scopes;
  std::string_view from;
  std::string_view to;
  void (*convert)(Node&) = nullptr;
};

constexpr std::string_view account_scopes = "channels.<platform> channels.<platform>.accounts.*";
constexpr std::string_view entry_scopes =
    "channels.<platform>.channels.* channels.<platform>.accounts.*.channels.* "
    "channels.<platform>.groups.* channels.<platform>.accounts.*.groups.* "
    "channels.<platform>.guilds.*.channels.* channels.<platform>.accounts.*.guilds.*.channels.*";
constexpr std::string_view agent_scopes = "agents.defaults agents.entries.*";

constexpr auto renamings = std::to_array<Renaming>({
    {"agents", "list", "entries", key_agents_by_id},
    {"", "defaultModel", "agents.defaults.model"},
    {"", "agent.model", "agents.defaults.model"},
    {"", "agent.workspace", "agents.defaults.workspace"},
    {"", "heartbeat", "agents.defaults.heartbeat"},
    {"", "memorySearch", "memory.search"},
    {"", "agents.defaults.memorySearch", "memory.search"},
    {"", "routing.groupChat.historyLimit", "messages.groupChat.historyLimit"},
    {"", "routing.groupChat.mentionPatterns", "messages.groupChat.mentionPatterns"},
    {"", "messages.tts", "tts"},
    {"agents.entries.*", "memorySearch", "memory.search"},
    {agent_scopes, "embeddedPi", "embeddedAgent"},
    {agent_scopes, "sandbox.perSession", "sandbox.scope", name_sandbox_scope},
    {"tools agents.entries.*.tools", "exec.timeoutSec", "exec.timeoutSeconds"},
    {"mcp.servers.*", "type", "transport"},
    {"mcp.servers.*", "disabled", "enabled", invert},
    {"session", "idleMinutes", "reset.idleMinutes"},
    {"session", "resetByType.dm", "resetByType.direct"},
    {"session", "maintenance.pruneDays", "maintenance.pruneAfter"},
    {"session", "threadBindings.ttlHours", "threadBindings.idleHours"},
    {entry_scopes, "allow", "enabled"},
    {account_scopes, "dm.policy", "dmPolicy"},
    {account_scopes, "dm.allowFrom", "allowFrom"},
    {account_scopes, "dm.replyToMode", "replyToModeByChatType.direct"},
    {account_scopes, "thread.requireExplicitMention", "implicitMentions.threadParticipation", invert},
    {account_scopes, "identity", "postAs"},
    {account_scopes, "heartbeat", "heartbeatVisibility"},
    {account_scopes, "streaming", "streaming.mode", name_stream_mode},
    {account_scopes, "streamMode", "streaming.mode", name_stream_mode},
    {account_scopes, "nativeStreaming", "streaming.nativeTransport"},
    {account_scopes, "chunkMode", "streaming.chunkMode"},
    {account_scopes, "blockStreaming", "streaming.block.enabled"},
    {account_scopes, "blockStreamingCoalesce", "streaming.block.coalesce"},
});

std::vector<std::string_view> keys_of(std::string_view path) {
  return path.empty() ? std::vector<std::string_view>{} : split(path, '.');
}

std::vector<std::string_view> scopes_of(const Renaming& renaming) {
  return renaming.scopes.empty() ? std::vector<std::string_view>{""} : split(renaming.scopes, ' ');
}

/// A value that became the section of the same name, as `streaming: "off"` became `streaming: {mode: "off"}`.
bool grew_into_section(const Renaming& renaming) { return renaming.to.starts_with(std::string(renaming.from) + "."); }

bool fits_key(std::string_view wanted, std::string_view key) {
  return wanted == "*" || (wanted == "<platform>" ? find_platform(key) != nullptr : wanted == key);
}

void collect_matches(Node& node, Keys pattern, std::vector<Node*>& matches) {
  if (!node.is_object()) return;
  if (pattern.empty()) return matches.push_back(&node);
  for (Node& child : node.children) {
    if (fits_key(pattern.front(), child.key)) collect_matches(child, pattern.subspan(1), matches);
  }
}

std::optional<Node> take_nested(Node& node, Keys keys) {
  if (keys.size() == 1) return node.take(keys.front());
  Node* child = node.find(keys.front());
  if (!child) return std::nullopt;
  std::optional<Node> taken = take_nested(*child, keys.subspan(1));
  if (taken && child->children.empty()) node.take(keys.front());
  return taken;
}

void warn_replaced(const Node& old, const Node& current, Report& report) {
  report.warn(old.source(), fmt::format("is ignored, because {} replaces it. Remove it.", current.path));
}

void place_nested(Node& scope, Keys keys, Node moved, Report& report) {
  Node* node = &scope;
  for (const std::string_view key : keys.first(keys.size() - 1)) {
    Node* child = node->find(key);
    node = child ? child : &node->add(key, Node::Kind::object, moved);
    if (!node->is_object()) break;
  }
  if (const Node* current = node->is_object() ? node->find(keys.back()) : node) {
    return warn_replaced(moved, *current, report);
  }
  moved.key = keys.back();
  node->children.push_back(std::move(moved));
}

void apply_renaming(const Renaming& renaming, Node& root, Report& report) {
  std::vector<Node*> scopes;
  for (const std::string_view pattern : scopes_of(renaming)) {
    // One pattern at a time, since an edit to an outer scope moves the inner ones.
    scopes.clear();
    collect_matches(root, keys_of(pattern), scopes);
    for (Node* scope : scopes) {
      const Node* section = scope->find(renaming.from);
      if (section && section->is_object() && grew_into_section(renaming)) continue;
      std::optional<Node> moved = take_nested(*scope, keys_of(renaming.from));
      if (!moved) continue;
      if (renaming.convert) renaming.convert(*moved);
      place_nested(*scope, keys_of(renaming.to), std::move(*moved), report);
    }
  }
}

void gather_loose_variables(Node& root, Report& report) {
  Node* env = root.find("env");
  if (!env || !env->is_object()) return;
  std::vector<Node> loose;
  for (Node& entry : std::exchange(env->children, {}))
    (entry.is_string() ? loose : env->children).push_back(std::move(entry));
  if (loose.empty()) return;
  Node* vars = env->find("vars");
  if (!vars) vars = &env->add("vars", Node::Kind::object, loose.front());
  std::unordered_map<std::string, std::size_t> positions;
  for (const Node& declared : vars->children) positions.emplace(declared.key, positions.size());
  for (Node& entry : loose) {
    if (!vars->is_object()) {
      warn_replaced(entry, *vars, report);
    } else if (const auto found = positions.find(entry.key); found != positions.end()) {
      warn_replaced(entry, vars->children[found->second], report);
    } else {
      vars->children.push_back(std::move(entry));
    }
  }
}

}  // namespace

void normalise(Node& root, Report& report) {
  gather_loose_variables(root, report);
  for (const Renaming& renaming : renamings) apply_renaming(renaming, root, report);
}

bool has_values_of_its_own(std::string_view key) {
  return std::ranges::any_of(renamings, [&](const Renaming& renaming) {
    return renaming.convert != nullptr && keys_of(renaming.from).back() == key;
  });
}

std::vector<std::string> current_spelling(std::vector<std::string> keys) {
  for (const Renaming& renaming : renamings) {
    if (grew_into_section(renaming)) continue;
    for (const std::string_view pattern : scopes_of(renaming)) {
      std::vector<std::string_view> old = keys_of(pattern);
      const std::ptrdiff_t depth = std::ssize(old);
      for (const std::string_view key : keys_of(renaming.from)) old.push_back(key);
      if (old.size() > keys.size() || !std::equal(old.begin(), old.end(), keys.begin(), fits_key)) continue;
      const std::vector<std::string_view> current = keys_of(renaming.to);
      std::vector<std::string> renamed(keys.begin(), keys.begin() + depth);
      for (const std::string_view key : current) renamed.emplace_back(key);
      renamed.insert(renamed.end(), keys.begin() + std::ssize(old), keys.end());
      keys = std::move(renamed);
    }
  }
  return keys;
}

}  // namespace crewd::config
