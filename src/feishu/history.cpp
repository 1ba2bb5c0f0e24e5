#include "history.hpp"

#include <map>
#include <set>

#include "crewd/base/text.hpp"

#include "ids.hpp"

namespace crewd::feishu {
namespace {

/// Of the messages from before a gap: how many are looked under whatever their age, and how many in each later search.
constexpr int roots_at_first = 20;
constexpr int roots_further_back = 200;
/// Beyond the first of them, a thread is read only if it began, or was in use, this shortly before the gap.
constexpr Duration active_time = 48h;

bool is_written_since(const Item& item, Time since) { return item.sent_at >= since || item.edited_at >= since; }

}  // namespace

Task<History::Messages> History::thread(chat::Conversation conversation, std::string root, int limit) {
  if (!is_id(root, "om_")) co_return std::vector<chat::Message>();
  CREWD_CO_TRY(const auto& first, co_await archive_->message(root));
  if (first.chat != unprefixed(conversation.id)) {
    co_return fail_for_good("{} is in another chat", root);
  }
  std::vector<Item> items{first};
  if (limit > 0 && !first.thread.empty()) {
    archive_->learn(root, first.thread);
    const Done read = co_await archive_->replies(root, Pace::at_once, [&](Item reply) {
      items.push_back(std::move(reply));
      return std::ssize(items) <= limit;
    });
    if (!read) co_return std::unexpected(read.error());
  }
  co_return co_await complete(std::move(items), conversation);
}

Task<History::Messages> History::recent(chat::Conversation conversation, int limit) {
  std::vector<Item> items;
  if (limit <= 0) co_return std::vector<chat::Message>();
  const Done read = co_await archive_->top_level(unprefixed(conversation.id), Pace::at_once, [&](Item item) {
    items.push_back(std::move(item));
    return std::ssize(items) < limit;
  });
  if (!read) co_return std::unexpected(read.error());
  Messages messages = co_await complete(std::move(items), conversation);
  if (messages) std::erase_if(*messages, [](const chat::Message& message) { return !message.thread.empty(); });
  co_return messages;
}

Task<History::Messages> History::said_since(chat::Conversation conversation, chat::Search search) {
  const Time since = search.since;
  // Where a search stopped is passed on as a time, since Feishu cannot list from a message.
  const auto until = to_integer(search.before).transform([](std::int64_t time) { return Time(Duration(time)); });
  const Pace pace = until ? Pace::background : Pace::patient;
  std::vector<Item> items;
  std::vector<Item> in_threads;
  int roots_left = until ? roots_further_back : roots_at_first;
  bool is_too_old = false;
  const auto visit = [&](Item root) {
    const Time at = root.sent_at;
    if (!root.thread.empty()) in_threads.push_back({.id = root.id, .parent = root.parent, .thread = root.thread});
    if (is_written_since(root, since) || root.deleted) items.push_back(std::move(root));
    if (at >= since) return true;
    is_too_old = at < since - active_time && (until || roots_left == 1);
    if (--roots_left == 0 && !is_too_old && search.stopped_at) {
      search.stopped_at(std::to_string(at.time_since_epoch().count()), at);
    }
    return roots_left > 0 && !is_too_old;
  };
  CREWD_CO_TRY(co_await archive_->top_level(unprefixed(conversation.id), pace, visit, until));

  std::set<std::string> roots(search.threads.begin(), search.threads.end());
  if (is_too_old) roots.merge(threads_active_since(conversation, since - active_time));
  for (const Item& item : in_threads) {
    CREWD_CO_TRY(const auto& root, co_await archive_->root_of(item));
    roots.insert(root.empty() ? item.id : root);
  }
  CREWD_CO_TRY(co_await add_replies(roots, search, pace, items));
  co_return co_await complete(std::move(items), conversation);
}

Task<Done> History::add_replies(const std::set<std::string>& roots, const chat::Search& search, Pace pace,
                                std::vector<Item>& items) {
  for (const std::string& root : roots) {
    const bool reads_all = config::has_id(search.edited_threads, root);
    const Done read = co_await archive_->replies(root, pace, [&](Item reply) {
      const bool goes_on = reads_all || reply.sent_at >= search.since;
      if (is_written_since(reply, search.since) || reply.deleted) items.push_back(std::move(reply));
      return goes_on;
    });
    // A thread that is gone must not hold up the others.
    if (!read && !read.error().permanent()) co_return read;
  }
  co_return Done();
}

/// Those that began before then. Later ones have been met at the top level.
std::set<std::string> History::threads_active_since(const chat::Conversation& conversation, Time since) const {
  const chat::History& history = services_.history;
  std::set<std::string> roots;
  auto recent = history.recent_threads(account_);
  for (const std::string& root : recent[conversation.id]) {
    const auto latest = history.between({account_, conversation.id, root}, 0, INT64_MAX, 1);
    const bool began_before = history.find(conversation.id, root).value_or(chat::HistoryRow()).at < since;
    if (began_before && !latest.empty() && latest.back().at >= since) roots.insert(root);
  }
  return roots;
}

/// A recall that no event told of is reported here.
Task<History::Messages> History::complete(std::vector<Item> items, const chat::Conversation& conversation) {
  // Those of one millisecond keep Feishu's order, which had the latest first.
  std::multimap<Time, Item> in_order;
  for (std::set<std::string> seen; !items.empty(); items.pop_back()) {
    const Time at = items.back().sent_at;
    if (seen.insert(items.back().id).second) in_order.emplace(at, std::move(items.back()));
  }
  std::vector<chat::Message> messages;
  for (auto& [at, item] : in_order) {
    item.chat = unprefixed(conversation.id);
    if (item.deleted) {
      const auto known = services_.history.find(conversation.id, item.id);
      if (!known || known->deleted || !known->account.empty()) continue;
      std::ignore =
          co_await services_.listener.deleted({.account = account_, .conversation = conversation, .id = item.id});
    } else if (item.type != "system") {
      CREWD_CO_TRY(auto&& message, co_await reader_->read(item, conversation));
      messages.push_back(std::move(message));
    }
  }
  co_return messages;
}

}  // namespace crewd::feishu
