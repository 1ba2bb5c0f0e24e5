// Journal: what a turn has done, made durable a step at a time. The last step, the reply and whatever they wake are
// one transaction.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "crewd/agent/runner.hpp"

#include "context.hpp"

namespace crewd::agent {

class Journal {
 public:
  /// `resumed`: an earlier attempt at this turn may have shown a preview. `progressed` is called after each step.
  Journal(TurnServices& services, Turn& turn, bool resumed, std::function<void()> progressed);

  [[nodiscard]] Context& context() { return context_; }
  /// Null when nobody may watch the reply being written.
  [[nodiscard]] chat::Activity* activity() const { return reply_is_private_ ? nullptr : activity_.get(); }
  [[nodiscard]] bool reply_is_private() const { return reply_is_private_; }
  /// The model's reply is then only stored. Notices are still posted.
  void keep_reply_private() { reply_is_private_ = true; }
  [[nodiscard]] int steps() const { return steps_; }

  /// Adds what the model is told of these wakes of the turn to the context.
  Task<> add_input(std::span<const queue::Item> wakes);
  /// The messages that wait to join the turn.
  [[nodiscard]] std::vector<queue::Item> new_messages() const;
  /// Adds them to the turn and its context. No call may be open.
  Task<> take_new_messages();

  /// Whether it is a turn that gives way to people.
  [[nodiscard]] bool gives_way() const;
  /// Whether it is, and a person's message waits behind it.
  [[nodiscard]] bool is_in_the_way() const;
  Task<> until_in_the_way();
  /// Ends this attempt. The wake gets another turn after those that wait, and is told there what it has done.
  Task<> set_aside();

  void add_call(ModelCall spent) { spent_.push_back(std::move(spent)); }
  /// Why the latest model call failed, for `why` to tell if the turn gives up. Empty while it has not.
  void set_model_error(std::string_view error) { model_error_ = error; }
  void add_reply(model::Entry reply, const model::Usage& usage);
  /// Stores everything so far.
  Task<> save();
  /// Posts words of the daemon's own while the turn goes on: once a turn for each `topic`.
  Task<> announce(std::string topic, std::string text);
  /// Stores a call's result, with its own writes. True when that ended the turn.
  Task<bool> save_result(const model::ToolCall& call, ToolResult result);
  /// `text` is the model's reply, or the line that says what went wrong.
  Task<> finish(queue::Ending ending, std::string text);
  /// Ends the turn with words of the daemon's own.
  Task<> finish_with_notice(queue::Ending ending, std::string text);
  /// The same for a failure, which is also logged.
  Task<> give_up(std::string why) { return give_up(model::Fault{model::Failure::rejected, std::move(why)}); }
  Task<> give_up(const model::Fault& fault);

 private:
  /// An observer's fault undoes only its own writes.
  void tell_observers(store::Transaction& tx, const std::function<void(TurnObserver&)>& hook);
  Task<> commit(const store::Change& rest, std::span<const model::ToolCall> new_calls = {});
  Task<> close(Outcome outcome);
  [[nodiscard]] Outcome outcome_of(queue::Ending ending, std::string text, bool notice);
  void conclude(store::Transaction& tx, Outcome outcome);

  TurnServices& services_;
  Turn& turn_;
  Context context_;
  std::function<void()> progressed_;
  std::unique_ptr<chat::Activity> activity_;
  std::vector<ModelCall> spent_;
  std::string model_error_;
  Time started_at_;
  int steps_;
  bool reply_is_private_ = false;
};

}  // namespace crewd::agent
