#include "bot.hpp"

#include <utility>

#include "crewd/base/text.hpp"

#include "activity.hpp"
#include "files.hpp"
#include "history.hpp"
#include "home.hpp"
#include "messenger.hpp"
#include "socket_mode.hpp"
#include "timestamp.hpp"

namespace crewd::slack {
namespace {

/// Its parts are shared with their background jobs, which may outlive it.
class Bot final : public platform::Connection {
 public:
  Bot(const platform::Services& services, const config::Account& account)
      : scope_(services.scope),
        api_(std::make_shared<Api>(services.clock, services.http, services.config, account)),
        directory_(std::make_shared<Directory>(scope_, api_, services.channels)),
        poster_(std::make_shared<platform::Poster>(services, account, std::make_shared<Messenger>(api_))),
        socket_(std::make_shared<SocketMode>(services, api_, directory_)),
        history_(*api_, *directory_) {}

  void start() override { socket_->start(); }
  void reconfigure() override { directory_->resolve_channels(); }
  void reconnect() override { socket_->reconnect(); }
  void stop() override { socket_->stop(); }
  Task<> stopped() override { return socket_->closed(); }

  [[nodiscard]] chat::Identity identity() const override { return api_->identity(); }
  [[nodiscard]] chat::Status status() const override { return socket_->status(); }
  void acknowledge(const chat::Address& where, const std::string& message, const std::string& emoji) override {
    scope_.spawn("slack reaction", react(api_, where.conversation, message, emoji));
  }
  void show_home(const std::string& user, const chat::Home& home) override {
    scope_.spawn("slack home tab", publish_home(api_, user, home));
  }

  Task<std::optional<chat::Person>> person(std::string id) override { return directory_->person(std::move(id)); }
  Task<Result<chat::Audience, Fault>> audience(std::string conversation) override {
    return directory_->readers().of(std::move(conversation));
  }
  [[nodiscard]] bool is_private(const std::string& channel) const override {
    return directory_->readers().is_private(channel);
  }
  Task<History::Messages> thread(chat::Conversation conversation, std::string root, int limit) override {
    return history_.thread(std::move(conversation), std::move(root), limit);
  }
  Task<History::Messages> recent(chat::Conversation conversation, int limit) override {
    return history_.recent(std::move(conversation), limit);
  }
  Task<Result<std::vector<chat::Conversation>, Fault>> conversations() override { return directory_->memberships(); }
  Task<History::Messages> said_since(chat::Conversation conversation, chat::Search search) override {
    return history_.said_since(std::move(conversation), std::move(search));
  }
  Task<Result<std::string, Fault>> download(chat::File file) override { return download_file(*api_, std::move(file)); }
  [[nodiscard]] std::optional<std::int64_t> ordinal_of(std::string_view message) const override {
    return slack::ordinal_of(message);
  }
  [[nodiscard]] std::string link(const chat::Address& where, const std::string& message) const override {
    const std::string url =
        fmt::format("https://slack.com/archives/{}/p{}", where.conversation, replace_all(message, ".", ""));
    return where.thread.empty() ? url : fmt::format("{}?thread_ts={}&cid={}", url, where.thread, where.conversation);
  }

 private:
  [[nodiscard]] platform::Poster& poster() const override { return *poster_; }

  Scope& scope_;
  std::shared_ptr<Api> api_;
  std::shared_ptr<Directory> directory_;
  std::shared_ptr<platform::Poster> poster_;
  std::shared_ptr<SocketMode> socket_;
  History history_;
};

}  // namespace

std::shared_ptr<platform::Connection> make_bot(const platform::Services& services, const config::Account& account) {
  return std::make_shared<Bot>(services, account);
}

}  // namespace crewd::slack
