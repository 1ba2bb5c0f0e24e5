// The Channel behind `crewd chat` and the console. Its messages live in History, so there is nothing to send and
// nothing to miss. Use from the event loop only.
#pragma once

#include <list>
#include <string>

#include "crewd/chat/channel.hpp"
#include "crewd/chat/history.hpp"

namespace crewd::chat {

class LocalChannel final : public Channel {
 public:
  /// Whoever can reach the local channel is the owner.
  static constexpr const char* user = "OWNER";

  struct Progress {
    Work work;
    std::string preview;
  };

  LocalChannel(std::string account, Clock& clock, History& history);

  /// A message from the user, to pass to Listener::receive(). `channel` is a name, without "#".
  [[nodiscard]] Message compose(std::string_view channel, std::string thread, std::string text);
  /// The turns now working for this channel. History::changed is notified when they change.
  [[nodiscard]] const std::list<Progress>& working() const { return working_; }

  [[nodiscard]] Identity identity() const override;
  [[nodiscard]] Status status() const override;
  [[nodiscard]] std::vector<std::string> split(std::string_view markdown) const override;
  Task<Result<Posted, Fault>> deliver(Post post) override;
  [[nodiscard]] std::unique_ptr<Activity> begin(Work work) override;
  void acknowledge(const Address& where, const std::string& message, const std::string& emoji) override;
  Task<std::optional<Person>> person(std::string id) override;
  Task<Result<std::vector<Message>, Fault>> thread(Conversation conversation, std::string root, int limit) override;
  Task<Result<std::vector<Message>, Fault>> recent(Conversation conversation, int limit) override;
  Task<Result<std::vector<Conversation>, Fault>> conversations() override;
  Task<Result<std::vector<Message>, Fault>> said_since(Conversation conversation, Search search) override;
  Task<Result<std::string, Fault>> download(File file) override;

 private:
  class Shown;
  [[nodiscard]] std::string next_id();

  std::string account_;
  Clock& clock_;
  History& history_;
  std::list<Progress> working_;
  std::int64_t last_microsecond_ = 0;
};

}  // namespace crewd::chat
