#include "ledger.hpp"

#include <algorithm>

#include "crewd/base/json_codec.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/restores.hpp"

#include "buttons.hpp"
#include "html.hpp"

namespace crewd::telegram {

BOOST_DESCRIBE_STRUCT(Spot, (), (conversation, thread))
BOOST_DESCRIBE_STRUCT(Ledger::Send, (), (chat, key, spot, words, began, after, after_elsewhere))
BOOST_DESCRIBE_STRUCT(Ledger::Outcome, (), (kind, id))

namespace {

/// A search ends after this many numbers, or this many in a row that are no message.
constexpr std::int64_t farthest_search = 50;
constexpr int longest_gap = 10;
/// Telegram may still be working on a request whose connection has broken.
constexpr Duration settling_time = 500ms;
constexpr Duration longest_pause = 300ms;
/// Longer than the outbox tries a message.
constexpr Duration outcome_life = 24h * 7;
constexpr std::size_t most_chats_seen = 2000;

std::string doubt_key(const std::string& chat) { return "sending " + chat; }
std::string highest_key(const std::string& chat) { return "highest " + chat; }
std::string outcome_key(const std::string& key) { return "sent " + key; }

Task<> note_spot(std::shared_ptr<Api> api, std::string chat, std::string id, Spot spot) {
  co_await api->directory.note_post(std::move(chat), std::move(id), std::move(spot));
}

/// Telegram trims and changes white space.
std::string fingerprint_of_words(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
  return fingerprint(text);
}

/// The one edit that suits a message of any kind and leaves its words alone.
Task<Answer> set_buttons(Api& api, std::string chat, std::int64_t number, std::vector<chat::Button> buttons) {
  Json arguments = in_chat(chat);
  arguments["message_id"] = number;
  if (!buttons.empty()) arguments["reply_markup"] = keyboard_of(buttons);
  co_return co_await api.call("editMessageReplyMarkup", std::move(arguments));
}

}  // namespace

std::string Ledger::words_in(std::string_view html) {
  return fingerprint_of_words(without_tags(html, Addresses::hidden));
}

Task<Result<std::string, Fault>> Ledger::send(Send send, Pace pace, std::function<Task<Answer>()> call) {
  Locks::Ticket ticket(chats_, send.chat);
  co_await ticket.wait();
  CREWD_CO_TRY(api_->check_room(send.chat, pace));
  CREWD_CO_TRY(co_await settle_doubt(send.chat));
  if (Outcome earlier = recorded(send.key); !earlier.id.empty()) co_return std::move(earlier.id);

  const platform::State state = api_->state();
  const Place place{send.chat};
  const Seen* known = seen(send.chat);
  send.began = api_->services.clock.now();
  send.after = std::max(send.after, known == nullptr ? 0 : known->highest);
  // A search must not meet our own earlier posts, which would lose their buttons.
  if (send.after > 0) send.after = std::max(send.after, to_integer(state.get(highest_key(send.chat))).value_or(0));
  if (!place.is_supergroup()) send.after_elsewhere = highest_elsewhere_;
  CREWD_CO_TRY(stored(co_await state.set(doubt_key(send.chat), to_text(encode(send)))));

  sending_.insert(send.chat);
  const Finally ended([&] {
    sending_.erase(send.chat);
    send_ended_.notify();
  });
  const Answer answer = co_await call();
  if (!answer) {
    if (answer.error().kind == FaultKind::uncertain) {
      co_await api_->services.clock.sleep(settling_time);
    } else {
      co_await state.set(doubt_key(send.chat), "");
    }
    co_return std::unexpected(answer.error());
  }
  const auto message = decode<wire::Content>(*answer);
  heard(message);
  latest_date_ = std::max(latest_date_, message.date);
  // If this is not stored, the message is found by the next search.
  co_await close(send, Outcome::Kind::sent, message.message_id);
  co_return message_id_in(place, message.message_id, api_->me().id);
}

Task<Result<Ledger::Outcome, Fault>> Ledger::outcome_of(std::string chat, std::string key) {
  Locks::Ticket ticket(chats_, chat);
  co_await ticket.wait();
  CREWD_CO_TRY(co_await settle_doubt(chat));
  co_return recorded(key);
}

Task<Done> Ledger::disown(std::string key) {
  const Outcome missing{.kind = Outcome::Kind::missing};
  const platform::State state = api_->state();
  co_return stored(co_await state.set(outcome_key(key), to_text(encode(missing)), outcome_life));
}

Ledger::Outcome Ledger::recorded(const std::string& key) const {
  return decode<Outcome>(parse_json_or_null(api_->state().get(outcome_key(key))));
}

Task<> Ledger::pause_for_send(std::string chat) {
  Clock& clock = api_->services.clock;
  const Duration deadline = clock.awake() + longest_pause;
  while (sending_.contains(chat) && clock.awake() < deadline)
    co_await send_ended_.wait_for(clock, deadline - clock.awake());
}

std::int64_t Ledger::latest_in(const chat::Address& thread) const {
  const auto latest = api_->services.history.between(thread, 0, INT64_MAX, 1);
  if (latest.empty() || latest.back().at < api_->knows_posts_since()) return 0;
  return message_number(api_->directory.current_place(thread.conversation), latest.back().id, api_->me().id);
}

void Ledger::heard(const wire::Content& message) {
  const wire::Peer& chat = message.chat;
  const std::int64_t number =
      message.date >= api_->knows_posts_since().time_since_epoch() / 1s ? message.message_id : 0;
  const Place place{std::to_string(chat.id)};
  if (seen_.size() >= most_chats_seen && !seen_.contains(place.chat)) seen_.erase(seen_.begin());
  Seen& known = seen_[place.chat];
  known = {std::max(known.highest, number), chat.is_forum, !place.is_private() && !chat.username.empty()};
  if (!place.is_supergroup()) highest_elsewhere_ = std::max(highest_elsewhere_, number);
}

const Ledger::Seen* Ledger::seen(const std::string& chat) const {
  const auto known = seen_.find(chat);
  return known == seen_.end() ? nullptr : &known->second;
}

Task<Done> Ledger::settle_doubt(const std::string& chat) {
  const std::string doubt = api_->state().get(doubt_key(chat));
  if (doubt.empty()) co_return Done();
  const auto send = decode<Send>(parse_json_or_null(doubt));
  if (latest_date_ == 0) latest_date_ = api_->services.clock.now().time_since_epoch() / 1s;
  std::int64_t number = 0;
  const bool can_search = send.after > 0 && send.began >= chat::latest_restore(api_->services.writer.db()).at;
  if (can_search && send.after_elsewhere > send.after) {
    CREWD_CO_TRY(number, co_await find_after(send, send.after_elsewhere));
  }
  if (can_search && number == 0) {
    CREWD_CO_TRY(number, co_await find_after(send, send.after));
  }
  if (number == 0) log::info("[{}] a send to {} got no answer, and its message was not found", api_->account, chat);
  co_return co_await close(send, number == 0 ? Outcome::Kind::missing : Outcome::Kind::found, number);
}

/// 0 when it is not found. Each number is offered a button, which only a message of the bot's takes.
Task<Result<std::int64_t, Fault>> Ledger::find_after(const Send& send, std::int64_t after) {
  const std::vector<chat::Button> trial{{.label = "…", .command = "!help"}};
  int gap = 0;
  for (std::int64_t step = 1; step <= farthest_search && gap < longest_gap && after < INT64_MAX - step; ++step) {
    const Answer answer = co_await set_buttons(*api_, send.chat, after + step, trial);
    if (answer || says(answer.error(), "not modified")) {
      CREWD_CO_TRY(const bool is_it, co_await has_words(send, after + step));
      co_return is_it ? after + step : 0;
    }
    if (!answer.error().permanent()) co_return std::unexpected(answer.error());
    if (!is_bad_request(answer.error())) break;
    gap = says(answer.error(), "not found") ? gap + 1 : 0;
  }
  co_return 0;
}

/// Takes the button away again, which Telegram answers with the whole message.
Task<Result<bool, Fault>> Ledger::has_words(const Send& send, std::int64_t number) {
  const Answer answer = co_await set_buttons(*api_, send.chat, number, {});
  if (!answer && !answer.error().permanent()) co_return std::unexpected(answer.error());
  if (!answer) co_return false;
  const auto message = decode<wire::Content>(*answer);
  co_return message.message_id == number&& fingerprint_of_words(message.text + message.caption) == send.words;
}

Task<Done> Ledger::close(const Send& send, Outcome::Kind kind, std::int64_t number) {
  const Place place{send.chat};
  const Outcome outcome{kind, number == 0 ? "" : message_id_in(place, number, api_->me().id)};
  std::vector<platform::State::Entry> entries{{doubt_key(send.chat), ""},
                                              {outcome_key(send.key), to_text(encode(outcome)), outcome_life}};
  if (number != 0) {
    entries.push_back({highest_key(send.chat), std::to_string(number)});
    api_->services.scope.spawn("telegram post",
                               note_spot(api_, conversation_id(place, api_->me().id), outcome.id, send.spot));
  }
  const platform::State state = api_->state();
  co_return stored(co_await state.set(std::move(entries)));
}

}  // namespace crewd::telegram
