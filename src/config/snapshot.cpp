#include "crewd/config/snapshot.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/phrases/refusals.hpp"

#include "models/catalog.hpp"

namespace crewd::config {
namespace {

template <class T>
const T* find_by_id(const std::vector<T>& items, std::string_view id) {
  const auto found = std::ranges::find_if(items, [&](const T& item) { return equal_ignoring_case(item.id, id); });
  return found == items.end() ? nullptr : &*found;
}

bool matrix_allows(const Agent& from, const Agent& to) {
  if (from.id == to.id) return false;
  if (from.role.empty()) return to.role.empty();
  return std::ranges::any_of(from.delegates_to, [&](const std::string& target) {
    return target == "*" || target == (to.role.empty() ? to.id : to.role);
  });
}

}  // namespace

const Agent* Snapshot::find_agent(std::string_view id) const { return find_by_id(agents, id); }

Result<const Agent*> Snapshot::named_agent(std::string_view id) const {
  if (const Agent* agent = find_agent(id)) return agent;
  return fail("\"{}\" is not an agent.{} `crewd agents list` shows them.", excerpt(id, 80),
              did_you_mean(id, agent_ids()));
}

std::vector<std::string> Snapshot::agent_ids() const {
  std::vector<std::string> ids;
  for (const Agent& agent : agents) ids.push_back(agent.id);
  return ids;
}

const Account* Snapshot::find_account(std::string_view id) const { return find_by_id(accounts, id); }

std::string Snapshot::default_account_on(const Platform& platform) const {
  const auto found = default_accounts.find(&platform);
  return found == default_accounts.end() ? "" : found->second;
}

Result<Model> Snapshot::find_model(const Agent& agent, std::string_view name) const {
  if (!catalog) return fail("No models are configured.");
  return catalog->choose(agent, name);
}

std::vector<std::string> Snapshot::model_choices(const Agent& agent) const {
  return catalog ? catalog->choices(agent) : std::vector<std::string>{};
}

Result<> Snapshot::may_delegate(const Agent& from, const Agent& to) const {
  if (matrix_allows(from, to)) return {};
  std::vector<std::string> allowed;
  for (const Agent& other : agents) {
    if (matrix_allows(from, other)) allowed.push_back(other.id);
  }
  return phrases::may_not_hand.error(from.id, to.id, allowed.empty() ? "nobody" : join(allowed, ", "));
}

}  // namespace crewd::config
