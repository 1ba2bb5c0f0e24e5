// crewd.json's context.
#include "crewd/base/text.hpp"
#include "crewd/config/context.hpp"

#include "../sections.hpp"

namespace crewd::config {
namespace {

constexpr std::int64_t longest_task_seconds = std::int64_t{3650} * 24 * 3600;

/// "auto" is short for {mode: "auto"}.
ContextModes read_context_modes(const Setting& entry) {
  using enum ContextMode;
  const Choices<ContextMode> modes = {{"stateless", stateless}, {"auto", automatic}, {"always", always}};
  if (!entry.is(Node::Kind::object)) return {.conversation = entry.choice(modes)};
  return {.conversation = entry["mode"].choice(modes),
          .timed = entry["timed"].choice<ContextMode>({{"stateless", stateless}, {"always", always}})};
}

}  // namespace

void read_context(const Sources& sources, Snapshot& snapshot) {
  const Setting section = sources.crewd["context"];
  auto router = std::make_shared<ContextRouter>();
  router->usual = read_context_modes(section);
  for (const Setting& entry : section["agents"].members()) {
    const std::string id = lower(trim(entry.key()));
    if (snapshot.find_agent(id)) {
      router->agents[id] = read_context_modes(entry);
    } else if (!entry.node().is_comment()) {
      entry.warn("is not an agent." + entry.suggest(id, snapshot.agent_ids()));
    }
  }
  for (const Setting& entry : section["channels"].members()) {
    if (entry.node().is_comment()) continue;
    const std::string name = lower(trim(entry.key()));
    router->channels[name.substr(name.starts_with('#') ? 1 : 0)] = read_context_modes(entry);
  }
  if (const Setting cues = section["cues"]) router->cues = read_patterns(cues);
  if (const auto seconds = section["ttlSeconds"].integer(1, longest_task_seconds)) {
    router->task_lifetime = std::chrono::seconds(*seconds);
  }
  snapshot.context = std::move(router);
}

}  // namespace crewd::config
