// How agents speak beyond their reply: `message`, the session tools, sub-agents and attachments.
// Listeners run inside the transaction that stores the call's effect, so they may be run again, but a call that has
// been stored is not shown to them twice. Use from the event loop only.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "crewd/agent/runner.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::tools {

class Senses;

/// What an agent is about to post with `message`. Follow its key with Outbox::on_settled() to learn the message's id.
struct Posting {
  queue::Outgoing outgoing;
  /// Set it to the key of an outbox row that already says this. Nothing is posted, and the agent is told of that row.
  std::string same_as;
  /// The same where the row is not known: the agent is told that the message is already there.
  bool said_already = false;
  /// Asked once it has been posted, for anything in it that has had no effect. The agent is told that.
  std::function<std::string(const queue::OutboxRow&)> warning;
  /// Set it, having written nothing, to refuse the call.
  std::string refusal;
};

/// What an agent is about to send with `sessions_send`. It has passed the access rules and Inbox::admits().
struct Handoff {
  /// A listener may change anything but its key. Its text is the sender's, and gets a heading afterwards.
  queue::Wake wake;
  /// Clear it when the target has been woken for this in another way.
  bool wakes_target = true;

  /// Added to what the sender is told.
  std::string note;
  /// Set it to refuse the call. What listeners wrote is undone.
  std::string refusal;
};

/// The end of a turn that a Handoff began, on its way back to the sender.
struct HandoffAnswer {
  std::string sender_session;
  std::string text;  ///< Without silence tokens. If it is left empty, nobody is woken.
};

class Messaging final : public agent::TurnObserver {
 public:
  struct Needs {
    Clock& clock;
    const config::Live& config;
    store::Writer& writer;
    const chat::Channels& channels;
    const chat::History& history;
    queue::Inbox& inbox;
    queue::Outbox& outbox;
    work::Tree& tree;
    work::Audiences& audiences;
    agent::Runner& runner;
    agent::Toolbox& tools;
    permissions::Boundaries& boundaries;
    permissions::Approvals& approvals;
    Senses* senses = nullptr;  ///< Without them, no file is put into words by another model.
  };

  template <class Subject>
  using Listener = std::function<void(store::Transaction&, const agent::Turn&, Subject&)>;

  /// Registers its tools.
  explicit Messaging(const Needs& needs);
  ~Messaging() override;

  void on_post(Listener<Posting> listener);
  void on_handoff(Listener<Handoff> listener);
  /// The turn is the target's. It runs when answers() reviews it.
  void on_answer(Listener<HandoffAnswer> listener);

  Task<> prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) override;
  agent::Outcome review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome outcome) override;
  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override;
  /// Returns a turn's reply to those who sent it a message with `sessions_send`.
  [[nodiscard]] agent::TurnObserver& answers();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Whether tools.agentToAgent lets one agent give work to another. The error names the setting.
[[nodiscard]] Result<> may_give_work(const config::Snapshot& config, std::string_view from, std::string_view to);

[[nodiscard]] store::Schema messaging_schema();

}  // namespace crewd::tools
