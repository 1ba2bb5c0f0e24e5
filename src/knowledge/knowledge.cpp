#include "crewd/knowledge/knowledge.hpp"

#include "distilling.hpp"
#include "knowledge_tool.hpp"

namespace crewd::knowledge {
namespace {

constexpr Duration between_file_checks = 5s;
constexpr Duration longest_wait_for_index = 250ms;

}  // namespace

struct Knowledge::Parts : Needs {
  store::Database& db = writer.db();
  LessonIndex index{writer, config};
  Distilling distilling{config, inbox, outbox, audiences, tasks};
  Duration next_check{};

  [[nodiscard]] bool starts_task(const agent::Turn& turn, const queue::Item& wake) const {
    if (!wake.policy().recalls_lessons || wake.id != turn.first().id) return false;
    // The count of turns includes this one. A later task in the same session follows a closed one, or `/new`.
    if (turn.session.turns <= 1 || !wake.sees_history()) return true;
    if (wake.origin != queue::Origin::person) return false;
    const auto task = crew::latest_task(db, turn.session.key);
    return (task && !task->under_way() && task->updated_at >= turn.session.updated_at) ||
           turn.session.context_from == agent::transcript_length(db, turn.session.id);
  }

  /// A long piece of indexing goes on without the turn.
  Task<> notice_edits() {
    if (clock.awake() < next_check) co_return;
    next_check = clock.awake() + between_file_checks;
    if (!is_index_stale(db, *config.get())) co_return;
    const Job indexing = scope.spawn("knowledge index", index.refresh());
    co_await race(indexing.join(), clock.sleep(longest_wait_for_index));
  }
};

Knowledge::Knowledge(const Needs& needs) : parts_(std::make_unique<Parts>(needs)) {
  needs.tools.add(make_knowledge_tool(needs.writer, needs.audiences, parts_->index, needs.boundaries, needs.meanings));
  needs.messaging.on_post(
      [this](auto& tx, const auto& turn, tools::Posting& posting) { parts_->distilling.posting(tx, turn, posting); });
  needs.messaging.on_handoff(Distilling::handing_off);
}

Knowledge::~Knowledge() = default;

/// Shows a new task's first turn the lessons that match it.
Task<> Knowledge::prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) {
  if (!turn.visitor.empty() || !parts_->starts_task(turn, wake)) co_return;
  co_await parts_->notice_edits();
  if (parts_->db.integer("SELECT 1 FROM crew_lessons") == 0) co_return;
  const auto meant = co_await parts_->meanings.search(turn, turn.config->senses->search, lesson_corpus(), wake.text);
  auto lessons = lessons_for_task(parts_->db, wake.text, turn.session.agent, meant.nearest);
  if (lessons.empty()) co_return;
  input.text +=
      "\n\nLessons from the crew's earlier work that may apply, as background:\n" + lessons_text(std::move(lessons));
}

void Knowledge::finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& /*outcome*/) {
  if (turn.first().kind == queue::WakeKind::knowledge) parts_->distilling.distilled(tx, turn.first());
}

Task<> Knowledge::refresh() { return parts_->index.refresh(); }

}  // namespace crewd::knowledge
