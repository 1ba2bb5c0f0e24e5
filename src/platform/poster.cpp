#include "crewd/platform/poster.hpp"

#include <utility>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/language.hpp"
#include "crewd/phrases/posting.hpp"
#include "crewd/platform/markdown.hpp"

namespace crewd::platform {
namespace {

/// What is forgotten beyond this is looked up again.
constexpr std::size_t max_drafts = 1000;
/// Longer than the outbox tries a message.
constexpr Duration note_life = 96h;
/// In the note of a send, until its message's id is known.
constexpr const char* begun = "?";
constexpr const char* preview_placeholder = "…";

// Where a platform cannot read a post back by its key, these notes in the State stand in.
std::string send_note(const chat::Post& post) { return "send " + post.key; }
std::string repeat_note(const chat::Post& post) { return "repeat " + post.key; }
std::string preview_note(const std::string& draft) { return "preview " + draft; }

}  // namespace

std::string with_name(const chat::Post& post, std::string (*escape)(std::string_view)) {
  if (!post.persona.must_show || post.persona.name.empty()) return post.text;
  constexpr std::size_t longest = name_room - std::string_view("[] ").size();
  std::string_view name = head(post.persona.name, longest);
  while (escape(name).size() > longest) name = head(name, name.size() - 1);
  const bool needs_own_line =
      post.text.starts_with(code_fence) || post.text.starts_with('>') || post.text.starts_with('#');
  return fmt::format("[{}]{}{}", escape(name), needs_own_line ? '\n' : ' ', post.text);
}

std::vector<std::string> Connection::split(std::string_view markdown) const {
  return poster().messenger().split(markdown);
}

Task<Result<chat::Posted, Fault>> Connection::deliver(chat::Post post) { return poster().deliver(std::move(post)); }

std::unique_ptr<chat::Activity> Connection::begin(chat::Work work) { return poster().begin(std::move(work)); }

Poster::Poster(const Services& services, const config::Account& account, std::shared_ptr<Messenger> messenger)
    : services_(services),
      account_(account.id),
      can_(account.platform->can),
      state_(services.writer, std::string(account.platform->name)),
      messenger_(std::move(messenger)) {}

Task<Result<chat::Posted, Fault>> Poster::deliver(chat::Post post) {
  Sent sent = co_await attempt(post);
  if (sent || sent.error().permanent()) drafts_.erase(post.draft);
  if (sent) co_return messenger_->posted(post, std::move(*sent));
  Fault fault = std::move(sent.error());
  if (post.uncertain && fault.kind == FaultKind::transient) fault.kind = FaultKind::uncertain;
  co_return std::unexpected(std::move(fault));
}

Task<Poster::Sent> Poster::attempt(chat::Post& post) {
  CREWD_CO_TRY(co_await messenger_->prepare(post, Pace::at_once));
  if (!post.replaces.empty()) co_return co_await change(post);

  CREWD_CO_TRY(auto&& found, co_await look_back(post));
  const Sent sent = found.post.empty() ? co_await publish(post, found) : Sent(found.post);
  if (!sent) co_return sent;
  post.uncertain = true;  // The post is out: any further attempt has to find it.
  if (!found.previews.empty()) {
    CREWD_CO_TRY(co_await clear_previews(post, std::move(found), *sent));
  }
  co_return sent;
}

Task<Poster::Sent> Poster::change(const chat::Post& post) {
  if (post.text.empty()) {
    CREWD_CO_TRY(co_await messenger_->remove(post.to, post.replaces));
    co_return "";
  }
  CREWD_CO_TRY(co_await messenger_->edit(post, post.replaces, Pace::at_once));
  co_return post.replaces;
}

Task<Result<Poster::Findings, Fault>> Poster::look_back(const chat::Post& post) {
  const auto known = drafts_.find(post.draft);
  const std::shared_ptr<Draft> draft = known == drafts_.end() ? nullptr : known->second;
  if (draft) {
    draft->closed = true;
    while (draft->busy) co_await draft->idle.wait();
  }
  Findings found;
  bool searches = post.uncertain || (!post.draft.empty() && (!draft || draft->doubtful));
  if (!can_.reads_back) {
    const std::string note = post.uncertain ? state_.get(send_note(post)) : "";
    if (note != begun) found.post = note;
    const bool is_idempotent = can_.idempotent_for > 0ms;
    const bool is_too_late = is_idempotent && services_.clock.now() - post.since >= can_.idempotent_for;
    searches = post.uncertain && found.post.empty() && (is_idempotent ? is_too_late : note == begun);
  }
  if (searches) {
    CREWD_CO_TRY(auto&& traces, co_await messenger_->search(post, Pace::at_once));
    if (traces) found = {std::move(*traces)};
    found.in_doubt = !traces && post.uncertain;
  }
  if (draft && !draft->id.empty()) found.previews.insert(draft->id);
  if (!can_.reads_back && !post.draft.empty()) {
    CREWD_CO_TRY(auto&& id, co_await noted_preview(post));
    if (!id.empty()) found.previews.insert(std::move(id));
  }
  co_return found;
}

/// A placeholder that was never confirmed is sent again under its key, which gives its id.
Task<Poster::Sent> Poster::noted_preview(const chat::Post& post) {
  const std::string note = preview_note(post.draft);
  if (std::string id = state_.get(note); id != begun) co_return id;
  const bool can_ask = services_.clock.now() - post.since < can_.idempotent_for;
  const chat::Post first{.to = post.to,
                         .key = post.draft,
                         .text = preview_placeholder,
                         .persona = post.persona,
                         .quotes = post.quotes,
                         .draft = post.draft,
                         .uncertain = true,
                         .since = post.since};
  Sent sent = can_ask ? co_await messenger_->send(first, Pace::at_once) : Sent();
  if (!sent && !sent.error().permanent()) co_return sent;
  std::string id = sent.value_or("");
  CREWD_CO_TRY(stored(co_await state_.set(note, id, note_life)));
  co_return id;
}

Task<Poster::Sent> Poster::publish(const chat::Post& post, const Findings& found) {
  const bool is_file = !post.file_name.empty();
  if (!is_file && post.text.empty() && post.buttons.empty()) co_return "";
  if (!is_file && !found.previews.empty()) {
    auto edited = co_await messenger_->edit(post, *found.previews.begin(), Pace::at_once);
    if (edited) co_return *found.previews.begin();
    Fault& fault = edited.error();
    // An edit that seemed to fail may have put the post's key in place of the draft's.
    if (!fault.retry_after && fault.kind == FaultKind::transient) fault.kind = FaultKind::uncertain;
    if (!edited.error().permanent()) co_return std::unexpected(std::move(edited.error()));
  }
  if (found.in_doubt) co_return co_await repeat(post);
  if (can_.reads_back || can_.idempotent_for > 0ms) co_return co_await messenger_->send(post, Pace::at_once);
  co_return co_await send_noted(post);
}

Task<Done> Poster::clear_previews(const chat::Post& post, Findings found, const std::string& posted) {
  found.previews.erase(posted);
  if (!can_.reads_back) {
    std::vector<State::Entry> notes{{send_note(post), posted, note_life}};
    if (found.previews.empty()) notes.push_back({preview_note(post.draft)});
    CREWD_CO_TRY(stored(co_await state_.set(std::move(notes))));
  }
  for (const std::string& preview : found.previews) {
    auto removed = co_await messenger_->remove(post.to, preview);
    if (removed) continue;
    if (!removed.error().permanent()) co_return removed;
    log::warn("[{}] a preview stays on show: {}", account_, removed.error().message);
  }
  co_return Done();
}

/// The note tells a post that was never tried from one that may be out.
Task<Poster::Sent> Poster::send_noted(const chat::Post& post) {
  CREWD_CO_TRY(stored(co_await state_.set(send_note(post), begun, note_life)));
  Sent sent = co_await messenger_->send(post, Pace::at_once);
  if (!sent && sent.error().kind != FaultKind::uncertain) std::ignore = co_await state_.set(send_note(post), "");
  co_return sent;
}

/// However often this is tried, the words or the file are repeated once.
Task<Poster::Sent> Poster::repeat(chat::Post post) {
  const auto language = chat::language_for(services_.writer.db(), post.to);
  const std::string mark = phrases::possible_repeat(language);
  log::warn("[{}] a post to {} may have gone out already, and is marked as a repeat", account_, post.to.conversation);
  post.text = post.text.empty() ? mark : mark + "\n" + post.text;
  const std::string note = repeat_note(post);
  post.key += ":again";
  if (post.file_name.empty()) {
    Sent filled = co_await fill_placeholder(post, note, mark, Pace::at_once);
    if (filled || !filled.error().permanent()) co_return filled;
  }
  if (state_.get(note) == begun) {
    co_return fail_for_good("it was sent twice, and neither was confirmed");
  }
  CREWD_CO_TRY(stored(co_await state_.set(note, begun, note_life)));
  Sent sent = co_await messenger_->send(post, Pace::at_once);
  if (!sent && sent.error().kind != FaultKind::uncertain) std::ignore = co_await state_.set(note, "");
  co_return sent;
}

/// Edits repeat safely, so only the placeholder can be left over.
Task<Poster::Sent> Poster::fill_placeholder(const chat::Post& post, std::string note, std::string placeholder,
                                            Pace pace) {
  std::string id = state_.get(note);
  if (id.empty() || id == begun) {
    if (id.empty() && can_.idempotent_for > 0ms && note == preview_note(post.draft)) {
      CREWD_CO_TRY(stored(co_await state_.set(note, begun, note_life)));
    }
    chat::Post first = post;
    first.text = std::move(placeholder);
    first.buttons.clear();
    CREWD_CO_TRY(id, co_await messenger_->send(std::move(first), pace));
    CREWD_CO_TRY(stored(co_await state_.set(note, id, note_life)));
  }
  CREWD_CO_TRY(co_await messenger_->edit(post, id, pace));
  co_return id;
}

std::shared_ptr<Poster::Draft> Poster::open_draft(const std::string& key, bool resumed) {
  if (drafts_.size() >= max_drafts) drafts_.erase(drafts_.begin());
  std::shared_ptr<Draft>& draft = drafts_[key];
  if (!draft) draft = std::make_shared<Draft>();
  draft->doubtful = draft->doubtful || resumed;
  draft->closed = false;
  return draft;
}

Task<bool> Poster::preview(std::shared_ptr<Draft> draft, chat::Post post) {
  if (draft->closed || draft->busy) co_return false;
  draft->busy = true;
  const Finally done([&] {
    draft->busy = false;
    draft->idle.notify();
  });
  if (!co_await messenger_->prepare(post, Pace::optional)) co_return false;
  if (can_.reads_back && draft->doubtful && draft->id.empty()) {
    const auto traces = co_await messenger_->search(post, Pace::optional);
    if (!traces) co_return false;
    if (*traces && !(*traces)->previews.empty()) draft->id = *(*traces)->previews.begin();
  }
  if (draft->closed) co_return false;

  Sent shown = draft->id;
  if (!draft->id.empty()) {
    const auto edited = co_await messenger_->edit(post, draft->id, Pace::optional);
    if (!edited) shown = std::unexpected(edited.error());
  } else if (can_.reads_back) {
    shown = co_await messenger_->send(post, Pace::optional);
  } else {
    shown = co_await fill_placeholder(post, preview_note(post.draft), preview_placeholder, Pace::optional);
    if (std::string id = state_.get(preview_note(post.draft)); id != begun) draft->id = std::move(id);
  }
  if (shown) {
    draft->id = *shown;
  } else if (shown.error().kind == FaultKind::uncertain) {
    draft->doubtful = true;
    // Each further try could leave a placeholder behind.
    if (!can_.reads_back && can_.idempotent_for == 0ms) draft->closed = true;
  } else if (shown.error().kind != FaultKind::transient) {
    draft->closed = true;
  }
  co_return shown.has_value();
}

}  // namespace crewd::platform
