// crewd.json's budgets.

#include "crewd/base/text.hpp"
#include "crewd/config/budgets.hpp"

#include "sections.hpp"

namespace crewd::config {
namespace {

constexpr std::int64_t usual_unattended_tokens = 10'000'000;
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

}  // namespace

void read_budgets(const Sources& sources, Snapshot& snapshot) {
  const Setting section = sources.crewd.guard_section("budgets");
  auto budgets = std::make_shared<Budgets>();
  budgets->crew = read_caps(section.guard("crew"), "crew");
  budgets->unattended = read_caps(section.guard("unattended"), "unattended", usual_unattended_tokens);

  const Setting agents = section.guard("agents");
  const std::vector<Cap> usual = read_caps(agents["*"], "agents.*");
  for (const Agent& agent : snapshot.agents) budgets->agents[agent.id] = usual;
  for (const Setting& entry : agents.members()) {
    const std::string id = lower(trim(entry.key()));
    if (budgets->agents.contains(id)) {
      budgets->agents[id] = read_caps(entry, "agents." + id);
    } else if (id != "*" && !entry.node().is_comment()) {
      entry.warn("is not an agent, so it limits nobody." + entry.suggest(id, agent_ids(snapshot)));
    }
  }
  snapshot.budgets = std::move(budgets);
}

}  // namespace crewd::config
