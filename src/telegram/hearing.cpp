#include "hearing.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/platform/words.hpp"

#include "buttons.hpp"

namespace crewd::telegram {
namespace {

Time time_at(std::int64_t seconds) { return Time(std::clamp<std::int64_t>(seconds, 0, std::int64_t{1} << 40) * 1s); }

/// Outside a topic, a reply has a `message_thread_id` as well.
std::int64_t topic_in(const wire::Message& message) {
  const bool in_topic = message.is_topic_message || (message.chat.is_forum && message.parent() == nullptr);
  if (in_topic && message.message_thread_id > 0) return message.message_thread_id;
  return message.chat.is_forum ? general_topic : 0;
}

bool is_plain_message(const wire::Update& update) {
  const auto& message = update.message;
  return message && message->parent() == nullptr && message->migrate_to_chat_id == 0 &&
         message->migrate_from_chat_id == 0;
}

Task<> stop_spinner(std::shared_ptr<Api> api, std::string press) {
  Json arguments;
  arguments["callback_query_id"] = press;
  co_await api->call("answerCallbackQuery", std::move(arguments));
}

Task<> remember_person(std::shared_ptr<Api> api, wire::Peer person, std::string chat) {
  co_await api->directory.note_person(std::move(person), std::move(chat));
}

Task<> remember_name(std::shared_ptr<Api> api, chat::Conversation conversation) {
  co_await api->directory.note_name(std::move(conversation));
}

}  // namespace

std::vector<Hearing::Event> Hearing::gather(std::vector<wire::Update> updates) {
  std::vector<Event> events;
  std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> latest;  // By chat and sender.
  for (wire::Update& update : updates) {
    if (update.message) {
      const auto [known, is_first] = latest.try_emplace({update.message->chat.id, update.message->sender().id});
      Event* before = is_first ? nullptr : &events[known->second];
      if (before != nullptr &&
          goes_on_with(before->continued.empty() ? *before->update.message : before->continued.back(),
                       *update.message)) {
        before->continued.push_back(std::move(*update.message));
        continue;
      }
      known->second = events.size();
    }
    events.push_back({.update = std::move(update)});
  }
  return events;
}

/// Plain messages share a commit. Anything else may refer to an earlier one, so it goes alone.
Task<Result<>> Hearing::take(std::vector<wire::Update> updates) {
  const auto outcome = std::make_shared<Result<>>();
  std::vector<Job> jobs;
  std::vector<Event> events = gather(std::move(updates));
  for (const Event& event : events) {
    if (const auto& message = event.update.message) ledger_->heard(*message);
    if (const auto& press = event.update.callback_query) {
      api_->services.scope.spawn("telegram press", stop_spinner(api_, press->id));
    }
  }
  co_await let_posts_settle(events);
  for (std::size_t next = 0; next < events.size() && *outcome; jobs.clear()) {
    const bool together = is_plain_message(events[next].update);
    do {
      jobs.push_back(api_->services.scope.spawn("telegram update",
                                                handle(shared_from_this(), std::move(events[next++]), outcome)));
    } while (together && next < events.size() && is_plain_message(events[next].update));
    for (const Job& job : jobs) co_await job.join();
  }
  co_return *outcome;
}

/// The answer to a post can arrive before that post is on record, and must not be taken ahead of it.
Task<> Hearing::let_posts_settle(const std::vector<Event>& events) {
  std::set<std::int64_t> chats;
  bool answers_us = false;
  for (const Event& event : events) {
    const auto& press = event.update.callback_query;
    const wire::Message* message = press ? &press->message : event.update.message ? &*event.update.message : nullptr;
    if (message == nullptr) continue;
    chats.insert(message->chat.id);
    answers_us |= press || (message->parent() != nullptr && message->parent()->from.id == api_->me().id);
  }
  for (const std::int64_t chat : chats) co_await ledger_->pause_for_send(std::to_string(chat));
  if (answers_us) co_await api_->services.writer.try_commit([](store::Transaction& /*tx*/) {});
}

/// An update that throws is logged and passed over, or it would hold back all that follow.
Task<> Hearing::handle(std::shared_ptr<Hearing> self, Event event, std::shared_ptr<Result<>> outcome) {
  if (auto heard = co_await self->hear(event); !heard) *outcome = std::move(heard);
}

Task<Result<>> Hearing::hear(const Event& event) {
  const wire::Update& update = event.update;
  if (update.callback_query) co_return co_await hear_press(*update.callback_query);
  if (const auto& change = update.chat_member ? update.chat_member : update.my_chat_member) {
    learn_member(change->new_chat_member.user, change->chat);
    co_return Result<>();
  }
  const auto& first = update.message ? update.message : update.edited_message;
  if (!first || first->chat.id == 0) co_return Result<>();

  std::vector<const wire::Content*> pieces{&*first};
  for (const wire::Message& piece : event.continued) pieces.push_back(&piece);
  Said said = read(pieces);
  if (said.text.empty() && said.files.empty()) co_return co_await hear_notice(*first);

  api_->services.scope.spawn("telegram name", remember_person(api_, first->sender(), std::to_string(first->chat.id)));
  chat::Message message = envelope(*first, first->sender(), spot_of(*first));
  api_->services.scope.spawn("telegram name", remember_name(api_, message.conversation));
  message.text = std::move(said.text);
  message.mentions = std::move(said.mentions);
  message.files = std::move(said.files);
  add_quotation(*first, message);
  if (update.message) co_return co_await api_->services.listener.receive(std::move(message));
  // A live location is edited for as long as its sender moves.
  if (first->location) co_return Result<>();
  message.edited_at = time_at(std::max(first->edit_date, first->date));
  std::vector<std::string> mentioned = message.mentions;
  if (const auto before = api_->services.history.find(message.conversation.id, message.id); before && !before->hidden) {
    mentioned = chat::mentions_in(before->text);
  }
  co_return co_await api_->services.listener.edited(std::move(message), std::move(mentioned));
}

Task<Result<>> Hearing::hear_press(const wire::Press& press) {
  const wire::Message& card = press.message;
  if (card.chat.id == 0) co_return Result<>();
  const auto posted =
      api_->directory.spot_of_post(conversation_id({std::to_string(card.chat.id)}, api_->me().id), id_of(card));
  chat::Message message = envelope(card, press.from, posted ? *posted : spot_of(card));
  message.id = "press-" + press.id;
  message.sent_at = api_->services.clock.now();
  message.text = command_of(api_->state(), press.data);
  co_return co_await api_->services.listener.pressed(std::move(message));
}

Task<Result<>> Hearing::hear_notice(const wire::Message& notice) {
  for (const wire::Peer& person : notice.new_chat_members) learn_member(person, notice.chat);
  if (notice.left_chat_member) learn_member(*notice.left_chat_member, notice.chat);
  if (notice.migrate_to_chat_id == 0 && notice.migrate_from_chat_id == 0) co_return Result<>();
  const bool is_old = notice.migrate_to_chat_id != 0;
  const std::string from = std::to_string(is_old ? notice.chat.id : notice.migrate_from_chat_id);
  const std::string to = std::to_string(is_old ? notice.migrate_to_chat_id : notice.chat.id);
  if (api_->directory.former_id(to) == from) co_return Result<>();
  log::warn("[{}] the group {} is now the supergroup {}. crewd follows it; put the new id in the config.",
            api_->account, from, to);
  co_return co_await api_->directory.note_move(from, to);
}

void Hearing::learn_member(const wire::Peer& person, const wire::Peer& chat) {
  api_->services.scope.spawn("telegram name", remember_person(api_, person, std::to_string(chat.id)));
  if (const auto& changed = api_->services.channels.audiences_changed) changed();
}

/// A group that has moved keeps its old id, and so its rules and sessions, for as long as the config uses that.
Place Hearing::place_named(const wire::Peer& chat) const {
  Place place{std::to_string(chat.id)};
  const Place former{place.is_supergroup() ? api_->directory.former_id(place.chat) : ""};
  if (former.chat.empty()) return place;
  const auto config = api_->services.config.get();
  const auto is_named = [&](const Place& group) {
    const std::string id = conversation_id(group, 0);
    return api_->settings()->channels_by_id.contains(id) ||
           std::ranges::find(config->bindings, id, &config::Binding::peer) != config->bindings.end();
  };
  return is_named(former) && !is_named(place) ? former : place;
}

Spot Hearing::spot_of(const wire::Message& message) const {
  Place place = place_named(message.chat);
  place.topic = topic_in(message);
  Spot spot{.conversation = conversation_id(place, api_->me().id)};
  if (place.is_private()) {
    const bool in_topic = message.message_thread_id > 0 && (message.is_topic_message || api_->me().has_topics_enabled);
    if (in_topic) return {spot.conversation, fmt::format("{}:{}", place.chat, message.message_thread_id)};
  } else if (auto task = api_->directory.thread_in({std::to_string(message.chat.id), place.topic})) {
    return *task;
  }
  // An edit, or a message that comes again, stays where it was first put.
  if (const auto known = api_->services.history.find(spot.conversation, id_of(message))) {
    return {spot.conversation, known->root == known->id ? "" : known->root};
  }
  return message.parent() == nullptr ? spot : spot_of_reply(spot, *message.parent());
}

/// A reply joins the thread that its parent is in or has begun. It begins one only where every task gets one.
Spot Hearing::spot_of_reply(Spot spot, const wire::Content& parent) const {
  const std::string id = id_of(parent);
  const auto posted =
      api_->directory.spot_of_post(conversation_id({std::to_string(parent.chat.id)}, api_->me().id), id);
  if (posted && !posted->thread.empty()) return *posted;
  const std::string& conversation = posted ? posted->conversation : spot.conversation;
  const auto known = api_->services.history.find(conversation, id);
  if (!known) return spot;
  const bool threaded =
      parent.chat.id < 0 && api_->settings()->rules_for({.id = conversation}).reply_to != config::ReplyTo::off;
  const bool joins = known->root != known->id || threaded || api_->services.history.count_replies(*known) > 0;
  return joins ? Spot{conversation, known->root} : spot;
}

std::string Hearing::id_of(const wire::Content& message) const {
  return message_id_in({std::to_string(message.chat.id)}, message.message_id, api_->me().id);
}

chat::Message Hearing::envelope(const wire::Message& message, const wire::Peer& sender, Spot spot) const {
  const bool direct = message.chat.id > 0;
  const auto& notice = message.reply_to_message;
  std::string name = place_of(spot.conversation).topic > general_topic ? "" : message.chat.title;
  if (name.empty() && notice && notice->forum_topic_created) name = notice->forum_topic_created->name;
  const std::string id = user_id(sender.id);
  return {
      .account = api_->account,
      .conversation = {std::move(spot.conversation), lower(name), direct ? chat::Kind::direct : chat::Kind::channel},
      .id = id_of(message),
      .ordinal = ordinal_in({std::to_string(message.chat.id)}, message.message_id, message.date),
      .thread = std::move(spot.thread),
      .sent_at = time_at(message.date),
      .sender = {.id = id, .bot_id = sender.is_bot ? id : "", .name = sender.name()},
      .from_gateway = sender.is_bot && api_->directory.our_bot(sender.username) == id};
}

/// In a thread the agent has what was said before, and needs only a part that the person picked out. A command, and
/// the answer to a card, must stay as they were typed.
void Hearing::add_quotation(const wire::Message& reply, chat::Message& message) const {
  const wire::Content* parent = reply.parent();
  if (parent == nullptr) return;
  message.replies_to = user_id(parent->sender().id);
  const bool is_ours = parent->sender().id == api_->me().id;
  const auto known = api_->services.history.find(message.conversation.id, id_of(*parent));
  const bool may_be_shown =
      api_->settings()->context_from_anyone || is_ours || parent->sender().id == reply.sender().id;
  if (!may_be_shown || platform::looks_like_command(message.text) || (known && !known->buttons.empty())) return;

  Said before = read(std::array{parent});
  if (reply.quote) before.text = reply.quote->text;
  const bool is_in_context = !message.thread.empty() && (is_ours || known);
  if (!before.text.empty() && (reply.quote || !is_in_context))
    message.text += quotation(parent->sender().name(), before.text);
  if (!is_ours) std::ranges::move(before.files, std::back_inserter(message.files));
}

Said Hearing::read(std::span<const wire::Content* const> pieces) const {
  return said_in(pieces, [this](std::string_view username) { return api_->directory.our_bot(username); });
}

}  // namespace crewd::telegram
