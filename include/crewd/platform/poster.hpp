// Sends posts and previews so that one copy of each stays, whichever call fails and across restarts. After a send that
// may have gone through, it uses the best that the platform has: the same key again, a search, or else a repeat that
// says so. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "crewd/platform/adapter.hpp"
#include "crewd/platform/pacer.hpp"
#include "crewd/platform/state.hpp"

namespace crewd::platform {

/// What earlier attempts left on the platform.
struct Traces {
  std::string post;
  std::set<std::string> previews;
};

/// Signs of work on one turn, such as typing. All of it is optional traffic.
class WorkSign {
 public:
  virtual ~WorkSign() = default;
  /// Returns how soon it has to be shown again.
  virtual Task<Duration> show() = 0;
  /// Also, with no show() before it, for a resumed turn, whose first run may have left something.
  virtual Task<> clear() { co_return; }
};

/// A platform's calls, one attempt each. A post's `text` is a part from split(), or with plain words around it.
class Messenger {
 public:
  using Sent = Result<std::string, Fault>;  ///< The message's id; may be empty for a file.

  virtual ~Messenger() = default;
  [[nodiscard]] virtual std::vector<std::string> split(std::string_view markdown) const = 0;
  /// Does ahead of time what a post would wait for, such as net::Client::preconnect(). False when that failed.
  virtual Task<bool> get_ready(int /*connections*/) { co_return true; }
  /// Before any other call for a post: turns a person into their DM, and opens its thread if need be. The changed
  /// `to.conversation` is the one that is recorded.
  virtual Task<Done> prepare(chat::Post& /*post*/, Pace /*pace*/) { co_return Done(); }
  /// A text or a file. `post.key` is for the idempotent send; it equals `post.draft` for a preview.
  virtual Task<Sent> send(chat::Post post, Pace pace) = 0;
  /// Replaces the text and the buttons. Finding them unchanged is a success.
  virtual Task<Done> edit(chat::Post post, std::string id, Pace pace) = 0;
  /// Finding it gone is a success.
  virtual Task<Done> remove(chat::Address where, std::string id) = 0;
  /// Looks for the post, and with Capabilities::reads_back for its previews. Empty when there is no telling.
  virtual Task<Result<std::optional<Traces>, Fault>> search(chat::Post /*post*/, Pace /*pace*/) {
    co_return std::nullopt;
  }
  /// For a message of ours that is in `post.to`.
  [[nodiscard]] virtual chat::Posted posted(const chat::Post& post, std::string id) const = 0;
  /// May be null.
  [[nodiscard]] virtual std::unique_ptr<WorkSign> sign_for(const chat::Work& work) = 0;
};

/// The text after "[name] ", for a post whose persona must show and cannot. split() leaves name_room bytes for it.
[[nodiscard]] std::string with_name(const chat::Post& post, std::string (*escape)(std::string_view));
inline constexpr std::size_t name_room = 48;
/// What split() leaves besides, for the mark of a repeat, on a platform that does not read back.
inline constexpr std::size_t repeat_room = 48;

class Poster : public std::enable_shared_from_this<Poster> {
 public:
  /// What is known of one turn's preview.
  struct Draft {
    std::string id;         ///< Empty until it is known to be on show.
    bool doubtful = false;  ///< There may be a copy that `id` does not name.
    bool closed = false;    ///< No more previews.
    bool busy = false;      ///< A call about it is under way.
    Signal idle;

    [[nodiscard]] bool may_show() const { return !id.empty() || doubtful || busy; }
  };

  Poster(const Services& services, const config::Account& account, std::shared_ptr<Messenger> messenger);

  [[nodiscard]] const Messenger& messenger() const { return *messenger_; }
  /// As Channel::deliver().
  Task<Result<chat::Posted, chat::Fault>> deliver(chat::Post post);
  /// As Channel::begin(). It sends nothing for a turn that ends within a second.
  [[nodiscard]] std::unique_ptr<chat::Activity> begin(chat::Work work);

 private:
  class Indicator;
  using Sent = Messenger::Sent;

  struct Findings : Traces {
    bool in_doubt = false;  ///< It may be out, and there is no telling.
  };

  Task<Sent> attempt(chat::Post& post);
  Task<Sent> change(const chat::Post& post);
  Task<Result<Findings, Fault>> look_back(const chat::Post& post);
  Task<Sent> publish(const chat::Post& post, const Findings& found);
  Task<Done> clear_previews(const chat::Post& post, Findings found, const std::string& posted);
  Task<Sent> noted_preview(const chat::Post& post);
  Task<Sent> send_noted(const chat::Post& post);
  Task<Sent> repeat(chat::Post post);
  Task<Sent> fill_placeholder(const chat::Post& post, std::string note, std::string placeholder, Pace pace);

  /// Runs while any turn is at work.
  static Task<> stay_ready(std::shared_ptr<Poster> self);

  [[nodiscard]] std::shared_ptr<Draft> open_draft(const std::string& key, bool resumed);
  /// Posts or edits the preview named by `post.draft`. True when the text is now on show.
  Task<bool> preview(std::shared_ptr<Draft> draft, chat::Post post);

  Services services_;
  std::string account_;
  config::Capabilities can_;
  State state_;
  std::shared_ptr<Messenger> messenger_;
  std::map<std::string, std::shared_ptr<Draft>> drafts_;
  int turns_at_work_ = 0;
  Job staying_ready_;
};

}  // namespace crewd::platform
