#include "messenger.hpp"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"

#include "activity.hpp"
#include "compose.hpp"
#include "files.hpp"
#include "history.hpp"
#include "metadata.hpp"
#include "references.hpp"
#include "timestamp.hpp"

namespace crewd::slack {
namespace {

/// How far our clock may be ahead of Slack's.
constexpr Duration clock_skew = 10min;
/// An upload is known only by its name and size, so a wide margin could mistake an earlier one for it.
constexpr Duration upload_skew = 5s;
constexpr Duration identity_wait = 2s;
/// What is forgotten beyond this is looked up again.
constexpr std::size_t max_remembered = 1000;

bool is_preview(const chat::Post& post) { return !post.draft.empty() && post.key == post.draft; }

/// A changed message keeps its own key, by which its first delivery may yet be checked.
std::string metadata_of(const chat::Post& post) {
  if (post.replaces.empty()) return metadata_with(is_preview(post) ? preview_mark : post_mark, post.key);
  return post.replaced_key.empty() ? "" : metadata_with(post_mark, post.replaced_key, post.key);
}

bool is_copy_of(const Json& message, const chat::Post& post) {
  if (post.file_name.empty()) return !post.key.empty() && mark_on(message, post_mark) == post.key;
  return time_of(text_at(message, "ts")) >= post.since - upload_skew &&
         std::ranges::any_of(array_at(message, "files"), [&](const Json& file) {
           return (text_at(file, "title") == post.file_name || text_at(file, "name") == post.file_name) &&
                  std::cmp_equal(integer_at(file, "size"), post.file_content.size());
         });
}

bool is_said_by(const Json& message, const chat::Identity& bot) {
  return bot.user_id.empty() || text_at(message, "user") == bot.user_id || text_at(message, "bot_id") == bot.bot_id;
}

}  // namespace

std::vector<std::string> Messenger::split(std::string_view markdown) const {
  return message_parts(markdown, api_->settings()->chunk_limit);
}

chat::Posted Messenger::posted(const chat::Post& post, std::string id) const {
  const auto direct = direct_channels_.find(post.to.conversation);
  const std::int64_t ordinal = ordinal_of(id).value_or(0);
  return {direct == direct_channels_.end() ? post.to.conversation : direct->second, std::move(id), ordinal};
}

std::unique_ptr<platform::WorkSign> Messenger::sign_for(const chat::Work& work) { return work_sign(api_, work); }

/// Only chat.postMessage takes a user's id for a channel, so that is the last resort.
Task<Done> Messenger::prepare(chat::Post& post, Pace /*pace*/) {
  co_await api_->identified(identity_wait);  // With the identity come the scopes.
  chat::Address& to = post.to;
  if (!is_ts(to.thread)) to.thread.clear();  // A slash command has no message to reply under.
  if (!is_user_id(to.conversation)) co_return Done();
  if (const auto known = direct_channels_.find(to.conversation); known != direct_channels_.end()) {
    to.conversation = known->second;
  } else if (api_->allows("im:write")) {
    const Answer opened = co_await api_->call("conversations.open", {{"users", to.conversation}});
    if (!opened && !opened.error().permanent()) co_return std::unexpected(opened.error());
    if (opened) to.conversation = remember_direct(to.conversation, text_at(member(*opened, "channel"), "id"));
  }
  co_return Done();
}

std::string Messenger::remember_direct(const std::string& user, const std::string& channel) {
  if (channel.empty()) return user;
  if (direct_channels_.size() >= max_remembered) direct_channels_.erase(direct_channels_.begin());
  return direct_channels_[user] = channel;
}

Task<Result<std::optional<platform::Traces>, Fault>> Messenger::search(chat::Post post, Pace pace) {
  platform::Traces traces;
  const auto visit = [&](const Json& message) {
    if (!is_said_by(message, api_->identity())) return true;
    const std::string& ts = text_at(message, "ts");
    if (is_copy_of(message, post)) traces.post = ts;
    if (!post.draft.empty() && mark_on(message, preview_mark) == post.draft) traces.previews.insert(ts);
    return traces.post.empty() || !post.draft.empty();
  };
  const Time since = post.since - clock_skew;
  auto scanned = co_await scan(*api_, post.to.conversation, post.to.thread, since, pace, visit);
  if (!scanned && scanned.error().code == "thread_not_found") {
    // A reply to a deleted message lands at the top level.
    scanned = co_await scan(*api_, post.to.conversation, "", since, pace, visit);
  }
  if (!scanned && !scanned.error().permanent()) co_return std::unexpected(std::move(scanned.error()));
  if (!scanned) {
    log::warn("[slack] [{}] cannot check {} for an earlier copy, so a post may show twice: {}", api_->account(),
              post.to.conversation, scanned.error().message);
  }
  co_return traces;
}

bool Messenger::as_persona(const chat::Post& post) const {
  return !post.persona.name.empty() && api_->allows("chat:write.customize");
}

/// Where Slack refuses the persona or the buttons, the words go out without them.
Task<Messenger::Sent> Messenger::send(chat::Post post, Pace pace) {
  if (!post.file_name.empty()) {
    CREWD_CO_TRY(co_await upload_file(*api_, post, signed_text(post, false)));
    co_return "";
  }
  const auto settings = api_->settings();
  for (bool persona = as_persona(post);;) {
    net::Fields fields = content_fields(post, persona);
    fields.emplace_back("metadata", metadata_of(post));
    fields.emplace_back("unfurl_links", settings->unfurl_links ? "true" : "false");
    fields.emplace_back("unfurl_media", settings->unfurl_media ? "true" : "false");
    if (!post.to.thread.empty()) fields.emplace_back("thread_ts", post.to.thread);
    if (persona) std::ranges::move(persona_fields(post.persona), std::back_inserter(fields));

    Answer answer = co_await api_->call("chat.postMessage", std::move(fields), pace);
    if (answer) {
      if (is_user_id(post.to.conversation)) remember_direct(post.to.conversation, text_at(*answer, "channel"));
      co_return text_at(*answer, "ts");
    }
    const std::string& code = answer.error().code;
    if (persona && (code == "missing_scope" || code == "invalid_arguments")) {
      persona = false;
    } else if (!post.buttons.empty() && code.contains("blocks")) {
      post.buttons.clear();
    } else {
      co_return std::unexpected(std::move(answer.error()));
    }
  }
}

Task<Done> Messenger::edit(chat::Post post, std::string id, Pace pace) {
  net::Fields fields = content_fields(post, as_persona(post));
  fields.emplace_back("ts", std::move(id));
  fields.emplace_back("parse", "none");  // As for a new post; the default differs here.
  if (post.buttons.empty()) fields.emplace_back("blocks", "[]");
  std::string metadata = is_preview(post) ? "" : metadata_of(post);
  if (!metadata.empty()) fields.emplace_back("metadata", std::move(metadata));
  CREWD_CO_TRY(co_await api_->call("chat.update", std::move(fields), pace));
  co_return Done();
}

Task<Done> Messenger::remove(chat::Address where, std::string id) {
  Answer answer = co_await api_->call("chat.delete", {{"channel", where.conversation}, {"ts", id}});
  if (!answer && answer.error().code != "message_not_found") co_return std::unexpected(std::move(answer.error()));
  co_return Done();
}

}  // namespace crewd::slack
