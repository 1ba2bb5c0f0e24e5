#include "terms.hpp"

#include <algorithm>

#include "crewd/agent/role_files.hpp"
#include "crewd/base/text.hpp"

#include "../tasks/steps.hpp"
#include "rules.hpp"

namespace crewd::crew {
namespace {

constexpr std::size_t most_rule_bytes_searched = std::size_t{256} << 10;

std::optional<int> asked_round_limit(const agent::Turn& turn) {
  std::optional<int> limit;
  for (const queue::Item& wake : turn.wakes) {
    if (wake.origin != queue::Origin::person) continue;
    if (const auto said = forms::read_round_limit(wake.text)) limit = said;
  }
  return limit;
}

std::optional<int> standing_round_limit(const agent::Turn& turn) {
  if (turn.agent() == nullptr) return std::nullopt;
  for (const char* file : {"AGENTS.md", "SOUL.md"}) {
    const auto bytes = agent::read_workspace_file(turn.agent()->workspace, file, most_rule_bytes_searched, {});
    const auto text = as_text(bytes.value_or(std::nullopt).value_or(""));
    if (const auto limit = forms::read_standing_round_limit(text.value_or(""))) return limit;
  }
  return std::nullopt;
}

}  // namespace

int round_limit(const agent::Turn& turn, std::optional<int> stated) {
  std::optional<int> limit = asked_round_limit(turn);
  if (!limit) limit = stated ? stated : standing_round_limit(turn);
  return std::clamp(limit.value_or(usual_rounds), 1, most_rounds);
}

void record_close(store::Transaction& tx, Tasks& tasks, const agent::Turn& turn, const Discussion& discussion,
                  const forms::Close& close) {
  const auto latest = latest_task(tx.db(), turn.session.key);
  const auto own = latest ? find_closeout(tx.db(), latest->closeout) : std::nullopt;
  if (own && own->turn == turn.key()) return;

  TaskRecord task = task_of(tx, turn);
  const bool is_its_job = task.objective.empty() || (turn.agent() != nullptr && turn.agent()->role == "orchestrator");
  const bool ends_task = is_its_job && task.type <= TaskType::artifact;
  const Entry entry{.type = ends_task ? TaskType::artifact : task.type,
                    .title = discussion.topic.empty() ? task.title : replace_all(discussion.topic, "|", "/"),
                    .tid = task.tid,
                    .turn = turn.key(),
                    .posted_to = discussion.thread};
  const std::string result = close.consensus.empty() ? close.text : close.consensus;
  const auto store = [&](auto form) {
    form.text = forms::write_form(form);
    tasks.record(tx, task, std::move(form));
  };
  if (!ends_task) return store(Checkpoint{entry, std::nullopt, result, "", "", close.actions});
  // What several agents have weighed and agreed on is likely to be of use again.
  store(Closeout{entry, std::min(close.signal.value_or(close.agreed ? 2 : 1), 3), result, "", close.actions});
}

}  // namespace crewd::crew
