// The agents of the configuration.
#include <algorithm>

#include "crewd/config/autonomy.hpp"
#include "crewd/listings/definitions.hpp"

namespace crewd::listings {
namespace {

/// "<platform>, account default: <channel>", for each binding that leads to the agent.
std::vector<std::string> bindings_of(const config::Snapshot& config, const config::Agent& agent) {
  std::vector<std::string> described;
  for (const config::Binding& binding : config.bindings) {
    if (binding.agent != agent.id || binding.account == config::local_account) continue;
    described.push_back(fmt::format("{}, account {}: {}", binding.platform->name, binding.account,
                                    binding.peer.empty() ? "*" : binding.peer));
  }
  return described;
}

Rows list_agents(const config::Snapshot& config, const Arguments& /*given*/) {
  Listing listing{"The configuration has no agents."};
  for (const config::Agent& agent : config.agents) {
    std::vector<std::string> fallbacks;
    for (const config::Model& model : std::span(agent.models).subspan(1)) fallbacks.push_back(model.ref());
    const config::Autonomy& autonomy = config.autonomies->of(agent.id);
    listing.rows.push_back({{"id", "id", agent.id},
                            {"name", "name", agent.name},
                            {"role", "role", agent.role},
                            {"channel", "local channel", "#" + agent.desk},
                            {"model", "model", agent.models.front().ref()},
                            {"workspace", "workspace", agent.workspace.string()},
                            {"fallbacks", fallbacks},
                            {"isDefault", agent.id == config.default_agent},
                            {"modelTrouble", why_no_model(agent)},
                            {"delegatesTo", agent.delegates_to},
                            {"bindings", bindings_of(config, agent)},
                            {"level", autonomy.level},
                            {"onHost", autonomy.exec == config::ExecMode::full}});
  }
  return listing;
}

}  // namespace

std::string why_no_model(const config::Agent& agent) {
  if (std::ranges::any_of(agent.models, [](const config::Model& model) { return model.unusable.empty(); })) return {};
  return fmt::format("{}: {}", agent.models.front().ref(), agent.models.front().unusable);
}

Definition agents() { return {"agents list", "List the agents with their models and workspaces", {}, list_agents}; }

}  // namespace crewd::listings
