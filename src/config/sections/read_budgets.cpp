// crewd.json's budgets.

#include <set>

#include "crewd/base/text.hpp"
#include "crewd/config/budgets.hpp"
#include "crewd/phrases/models.hpp"

#include "../sections.hpp"

namespace crewd::config {
namespace {

constexpr std::int64_t usual_unattended_tokens = 10'000'000;
constexpr double usual_request_dollars = 25;
constexpr double largest_amount = 1e15;

/// Empty for no limit. An amount that cannot be read allows nothing, rather than everything.
std::optional<double> read_amount(const Setting& setting, std::optional<double> otherwise) {
  if (!setting) return otherwise;
  if (setting.is(Node::Kind::boolean) && setting.flag() == false) return std::nullopt;
  if (const auto amount = setting.number(0, largest_amount)) return amount;
  setting.warn("allows nothing until it is a number, or false for no limit.");
  return 0;
}

std::vector<Cap> read_caps(const Setting& section, const std::string& path, std::optional<double> daily_tokens = {}) {
  std::vector<Cap> caps;
  for (const Period period : {Period::day, Period::month}) {
    const char* key = period == Period::day ? "daily" : "monthly";
    const Setting limits = section.guard(key);
    Cap cap{.period = period, .setting = fmt::format("budgets.{}.{}", path, key)};
    cap.tokens = read_amount(limits.guard("tokens"), period == Period::day ? daily_tokens : std::nullopt);
    cap.dollars = read_amount(limits.guard("usd"), std::nullopt);
    if (cap.tokens || cap.dollars) caps.push_back(std::move(cap));
  }
  return caps;
}

std::optional<Cap> read_request_cap(const Setting& limits) {
  Cap cap{.period = Period::request, .setting = "budgets.request"};
  cap.tokens = read_amount(limits.guard("tokens"), std::nullopt);
  cap.dollars = read_amount(limits.guard("usd"), usual_request_dollars);
  return cap.tokens || cap.dollars ? std::optional(std::move(cap)) : std::nullopt;
}

void warn_of_unknown_prices(const Setting& section, const Agent& agent) {
  for (const char* period : {"daily", "monthly"}) {
    const Setting limit = section.guard(period).guard("usd");
    if (!limit || limit.is(Node::Kind::boolean)) continue;
    for (const Model& model : agent.models) {
      if (!model.prices && !model.engine && model.unusable.empty()) {
        limit.warn(explain_unpriced(model) + " `crewd models list` shows whether its server reports one.");
      }
    }
  }
}

}  // namespace

std::string explain_unpriced(const Model& model) { return phrases::price_unknown(model.ref(), model.provider); }

void read_budgets(const Sources& sources, Snapshot& snapshot) {
  const Setting section = sources.crewd.guard_section("budgets");
  auto budgets = std::make_shared<Budgets>();
  budgets->request = read_request_cap(section.guard("request"));
  budgets->crew = read_caps(section.guard("crew"), "crew");
  budgets->unattended = read_caps(section.guard("unattended"), "unattended", usual_unattended_tokens);

  const Setting agents = section.guard("agents");
  const std::vector<Cap> usual = read_caps(agents["*"], "agents.*");
  for (const Agent& agent : snapshot.agents) budgets->agents[agent.id] = usual;
  std::set<std::string> with_own;
  for (const Setting& entry : agents.members()) {
    const std::string id = lower(trim(entry.key()));
    if (budgets->agents.contains(id)) {
      budgets->agents[id] = read_caps(entry, "agents." + id);
      with_own.insert(id);
      warn_of_unknown_prices(entry, *snapshot.find_agent(id));
    } else if (id != "*" && !entry.node().is_comment()) {
      entry.warn("is not an agent, so it limits nobody." + entry.suggest(id, snapshot.agent_ids()));
    }
  }
  for (const Agent& agent : snapshot.agents) {
    warn_of_unknown_prices(section.guard("crew"), agent);
    warn_of_unknown_prices(section.guard("unattended"), agent);
    if (!with_own.contains(agent.id)) warn_of_unknown_prices(agents["*"], agent);
  }
  snapshot.budgets = std::move(budgets);
}

}  // namespace crewd::config
