#include "crewd/review/oversight.hpp"

#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"
#include "crewd/forms/reviews.hpp"
#include "crewd/phrases/commands.hpp"
#include "crewd/phrases/preferences.hpp"
#include "crewd/phrases/reviews.hpp"

#include "preferences.hpp"
#include "review_service.hpp"
#include "self_updates.hpp"
#include "typed_verdicts.hpp"
#include "undo.hpp"

namespace crewd::review {
namespace {

std::string run_review_command(Oversight& oversight, store::Transaction& tx, const intake::Invocation& asked) {
  if (!asked.wake.from_owner) return phrases::only_owner_reviews(asked.language);
  std::string_view rest = trim(asked.argument);
  const auto id = to_integer(take_word(rest));
  const std::string_view verdict = take_word(rest);
  if (!id) return phrases::review_usage(asked.language);
  const auto decided = oversight.decide(tx, *id, verdict, rest, fmt::format("owner {}", asked.wake.sender));
  if (!decided) return decided.error().message;
  const Review review = find_review(tx.db(), *id).value();
  return review.thread == asked.wake.reply_to || review.card == asked.wake.reply_to ? "" : *decided;
}

std::string run_revert_command(Oversight& oversight, store::Transaction& tx, const intake::Invocation& asked) {
  if (!asked.wake.from_owner) return phrases::only_owner_reverts(asked.language);
  const auto id = to_integer(trim(asked.argument));
  if (!id) return phrases::revert_usage(asked.language);
  const auto change = oversight.revert(tx, *id, false);
  if (!change) return change.error().message;
  return phrases::change_taken_back(asked.language, *id, change->file);
}

}  // namespace

struct Oversight::Parts final : agent::TurnObserver {
  explicit Parts(const Needs& needs)
      : config(needs.config),
        reviews(config, needs.inbox, needs.outbox, needs.audiences, needs.tasks),
        updates(config, needs.inbox, needs.tools, needs.timers, needs.audit, needs.runs_commands,
                [this](store::Transaction& tx, const agent::Turn& turn) { reviews.review_changes(tx, turn); }) {}

  std::string prompt(const agent::Turn& turn) override { return preferences_prompt(turn); }

  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override {
    updates.conclude(tx, turn);
    if (turn.first().kind == queue::WakeKind::review || (turn.agent() != nullptr && turn.agent()->role == "ops")) {
      reviews.hear(tx, turn, outcome);
    }
  }

  const config::Live& config;
  ReviewService reviews;
  SelfUpdates updates;
};

Oversight::Oversight(const Needs& needs) : parts_(std::make_unique<Parts>(needs)) {
  needs.tools.add(make_review_tool(needs.writer.db(), parts_->reviews, needs.outbox));
  needs.tools.add(make_remember_tool(needs.writer, needs.audiences, needs.approvals, needs.outbox));
  needs.boundaries.extend([&db = needs.writer.db()](const agent::Turn& turn, permissions::Boundary& boundary) {
    if (turn.agent() == nullptr || turn.agent()->role != "ops" || !turn.visitor.empty()) return;
    // In a handbook that cannot be listed, a new file would escape review.
    const fs::path handbook = permissions::handbook_folder(turn.config->paths);
    if (!has_unlisted_files(db, handbook)) boundary.add(handbook, permissions::Access::write);
  });
  needs.commands.add({.name = "review",
                      .usage = "<number> approve|revise|reject [notes]",
                      .summary = phrases::review_does,
                      .run = [this](store::Transaction& tx, const intake::Invocation& asked) {
                        return run_review_command(*this, tx, asked);
                      }});
  needs.commands.add(typed_verdicts(needs.writer.db(), needs.outbox));
  needs.commands.add({.name = "revert",
                      .usage = "<number>",
                      .summary = phrases::revert_does,
                      .run = std::bind_front(run_revert_command, std::ref(*this))});
}

Oversight::~Oversight() = default;

agent::TurnObserver& Oversight::self_updates() { return parts_->updates; }
agent::TurnObserver& Oversight::reviews() { return *parts_; }

void Oversight::follow(tools::Messaging& messaging) {
  ReviewService& reviews = parts_->reviews;
  messaging.on_post([&reviews](store::Transaction& tx, const agent::Turn& turn, tools::Posting& posting) {
    if (posting.refusal.empty() && posting.outgoing.replaces.empty()) reviews.overhear(tx, turn, posting.outgoing.text);
  });
  messaging.on_handoff([&reviews](store::Transaction& tx, const agent::Turn& turn, tools::Handoff& handoff) {
    if (!reviews.overhear(tx, turn, handoff.wake.text)) return;
    handoff.wakes_target = false;
    handoff.note += " The verdict is recorded, and the gateway tells the author by itself.";
  });
}

Result<std::string> Oversight::decide(store::Transaction& tx, std::int64_t id, std::string_view verdict,
                                      std::string_view notes, std::string_view owner) {
  auto review = find_review(tx.db(), id);
  if (!review) return phrases::no_such_review.error(id);
  if (review->verdict != Verdict::pending) {
    return phrases::review_closed.error(id, replace_all(name(review->verdict), "_", " "));
  }
  extend(*review, {.verdict = forms::read_verdict(verdict), .notes = std::string(trim(notes))});
  if (review->verdict == Verdict::pending) return phrases::verdict_usage.error();
  return parts_->reviews.decide(tx, *review, owner);
}

Result<RoleChange> Oversight::revert(store::Transaction& tx, std::int64_t id, bool force) {
  auto change = find_change(tx.db(), id);
  if (!change) return phrases::no_such_change.error(id);
  if (!change->in_force()) return phrases::change_not_in_force.error(id, name(change->state));
  CREWD_TRY(undo_change(tx, parts_->config.get()->paths, *change, ChangeState::reverted, force));
  if (const auto review = find_review(tx.db(), change->review)) parts_->reviews.withdraw_if_empty(tx, *review);
  return std::move(*change);
}

}  // namespace crewd::review
