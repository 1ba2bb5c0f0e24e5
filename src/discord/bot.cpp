#include "bot.hpp"

#include "audience.hpp"
#include "gateway.hpp"
#include "history.hpp"
#include "ids.hpp"
#include "interactions.hpp"
#include "messages.hpp"
#include "messenger.hpp"
#include "signs.hpp"

namespace crewd::discord {
namespace {

/// Its parts are shared with their background jobs, which may outlive it.
class Bot final : public platform::Connection {
 public:
  Bot(const platform::Services& services, const config::Account& account)
      : directory_(std::make_shared<Directory>(services, account)),
        poster_(std::make_shared<platform::Poster>(services, account, std::make_shared<Messenger>(directory_))),
        gateway_(std::make_shared<Gateway>(directory_)),
        history_(*directory_) {}

  void start() override { gateway_->start(); }
  void reconfigure() override {
    directory_->services.scope.spawn("discord command menu", publish_menu(directory_));
    gateway_->reconfigure();
  }
  void reconnect() override { gateway_->reconnect(); }
  void stop() override { gateway_->stop(); }
  Task<> stopped() override { return gateway_->stopped(); }

  [[nodiscard]] chat::Identity identity() const override {
    return {prefixed(directory_->user()), prefixed(directory_->application())};
  }
  [[nodiscard]] chat::Status status() const override { return gateway_->status(); }

  void acknowledge(const chat::Address& where, const std::string& message, const std::string& emoji) override {
    directory_->services.scope.spawn("discord reaction", react(directory_, where, message, emoji));
  }

  Task<std::optional<chat::Person>> person(std::string id) override { return directory_->person(std::move(id)); }
  Task<Result<chat::Audience, Fault>> audience(std::string conversation) override {
    return audience_of(*directory_, std::move(conversation));
  }
  [[nodiscard]] bool is_private(const std::string& conversation) const override {
    return directory_->is_private(bare(conversation));
  }

  Task<History::Messages> thread(chat::Conversation conversation, std::string root, int limit) override {
    return history_.thread(std::move(conversation), std::move(root), limit);
  }
  Task<History::Messages> recent(chat::Conversation conversation, int limit) override {
    return history_.recent(std::move(conversation), limit);
  }
  Task<Result<std::vector<chat::Conversation>, Fault>> conversations() override { return history_.conversations(); }
  Task<History::Messages> said_since(chat::Conversation conversation, chat::Search search) override {
    return history_.said_since(std::move(conversation), std::move(search));
  }
  Task<Result<std::string, Fault>> download(chat::File file) override {
    return download_file(*directory_, std::move(file));
  }

  [[nodiscard]] std::optional<std::int64_t> ordinal_of(std::string_view message) const override {
    return is_snowflake(message) ? std::optional(number_of(message)) : std::nullopt;
  }
  [[nodiscard]] std::string link(const chat::Address& where, const std::string& message) const override {
    const Place* channel = directory_->known(bare(where.conversation));
    return channel == nullptr ? "" : link_to(channel->guild, directory_->channel_of(where, message), message);
  }

 private:
  [[nodiscard]] platform::Poster& poster() const override { return *poster_; }

  std::shared_ptr<Directory> directory_;
  std::shared_ptr<platform::Poster> poster_;
  std::shared_ptr<Gateway> gateway_;
  History history_;
};

}  // namespace

std::shared_ptr<platform::Connection> make_bot(const platform::Services& services, const config::Account& account) {
  return std::make_shared<Bot>(services, account);
}

}  // namespace crewd::discord
