#include "threads.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/platform/words.hpp"

#include "html.hpp"

namespace crewd::telegram {
namespace {

/// In bytes, so that it is within Telegram's 128 characters however they are counted.
constexpr std::size_t longest_title = 120;

/// All our bots share it: two that are called in one message must not open a topic each.
Locks& opening_threads() {
  static Locks locks;
  return locks;
}

std::string title_of(const chat::Post& post, const chat::HistoryRow& root) {
  const std::string title =
      platform::title_from(post.thread_title.empty() ? root.text : post.thread_title, longest_title);
  return title.empty() ? root.id : title;
}

/// A topic whose id is lost cannot be found, so it is asked for only once: after a crash the thread stays a chain.
Task<Done> make_topic(Api& api, std::string chat, Spot thread, std::string title, Pace pace) {
  CREWD_CO_TRY(api.check_room(chat, pace));
  CREWD_CO_TRY(stored(co_await api.directory.note_topic(thread, 0)));
  Json arguments = in_chat(chat);
  arguments["name"] = title;
  const Answer made = co_await api.call("createForumTopic", std::move(arguments));
  if (made) co_return stored(co_await api.directory.note_topic(thread, integer_at(*made, "message_thread_id")));
  if (made.error().kind == FaultKind::transient) {
    co_await api.directory.note_topic(thread, std::nullopt);
    co_return std::unexpected(made.error());
  }
  if (!says(made.error(), "not a forum")) {
    log::warn("[{}] a task in {} gets replies in place of a topic: {}", api.account, chat, made.error().message);
  }
  co_return Done();
}

/// The person is looking at their question, so the way to the topic goes under that. Without it they would
/// not find the answer, so it is sent until it is confirmed or found.
Task<Done> link_to_topic(Api& api, Ledger& ledger, std::string chat, Spot thread, std::string title) {
  const std::string url = link_to({chat}, api.directory.topic_of(thread).value_or(0));
  const std::string key = "link " + url;
  Json arguments = in_chat(chat);
  arguments["text"] = "→ " + html_link(url, title);
  arguments["parse_mode"] = "HTML";
  arguments["disable_notification"] = true;
  arguments["link_preview_options"]["is_disabled"] = true;
  arguments["reply_parameters"]["message_id"] = message_number({chat}, thread.thread, api.me().id);
  Ledger::Send entry{.chat = chat,
                     .key = key,
                     .spot = thread,
                     .words = Ledger::words_in(text_at(arguments, "text")),
                     .after = ledger.latest_in({api.account, thread.conversation, thread.thread})};
  const auto sent =
      co_await ledger.send(std::move(entry), Pace::at_once, [&] { return api.call("sendMessage", arguments); });
  if (!sent && !sent.error().permanent()) co_return std::unexpected(sent.error());
  co_return stored(co_await api.directory.note_link(thread));
}

}  // namespace

Destination destination_of(const Api& api, const chat::Address& to, const std::string& quotes) {
  Destination where{.place = api.directory.current_place(to.conversation)};
  const auto number = [&](const std::string& id) { return message_number(where.place, id, api.me().id); };
  where.reply_to = number(quotes);
  if (const auto colon = to.thread.find(':'); colon != std::string::npos && where.place.is_private()) {
    where.place.topic = to_integer(to.thread.substr(colon + 1)).value_or(0);
  } else if (const auto topic = to.thread.empty() ? 0 : api.directory.topic_of({to.conversation, to.thread});
             topic > 0) {
    where = {{where.place.chat, *topic}, quotes == to.thread ? 0 : where.reply_to, true};
  } else if (!to.thread.empty() && where.reply_to == 0) {
    where.reply_to = number(api.services.history.last_from_person(to));
    if (where.reply_to == 0) where.reply_to = number(to.thread);
  }
  return where;
}

Task<Done> open_thread(Api& api, Ledger& ledger, const chat::Post& post, Pace pace) {
  const Place place = api.directory.current_place(post.to.conversation);
  const Spot thread{post.to.conversation, post.to.thread};
  const Ledger::Seen* seen = ledger.seen(place.chat);
  if (thread.thread.empty() || !place.is_supergroup() || place.topic > general_topic ||
      (seen != nullptr && !seen->is_forum)) {
    co_return Done();
  }
  Locks::Ticket ticket(opening_threads(), thread.conversation + " " + thread.thread);
  co_await ticket.wait();
  const auto root = api.services.history.find(thread.conversation, thread.thread);
  // A command and its reply are no task.
  if (!root || (root->hidden && root->author == chat::Author::person)) co_return Done();
  if (!api.directory.topic_of(thread)) {
    CREWD_CO_TRY(co_await make_topic(api, place.chat, thread, title_of(post, *root), pace));
  }
  if (!api.directory.owes_link(thread)) co_return Done();
  co_return co_await link_to_topic(api, ledger, place.chat, thread, title_of(post, *root));
}

}  // namespace crewd::telegram
