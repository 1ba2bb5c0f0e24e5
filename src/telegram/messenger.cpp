#include "messenger.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/restores.hpp"
#include "crewd/platform/markdown.hpp"

#include "buttons.hpp"
#include "html.hpp"
#include "settings.hpp"
#include "signs.hpp"

namespace crewd::telegram {
namespace {

/// In bytes of HTML, which is never less than Telegram counts.
constexpr std::size_t longest_caption = 1024 - platform::name_room - platform::repeat_room;
constexpr std::size_t largest_photo = std::size_t{10} << 20;
constexpr std::size_t largest_upload = std::size_t{50} << 20;

struct Upload {
  const char* method;
  const char* field;
};
constexpr Upload as_document{"sendDocument", "document"};

Upload best_upload(const chat::Post& post) {
  const std::string& bytes = post.file_content;
  const bool is_image = bytes.starts_with("\x89PNG") || bytes.starts_with("\xFF\xD8\xFF");
  if (is_image && bytes.size() <= largest_photo) return {"sendPhoto", "photo"};
  if (bytes.starts_with("OggS") && head(bytes, 64).contains("OpusHead")) return {"sendVoice", "voice"};
  return as_document;
}

/// A text that is too long for a caption goes ahead of its file.
std::optional<chat::Post> take_long_caption(chat::Post& post) {
  if (post.file_name.empty() || post.text.size() <= longest_caption) return std::nullopt;
  return chat::Post{.to = post.to,
                    .key = post.key + " text",
                    .text = std::exchange(post.text, ""),
                    .persona = post.persona,
                    .quotes = post.quotes};
}

/// Telegram's wording may change, so every refusal may be about the markup, but for those that are known not to be.
bool may_blame_markup(const Fault& failure) {
  const auto known = {"not modified",    "not found", "topic_", "rights",
                      "can't be edited", "no text",   "image_", "photo_"};
  return is_bad_request(failure) &&
         std::ranges::none_of(known, [&](const char* words) { return says(failure, words); });
}

}  // namespace

std::vector<std::string> Messenger::split(std::string_view markdown) const {
  return html_parts(markdown, api_->settings()->chunk_limit,
                    [this](std::string_view user) { return api_->directory.name_of(user); });
}

Task<Done> Messenger::prepare(chat::Post& post, Pace pace) {
  CREWD_CO_TRY(co_await api_->identify());
  const Place place = place_of(post.to.conversation);
  post.to.conversation = conversation_id(place, api_->me().id);
  const Settings settings = settings_of(*api_->settings());
  if (!(place.is_private() ? settings.buttons_in_private : settings.buttons_in_groups)) post.buttons.clear();
  CREWD_CO_TRY(stored(co_await store_long_commands(api_->state(), post.buttons)));
  if (!post.replaces.empty() || (post.text.empty() && post.file_name.empty())) co_return Done();
  co_return co_await open_thread(*api_, *ledger_, post, pace);
}

Task<Messenger::Sent> Messenger::send(chat::Post post, Pace pace) {
  if (post.file_content.size() > largest_upload) {
    co_return fail_for_good("Telegram takes files of up to 50 MB from a bot");
  }
  if (const auto text = take_long_caption(post)) {
    CREWD_CO_TRY(co_await send_one(*text, pace));
  }
  co_return co_await send_one(post, pace);
}

Task<Messenger::Sent> Messenger::send_one(const chat::Post& post, Pace pace) {
  const Destination where = destination_of(*api_, post.to, post.quotes);
  Json arguments = in_chat(where.place.chat);
  if (where.place.topic > (where.place.is_private() ? 0 : general_topic))
    arguments["message_thread_id"] = where.place.topic;
  if (where.reply_to != 0) {
    arguments["reply_parameters"]["message_id"] = where.reply_to;
    arguments["reply_parameters"]["allow_sending_without_reply"] = true;
  }
  Ledger::Send entry{.chat = where.place.chat,
                     .key = post.key,
                     .spot = {post.to.conversation, post.to.thread},
                     .words = Ledger::words_in(platform::with_name(post, platform::escape_markup)),
                     .after = ledger_->latest_in(post.to)};
  Sent sent = co_await ledger_->send(std::move(entry), pace, [&] {
    return post.file_name.empty() ? write("sendMessage", arguments, post, Pace::at_once) : send_file(post, arguments);
  });
  if (sent) co_return sent;
  co_return std::unexpected(co_await readdressed(std::move(sent.error()), post.to, where));
}

/// An image that Telegram will not take as a photo, for its proportions say, goes as a file.
Task<Answer> Messenger::send_file(const chat::Post& post, Json arguments) {
  for (Upload upload = best_upload(post);; upload = as_document) {
    const net::FormPart file{.name = upload.field, .content = post.file_content, .file_name = post.file_name};
    Answer answer = co_await write(upload.method, arguments, post, Pace::at_once, &file);
    if (answer || upload.method == as_document.method || !is_bad_request(answer.error())) co_return answer;
  }
}

/// Where Telegram refuses the markup, the words go out without it.
Task<Answer> Messenger::write(std::string method, Json arguments, const chat::Post& post, Pace pace,
                              const net::FormPart* upload) {
  const bool is_text = method == "sendMessage" || method == "editMessageText";
  const char* field = is_text ? "text" : "caption";
  const std::string html = platform::with_name(post, platform::escape_markup);
  arguments[field] = is_text && trim(html).empty() ? "…" : html;
  arguments["parse_mode"] = "HTML";
  if (is_text && !api_->settings()->unfurl_links) arguments["link_preview_options"]["is_disabled"] = true;
  if (!post.buttons.empty()) arguments["reply_markup"] = keyboard_of(post.buttons);
  Answer answer = co_await api_->call(method, arguments, pace, upload);
  if (answer || !may_blame_markup(answer.error())) co_return answer;

  log::warn("[{}] a post goes out as plain text: {}", api_->account, answer.error().message);
  arguments[field] = without_tags(html);
  arguments.erase("parse_mode");
  co_return co_await api_->call(method, std::move(arguments), pace, upload);
}

/// Two refusals leave the same readers to be reached another way, which the next attempt takes.
Task<Fault> Messenger::readdressed(Fault failure, const chat::Address& to, const Destination& where) {
  if (const std::string moved = new_chat_in(failure); !moved.empty() && where.place.is_basic_group()) {
    co_await api_->directory.note_move(where.place.chat, moved);
  } else if (where.is_task_topic && (says(failure, "thread not found") || says(failure, "topic_"))) {
    co_await api_->directory.note_topic({to.conversation, to.thread}, 0);
  } else {
    co_return failure;
  }
  failure.kind = FaultKind::transient;
  co_return failure;
}

Task<Done> Messenger::edit(chat::Post post, std::string id, Pace pace) {
  const Place place = api_->directory.current_place(post.to.conversation);
  Json arguments = in_chat(place.chat);
  arguments["message_id"] = message_number(place, id, api_->me().id);
  Answer answer =
      co_await write(post.file_name.empty() ? "editMessageText" : "editMessageCaption", arguments, post, pace);
  if (!answer && says(answer.error(), "no text")) answer = co_await write("editMessageCaption", arguments, post, pace);
  if (!answer && !says(answer.error(), "not modified")) co_return std::unexpected(std::move(answer.error()));
  co_return Done();
}

Task<Done> Messenger::remove(chat::Address where, std::string id) {
  const Place place = api_->directory.current_place(where.conversation);
  Json arguments = in_chat(place.chat);
  arguments["message_id"] = message_number(place, id, api_->me().id);
  const Answer answer = co_await api_->call("deleteMessage", std::move(arguments));
  if (!answer && !says(answer.error(), "not found")) co_return std::unexpected(answer.error());
  co_return Done();
}

Task<Result<std::optional<platform::Traces>, Fault>> Messenger::search(chat::Post post, Pace pace) {
  const std::string chat = api_->directory.current_place(post.to.conversation).chat;
  platform::Traces traces;
  if (!post.draft.empty()) {
    CREWD_CO_TRY(const auto& preview, co_await ledger_->outcome_of(chat, post.draft));
    if (!preview.id.empty()) traces.previews.insert(preview.id);
  }
  if (post.key.empty() || post.key == post.draft) co_return traces;

  if (const auto text = take_long_caption(post)) {
    CREWD_CO_TRY(const auto& ahead, co_await ledger_->outcome_of(chat, text->key));
    if (ahead.kind == Ledger::Outcome::Kind::missing) co_return std::nullopt;
  }
  CREWD_CO_TRY(const auto& outcome, co_await ledger_->outcome_of(chat, post.key));
  const bool may_be_forgotten = post.since < chat::latest_restore(api_->services.writer.db()).at;
  if (outcome.id.empty() && (outcome.kind == Ledger::Outcome::Kind::missing || may_be_forgotten))
    co_return std::nullopt;
  if (outcome.kind == Ledger::Outcome::Kind::found) {
    // It gets its buttons back.
    const auto shown = co_await edit(post, outcome.id, pace);
    if (!shown && !shown.error().permanent()) co_return std::unexpected(shown.error());
    if (!shown) {
      CREWD_CO_TRY(co_await ledger_->disown(post.key));
      co_return std::nullopt;
    }
  }
  traces.post = outcome.id;
  co_return traces;
}

chat::Posted Messenger::posted(const chat::Post& post, std::string id) const {
  const Place place = api_->directory.current_place(post.to.conversation);
  const std::int64_t ordinal = ordinal_in(place, message_number(place, id, api_->me().id), ledger_->latest_date());
  return {post.to.conversation, std::move(id), ordinal};
}

std::unique_ptr<platform::WorkSign> Messenger::sign_for(const chat::Work& work) { return typing_sign(api_, work.to); }

}  // namespace crewd::telegram
