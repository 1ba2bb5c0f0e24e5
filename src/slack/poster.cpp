#include "poster.hpp"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"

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

template <class Map>
void make_room(Map& map) {
  if (map.size() >= max_remembered) map.erase(map.begin());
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

Task<Result<chat::Posted, chat::Fault>> Poster::deliver(chat::Post post) {
  co_await api_->identified(identity_wait);  // With the identity come the scopes.
  Posted posted = co_await attempt(post);
  if (posted || posted.error().permanent()) drafts_.erase(post.draft);
  if (posted) {
    const auto direct = direct_channels_.find(post.to.conversation);
    co_return chat::Posted{direct == direct_channels_.end() ? post.to.conversation : direct->second, *posted,
                           ordinal_of(*posted).value_or(0)};
  }
  chat::Fault fault = std::move(posted.error().fault);
  if (post.uncertain && fault.kind == FaultKind::transient) fault.kind = FaultKind::uncertain;
  co_return std::unexpected(std::move(fault));
}

Task<Poster::Posted> Poster::attempt(chat::Post& post) {
  CREWD_CO_TRY(co_await address(post.to));
  if (!post.replaces.empty()) co_return co_await change(post);

  CREWD_CO_TRY(auto&& traces, co_await traces_of(post));
  const Posted posted = traces.post.empty() ? co_await publish(post, traces) : Posted(traces.post);
  if (!posted) co_return posted;

  post.uncertain = true;  // The post is out: any further attempt has to find it.
  traces.previews.erase(*posted);
  for (const std::string& preview : traces.previews) {
    auto removed = co_await remove(post.to.conversation, preview);
    if (removed) continue;
    if (!removed.error().permanent()) co_return std::unexpected(std::move(removed.error()));
    log::warn("[slack] [{}] a preview stays on show: {}", api_->account(), removed.error().fault.message);
  }
  co_return posted;
}

Task<Poster::Posted> Poster::change(const chat::Post& post) {
  // The message keeps its own key, by which its first delivery may yet be checked.
  const std::string metadata = post.replaced_key.empty() ? "" : metadata_with(post_mark, post.replaced_key, post.key);
  if (!post.text.empty()) co_return co_await edit(post, post.replaces, metadata, Pace::at_once);
  CREWD_CO_TRY(co_await remove(post.to.conversation, post.replaces));
  co_return "";
}

Task<Poster::Posted> Poster::publish(const chat::Post& post, const Traces& traces) {
  if (!post.file_name.empty()) {
    CREWD_CO_TRY(co_await upload_file(*api_, post, signed_text(post, false)));
    co_return "";
  }
  if (post.text.empty() && post.buttons.empty()) co_return "";
  const std::string metadata = metadata_with(post_mark, post.key);
  if (!traces.previews.empty()) {
    Posted edited = co_await edit(post, *traces.previews.begin(), metadata, Pace::at_once);
    if (edited || !edited.error().permanent()) {
      // An edit that seemed to fail may have put the post's key in place of the draft's.
      if (!edited && !edited.error().fault.retry_after && edited.error().fault.kind == FaultKind::transient) {
        edited.error().fault.kind = FaultKind::uncertain;
      }
      co_return edited;
    }
  }
  co_return co_await send(post, metadata, Pace::at_once);
}

/// Only chat.postMessage takes a user's id for a channel, so that is the last resort.
Task<Result<void, Failure>> Poster::address(chat::Address& to) {
  if (!is_ts(to.thread)) to.thread.clear();  // A slash command has no message to reply under.
  if (!is_user_id(to.conversation)) co_return Result<void, Failure>{};
  if (const auto known = direct_channels_.find(to.conversation); known != direct_channels_.end()) {
    to.conversation = known->second;
  } else if (api_->allows("im:write")) {
    const Answer opened = co_await api_->call("conversations.open", {{"users", to.conversation}});
    if (!opened && !opened.error().permanent()) co_return std::unexpected(opened.error());
    if (opened) to.conversation = remember_direct(to.conversation, text_at(member(*opened, "channel"), "id"));
  }
  co_return Result<void, Failure>{};
}

std::string Poster::remember_direct(const std::string& user, const std::string& channel) {
  if (channel.empty()) return user;
  make_room(direct_channels_);
  return direct_channels_[user] = channel;
}

Task<Result<Poster::Traces, Failure>> Poster::traces_of(const chat::Post& post) {
  const auto found = drafts_.find(post.draft);
  const std::shared_ptr<Draft> draft = found == drafts_.end() ? nullptr : found->second;
  if (draft) {
    draft->closed = true;
    while (draft->busy) co_await draft->idle.wait();
  }
  const bool preview_in_doubt = !post.draft.empty() && (!draft || draft->doubtful);
  Result<Traces, Failure> traces;
  if (post.uncertain || preview_in_doubt) traces = co_await search(post, Pace::at_once);
  if (traces && draft && !draft->ts.empty()) traces->previews.insert(draft->ts);
  co_return traces;
}

Task<Result<Poster::Traces, Failure>> Poster::search(const chat::Post& post, Pace pace) {
  Traces traces;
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
              post.to.conversation, scanned.error().fault.message);
  }
  co_return traces;
}

