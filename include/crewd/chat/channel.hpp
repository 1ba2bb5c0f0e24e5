// A Channel is one account on one chat platform. Use from the event loop only, and hold the shared_ptr across any
// co_await: a reload may remove the account meanwhile.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/result.hpp"
#include "crewd/chat/audience.hpp"
#include "crewd/chat/message.hpp"

namespace crewd::chat {

struct Fault {
  enum class Kind {
    transient,  ///< Nothing happened; try again.
    uncertain,  ///< It may have taken effect.
    account,    ///< The account's credentials are refused; nothing works until they are repaired.
    permanent,  ///< This request will never work.
  };
  Kind kind = Kind::transient;
  std::string message;
  std::optional<Duration> retry_after;
  bool is_no_member = false;  ///< This bot is not in the conversation. Another of ours may be.
  std::string code;           ///< The platform's own; empty when it gave none.

  [[nodiscard]] bool permanent() const { return kind == Kind::permanent; }
  /// Trying again will not help until somebody acts.
  [[nodiscard]] bool needs_repair() const { return permanent() || kind == Kind::account; }
  /// For a caller that only reports it.
  operator Error() const { return {message}; }
};

/// The account's own bot. Empty until the platform has told us.
struct Identity {
  std::string user_id;
  std::string bot_id;
};

struct Status {
  enum class State { connecting, connected, failed };
  State state = State::connecting;
  std::string detail;  ///< What is wrong, and the fix.
  /// When the platform last proved that it can reach us.
  Time alive_at;
};

struct Person {
  std::string name;
  bool is_admin = false;  ///< An owner or admin of the workspace.
  std::string zone;       ///< From their profile, such as "Europe/Berlin"; empty when unknown.
};

/// A turn that people are waiting for.
struct Work {
  Address to;
  std::string message;  ///< The id of the message being answered; may be empty.
  Persona persona;
  std::string draft;  ///< The key for its preview. The same when a turn is resumed after a restart.
  bool resumed = false;
  Time since;
};

/// Shows that work is going on, for as long as it lives. All of it is best effort.
class Activity {
 public:
  virtual ~Activity() = default;
  /// The whole reply so far.
  virtual void preview(std::string markdown) = 0;
  /// Whether preview() does anything.
  [[nodiscard]] virtual bool previews() const = 0;
  /// A preview may be on show, so a Post must name it as its `draft`. Nothing new is shown after this call.
  [[nodiscard]] virtual bool end_preview() = 0;
};

struct Card {
  std::string text;  ///< Markdown.
  std::vector<Button> buttons;
  /// A press arrives as if it had been made there.
  Address about;
};

/// A page that one person sees.
struct Home {
  std::string title;
  std::vector<Card> cards;
};

/// What to catch up on in one conversation.
struct Search {
  Time since;
  /// Roots that are checked however far back they lie.
  std::vector<std::string> threads;
  /// Whether a thread with this latest reply, and this many, holds nothing new and need not be read.
  std::function<bool(const std::string& root, const std::string& latest, std::int64_t replies)> is_known;
  /// Roots whose replies are read for edits, even if none is new.
  std::vector<std::string> edited_threads;
  /// Where replies can only be found through their roots, one search looks at some of the roots, from the latest back.
  /// If there are more, it names the last one here, and a search with that as `before` goes on from there, in no hurry.
  std::function<void(const std::string& root, Time sent_at)> stopped_at;
  std::string before;
};

class Channel {
 public:
  virtual ~Channel() = default;

  [[nodiscard]] virtual Identity identity() const = 0;
  [[nodiscard]] virtual Status status() const = 0;

  /// Markdown as the messages it takes on this platform, in order. None of them can ping a crowd.
  [[nodiscard]] virtual std::vector<std::string> split(std::string_view markdown) const = 0;
  /// One attempt.
  virtual Task<Result<Posted, Fault>> deliver(Post post) = 0;
  [[nodiscard]] virtual std::unique_ptr<Activity> begin(Work work) = 0;
  /// Marks a message as seen, best effort. `emoji` is a shortcode or the character.
  virtual void acknowledge(const Address& where, const std::string& message, const std::string& emoji) = 0;

