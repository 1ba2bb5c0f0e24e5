#include "messenger.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"

#include "compose.hpp"
#include "history.hpp"
#include "ids.hpp"
#include "messages.hpp"
#include "settings.hpp"
#include "signs.hpp"

namespace crewd::discord {
namespace {

/// How far our clock may be ahead of Discord's. A post is known only by its words, so a wide margin could mistake an
/// earlier one for it.
constexpr Duration clock_skew = 5s;
constexpr std::size_t most_made_remembered = 200;
/// A day. A message opens an archived thread again.
constexpr int usual_archive_minutes = 1440;

std::string channel_for(const chat::Post& post) {
  return post.to.thread.empty() ? bare(post.to.conversation) : post.to.thread;
}

int archive_minutes(const config::Account& account, const Place& channel) {
  const auto& by_key = settings_of(account).archive_after;
  // The wildcard's slug is empty.
  for (const std::string& key : {prefixed(channel.id), slug_of(channel.name), std::string()}) {
    if (by_key.contains(key)) return by_key.at(key);
  }
  return usual_archive_minutes;
}

}  // namespace

std::vector<std::string> Messenger::split(std::string_view markdown) const {
  return message_parts(markdown, *directory_->settings());
}

chat::Posted Messenger::posted(const chat::Post& post, std::string id) const {
  const std::int64_t ordinal = number_of(id);
  return {post.to.conversation, std::move(id), ordinal};
}

std::unique_ptr<platform::WorkSign> Messenger::sign_for(const chat::Work& work) {
  return typing_sign(directory_, work);
}

Task<Done> Messenger::prepare(chat::Post& post, Pace pace) {
  CREWD_CO_TRY(const Place channel, co_await directory_->destination(bare(post.to.conversation)));
  if (channel.has_threads() && is_snowflake(post.to.thread)) {
    co_return directory_->known(post.to.thread) != nullptr ? Done() : co_await open_thread(channel, post, pace);
  }
  if (channel.has_threads()) {
    post.to.thread.clear();
    co_return Done();
  }
  CREWD_CO_TRY(const Whereabouts where, co_await directory_->locate(channel.id));
  post.to.conversation = where.conversation.id;
  post.to.thread = where.thread;
  co_return Done();
}

/// A thread has the id of its root. Where there can be none, the post goes to the channel as a reply to the root.
Task<Done> Messenger::open_thread(const Place& channel, chat::Post& post, Pace pace) {
  const std::string root = post.to.thread;
  Call open{.method = "POST", .path = fmt::format("channels/{}/messages/{}/threads", channel.id, root), .pace = pace};
  open.body = {{"name", thread_name(post.thread_title)},
               {"auto_archive_duration", archive_minutes(*directory_->settings(), channel)}};
  std::string refusal = "the forum has no such post";
  if (channel.kind != Place::Kind::forum) {
    const Answer opened = co_await directory_->api.call(std::move(open));
    if (opened || opened.error().code == code::thread_exists) {
      directory_->learn(Place{.id = root, .kind = Place::Kind::thread, .guild = channel.guild, .parent = channel.id});
      co_return Done();
    }
    if (!opened.error().permanent()) co_return std::unexpected(opened.error());
    refusal = opened.error().message;
  }
  // A thread can be there without a root, and be written in by a bot that may not open one.
  const auto there = co_await directory_->place(root);
  if (there) co_return Done();
  if (!there.error().permanent()) co_return std::unexpected(there.error());
  log::warn("[{}] no thread can be opened in #{}, so the post goes to the channel: {}", directory_->account,
            channel.name, refusal);
  post.quotes = std::exchange(post.to.thread, {});
  co_return Done();
}

bool Messenger::is_forum_post(const chat::Post& post) const {
  const Place* channel = directory_->known(channel_for(post));
  return channel != nullptr && channel->kind == Place::Kind::forum;
}

Task<Messenger::Sent> Messenger::send(chat::Post post, Pace pace) {
  Sent sent = co_await send_new(post, pace);
  if (!sent && sent.error().code == code::unknown_channel && !post.to.thread.empty()) {
    // The thread was deleted unheard. The next attempt finds another place.
    directory_->forget_place(post.to.thread);
    sent.error().kind = FaultKind::transient;
  }
  co_return sent;
}

Task<Messenger::Sent> Messenger::send_new(const chat::Post& post, Pace pace) {
  if (is_forum_post(post)) co_return co_await start_forum_post(post, pace);
  const std::string channel = channel_for(post);
  // A webhook has no nonce, so it is used only where the bot's own name would mislead.
  if (post.persona.must_show && can_post_as(post.persona)) {
    CREWD_CO_TRY(const std::string webhook, co_await webhooks_.path_for(channel));
    if (!webhook.empty()) {
      Sent sent = co_await send_by_webhook(post, channel, webhook, pace);
      if (sent || !sent.error().permanent()) co_return sent;
      if (sent.error().code == code::unknown_webhook) webhooks_.lost(channel);
    }
  }
  co_return co_await send_as_bot(post, channel, pace);
}

Task<Messenger::Sent> Messenger::send_as_bot(const chat::Post& post, std::string channel, Pace pace) {
  Call call{.path = fmt::format("channels/{}/messages", channel), .pace = pace};
  call.body = message_body(signed_text(post), post, *directory_->settings());
  call.body["nonce"] = nonce_of(post);
  call.body["enforce_nonce"] = true;
  if (is_snowflake(post.quotes) && post.quotes != post.to.thread) {
    Call reply = call;
    reply.body["message_reference"] = {{"message_id", post.quotes}, {"fail_if_not_exists", false}};
    Sent sent = co_await create(post, std::move(reply));
    if (sent || sent.error().code != code::no_history_to_quote) co_return sent;
  }
  // The earlier attempt may have gone through a webhook.
  if (post.persona.must_show && post.uncertain) co_return co_await send_unless_found(post, std::move(call));
  co_return co_await create(post, std::move(call));
}

std::string Messenger::thread_query(const std::string& channel) const {
  const Place* place = directory_->known(channel);
  return place != nullptr && place->is_thread() ? "&thread_id=" + channel : "";
}

Task<Messenger::Sent> Messenger::send_by_webhook(const chat::Post& post, std::string channel, std::string webhook,
                                                 Pace pace) {
  Call call{.path = fmt::format("{}?wait=true{}", webhook, thread_query(channel)), .pace = pace};
  call.body = message_body(post.text, post, *directory_->settings());
  call.body["username"] = trim(post.persona.name);
  if (!post.persona.avatar_url.empty()) call.body["avatar_url"] = post.persona.avatar_url;
  return send_unless_found(post, std::move(call));
}

Task<Messenger::Sent> Messenger::start_forum_post(const chat::Post& post, Pace pace) {
  const std::string forum = channel_for(post);
  Call call{.path = fmt::format("channels/{}/threads", forum), .pace = pace};
  call.body = {{"name", thread_name(post.text.substr(0, post.text.find('\n')))},
               {"message", message_body(signed_text(post), post, *directory_->settings())}};
  if (const Place* place = directory_->known(forum); place != nullptr && !place->tag.empty()) {
    call.body["applied_tags"] = Json::array({place->tag});
  }
  return send_unless_found(post, std::move(call));
}

Task<Messenger::Sent> Messenger::send_unless_found(const chat::Post& post, Call call) {
  if (post.uncertain || post.key == post.draft) {
    CREWD_CO_TRY(const auto& traces, co_await search(post, call.pace));
    if (traces && !traces->post.empty()) co_return traces->post;
  }
  co_return co_await create(post, std::move(call));
}

Task<Messenger::Sent> Messenger::create(const chat::Post& post, Call call) {
  call.method = "POST";
  call.creates = true;
  call.file_name = post.file_name;
  call.file_content = post.file_content;
  CREWD_CO_TRY(const Json& made, co_await directory_->api.call(std::move(call)));
  if (made_.size() == most_made_remembered) made_.pop_front();
  co_return made_.emplace_back(text_at(made, "id"), post.key).first;
}

Task<Done> Messenger::edit(chat::Post post, std::string id, Pace pace) {
  co_return co_await alter(directory_->channel_of(post.to, id), id, &post, pace);
}

Task<Done> Messenger::remove(chat::Address where, std::string id) {
  const Done done = co_await alter(directory_->channel_of(where, id), id, nullptr, Pace::at_once);
  const bool is_gone =
      !done && (done.error().code == code::unknown_message || done.error().code == code::unknown_channel);
  co_return is_gone ? Done() : done;
}

Task<Done> Messenger::alter(std::string channel, std::string id, const chat::Post* post, Pace pace) {
  const auto attempt = [&](const std::string& webhook) {
    Call call{.method = post != nullptr ? "PATCH" : "DELETE", .pace = pace};
    call.path = webhook.empty()
                    ? fmt::format("channels/{}/messages/{}", channel, id)
                    : fmt::format("{}/messages/{}?with_components=true{}", webhook, id, thread_query(channel));
    if (post != nullptr) {
      call.body = message_body(webhook.empty() ? signed_text(*post) : post->text, *post, *directory_->settings());
    }
    return in_open_thread(channel, std::move(call));
  };
  // Each refusal counts against our address, so the likelier author goes first.
  const bool webhook_first = post != nullptr && post->persona.must_show && can_post_as(post->persona);
  Answer answer = std::unexpected(Fault{.kind = FaultKind::permanent});
  for (const bool by_webhook : {webhook_first, !webhook_first}) {
    CREWD_CO_TRY(const std::string webhook, by_webhook ? co_await webhooks_.path_for(channel) : "");
    if (by_webhook && webhook.empty()) continue;
    answer = co_await attempt(webhook);
    if (answer) co_return Done();
    if (!answer.error().permanent()) break;
  }
  co_return std::unexpected(answer.error());
}

/// A post opens an archived thread by itself, but an edit does not.
Task<Answer> Messenger::in_open_thread(std::string channel, Call call) {
  Answer answer = co_await directory_->api.call(call);
  if (answer || answer.error().code != code::thread_archived) co_return answer;
  Call reopen{.method = "PATCH", .path = "channels/" + channel};
  reopen.body["archived"] = false;
  CREWD_CO_TRY(co_await directory_->api.call(std::move(reopen)));
  co_return co_await directory_->api.call(std::move(call));
}

/// Two posts can have the same words.
bool Messenger::belongs_to_another(const std::string& message, const chat::Post& post) const {
  const auto made = std::ranges::find(made_, message, &decltype(made_)::value_type::first);
  if (made != made_.end()) return made->second != post.key;
  return directory_->services.history.find(post.to.conversation, message).has_value();
}

Task<Result<std::vector<std::string>, Fault>> Messenger::channels_to_search(const chat::Post& post, Pace pace) {
  std::vector<std::string> channels;
  CREWD_CO_TRY(const Place place, co_await directory_->place(channel_for(post)));
  // Without this right, history is empty rather than refused.
  const Rights rights = place.guild.empty() ? ~Rights{0} : (co_await directory_->rights_in(place)).value_or(~Rights{0});
  if ((rights & right::read_history) == 0) {
    co_return fail_for_good("no Read Message History");
  }
  if (place.kind != Place::Kind::forum) co_return std::vector{place.id};
  CREWD_CO_TRY(const Json& open,
               co_await directory_->api.get(fmt::format("guilds/{}/threads/active", place.guild), pace));
  for (const Json& each : array_at(open, "threads")) {
    const Place thread = read_place(each);
    const bool is_ours = thread.parent == place.id && thread.person == directory_->user();
    if (is_ours && time_of(thread.id) >= post.since - clock_skew) channels.push_back(thread.id);
  }
  co_return channels;
}

Task<Result<std::optional<platform::Traces>, Fault>> Messenger::search(chat::Post post, Pace pace) {
  if (directory_->user().empty()) co_return std::unexpected(Fault{.message = "Discord is not connected"});
  const Time since = post.since - clock_skew;
  platform::Traces traces;
  const auto visit = [&](const Json& message) {
    const std::string& id = text_at(message, "id");
    const bool fits =
        time_of(id) >= since && is_speech(message) && is_own(*directory_, message) && shows(message, post);
    if (fits && !belongs_to_another(id, post)) traces.post = id;
    return traces.post.empty();
  };
  const auto channels = co_await channels_to_search(post, pace);
  Done scanned = channels ? Done() : std::unexpected(channels.error());
  for (const std::string& channel : channels.value_or(std::vector<std::string>())) {
    if (scanned && traces.post.empty()) scanned = co_await scan(directory_->api, channel, since, pace, visit);
  }
  if (scanned) co_return traces;
  if (scanned.error().permanent()) co_return std::nullopt;
  co_return std::unexpected(scanned.error());
}

}  // namespace crewd::discord
