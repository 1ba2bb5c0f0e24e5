// Which of one bot's sends became which message. Telegram has no idempotent send and no history, but a chat numbers its
// messages in order, and a bot can edit only its own. So a chat has one send under way, stored beforehand with the
// highest number known there. If its answer is lost, the first later message that the bot can edit is that send,
// provided that it has the same words. Use from the event loop only.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "api.hpp"
#include "locks.hpp"

namespace crewd::telegram {

class Ledger {
 public:
  struct Send {
    std::string chat;
    std::string key;
    Spot spot;
    std::string words;  ///< As words_in() gives them.
    /// The number of a message there from Api::knows_posts_since() on. With none, there is no search.
    std::int64_t after = 0;
    Time began;
    /// Private chats and basic groups draw their numbers from one counter for the bot. This is the highest known.
    std::int64_t after_elsewhere = 0;
  };

  struct Outcome {
    enum class Kind {
      unsent,
      sent,
      found,    ///< By trying to edit it, which took its buttons away.
      missing,  ///< It left, and was not found.
    };
    Kind kind = Kind::unsent;
    std::string id;
  };

  struct Seen {
    /// As Send::after.
    std::int64_t highest = 0;
    bool is_forum = false;
    bool is_public = false;
  };

  explicit Ledger(std::shared_ptr<Api> api) : api_(std::move(api)) {}

  /// A fingerprint of what that HTML shows.
  [[nodiscard]] static std::string words_in(std::string_view html);

  /// `call` makes the message, whose id is returned. It is not called if the key has a message already.
  Task<Result<std::string, Fault>> send(Send send, Pace pace, std::function<Task<Answer>()> call);
  Task<Result<Outcome, Fault>> outcome_of(std::string chat, std::string key);
  /// What was found for the key has turned out not to be its message.
  Task<Done> disown(std::string key);

  /// Waits, briefly at most, until the send that is under way in the chat is on record.
  Task<> pause_for_send(std::string chat);
  /// As Send::after, from what the gateway has on record of that thread.
  [[nodiscard]] std::int64_t latest_in(const chat::Address& thread) const;
  /// Of every message that the bot sees.
  void heard(const wire::Content& message);
  /// Null unless the chat has been heard since the start.
  [[nodiscard]] const Seen* seen(const std::string& chat) const;
  /// Of the latest send, by Telegram's clock.
  [[nodiscard]] std::int64_t latest_date() const { return latest_date_; }

 private:
  [[nodiscard]] Outcome recorded(const std::string& key) const;
  Task<Done> settle_doubt(const std::string& chat);
  Task<Result<std::int64_t, Fault>> find_after(const Send& send, std::int64_t after);
  Task<Result<bool, Fault>> has_words(const Send& send, std::int64_t number);
  Task<Done> close(const Send& send, Outcome::Kind kind, std::int64_t number);

  std::shared_ptr<Api> api_;
  Locks chats_;
  std::set<std::string> sending_;  ///< Chats.
  Signal send_ended_;
  std::map<std::string, Seen> seen_;
  std::int64_t highest_elsewhere_ = 0;
  std::int64_t latest_date_ = 0;
};

}  // namespace crewd::telegram
