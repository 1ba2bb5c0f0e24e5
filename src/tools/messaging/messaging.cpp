#include "crewd/tools/messaging.hpp"

#include "../attachments/attachments.hpp"
#include "../sessions/handoffs.hpp"
#include "../sessions/looking.hpp"
#include "../sessions/subagents.hpp"
#include "message_tool.hpp"

namespace crewd::tools {

struct Messaging::Parts : Needs {
  std::shared_ptr<MessageTool> message =
      std::make_shared<MessageTool>(clock, writer, channels, history, outbox, audiences, boundaries, approvals, senses);
  std::shared_ptr<Handoffs> handoffs = std::make_shared<Handoffs>(writer.db(), inbox, tree, audiences);
  std::shared_ptr<Subagents> subagents = std::make_shared<Subagents>(config, inbox, tree);
};

Messaging::Messaging(const Needs& needs) : parts_(std::make_unique<Parts>(needs)) {
  needs.tools.add(parts_->message);
  add_looking_tools(needs.tools, needs.inbox, needs.audiences);
  needs.tools.add(parts_->handoffs);
  needs.tools.add(parts_->subagents);
  needs.tools.add_filter(
      [](const agent::Turn& turn, const agent::Tool& tool) { return !is_withheld_from_child(turn, tool.spec().name); });
  needs.runner.on_stop(
      [this](store::Transaction& tx, const std::string& session) { parts_->subagents->cancel_those_of(tx, session); });
}

Messaging::~Messaging() = default;

void Messaging::on_post(Listener<Posting> listener) { parts_->message->on_post(std::move(listener)); }

void Messaging::on_handoff(Listener<Handoff> listener) { parts_->handoffs->on_handoff(std::move(listener)); }

void Messaging::on_answer(Listener<HandoffAnswer> listener) { parts_->handoffs->on_answer(std::move(listener)); }

Task<> Messaging::prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) {
  return receive_attachments(
      {parts_->clock, parts_->writer, parts_->audiences, parts_->senses, {wake.reply_to.conversation, wake.message}},
      parts_->channels, turn, wake, input);
}

agent::Outcome Messaging::review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome outcome) {
  return review_reply(tx, parts_->outbox, parts_->boundaries, turn, std::move(outcome));
}

void Messaging::finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) {
  parts_->subagents->turn_ended(tx, turn, outcome);
}

agent::TurnObserver& Messaging::answers() { return *parts_->handoffs; }

store::Schema messaging_schema() {
  return {"tools.messaging", {R"(
    CREATE TABLE sent_in_turn (turn TEXT NOT NULL, letter TEXT NOT NULL, PRIMARY KEY (turn, letter)) WITHOUT ROWID;
    -- In the order of the key: otherwise the quick_check of SQLite 3.40 calls every row damaged.
    CREATE TABLE session_links (target TEXT NOT NULL, sender TEXT NOT NULL, PRIMARY KEY (target, sender)) WITHOUT ROWID;
    CREATE TABLE handoffs (
      key TEXT PRIMARY KEY, target TEXT NOT NULL, round INTEGER NOT NULL, begun INTEGER NOT NULL DEFAULT 0,
      sender TEXT NOT NULL, way_back TEXT NOT NULL) WITHOUT ROWID;
    CREATE INDEX handoffs_by_target ON handoffs (target);
    CREATE TABLE subagents (
      session TEXT NOT NULL UNIQUE, parent TEXT NOT NULL, state INTEGER NOT NULL, agent TEXT NOT NULL,
      label TEXT NOT NULL, model TEXT NOT NULL, timeout INTEGER, hops INTEGER NOT NULL, way_back TEXT NOT NULL,
      packet TEXT NOT NULL);
    CREATE INDEX subagents_by_parent ON subagents (parent);
  )"}};
}

}  // namespace crewd::tools
