#include "calls.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/forms/tasks.hpp"
#include "crewd/permissions/inert.hpp"
#include "crewd/phrases/cause.hpp"
#include "crewd/phrases/progress.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/work/language.hpp"

#include "records.hpp"

namespace crewd::progress {
namespace {

std::string heading_of(const Trouble& trouble, chat::Language in) {
  if (trouble.kind == Trouble::Kind::failed_turn) return phrases::call_subagent_failed(in, trouble.agent);
  if (trouble.kind == Trouble::Kind::question) return phrases::call_asks(in, trouble.agent);
  return (trouble.kind == Trouble::Kind::stall ? phrases::call_stalled : phrases::call_failed)(in, trouble.agent);
}

bool is_above(const Outline& outline, std::size_t upper, std::size_t lower) {
  while (lower > upper) lower = outline[lower].parent;
  return lower == upper;
}

/// A thread is one task, so what is written there is about it. At a top level it may be about anything.
bool passes_answers_down(const work::Work& root) { return !root.thread.thread.empty(); }

}  // namespace

bool Calls::is_left_to_person(const Outline& outline, std::size_t place) const {
  for (std::size_t other = 0; other < outline.size(); ++other) {
    const Part& part = outline[other];
    if (is_above(outline, other, place) && inbox_.has_open(part.work.session)) return false;
    if (is_above(outline, place, other) && part.busy()) return false;
  }
  return true;
}

bool Calls::update(store::Transaction& tx, const Outline& outline) {
  const work::Work& root = outline.front().work;
  std::vector<Trouble> uncalled;
  for (std::size_t place = 1; place < outline.size(); ++place) {
    const Part& part = outline[place];
    if (!part.trouble || !part.trouble->calls() || !part.work.under_way() || !is_left_to_person(outline, place))
      continue;
    if (!part.trouble->called_at) {
      uncalled.push_back(*part.trouble);
    } else if (part.standing == Standing::asks && pass_answer_down(tx, root, part)) {
      return true;
    }
  }
  if (uncalled.empty()) return false;
  call(tx, root, std::move(uncalled));
  return true;
}

void Calls::tell_of_subagents(store::Transaction& tx, const Outline& outline) {
  const Part& root = outline.front();
  if (!root.work.by_person || root.work.quiet || root.standing != Standing::done) return;
  // One that was started after a failure has taken the place of what failed.
  std::vector<Trouble> standing;
  for (const Part& part : outline) {
    if (part.depth != 1 || part.work.kind != work::Kind::subagent) continue;
    std::erase_if(standing, [&](const Trouble& earlier) { return earlier.since <= part.work.started_at; });
    if (part.standing == Standing::failed && !part.trouble->called_at) standing.push_back(*part.trouble);
  }
  if (!standing.empty()) call(tx, root.work, std::move(standing));
}

void Calls::call(store::Transaction& tx, const work::Work& root, std::vector<Trouble> troubles) {
  const chat::Language in = work::language_of(tx.db(), root.id);
  std::vector<std::string> paragraphs;
  for (Trouble& trouble : troubles) {
    trouble.called_at = tx.now();
    trouble.shown = audiences_.may_show(tx, trouble.work, root.thread).has_value();
    save(tx, trouble);
    const std::string words =
        trouble.kind == Trouble::Kind::question ? trouble.text : phrases::retell(in, trouble.text);
    paragraphs.push_back(fmt::format("{}\n{}", heading_of(trouble, in),
                                     trouble.shown ? permissions::code_block(words) : phrases::call_is_private(in)));
  }
  if (root.thread.conversation.empty()) return;
  const std::string called =
      root.by_person ? work::mention_of(root) : queue::mention_owners(tx.db(), *config_.get(), root.thread);
  outbox_.add(
      tx, {.key = "call:" + random_id(), .to = root.thread, .text = called + join(paragraphs, "\n"), .notice = true});
}

bool Calls::pass_answer_down(store::Transaction& tx, const work::Work& root, const Part& asker) {
  store::Database& db = tx.db();
  if (!passes_answers_down(root)) return false;
  for (const work::Work& later : work::begun_in(db, root.session, root.id + 1)) {
    if (!later.by_person || later.thread != root.thread || later.started_at < *asker.trouble->called_at) continue;
    const auto said = inbox_.find(later.key);
    if (!said || said->kind != queue::WakeKind::message || forms::asks(said->text) ||
        !audiences_.may_read(tx, asker.work.id, later.id)) {
      continue;
    }
    queue::Wake wake = work::wake_for(asker.work);
    wake.key = fmt::format("answer:{}:{}", asker.work.id, later.id);
    wake.origin = queue::Origin::reply;
    wake.sender = root.agent;
    wake.text = fmt::format(
        "[Your question was put to the people in the thread where this work was asked for. {} then wrote this. If it "
        "is no answer, ask again.]\n{}",
        said->from_owner ? "An owner" : "Someone who is not an owner", said->text);
    if (!inbox_.add(tx, wake).value_or(false)) continue;
    work::share(tx, asker.work.id, later.id);
    clear_trouble(tx, asker.trouble->work, Trouble::Kind::question);
    outbox_.add(tx,
                {.key = wake.key,
                 .to = asker.work.thread,
                 .text = phrases::answer_passed_on(work::language_of(db, root.id), permissions::code_block(said->text)),
                 .notice = true});
    return true;
  }
  return false;
}

std::string Calls::note_for(store::Database& db, const agent::Turn& turn) {
  std::string note;
  for (const work::Id id : followed_in(db, turn.session.key)) {
    const work::Work root = work::find(db, id).value_or(work::Work{});
    if (root.thread != turn.reply_to()) continue;
    for (const Trouble& trouble : troubles_of(db, id)) {
      if (trouble.kind != Trouble::Kind::question || !trouble.called_at || !trouble.shown) continue;
      note += fmt::format("\n\n[{} waits for an answer, and this conversation has been shown its words: \"{}\". {}]",
                          trouble.agent, excerpt(trouble.text, 400),
                          passes_answers_down(root)
                              ? "The gateway passes an answer on as written when your turn ends, unless you pass it on"
                              : "If this answers it, pass it on with `delegate`");
    }
  }
  return note;
}

}  // namespace crewd::progress
