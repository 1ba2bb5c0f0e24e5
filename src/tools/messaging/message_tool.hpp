// The `message` tool. Whatever it posts is an outbox row under the call's key, so a repeated call posts nothing new.
// Use from the event loop only.
#pragma once

#include <vector>

#include "crewd/permissions/approvals.hpp"
#include "crewd/tools/messaging.hpp"

#include "replies.hpp"
#include "target.hpp"

namespace crewd::tools {

class MessageTool final : public agent::Tool {
 public:
  MessageTool(Clock& clock, store::Writer& writer, const chat::Channels& channels, const chat::History& history,
              queue::Outbox& outbox, work::Audiences& audiences, const permissions::Boundaries& boundaries,
              permissions::Approvals& approvals, Senses* senses)
      : clock_(clock),
        writer_(writer),
        channels_(channels),
        history_(history),
        outbox_(outbox),
        audiences_(audiences),
        boundaries_(boundaries),
        approvals_(approvals),
        senses_(senses) {}

  void on_post(Messaging::Listener<Posting> listener) { listeners_.push_back(std::move(listener)); }

  [[nodiscard]] const model::ToolSpec& spec() const override;
  [[nodiscard]] bool repeatable(const Json& /*arguments*/) const override { return true; }
  Task<agent::ToolResult> run(const agent::Call& call) override;

 private:
  using Reply = Task<agent::ToolResult>;

  Reply send(const agent::Call& call, const Target& target);
  Reply edit(const agent::Call& call, const Target& target);
  Reply remove(const agent::Call& call, const Target& target);
  Reply react(const agent::Call& call, const Target& target);
  Reply read(const agent::Call& call, const Target& target);
  Reply download(const agent::Call& call, const Target& target);

  /// Refuses to read or write in a conversation that is too private.
  Task<Result<>> check_audience(const agent::Turn& turn, const Target& target, bool reads);
  /// As Approvals::clear(), for a target outside the crew.
  Task<std::optional<agent::ToolResult>> clear(const agent::Call& call, const Target& target, std::string_view kind,
                                               std::string detail);
  /// Returns the keys of the rows that carry it.
  Result<std::vector<std::string>> queue_post(store::Transaction& tx, const agent::Turn& turn, Posting& posting,
                                              std::span<const permissions::Place> files);
  Reply replace(const agent::Call& call, const Target& target, std::string text);
  /// Waits a while for the rows, and says what became of them.
  Reply report(std::vector<std::string> keys, const char* done, decltype(Posting::warning) warning = {});
  Task<Result<std::vector<chat::Message>>> fetch(const agent::Turn& turn, const Target& target, int limit);

  Clock& clock_;
  store::Writer& writer_;
  const chat::Channels& channels_;
  const chat::History& history_;
  queue::Outbox& outbox_;
  work::Audiences& audiences_;
  const permissions::Boundaries& boundaries_;
  permissions::Approvals& approvals_;
  Senses* senses_;
  std::vector<Messaging::Listener<Posting>> listeners_;
};

}  // namespace crewd::tools
