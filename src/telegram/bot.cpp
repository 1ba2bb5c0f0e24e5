#include "bot.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/platform/recorded.hpp"

#include "messenger.hpp"
#include "poller.hpp"
#include "readers.hpp"
#include "signs.hpp"

namespace crewd::telegram {
namespace {

using Messages = Result<std::vector<chat::Message>, Fault>;

class Bot final : public platform::Connection {
 public:
  Bot(const platform::Services& services, const config::Account& account)
      : api_(std::make_shared<Api>(services, account)),
        ledger_(std::make_shared<Ledger>(api_)),
        poster_(std::make_shared<platform::Poster>(services, account, std::make_shared<Messenger>(api_, ledger_))),
        poller_(std::make_shared<Poller>(api_, ledger_)) {}

  void start() override { poller_->start(); }
  void reconfigure() override { poller_->update_menu(); }
  void reconnect() override { poller_->restart(); }
  void stop() override { poller_->link.stop(); }
  Task<> stopped() override { return poller_->link.stopped(); }
  [[nodiscard]] chat::Status status() const override { return poller_->link.status(); }

  [[nodiscard]] chat::Identity identity() const override {
    const std::string id = api_->me().id == 0 ? "" : user_id(api_->me().id);
    return {id, id};
  }

  void acknowledge(const chat::Address& where, const std::string& message, const std::string& emoji) override {
    api_->services.scope.spawn("telegram reaction", react(api_, where.conversation, message, emoji));
  }

  /// Nobody is an admin: anyone can make a group, add the bot, and be its admin there.
  Task<std::optional<chat::Person>> person(std::string id) override {
    std::string name = api_->directory.name_of(id);
    co_return name.empty() ? std::nullopt : std::optional(chat::Person{.name = std::move(name)});
  }

  Task<Messages> thread(chat::Conversation conversation, std::string root, int limit) override {
    co_return platform::recorded_messages(api_->services.history, api_->account, conversation, root, limit);
  }
  Task<Messages> recent(chat::Conversation conversation, int limit) override {
    return thread(std::move(conversation), "", limit);
  }
  Task<Messages> said_since(chat::Conversation /*conversation*/, chat::Search /*search*/) override {
    co_return std::vector<chat::Message>();
  }

  Task<Result<chat::Audience, Fault>> audience(std::string conversation) override {
    return readers_of(api_, std::move(conversation));
  }

  [[nodiscard]] bool is_private(const std::string& conversation) const override {
    const Ledger::Seen* seen = ledger_->seen(api_->directory.current_place(conversation).chat);
    return seen != nullptr && !seen->is_public;
  }

  /// Only those that the config lists, so that a stranger's group cannot take a name.
  Task<Result<std::vector<chat::Conversation>, Fault>> conversations() override {
    auto named = api_->directory.named_conversations();
    std::erase_if(named, [settings = api_->settings()](const chat::Conversation& each) {
      return !settings->channels_by_id.contains(conversation_id({place_of(each.id).chat}, 0));
    });
    co_return named;
  }

  Task<Result<std::string, Fault>> download(chat::File file) override {
    Json arguments;
    arguments["file_id"] = file.id;
    Answer found = co_await api_->call("getFile", std::move(arguments));
    if (!found) {
      if (says(found.error(), "too big")) found.error().message = "Telegram gives a bot files of up to 20 MB";
      co_return std::unexpected(found.error());
    }
    co_return co_await api_->client.download(text_at(*found, "file_path"), api_->settings()->max_file_bytes);
  }

  [[nodiscard]] std::optional<std::int64_t> ordinal_of(std::string_view message) const override {
    return to_integer(message);
  }

  [[nodiscard]] std::string link(const chat::Address& where, const std::string& message) const override {
    // The message that began a task is outside the task's topic.
    const Place place =
        destination_of(*api_, {where.account, where.conversation, message == where.thread ? "" : where.thread}, "")
            .place;
    return link_to(place, message_number(place, message, api_->me().id));
  }

 private:
  [[nodiscard]] platform::Poster& poster() const override { return *poster_; }

  std::shared_ptr<Api> api_;
  std::shared_ptr<Ledger> ledger_;
  std::shared_ptr<platform::Poster> poster_;
  std::shared_ptr<Poller> poller_;
};

}  // namespace

std::shared_ptr<platform::Connection> make_bot(const platform::Services& services, const config::Account& account) {
  return std::make_shared<Bot>(services, account);
}

}  // namespace crewd::telegram