  /// Remembered after the first look. Never slow: without a prompt answer the result is empty.
  virtual Task<std::optional<Person>> person(std::string id) = 0;
  /// A thread's root and its latest `limit` replies, oldest first.
  virtual Task<Result<std::vector<Message>, Fault>> thread(Conversation conversation, std::string root, int limit) = 0;
  /// The latest `limit` top-level messages, oldest first.
  virtual Task<Result<std::vector<Message>, Fault>> recent(Conversation conversation, int limit) = 0;
  /// Who can read it now. A person's id stands for their DM. work::Audiences remembers the answer.
  virtual Task<Result<Audience, Fault>> audience(std::string /*conversation*/) {
    co_return std::unexpected(Fault{.kind = Fault::Kind::permanent, .message = "the platform does not tell"});
  }
  /// Whether the platform has called this channel private. It asks nothing.
  [[nodiscard]] virtual bool is_private(const std::string& /*conversation*/) const { return false; }
  /// Where the bot is a member.
  virtual Task<Result<std::vector<Conversation>, Fault>> conversations() = 0;
  /// Everything said or edited since then, oldest first, with the replies in older threads that the search reaches.
  virtual Task<Result<std::vector<Message>, Fault>> said_since(Conversation conversation, Search search) = 0;
  virtual Task<Result<std::string, Fault>> download(File file) = 0;
  /// On a platform whose ids tell it.
  [[nodiscard]] virtual std::optional<std::int64_t> ordinal_of(std::string_view /*message*/) const { return {}; }
  /// A URL that opens a message; empty on a platform that has none.
  [[nodiscard]] virtual std::string link(const Address& /*where*/, const std::string& /*message*/) const { return {}; }
  /// Replaces the person's page, best effort, on a platform that has one.
  virtual void show_home(const std::string& /*user*/, const Home& /*home*/) {}
};

/// Where a Channel reports what it hears.
class Listener {
 public:
  virtual ~Listener() = default;
  /// Awaited once, before the account first connects.
  virtual Task<> starting(std::string account) = 0;
  /// The account hears events again after a time in which it could not. Its identity is known.
  virtual void connected(const std::string& account) = 0;
  /// It may miss events from `alive_at` on, until it is connected again.
  virtual void disconnected(const std::string& account, Time alive_at) = 0;
  /// Acknowledge the message to the platform only when this succeeds. Call it in the order of arrival.
  virtual Task<Result<>> receive(Message message) = 0;
  /// As receive(), for a message that now reads differently. It may be told twice, late, or before the message itself.
  /// `mentioned_before` is the same as `message.mentions` where the platform does not say.
  virtual Task<Result<>> edited(Message message, std::vector<std::string> mentioned_before) = 0;
  /// As receive(), for a message that has been deleted. Only its account, conversation and id are sure to be set.
  virtual Task<Result<>> deleted(Message message) = 0;
  /// A person pressed a button, and `message.text` is its command. `message.id` is new for each press.
  virtual Task<Result<>> pressed(Message message) = 0;
};

/// A chat command, for a platform's own menu of them.
struct MenuItem {
  std::string name;  ///< Without its slash.
  std::string usage;
  std::string summary;
};

/// The running accounts, by id.
class Channels {
 public:
  /// Null when the account is not running.
  [[nodiscard]] std::shared_ptr<Channel> find(std::string_view account) const {
    const auto found = all.find(account);
    return found == all.end() ? nullptr : found->second;
  }

  std::map<std::string, std::shared_ptr<Channel>, std::less<>> all;
  /// A person is looking at their page. May be unset.
  std::function<void(const std::string& account, const std::string& user)> home_opened;
  /// Someone has joined or left something. May be unset.
  std::function<void()> audiences_changed;
  std::function<std::vector<MenuItem>()> menu = [] { return std::vector<MenuItem>(); };
};

}  // namespace crewd::chat
