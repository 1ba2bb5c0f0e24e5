#include "skill_action.hpp"

#include "crewd/base/text.hpp"
#include "crewd/tools/skill_install.hpp"

namespace crewd::setup {
namespace {

Result<tools::SkillOrder> read_skill_order(const agent::Call& call) {
  const std::string& url = text_at(call.arguments, "url");
  const auto refusal = fail(
      "`url` must be a public repository's https address. The owner can install from elsewhere with `crewd skills "
      "install`.");
  if (!url.starts_with("https://") || url.find_first_of("@?# ") != std::string::npos) return refusal;
  CREWD_TRY(auto&& source,
            tools::read_skill_source(url, text_at(call.arguments, "ref"), text_at(call.arguments, "path")));
  if (!source.is_git) return refusal;
  const std::string agent = lower(text_at(call.arguments, "agent"));
  if (call.turn.config->find_agent(agent) == nullptr)
    return fail("Give `agent`: the id of the one that gets the skill.");
  return tools::SkillOrder{.source = std::move(source), .agent = agent};
}

}  // namespace

Task<agent::ToolResult> install_skill_for(const agent::Call& call, permissions::Approvals& approvals) {
  const auto order = read_skill_order(call);
  if (!order) co_return agent::ToolResult::error(order.error().message);
  const tools::SkillSource& source = order->source;
  permissions::Request request{.tool = "gateway",
                               .summary = "install a skill, whose instructions an agent will follow",
                               .action = fmt::format("for {} from {}{}{}", order->agent, source.location,
                                                     source.ref.empty() ? "" : " at " + source.ref,
                                                     source.path.empty() ? "" : ", " + source.path),
                               .reason = text_at(call.arguments, "reason")};
  if (auto held = co_await approvals.clear(call, std::move(request))) co_return std::move(*held);
  co_return agent::ToolResult::of(co_await tools::install_skill(*call.turn.config, *order));
}

}  // namespace crewd::setup
