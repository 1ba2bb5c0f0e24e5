// Admission: decides one message, inside the transaction that accepts it, and adds the rows that follow from that.
#pragma once

#include <vector>

#include "crewd/chat/channel.hpp"
#include "crewd/intake/commands.hpp"
#include "crewd/intake/intake.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/queue/outbox.hpp"

namespace crewd::intake {

/// A platform's retries and a clock that differs can make a live message look this old.
inline constexpr Duration live_age = 10min;

struct Arrival {
  chat::Message message;
  bool from_admin = false;
  bool pressed = false;       ///< A button rather than a message.
  bool backlog = false;       ///< Found by catching up, or held for it.
  bool from_history = false;  ///< The platform never delivered it.
  /// This account's bot has since posted there, from another gateway or before a restore.
  bool answered_in_thread = false;
  bool answered_at_top = false;
  std::optional<queue::LostPost> lost;  ///< It is a post of our own, and needs no decision.
};

class Admission {
 public:
  Admission(store::Database& db, const config::Live& config, const chat::Channels& channels, chat::History& history,
            queue::Inbox& inbox, queue::Outbox& outbox, const Commands& commands);

  /// Finds out what the decision needs from the platform.
  Task<Arrival> identify(chat::Message message) const;
  /// Tells an owner that the account has been away, since then, for longer than its platform keeps messages.
  void say_messages_expired(store::Transaction& tx, const std::string& account, Time since);
  /// A message is decided once. Later copies count only for what has been edited.
  void admit(store::Transaction& tx, const Arrival& arrival);
  /// Gives an edited message its new text in History and in a wake that is still waiting. False when a later edit or
  /// its deletion is known.
  bool amend(store::Transaction& tx, const chat::Message& message);
  /// For a deleted message: it leaves History, and starts no turn, even if it has yet to arrive.
  void forget(store::Transaction& tx, const chat::Message& message);
  /// Whether an edit to a message with no decision is a request: the message may still be on its way, or the edit adds
  /// the mention. Any other may have been answered long ago.
  [[nodiscard]] bool asks_anew(const chat::Message& message, const std::vector<std::string>& mentioned_before,
                               Time now) const;
  /// As Intake::summon().
  bool summon(store::Transaction& tx, const queue::OutboxRow& row, const Addressee& summons);
  /// Keeps a message as context only.
  void remember(store::Transaction& tx, const chat::Message& message, bool is_command = false);

  [[nodiscard]] bool is_decided(const chat::Message& message) const;
  [[nodiscard]] bool is_command(const chat::Message& message) const { return command_in(message, false).has_value(); }
  /// A post of this gateway's. It is in History already, and was handed over when it was delivered.
  [[nodiscard]] bool is_echo(const chat::Message& message) const;
  [[nodiscard]] bool is_served(std::string_view account, const chat::Conversation& conversation) const;
  [[nodiscard]] const std::vector<routing::Bot>& bots() const { return bots_; }
  void learn(const routing::Bot& bot);
  /// The names that a connected account's bot has run under, and that the config no longer has.
  [[nodiscard]] std::vector<std::string> former_names(std::string_view account) const;
  void on_decided(std::function<void(routing::Reason)> listener) { decided_ = std::move(listener); }

 private:
  /// A message on its way through.
  struct Case {
    const Arrival& arrival;
    const config::Snapshot& config;
    routing::Facts facts;
    routing::Decision decision;
    std::string detail;
  };

  [[nodiscard]] std::optional<Invocation> command_in(const chat::Message& message, bool pressed) const;
  [[nodiscard]] chat::HistoryRow entry_of(const config::Account& account, const chat::Message& message) const;
  /// Whether an edit has added the mention for want of which the message was passed over.
  [[nodiscard]] bool now_calls(const chat::Message& message) const;
  [[nodiscard]] Arrival arrival_of(const queue::OutboxRow& row, Time now) const;
  void pass_on(store::Transaction& tx, Case& at_hand, const queue::OutboxRow& row, bool invited);
  void hand_over(store::Transaction& tx, const queue::OutboxRow& row);
  [[nodiscard]] bool was_invited(const routing::Route& route) const;
  void wake(store::Transaction& tx, Case& at_hand, const queue::Wake& wake);
  void acknowledge(store::Transaction& tx, const Case& at_hand) const;
  void explain_refusal(store::Transaction& tx, const Case& at_hand);
  void conclude(store::Transaction& tx, const Case& at_hand);

  store::Database& db_;
  const config::Live& config_;
  const chat::Channels& channels_;
  chat::History& history_;
  queue::Inbox& inbox_;
  queue::Outbox& outbox_;
  const Commands& commands_;
  std::vector<routing::Bot> bots_;
  std::function<void(routing::Reason)> decided_;
};

}  // namespace crewd::intake