bool Poster::as_persona(const chat::Post& post) const {
  return !post.persona.name.empty() && api_->allows("chat:write.customize");
}

/// Where Slack refuses the persona or the buttons, the words go out without them.
Task<Poster::Posted> Poster::send(chat::Post post, std::string metadata, Pace pace) {
  const auto settings = api_->settings();
  for (bool persona = as_persona(post);;) {
    net::Fields fields = content_fields(post, persona);
    fields.emplace_back("metadata", metadata);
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

Task<Poster::Posted> Poster::edit(const chat::Post& post, std::string ts, std::string metadata, Pace pace) {
  net::Fields fields = content_fields(post, as_persona(post));
  fields.emplace_back("ts", ts);
  fields.emplace_back("parse", "none");  // As for a new post; the default differs here.
  if (post.buttons.empty()) fields.emplace_back("blocks", "[]");
  if (!metadata.empty()) fields.emplace_back("metadata", std::move(metadata));
  Answer answer = co_await api_->call("chat.update", std::move(fields), pace);
  if (!answer) co_return std::unexpected(std::move(answer.error()));
  co_return ts;
}

Task<Result<void, Failure>> Poster::remove(const std::string& channel, const std::string& ts) {
  Answer answer = co_await api_->call("chat.delete", {{"channel", channel}, {"ts", ts}});
  if (!answer && answer.error().code != "message_not_found") co_return std::unexpected(std::move(answer.error()));
  co_return Result<void, Failure>{};
}

std::shared_ptr<Draft> Poster::open_draft(const std::string& key, bool resumed) {
  make_room(drafts_);
  std::shared_ptr<Draft>& draft = drafts_[key];
  if (!draft) draft = std::make_shared<Draft>();
  draft->doubtful = draft->doubtful || resumed;
  draft->closed = false;
  return draft;
}

void Poster::release_draft(const std::string& key) {
  const auto found = drafts_.find(key);
  if (found != drafts_.end() && !found->second->may_show()) drafts_.erase(found);
}

Task<bool> Poster::preview(std::shared_ptr<Draft> draft, chat::Post post) {
  if (draft->closed || draft->busy) co_return false;
  draft->busy = true;
  const Finally done([&] {
    draft->busy = false;
    draft->idle.notify();
  });
  if (!co_await address(post.to)) co_return false;
  if (draft->doubtful && draft->ts.empty()) {
    const auto traces = co_await search(post, Pace::optional);
    if (!traces) co_return false;
    if (!traces->previews.empty()) draft->ts = *traces->previews.begin();
  }
  if (draft->closed) co_return false;

  const Posted shown = draft->ts.empty() ? co_await send(post, metadata_with(preview_mark, post.draft), Pace::optional)
                                         : co_await edit(post, draft->ts, "", Pace::optional);
  if (shown) {
    draft->ts = *shown;
  } else if (shown.error().fault.kind == FaultKind::uncertain) {
    draft->doubtful = true;
  } else if (shown.error().fault.kind != FaultKind::transient) {
    draft->closed = true;
  }
  co_return shown.has_value();
}

}  // namespace crewd::slack
