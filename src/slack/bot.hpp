// One Slack account that is running. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/platform/adapter.hpp"

#include "api.hpp"
#include "directory.hpp"
#include "history.hpp"
#include "messenger.hpp"
#include "socket_mode.hpp"

namespace crewd::slack {

/// Its parts are shared with their background jobs, which may outlive it.
class Bot final : public platform::Connection {
 public:
  Bot(const platform::Services& services, const config::Account& account);

  void start() override { socket_->start(); }
  void reconfigure() override { directory_->resolve_channels(); }
  void reconnect() override { socket_->reconnect(); }
  void stop() override { socket_->stop(); }
  Task<> stopped() override { return socket_->closed(); }

  [[nodiscard]] chat::Identity identity() const override { return api_->identity(); }
  [[nodiscard]] chat::Status status() const override { return socket_->status(); }
  [[nodiscard]] std::vector<std::string> split(std::string_view markdown) const override;
  Task<Result<chat::Posted, chat::Fault>> deliver(chat::Post post) override;
  [[nodiscard]] std::unique_ptr<chat::Activity> begin(chat::Work work) override;
  void acknowledge(const chat::Address& where, const std::string& message, const std::string& emoji) override;
  Task<std::optional<chat::Person>> person(std::string id) override;
  Task<Result<chat::Audience, chat::Fault>> audience(std::string conversation) override;
  [[nodiscard]] bool is_private(const std::string& channel) const override;
  Task<History::Messages> thread(chat::Conversation conversation, std::string root, int limit) override;
  Task<History::Messages> recent(chat::Conversation conversation, int limit) override;
  Task<Result<std::vector<chat::Conversation>, chat::Fault>> conversations() override;
  Task<History::Messages> said_since(chat::Conversation conversation, chat::Search search) override;
  Task<Result<std::string, chat::Fault>> download(chat::File file) override;
  [[nodiscard]] std::optional<std::int64_t> ordinal_of(std::string_view message) const override;
  [[nodiscard]] std::string link(const chat::Address& where, const std::string& message) const override;
  void show_home(const std::string& user, const chat::Home& home) override;

 private:
  Scope& scope_;
  std::shared_ptr<Api> api_;
  std::shared_ptr<Directory> directory_;
  std::shared_ptr<Messenger> messenger_;
  std::shared_ptr<platform::Poster> poster_;
  std::shared_ptr<SocketMode> socket_;
  History history_;
};

}  // namespace crewd::slack
