#include "bot.hpp"

#include <utility>

#include "crewd/base/text.hpp"

#include "activity.hpp"
#include "files.hpp"
#include "home.hpp"
#include "timestamp.hpp"

namespace crewd::slack {

Bot::Bot(const platform::Services& services, const config::Account& account)
    : scope_(services.scope),
      api_(std::make_shared<Api>(services.clock, services.http, services.config, account)),
      directory_(std::make_shared<Directory>(scope_, api_, services.channels)),
      messenger_(std::make_shared<Messenger>(api_)),
      poster_(std::make_shared<platform::Poster>(services, account, messenger_)),
      socket_(std::make_shared<SocketMode>(services, api_, directory_)),
      history_(*api_, *directory_) {}

std::vector<std::string> Bot::split(std::string_view markdown) const { return messenger_->split(markdown); }

std::string Bot::link(const chat::Address& where, const std::string& message) const {
  const std::string url =
      fmt::format("https://slack.com/archives/{}/p{}", where.conversation, replace_all(message, ".", ""));
  return where.thread.empty() ? url : fmt::format("{}?thread_ts={}&cid={}", url, where.thread, where.conversation);
}

Task<Result<chat::Posted, chat::Fault>> Bot::deliver(chat::Post post) { return poster_->deliver(std::move(post)); }

std::optional<std::int64_t> Bot::ordinal_of(std::string_view message) const { return slack::ordinal_of(message); }

std::unique_ptr<chat::Activity> Bot::begin(chat::Work work) { return poster_->begin(std::move(work)); }

void Bot::acknowledge(const chat::Address& where, const std::string& message, const std::string& emoji) {
  scope_.spawn("slack reaction", react(api_, where.conversation, message, emoji));
}

Task<std::optional<chat::Person>> Bot::person(std::string id) { return directory_->person(std::move(id)); }

Task<Result<chat::Audience, chat::Fault>> Bot::audience(std::string conversation) {
  return directory_->readers().of(std::move(conversation));
}

bool Bot::is_private(const std::string& channel) const { return directory_->readers().is_private(channel); }

Task<History::Messages> Bot::thread(chat::Conversation conversation, std::string root, int limit) {
  return history_.thread(std::move(conversation), std::move(root), limit);
}

Task<History::Messages> Bot::recent(chat::Conversation conversation, int limit) {
  return history_.recent(std::move(conversation), limit);
}

Task<Result<std::vector<chat::Conversation>, chat::Fault>> Bot::conversations() { return directory_->memberships(); }

Task<History::Messages> Bot::said_since(chat::Conversation conversation, chat::Search search) {
  return history_.said_since(std::move(conversation), std::move(search));
}

Task<Result<std::string, chat::Fault>> Bot::download(chat::File file) { return download_file(*api_, std::move(file)); }

void Bot::show_home(const std::string& user, const chat::Home& home) {
  scope_.spawn("slack home tab", publish_home(api_, user, home));
}

}  // namespace crewd::slack
