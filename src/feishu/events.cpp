#include "events.hpp"

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"

#include "ids.hpp"

namespace crewd::feishu {
namespace {

/// Feishu's last retry comes after a little over seven hours.
constexpr Duration replay_time = 12h;

}  // namespace

Events::Events(const platform::Services& services, std::shared_ptr<Directory> directory, std::shared_ptr<Reader> reader)
    : services_(services),
      directory_(std::move(directory)),
      reader_(std::move(reader)),
      state_(services.writer, "feishu") {}

Task<News> Events::read(const Json& envelope) {
  const std::string& type = text_at(member(envelope, "header"), "event_type");
  const Json& event = member(envelope, "event");
  const std::string& chat = text_at(event, "chat_id");
  if (type == "im.message.receive_v1") co_return co_await read_message(event);
  if (type == "im.message.recalled_v1") {
    const auto kind = directory_->person_in(chat).empty() ? chat::Kind::channel : chat::Kind::direct;
    co_return News{News::Kind::recalled,
                   {.account = directory_->account(),
                    .conversation = {.id = prefixed(chat), .kind = kind},
                    .id = text_at(event, "message_id")}};
  }
  if (type == "card.action.trigger") {
    co_return co_await read_press(envelope, text_at(member(event, "operator"), "open_id"),
                                  text_at(member(event, "context"), "open_chat_id"),
                                  text_at(member(member(event, "action"), "value"), "command"));
  }
  if (type == "application.bot.menu_v6") {
    const std::string& person = text_at(member(member(event, "operator"), "operator_id"), "open_id");
    const std::string& key = text_at(event, "event_key");
    const std::string direct = directory_->direct_with(person);
    co_return co_await read_press(envelope, person, direct.empty() ? person : direct,
                                  key.starts_with('/') ? key : "/" + key);
  }
  if (type.starts_with("im.chat.") && !type.contains("access_event")) {
    directory_->forget_group(chat);
    if (services_.channels.audiences_changed) services_.channels.audiences_changed();
  }
  co_return News();
}

Task<chat::Conversation> Events::conversation(std::string chat, bool is_direct) {
  if (is_direct) co_return chat::Conversation{.id = prefixed(chat), .kind = chat::Kind::direct};
  co_return chat::Conversation{.id = prefixed(chat), .name = lower((co_await directory_->group(chat)).name)};
}

Task<News> Events::read_message(const Json& event) {
  Item item = item_from_event(event);
  if (item.id.empty() || item.chat.empty() || item.sender.id.empty() || item.type == "system") co_return News();
  if (item.sent_at == Time()) item.sent_at = services_.clock.now();
  item.id = first_id_of(item);
  const bool is_direct = item.chat_type == "p2p" || item.chat_type == "private";
  if (is_direct) co_await directory_->note_direct(item.sender, item.chat);
  auto message = co_await reader_->read(item, co_await conversation(item.chat, is_direct));
  if (message) co_return News{News::Kind::sent, std::move(*message)};
  log::warn("[feishu] [{}] a message has to wait: {}", directory_->account(), message.error().message);
  co_return News{News::Kind::unreadable, {.sent_at = item.sent_at}};
}

/// Feishu has been seen to replay a text under a new id. With its first id, the Listener knows it for a duplicate.
std::string Events::first_id_of(const Item& item) {
  if (item.type != "text") return item.id;
  const std::string key = "text " + fingerprint(fmt::format("{} {} {} {} {}", item.sender.id, item.chat, item.root,
                                                            item.sent_at.time_since_epoch().count(), item.content));
  if (std::string first = state_.get(key); !first.empty()) return first;
  const auto [entry, is_new] = unstored_.try_emplace(key, item.id);
  // Not waited for, so that it shares the message's own commit.
  if (is_new) services_.scope.spawn("feishu replay guard", store_first_id(shared_from_this(), key, item.id));
  return entry->second;
}

Task<> Events::store_first_id(std::shared_ptr<Events> self, std::string key, std::string id) {
  std::ignore = co_await self->state_.set(key, std::move(id), replay_time);
  self->unstored_.erase(key);
}

Task<News> Events::read_press(const Json& envelope, std::string person, std::string chat, std::string command) {
  if (person.empty() || chat.empty() || command.empty()) co_return News();
  const std::string& event_id = text_at(member(envelope, "header"), "event_id");
  const Time now = services_.clock.now();
  chat::Message message{.account = directory_->account(),
                        .id = "press-" + (event_id.empty() ? random_id() : event_id),
                        .ordinal = now.time_since_epoch().count(),
                        .thread = text_at(member(member(member(envelope, "event"), "action"), "value"), "thread"),
                        .sent_at = now,
                        .sender = {.id = prefixed(person)},
                        .text = std::move(command)};
  message.conversation = co_await conversation(chat, chat == person || !directory_->person_in(chat).empty());
  message.sender.name = (co_await directory_->person(person)).name;
  co_return News{News::Kind::pressed, std::move(message)};
}

Task<bool> Events::tell(News news) {
  chat::Listener& listener = services_.listener;
  if (news.kind == News::Kind::nothing || news.kind == News::Kind::unreadable) {
    co_return news.kind == News::Kind::nothing;
  }
  const auto told = news.kind == News::Kind::sent       ? &chat::Listener::receive
                    : news.kind == News::Kind::recalled ? &chat::Listener::deleted
                                                        : &chat::Listener::pressed;
  const Result<> stored = co_await (listener.*told)(std::move(news.message));
  if (!stored) {
    log::warn("[feishu] [{}] an event is left for Feishu to send again: {}", directory_->account(),
              stored.error().message);
  }
  co_return stored.has_value();
}

}  // namespace crewd::feishu
