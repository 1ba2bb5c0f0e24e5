#include "crewd/agent/prompt.hpp"

#include <nlohmann/json.hpp>

#include "crewd/web/console.hpp"

namespace crewd::web {
namespace {

Result<Json> composed_prompt(std::shared_ptr<const config::Snapshot> config,
                             const std::vector<agent::TurnObserver*>& observers, const agent::LinkCheck& check_link,
                             const std::string& id) {
  CREWD_TRY(const auto& agent, config->named_agent(id));
  const chat::Address desk{std::string(config::local_account), config::desk_id(agent->desk)};
  const agent::Turn turn{
      .config = std::move(config),
      .session = {.agent = id, .address = desk, .conversation_name = agent->desk, .at_home = true},
      .wakes = {{queue::Wake{.agent = id, .reply_to = desk, .origin = queue::Origin::person, .from_owner = true}}}};
  CREWD_TRY(const auto& files, agent::role_files_for(turn, check_link));
  const std::string prompt = agent::system_prompt(turn, {}, files, observers);
  return Json{{"text", prompt}, {"bytes", prompt.size()}};
}

}  // namespace

void add_prompt_route(Routes& routes, const config::Live& config, const std::vector<agent::TurnObserver*>& observers,
                      const agent::LinkCheck& check_link) {
  routes.add({.path = "/api/crewd/agents/{id}/prompt", .handler = reading([&](const net::ServerRequest& request) {
                                                         return composed_prompt(config.get(), observers, check_link,
                                                                                parameter(request, "id"));
                                                       })});
}

}  // namespace crewd::web
