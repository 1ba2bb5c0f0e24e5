#include "history.hpp"

#include <algorithm>
#include <iterator>

#include <nlohmann/json.hpp>

#include "timestamp.hpp"

namespace crewd::slack {
namespace {

// How many roots from before a gap one call looks under for new replies. The first seldom needs a second page.
constexpr int roots_at_first = 100;
constexpr int roots_further_back = 1000;

void keep_message(std::map<std::string, ParsedMessage>& found, const Json& message) {
  if (auto parsed = read_message(message)) found.try_emplace(text_at(message, "ts"), std::move(*parsed));
}

bool is_at_or_after(const Json& message, std::string_view field, Time since) {
  const std::string& ts = text_at(message, field);
  return !ts.empty() && time_of(ts) >= since;
}

/// An edit's time is given in whole seconds.
bool was_written_since(const Json& message, Time since) {
  return is_at_or_after(message, "ts", since) ||
         is_at_or_after(member(message, "edited"), "ts", std::chrono::floor<std::chrono::seconds>(since));
}

}  // namespace

Task<Done> scan(Api& api, std::string channel, std::string root, Time since, Pace pace,
                std::function<bool(const Json&)> visit, std::string before) {
  const bool in_thread = !root.empty();
  net::Fields fields{{"channel", std::move(channel)}, {"limit", "200"}, {"include_all_metadata", "true"}};
  if (in_thread) fields.emplace_back("ts", std::move(root));
  if (!before.empty()) fields.emplace_back("latest", std::move(before));
  // At the top level `oldest` may turn the order of the pages around, so the scan stops by itself instead.
  if (in_thread && since > Time{}) fields.emplace_back("oldest", ts_of(since - 1ms));
  const auto take = [&](const Json& page) {
    return std::ranges::all_of(array_at(page, "messages"), [&](const Json& message) {
      return (in_thread || is_at_or_after(message, "ts", since)) && visit(message);
    });
  };
  co_return co_await api.pages(in_thread ? "conversations.replies" : "conversations.history", std::move(fields), pace,
                               take);
}

Task<History::Messages> History::thread(chat::Conversation conversation, std::string root, int limit) {
  Found found;
  if (!is_ts(root)) co_return std::vector<chat::Message>{};
  const auto scanned = co_await scan(api_, conversation.id, root, {}, Pace::at_once, [&](const Json& message) {
    keep_message(found, message);
    const int roots = found.contains(root) ? 1 : 0;
    if (std::ssize(found) - roots > std::max(limit, 0)) found.erase(std::next(found.begin(), roots));
    return limit > 0;
  });
  if (!scanned) co_return std::unexpected(scanned.error());
  co_return co_await complete(std::move(found), conversation);
}

Task<History::Messages> History::recent(chat::Conversation conversation, int limit) {
  Found found;
  if (limit <= 0) co_return std::vector<chat::Message>{};
  const auto scanned = co_await scan(api_, conversation.id, "", {}, Pace::at_once, [&](const Json& message) {
    if (text_at(message, "subtype") != "thread_broadcast") keep_message(found, message);
    return std::ssize(found) < limit;
  });
  if (!scanned) co_return std::unexpected(scanned.error());
  co_return co_await complete(std::move(found), conversation);
}

Task<History::Messages> History::said_since(chat::Conversation conversation, chat::Search search) {
  Found found;
  const Time since = search.since;
  std::set<std::string> to_read(search.threads.begin(), search.threads.end());
  std::erase_if(to_read, [](const std::string& root) { return !is_ts(root); });
  const Pace pace = search.before.empty() ? Pace::patient : Pace::background;
  int roots_left = search.before.empty() ? roots_at_first : roots_further_back;
  const auto visit = [&](const Json& root) {
    const std::string& ts = text_at(root, "ts");
    if (is_at_or_after(root, "latest_reply", since) &&
        !(search.is_known && search.is_known(ts, text_at(root, "latest_reply"), integer_at(root, "reply_count")))) {
      to_read.insert(ts);
    } else {
      to_read.erase(ts);
    }
    if (was_written_since(root, since)) keep_message(found, root);
    if (time_of(ts) >= since || --roots_left > 0) return true;
    if (search.stopped_at) search.stopped_at(ts, time_of(ts));
    return false;
  };
  CREWD_CO_TRY(co_await scan(api_, conversation.id, "", {}, pace, visit, search.before));

  const std::set<std::string> to_read_whole(search.edited_threads.begin(), search.edited_threads.end());
  to_read.insert(to_read_whole.begin(), to_read_whole.end());
  for (const std::string& root : to_read) {
    const Time from = to_read_whole.contains(root) ? Time{} : since;
    const auto replies = co_await scan(api_, conversation.id, root, from, pace, [&](const Json& reply) {
      if (was_written_since(reply, since)) keep_message(found, reply);
      return true;
    });
    // A thread that has been deleted must not hold up the others.
    if (!replies && !replies.error().permanent()) co_return std::unexpected(replies.error());
  }
  co_return co_await complete(std::move(found), conversation);
}

Task<History::Messages> History::complete(Found found, const chat::Conversation& conversation) {
  std::vector<chat::Message> messages;
  messages.reserve(found.size());
  for (auto& [ts, parsed] : found) {
    parsed.message.conversation = conversation;
    parsed.kind_known = true;
    CREWD_CO_TRY(auto&& message, co_await directory_.complete(std::move(parsed)));
    messages.push_back(std::move(message));
  }
  co_return messages;
}

}  // namespace crewd::slack
