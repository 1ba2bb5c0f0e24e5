#include "messenger.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/net/digest.hpp"
#include "crewd/platform/markdown.hpp"

#include "files.hpp"
#include "ids.hpp"
#include "reactions.hpp"
#include "settings.hpp"

namespace crewd::feishu {
namespace {

/// A post is known in history only by its words, so a wide margin could mistake an earlier one for it.
constexpr Duration clock_margin = 5s;
constexpr Duration successor_life = 30 * 24h;

platform::Limit limit_in(const chat::Address& where, Pace pace) {
  // Every preview is a call from the tenant's quota.
  if (pace == Pace::optional) return {.bucket = "previews in " + where.conversation, .rate = {40, 1min}};
  return {.bucket = "posts in " + where.conversation, .rate = {5, 1s}};
}

std::string successor_key(const std::string& id) { return "successor of " + id; }

template <class T>
bool failed_for(const Result<T, Fault>& result, Cause cause) {
  return !result && cause_of(result.error()) == cause;
}

}  // namespace

Messenger::Messenger(const platform::Services& services, std::shared_ptr<Api> api, std::shared_ptr<Directory> directory,
                     std::shared_ptr<Archive> archive)
    : clock_(services.clock),
      history_(services.history),
      api_(std::move(api)),
      directory_(std::move(directory)),
      archive_(std::move(archive)),
      state_(services.writer, prefixed(api_->app_id())) {}

std::vector<std::string> Messenger::split(std::string_view markdown) const {
  const std::size_t limit = std::min(directory_->settings()->chunk_limit, longest_part);
  return platform::split_text(markdown, {.limit = limit - std::min(limit / 2, platform::name_room), .utf16 = true});
}

/// Empty for a person with whom no DM is known yet.
std::string Messenger::chat_of(const chat::Address& where) const {
  const std::string id = unprefixed(where.conversation);
  return is_id(id, "ou_") ? directory_->direct_with(id) : id;
}

Task<Done> Messenger::prepare(chat::Post& post, Pace /*pace*/) {
  if (const std::string chat = chat_of(post.to); !chat.empty()) post.to.conversation = prefixed(chat);
  // A click has no message to reply to.
  if (!is_id(post.to.thread, "om_")) post.to.thread.clear();
  if (!is_id(post.quotes, "om_")) post.quotes.clear();
  if (post.to.thread.empty() || history_.find(post.to.conversation, post.to.thread)) co_return Done();

  // A reply goes wherever its message is, and an agent can name any message.
  const auto root = co_await archive_->message(post.to.thread);
  if (!root && !root.error().permanent()) co_return std::unexpected(root.error());
  if (!root || prefixed(root->chat) == post.to.conversation) co_return Done();
  co_return fail_for_good("{} is in another chat", post.to.thread);
}

/// Only a card has buttons and tables, and only a card can be edited as often as a preview is.
Form Messenger::form_for(const chat::Post& post) const {
  const Render render = settings_of(*directory_->settings()).render;
  const bool needs_card = !post.buttons.empty() || post.key == post.draft;
  const bool wants_card = render == Render::card || (render == Render::automatic && has_table(post.text));
  return needs_card || wants_card ? Form::card : Form::post;
}

Body Messenger::body_of(const chat::Post& post, Form form) const {
  return compose(post, form, [this](std::string_view id) { return directory_->describe(id); });
}

Task<Messenger::Sent> Messenger::send(chat::Post post, Pace pace) {
  if (post.file_name.empty()) co_return co_await send_words(post, form_for(post), pace);
  co_return co_await send_file(std::move(post), pace);
}

Task<Messenger::Sent> Messenger::send_words(const chat::Post& post, Form form, Pace pace) {
  for (;; form = plainer(form)) {
    Sent sent = co_await send_body(post, body_of(post, form), pace);
    if (!failed_for(sent, Cause::content) || form == Form::text) co_return sent;
    log::info("[feishu] [{}] sending a plainer message: {}", directory_->account(), sent.error().message);
  }
}

/// A file has no caption, so its words go first, in a message of their own.
Task<Messenger::Sent> Messenger::send_file(chat::Post post, Pace pace) {
  CREWD_CO_TRY(const Body& file, co_await upload(*api_, post.file_name, post.file_content));
  if (!post.text.empty()) {
    CREWD_CO_TRY(co_await send_words(post, form_for(post), pace));
  }
  post.key += " file";
  co_return co_await send_body(post, file, pace);
}

/// Feishu does not say how it answers a uuid that it has seen. If that is not with the first id, history has it.
Task<Messenger::Sent> Messenger::send_body(const chat::Post& post, const Body& body, Pace pace) {
  const Answer answer = co_await place(post, body, pace);
  const Item item = answer ? item_from_history(*answer) : Item();
  if (!item.id.empty()) {
    keep(shown_, item.id, {body.type == "interactive", item.sent_at});
    archive_->learn(item.root.empty() ? item.id : item.root, item.thread);
    if (chat_of(post.to).empty()) co_await directory_->note_direct({.id = unprefixed(post.to.conversation)}, item.chat);
    co_return item.id;
  }
  if (!answer && !(post.uncertain && answer.error().permanent())) co_return std::unexpected(answer.error());
  const Sent found = co_await find(post, body, pace);
  if (found ? !found->empty() : !found.error().permanent()) co_return found;
  co_return answer ? Sent() : std::unexpected(answer.error());
}

/// A thread is always entered by a reply: in a group of topics, a plain message would begin a new one.
Task<Answer> Messenger::place(const chat::Post& post, const Body& body, Pace pace) {
  const std::string& root = post.to.thread;
  Call call{.method = "POST", .limit = limit_in(post.to, pace), .pace = pace, .creates = true};
  call.body = {{"msg_type", body.type}, {"content", body.content}, {"uuid", net::sha256(post.key).substr(0, 40)}};
  if (root.empty() && post.quotes.empty()) {
    const std::string id = unprefixed(post.to.conversation);
    call.path = "im/v1/messages";
    call.query = {{"receive_id_type", is_id(id, "ou_") ? "open_id" : "chat_id"}};
    call.body["receive_id"] = id;
    co_return co_await api_->call(std::move(call));
  }
  call.path = message_path(root.empty() ? post.quotes : root, "/reply");
  call.body["reply_in_thread"] = !root.empty();
  Answer answer = co_await api_->call(call);
  if (!failed_for(answer, Cause::gone) || root.empty()) co_return answer;

  // A thread outlives its root for as long as somebody's reply stands in it.
  const std::string other = history_.last_from_person(post.to);
  if (other.empty() || other == root) co_return answer;
  call.path = message_path(other, "/reply");
  co_return co_await api_->call(std::move(call));
}

/// Empty when there is no such message. One that is on record as another post's is passed over.
Task<Messenger::Sent> Messenger::find(const chat::Post& post, const Body& body, Pace pace) {
  std::string found;
  const auto visit = [&](const Item& item) {
    if (item.sent_at < post.since - clock_margin) return false;
    const bool is_ours = item.sender.id == api_->app_id() || item.sender.id == directory_->self().open_id;
    if (!is_ours || item.deleted) return true;
    const auto recorded = history_.find(post.to.conversation, item.id);
    const bool is_same = is_file(body) ? item.type == body.type : !is_file({item.type}) && says_the_same(item, body);
    if (item.content.contains(mark_of(post.key)) || (is_same && (!recorded || recorded->agent.empty()))) {
      found = item.id;
      keep(shown_, item.id, {item.type == "interactive", item.sent_at});
    }
    return found.empty();
  };
  const std::string chat = chat_of(post.to);
  if (chat.empty()) co_return "";
  CREWD_CO_TRY(co_await (post.to.thread.empty() ? archive_->top_level(chat, pace, visit)
                                                : archive_->replies(post.to.thread, pace, visit)));
  co_return found;
}

Task<Result<std::optional<platform::Traces>, Fault>> Messenger::search(chat::Post post, Pace pace) {
  // Files are told apart only by downloading them, and a repeat is better than a loss.
  if (!post.file_name.empty() || chat_of(post.to).empty()) co_return std::nullopt;
  const Sent found = co_await find(post, body_of(post, form_for(post)), pace);
  if (found) co_return platform::Traces{.post = *found};
  if (found.error().permanent()) co_return std::nullopt;
  co_return std::unexpected(found.error());
}

Task<Done> Messenger::edit(chat::Post post, std::string id, Pace pace) {
  const std::string successor = state_.get(successor_key(id));
  const std::string shown = successor.empty() ? id : successor;
  if (!shown_.contains(shown)) {
    CREWD_CO_TRY(const Item& item, co_await archive_->message(shown, pace));
    keep(shown_, shown, {item.type == "interactive", item.sent_at});
  }
  const bool is_on_card = shown_.at(shown).is_card;
  if (is_on_card || post.buttons.empty()) {
    Done changed = co_await change(post, shown, is_on_card ? Form::card : Form::post, pace);
    if (!failed_for(changed, Cause::uneditable) || pace == Pace::optional) co_return changed;
  }
  co_return co_await succeed(std::move(post), std::move(id), shown);
}

Task<Done> Messenger::change(const chat::Post& post, const std::string& id, Form form, Pace pace) {
  const Body body = body_of(post, form);
  Call call{.method = is_card(form) ? "PATCH" : "PUT", .path = message_path(id), .limit = limit_in(post.to, pace)};
  call.pace = pace;
  call.body["content"] = body.content;
  if (!is_card(form)) call.body["msg_type"] = body.type;
  const Answer answer = co_await api_->call(std::move(call));
  if (form == Form::card && failed_for(answer, Cause::content))
    co_return co_await change(post, id, plainer(form), pace);
  co_return answer ? Done() : std::unexpected(answer.error());
}

/// A post takes 20 edits and no buttons, and a card none after 14 days. A new card then takes its place.
Task<Done> Messenger::succeed(chat::Post post, std::string original, std::string shown) {
  post.key = successor_key(shown);
  CREWD_CO_TRY(const std::string& card, co_await send_words(post, Form::card, Pace::at_once));
  std::ignore = co_await state_.set(successor_key(original), card, successor_life);
  // At the top level it may be the root of a thread, and stays.
  if (!post.to.thread.empty()) std::ignore = co_await api_->call({.method = "DELETE", .path = message_path(shown)});
  co_return Done();
}

Task<Done> Messenger::remove(chat::Address where, std::string id) {
  const std::string successor = state_.get(successor_key(id));
  const Answer answer = co_await api_->call(
      {.method = "DELETE", .path = message_path(successor.empty() ? id : successor), .limit = limit_in(where, {})});
  co_return answer || failed_for(answer, Cause::gone) ? Done() : std::unexpected(answer.error());
}

chat::Posted Messenger::posted(const chat::Post& post, std::string id) const {
  const auto known = shown_.find(id);
  const Time at = known == shown_.end() || known->second.at == Time() ? clock_.now() : known->second.at;
  const std::string chat = chat_of(post.to);
  return {chat.empty() ? post.to.conversation : prefixed(chat), std::move(id), at.time_since_epoch().count()};
}

std::unique_ptr<platform::WorkSign> Messenger::sign_for(const chat::Work& work) {
  if (!is_id(work.message, "om_") || !settings_of(*directory_->settings()).typing) return nullptr;
  return typing_sign(api_, work);
}

}  // namespace crewd::feishu
