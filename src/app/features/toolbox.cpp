// Tool policy, files, the web, memory, skills and MCP servers.

#include "crewd/mcp/servers.hpp"
#include "crewd/permissions/policy.hpp"
#include "crewd/tools/files.hpp"
#include "crewd/tools/memory.hpp"
#include "crewd/tools/skills.hpp"
#include "crewd/tools/web.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {
namespace {

/// Skills add no tool. They are a source because sources are awaited just before each turn's prompt is made.
Task<agent::Tools> refresh_skills(tools::SkillLibrary& skills, const agent::Turn& turn) {
  co_await skills.refresh(turn);
  co_return agent::Tools{};
}

void wire_policy(Core& core) {
  core.workshop.tools.add_filter([&db = core.writer.db()](const agent::Turn& turn, const agent::Tool& tool) {
    return permissions::may_use(db, turn, tool.spec().name);
  });
}

agent::TurnObserver& wire_skills(Core& core) {
  auto& skills = core.make<tools::SkillLibrary>(core.clock);
  core.workshop.tools.add_source([&skills](const agent::Turn& turn) { return refresh_skills(skills, turn); });
  core.ladder.boundaries().extend(std::bind_front(&tools::SkillLibrary::extend_boundary, &skills));
  return skills;
}

void wire_mcp(Core& core) {
  const mcp::Means means{core.scope, core.clock, core.writer, *core.http};
  auto& servers = core.make<mcp::Servers>(means, core.config, core.ladder.approvals());
  core.workshop.tools.add_source([&servers](const agent::Turn&) { return servers.tools(); });
  core.on_start.emplace_back([&servers] { servers.reload(); });
  core.on_reload.emplace_back([&servers] { servers.reload(); });
}

}  // namespace

agent::TurnObserver& wire_toolbox(Core& core) {
  agent::Toolbox& box = core.workshop.tools;
  wire_policy(core);
  box.add(tools::make_read_tool(core.ladder.boundaries(), core.ladder.approvals()));
  for (auto& tool : tools::make_writing_tools(core.ladder.boundaries(), core.ladder.approvals()))
    box.add(std::move(tool));
  box.add(tools::make_web_fetch(*core.http));
  box.add(tools::make_web_search(*core.http));
  box.add(tools::make_memory_search(core.writer));
  box.add(tools::make_memory_get());
  core.ladder.boundaries().extend(tools::guard_memory);
  agent::TurnObserver& skills = wire_skills(core);
  wire_mcp(core);
  return skills;
}

}  // namespace crewd::app
