#include "history.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/net/url.hpp"

#include "ids.hpp"
#include "messages.hpp"

namespace crewd::discord {
namespace {

constexpr std::size_t page_size = 100;
constexpr int most_pages = 100;
constexpr std::size_t most_directs_opened = 20;

void append(std::vector<chat::Message>& all, std::vector<chat::Message> more) {
  std::ranges::move(more, std::back_inserter(all));
}

/// A thread that was deleted, or never opened, holds nothing.
History::Messages or_none(History::Messages messages) {
  return messages || !messages.error().permanent() ? std::move(messages) : History::Messages();
}

}  // namespace

Task<Done> scan(Api& api, std::string channel, Time since, Pace pace, std::function<bool(const Json&)> visit) {
  std::string before;
  for (int count = 0; count < most_pages; ++count) {
    const std::string path = fmt::format("channels/{}/messages?limit={}{}", channel, page_size, before);
    CREWD_CO_TRY(const Json& answer, co_await api.get(path, count == 0 ? pace : Pace::patient));
    const std::vector<Json>& page = items_of(answer);
    if (!std::ranges::all_of(page, std::ref(visit)) || page.size() < page_size) co_return Done();
    const std::string& oldest = text_at(page.back(), "id");
    if (time_of(oldest) < since) co_return Done();
    before = "&before=" + oldest;
  }
  log::warn("[discord] only the latest {} messages of {} were read", most_pages * page_size, channel);
  co_return Done();
}

Task<Result<std::vector<std::string>, Fault>> list_guilds(Api& api) {
  constexpr std::size_t guilds_per_page = 200;
  std::vector<std::string> guilds;
  for (int count = 0; count < most_pages && guilds.size() == count * guilds_per_page; ++count) {
    const std::string after = guilds.empty() ? "" : "?after=" + guilds.back();
    CREWD_CO_TRY(const Json& page, co_await api.get("users/@me/guilds" + after));
    for (const Json& guild : items_of(page)) guilds.push_back(text_at(guild, "id"));
  }
  co_return guilds;
}

Task<History::Messages> History::read(Whereabouts where, Time since, std::size_t limit) {
  std::vector<Json> found;
  const auto take = [&](const Json& message) {
    const Time written = parse_iso_time(text_at(message, "edited_timestamp")).value_or(time_of(text_at(message, "id")));
    if (is_speech(message) && written >= since) found.push_back(message);
    return found.size() < limit;
  };
  const std::string channel = where.thread.empty() ? bare(where.conversation.id) : where.thread;
  CREWD_CO_TRY(co_await scan(directory_.api, channel, since, Pace::patient, take));
  std::vector<chat::Message> messages;
  for (auto each = found.rbegin(); each != found.rend(); ++each) {
    CREWD_CO_TRY(auto&& message, co_await read_message(directory_, where, *each));
    messages.push_back(std::move(message));
  }
  co_return messages;
}

Task<History::Messages> History::thread(chat::Conversation conversation, std::string root, int limit) {
  CREWD_CO_TRY(const Place channel, co_await directory_.place(bare(conversation.id)));
  std::vector<chat::Message> messages;
  if (!is_snowflake(root)) co_return messages;
  if (channel.kind != Place::Kind::forum) {
    const Answer first = co_await directory_.api.get(fmt::format("channels/{}/messages/{}", channel.id, root));
    if (!first && !first.error().permanent()) co_return std::unexpected(first.error());
    if (first && is_speech(*first)) {
      const Whereabouts top{conversation};
      CREWD_CO_TRY(auto&& message, co_await read_message(directory_, top, *first));
      messages.push_back(std::move(message));
    }
  }
  if (!channel.has_threads()) co_return messages;
  CREWD_CO_TRY(auto&& replies, or_none(co_await read({conversation, root}, {}, static_cast<std::size_t>(limit))));
  append(messages, std::move(replies));
  co_return messages;
}

Task<History::Messages> History::recent(chat::Conversation conversation, int limit) {
  CREWD_CO_TRY(const Place channel, co_await directory_.destination(bare(conversation.id)));
  if (channel.kind == Place::Kind::forum || limit <= 0) co_return Messages();
  if (channel.kind == Place::Kind::direct) conversation.id = prefixed(channel.id);
  co_return co_await read({std::move(conversation)}, {}, static_cast<std::size_t>(limit));
}

Task<Result<std::vector<chat::Conversation>, Fault>> History::conversations() {
  const auto asked = co_await list_guilds(directory_.api);
  if (!asked && !asked.error().permanent()) co_return std::unexpected(asked.error());
  const std::vector<std::string> guilds = asked.value_or(directory_.guilds_at_ready);
  std::vector<chat::Conversation> listed;
  for (const std::string& guild : guilds) {
    const Done done = co_await list_guild(guild, listed);
    if (!done && !done.error().permanent()) co_return std::unexpected(done.error());
    if (!done) log::warn("[{}] cannot list a server: {}", directory_.account, done.error().message);
  }
  CREWD_CO_TRY(co_await list_directs(listed));
  co_return listed;
}

Task<Done> History::list_guild(std::string guild, std::vector<chat::Conversation>& listed) {
  CREWD_CO_TRY(const Json& channels, co_await directory_.api.get(fmt::format("guilds/{}/channels", guild)));
  CREWD_CO_TRY(const Json& open, co_await directory_.api.get(fmt::format("guilds/{}/threads/active", guild)));
  std::vector<Place> places;
  for (const Json& channel : items_of(channels)) places.push_back(read_place(channel, guild));
  std::erase_if(active_, [&](const Place& thread) { return thread.guild == guild; });
  for (const Json& thread : array_at(open, "threads"))
    places.push_back(active_.emplace_back(read_place(thread, guild)));
  for (const Place& place : places) directory_.learn(place);
  for (const Place& place : places) {
    // Discord lists hidden channels too, and counts each refusal against our address.
    if (place.kind == Place::Kind::other || (co_await directory_.rights_in(place)).value_or(right::view) == 0) continue;
    auto where = co_await directory_.locate(place.id);
    if (!where && !where.error().permanent()) co_return std::unexpected(where.error());
    if (where && where->thread.empty()) listed.push_back(std::move(where->conversation));
  }
  co_return Done();
}

/// A bot cannot list its DMs. It can open those of the people whom the config names, and the core adds any it has
/// heard.
Task<Done> History::list_directs(std::vector<chat::Conversation>& listed) {
  const auto settings = directory_.settings();
  std::vector<std::string> people = settings->owners;
  std::ranges::copy(settings->allow_from.value.ids, std::back_inserter(people));
  people.resize(settings->dm_policy.value == config::DmPolicy::disabled ? 0
                                                                        : std::min(people.size(), most_directs_opened));
  for (const std::string& person : people) {
    if (!is_snowflake(bare(person))) continue;
    const auto opened = co_await directory_.direct_with(bare(person));
    if (!opened && !opened.error().permanent()) co_return std::unexpected(opened.error());
  }
  for (const std::string& id : directory_.opened_directs()) {
    listed.push_back({.id = prefixed(id), .kind = chat::Kind::direct});
  }
  co_return Done();
}

/// The open ones, and those that have been archived since then.
Task<Result<std::vector<Place>, Fault>> History::threads_of(Place channel, Time since) {
  std::vector<Place> threads;
  std::ranges::copy_if(active_, std::back_inserter(threads),
                       [&](const Place& one) { return one.parent == channel.id; });
  std::string before;
  for (int count = 0; count < most_pages; ++count) {
    const Answer page = co_await directory_.api.get(
        fmt::format("channels/{}/threads/archived/public?limit={}{}", channel.id, page_size, before));
    if (!page && !page.error().permanent()) co_return std::unexpected(page.error());
    if (!page) break;
    for (const Json& thread : array_at(*page, "threads")) {
      const std::string& archived = text_at(member(thread, "thread_metadata"), "archive_timestamp");
      if (parse_iso_time(archived).value_or(since) < since) co_return threads;
      directory_.learn(threads.emplace_back(read_place(thread, channel.guild)));
      before = "&before=" + net::url_encode(archived);
    }
    if (!flag_at(*page, "has_more")) break;
  }
  co_return threads;
}

Task<History::Messages> History::said_since(chat::Conversation conversation, chat::Search search) {
  CREWD_CO_TRY(const Place channel, co_await directory_.place(bare(conversation.id)));
  std::vector<chat::Message> said;
  if (channel.kind != Place::Kind::forum) {
    CREWD_CO_TRY(said, co_await read({conversation}, search.since, SIZE_MAX));
  }
  if (!channel.has_threads()) co_return said;
  CREWD_CO_TRY(const auto& threads, co_await threads_of(channel, search.since));
  for (const Place& thread : threads) {
    const bool has_news = (thread.latest.empty() || time_of(thread.latest) >= search.since) &&
                          !(search.is_known && search.is_known(thread.id, thread.latest, thread.replies));
    if (!has_news && !config::has_id(search.edited_threads, thread.id)) continue;
    CREWD_CO_TRY(const Whereabouts where, co_await directory_.locate(thread.id));
    if (where.thread.empty()) continue;  // It is a conversation of its own.
    CREWD_CO_TRY(auto&& replies, or_none(co_await read(where, search.since, SIZE_MAX)));
    append(said, std::move(replies));
  }
  std::ranges::sort(said, {}, &chat::Message::ordinal);
  co_return said;
}

}  // namespace crewd::discord
