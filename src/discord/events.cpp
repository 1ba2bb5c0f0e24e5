#include "events.hpp"

#include "ids.hpp"
#include "interactions.hpp"
#include "messages.hpp"

namespace crewd::discord {
namespace {

constexpr std::int64_t member_joined_notice = 7;
constexpr int most_deleted_with_thread = 10'000;

News just(Task<Result<>> telling) {
  News news;
  news->push_back(std::move(telling));
  return news;
}

void readers_changed(const Directory& directory) {
  if (const auto& tell = directory.services.channels.audiences_changed) tell();
}

void learn_places(Directory& directory, const Json& data, const std::string& guild) {
  for (const char* list : {"channels", "threads"}) {
    for (const Json& channel : array_at(data, list)) directory.learn(read_place(channel, guild));
  }
}

void learn_from(Directory& directory, std::string_view name, const Json& data) {
  if ((name == "GUILD_CREATE" && !flag_at(data, "unavailable")) || name == "GUILD_UPDATE") {
    const std::string& guild = text_at(data, "id");
    directory.learn(read_guild(data));
    learn_places(directory, data, guild);
    for (const Json& each : array_at(data, "members")) directory.learn(guild, read_member(each));
  } else if (name == "THREAD_LIST_SYNC") {
    learn_places(directory, data, text_at(data, "guild_id"));
  } else if (name.starts_with("GUILD_ROLE_") || name == "GUILD_MEMBER_UPDATE") {
    directory.expire_guild(text_at(data, "guild_id"));
  } else if (name == "CHANNEL_DELETE") {
    directory.forget_place(text_at(data, "id"));
  } else if (name == "CHANNEL_CREATE" || name == "CHANNEL_UPDATE" || name == "THREAD_CREATE" ||
             name == "THREAD_UPDATE") {
    directory.learn(read_place(data));
  }
  if (name.starts_with("GUILD_") || name == "CHANNEL_UPDATE" || name == "CHANNEL_DELETE") readers_changed(directory);
}

Task<News> written(Directory& directory, const Json& data, bool is_new) {
  if (integer_at(data, "type") == member_joined_notice) readers_changed(directory);
  // A link's preview arrives as an update too.
  const bool is_news = is_new || !text_at(data, "edited_timestamp").empty();
  if (!is_speech(data) || !is_news || is_own(directory, data)) co_return News();
  if (text_at(data, "webhook_id").empty()) directory.learn_name(member(data, "author"));
  const std::string& channel = text_at(data, "channel_id");
  if (text_at(data, "guild_id").empty() && is_new && directory.known(channel) == nullptr) {
    directory.learn(Place{.id = channel, .kind = Place::Kind::direct, .person = text_at(member(data, "author"), "id")});
  }
  CREWD_CO_TRY(const Whereabouts where, co_await directory.locate(channel));
  CREWD_CO_TRY(chat::Message message, co_await read_message(directory, where, data));
  chat::Listener& listener = directory.services.listener;
  if (is_new) co_return just(listener.receive(std::move(message)));
  std::vector<std::string> mentions = message.mentions;
  co_return just(listener.edited(std::move(message), std::move(mentions)));
}

News deleted(const Directory& directory, const Whereabouts& where, const std::vector<std::string>& ids) {
  News news;
  for (const std::string& id : ids)
    news->push_back(directory.services.listener.deleted(envelope(directory, where, id)));
  return news;
}

/// Its messages go with it, and Discord does not name them. Its root stays, except in a forum.
Task<News> thread_deleted(Directory& directory, const Json& data) {
  const Place thread = read_place(data);
  directory.learn(thread);
  const auto where = co_await directory.locate(thread.id);
  directory.forget_place(thread.id);
  if (!where) co_return std::unexpected(where.error());
  const chat::Address address{directory.account, where->conversation.id, where->thread};
  std::vector<std::string> ids;
  for (const auto& said : directory.services.history.between(address, 0, INT64_MAX, most_deleted_with_thread)) {
    if (directory.channel_of(address, said.id) == thread.id && !said.deleted) ids.push_back(said.id);
  }
  co_return deleted(directory, *where, ids);
}

Task<News> interacted(Directory& directory, const Json& data) {
  std::string command = command_in(data);
  if (command.empty()) co_return News();
  CREWD_CO_TRY(const Whereabouts where, co_await directory.locate(channel_in(data)));
  chat::Message message = envelope(directory, where, text_at(data, "id"));
  const Json& membership = member(data, "member");
  message.sender = sender_of(member(membership.is_object() ? membership : data, "user"), membership);
  message.text = std::move(command);
  co_return just(directory.services.listener.pressed(std::move(message)));
}

}  // namespace

Task<News> news_in(Directory& directory, std::string_view name, const Json& data) {
  if (name == "MESSAGE_CREATE" || name == "MESSAGE_UPDATE") {
    co_return co_await written(directory, data, name == "MESSAGE_CREATE");
  }
  if (name == "MESSAGE_DELETE" || name == "MESSAGE_DELETE_BULK") {
    CREWD_CO_TRY(const Whereabouts where, co_await directory.locate(text_at(data, "channel_id")));
    co_return deleted(directory, where,
                      data.contains("ids") ? texts_at(data, "ids") : std::vector{text_at(data, "id")});
  }
  if (name == "THREAD_DELETE") co_return co_await thread_deleted(directory, data);
  if (name == "INTERACTION_CREATE") co_return co_await interacted(directory, data);
  learn_from(directory, name, data);
  co_return News();
}

}  // namespace crewd::discord
