#include "archive.hpp"

#include "directory.hpp"

namespace crewd::feishu {
namespace {

/// Without it, a card reads as a request to upgrade the app.
net::Fields::value_type cards_as_sent() { return {"card_msg_content_type", "user_card_content"}; }

net::Fields latest_first() { return {{"sort_type", "ByCreateTimeDesc"}, {"page_size", "50"}}; }

}  // namespace

Task<Result<std::vector<Item>, Fault>> Archive::bundle(std::string id, Pace pace) {
  CREWD_CO_TRY(const Json& answer,
               co_await api_->call({.path = message_path(id), .query = {cards_as_sent()}, .pace = pace}));
  std::vector<Item> items;
  for (const Json& entry : array_at(answer, "items")) items.push_back(item_from_history(entry));
  if (!items.empty()) co_return items;
  co_return fail_for_good("Feishu has no message {}", id);
}

Task<Result<Item, Fault>> Archive::message(std::string id, Pace pace) {
  CREWD_CO_TRY(auto&& items, co_await bundle(std::move(id), pace));
  co_return std::move(items.front());
}

Task<Done> Archive::list(const char* kind, std::string id, Pace pace, net::Fields query, Visit visit) {
  query.insert(query.end(), {{"container_id_type", kind}, {"container_id", std::move(id)}, cards_as_sent()});
  co_return co_await api_->items({.path = "im/v1/messages", .query = std::move(query), .pace = pace},
                                 [&](const Json& entry) { return visit(item_from_history(entry)); });
}

Task<Done> Archive::top_level(std::string chat, Pace pace, Visit visit, std::optional<Time> until) {
  net::Fields query = latest_first();
  if (until) query.emplace_back("end_time", std::to_string(until->time_since_epoch() / 1s + 1));
  co_return co_await list("chat", std::move(chat), pace, std::move(query), [&](Item item) {
    if (item.root.empty()) learn(item.id, item.thread);
    // With both ids it is a reply in a topic, or else a root that quotes something. root_of() finds out which.
    if (!item.thread.empty()) item.root.clear();
    return item.sent_at > until.value_or(Time::max()) || visit(std::move(item));
  });
}

Task<Done> Archive::replies(std::string root, Pace pace, Visit visit) {
  if (!threads_.contains(root)) {
    CREWD_CO_TRY(const Item& first, co_await message(root, pace));
    if (first.thread.empty()) co_return Done();
    learn(root, first.thread);
  }
  co_return co_await list("thread", threads_.at(root), pace, latest_first(), [&](Item item) {
    item.root = root;
    if (const auto known = threads_.find(root); known != threads_.end()) item.thread = known->second;
    return item.id == root || visit(std::move(item));
  });
}

Task<Result<std::string, Fault>> Archive::root_of(const Item& item) {
  if (item.thread.empty()) co_return "";
  if (const auto known = roots_.find(item.thread); known != roots_.end()) {
    co_return known->second == item.id ? "" : known->second;
  }
  std::string root = item.root;
  if (root.empty()) {
    const auto take_first = [&](const Item& first) {
      root = first.root.empty() || (first.id == item.id && !item.parent.empty()) ? first.id : first.root;
      return false;
    };
    const Done listed = co_await list("thread", item.thread, Pace::at_once,
                                      {{"sort_type", "ByCreateTimeAsc"}, {"page_size", "1"}}, take_first);
    if (!listed && !listed.error().permanent()) co_return std::unexpected(listed.error());
  }
  // Where the thread cannot be read, this message stands for its root: a reply to it lands in the same place.
  if (root.empty()) root = item.id;
  learn(root, item.thread);
  co_return root == item.id ? "" : root;
}

void Archive::learn(const std::string& root, const std::string& thread) {
  if (root.empty() || thread.empty()) return;
  keep(roots_, thread, root);
  keep(threads_, root, thread);
}

}  // namespace crewd::feishu
