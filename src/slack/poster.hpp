// Sends posts and previews so that exactly one copy of each stays, whichever call fails and across restarts.
// Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "api.hpp"

namespace crewd::slack {

/// What is known of one turn's preview.
struct Draft {
  std::string ts;         ///< Empty until it is known to be on show.
  bool doubtful = false;  ///< There may be a copy that `ts` does not name.
  bool closed = false;    ///< No more previews.
  bool busy = false;      ///< A call about it is under way.
  Signal idle;

  [[nodiscard]] bool may_show() const { return !ts.empty() || doubtful || busy; }
};

class Poster {
 public:
  explicit Poster(std::shared_ptr<Api> api) : api_(std::move(api)) {}

  Task<Result<chat::Posted, chat::Fault>> deliver(chat::Post post);

  [[nodiscard]] std::shared_ptr<Draft> open_draft(const std::string& key, bool resumed);
  /// Forgets a draft that has nothing on show.
  void release_draft(const std::string& key);
  /// Posts or edits the preview named by `post.draft`, as optional traffic. True when the text is now on show.
  Task<bool> preview(std::shared_ptr<Draft> draft, chat::Post post);

 private:
  using Posted = Result<std::string, Failure>;
  /// What earlier attempts left in Slack.
  struct Traces {
    std::string post;
    std::set<std::string> previews;
  };

  Task<Posted> attempt(chat::Post& post);
  Task<Posted> change(const chat::Post& post);
  Task<Posted> publish(const chat::Post& post, const Traces& traces);
  Task<Result<void, Failure>> address(chat::Address& to);
  std::string remember_direct(const std::string& user, const std::string& channel);
  Task<Result<Traces, Failure>> traces_of(const chat::Post& post);
  Task<Result<Traces, Failure>> search(const chat::Post& post, Pace pace);
  Task<Posted> send(chat::Post post, std::string metadata, Pace pace);
  Task<Posted> edit(const chat::Post& post, std::string ts, std::string metadata, Pace pace);
  Task<Result<void, Failure>> remove(const std::string& channel, const std::string& ts);
  [[nodiscard]] bool as_persona(const chat::Post& post) const;

  std::shared_ptr<Api> api_;
  std::map<std::string, std::shared_ptr<Draft>> drafts_;
  std::map<std::string, std::string> direct_channels_;  ///< By user.
};

}  // namespace crewd::slack
