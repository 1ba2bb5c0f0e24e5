// Intake: every message that a channel hears, live or by catching up, gets one decision on record and, if it is for an
// agent, one inbox row. Use from the event loop only.
#pragma once

#include <memory>
#include <span>

#include "crewd/chat/channel.hpp"
#include "crewd/intake/commands.hpp"
#include "crewd/queue/outbox.hpp"
#include "crewd/routing/routing.hpp"

namespace crewd::intake {

class Admission;
class Gaps;
class CatchUp;

/// A colleague whom a post calls on, where the caller rather than a mention says who that is.
struct Addressee {
  routing::Route route;
  bool own_bot = false;  ///< Mentioning the account's bot there would reach this agent.
  bool invited = false;  ///< A person asked for it, or it is being answered, so the role matrix does not apply.
  bool counted = true;   ///< The limit on bot turns applies.
};

/// Which of an account's messages may not have been read yet.
enum class Missing { none, old_replies, any };

class Intake final : public chat::Listener {
 public:
  Intake(Scope& scope, Clock& clock, store::Writer& writer, const config::Live& config, const chat::Channels& channels,
         chat::History& history, queue::Inbox& inbox, queue::Outbox& outbox, const Commands& commands);
  ~Intake() override;

  Task<> starting(std::string account) override;
  void connected(const std::string& account) override;
  void disconnected(const std::string& account, Time alive_at) override;
  Task<Result<>> receive(chat::Message message) override;
  Task<Result<>> edited(chat::Message message, std::vector<std::string> mentioned_before) override;
  Task<Result<>> deleted(chat::Message message) override;
  Task<Result<>> pressed(chat::Message message) override;

  /// Wakes an agent with a settled post, as a mention in it would: once, under the same checks, and on record.
  /// False when it is refused; the thread is then told why.
  bool summon(store::Transaction& tx, const queue::OutboxRow& row, const Addressee& summons);

  /// Called after the commit of each decision.
  void on_decided(std::function<void(routing::Reason)> listener);
  /// Runs in the commit of a deletion, while History and the inbox still have the message's text.
  using Deleted = std::function<void(store::Transaction&, const chat::Message&)>;
  void on_deleted(Deleted listener) { deleted_ = std::move(listener); }

  /// Has these threads read for lost posts (queue::LostPost) before anything else, as their accounts connect, and
  /// returns once they all have been. Cancelling it ends only the wait.
  Task<> check_for_lost_posts(std::vector<chat::Address> threads);
  /// Whether a running account may still have missed messages, other than replies in older threads.
  [[nodiscard]] bool catching_up() const;
  [[nodiscard]] Missing missing(std::string_view account) const;
  /// Our bots and their mention ids.
  [[nodiscard]] std::span<const routing::Bot> bots() const;

 private:
  Scope& scope_;
  Clock& clock_;
  store::Writer& writer_;
  const config::Live& config_;
  const chat::Channels& channels_;
  std::unique_ptr<Admission> admission_;
  std::unique_ptr<Gaps> gaps_;
  std::unique_ptr<CatchUp> catch_up_;
  Deleted deleted_;
};

}  // namespace crewd::intake
