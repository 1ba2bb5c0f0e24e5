#include "input.hpp"

#include <algorithm>

#include "crewd/agent/imported.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/zones.hpp"
#include "crewd/config/schedules.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/intake/zones.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/routing/routing.hpp"

namespace crewd::agent {
namespace {

constexpr int most_missed = 50;
constexpr std::size_t missed_message_bytes = 8000;
constexpr std::size_t inherited_bytes = 350'000;

bool is_threads(const Session& session) {
  const routing::SessionKey key(session.key);
  return !key.thread().empty() || key.is_of_thread(session.address);
}

bool has_expired(const config::Sessions& settings, const Session& session, Time now) {
  const config::Resets& resets = settings.resets.for_account(session.address.account);
  const config::Reset& reset = is_threads(session)                               ? resets.thread
                               : session.conversation_kind == chat::Kind::direct ? resets.direct
                                                                                 : resets.group;
  if (reset.idle && now - session.updated_at > *reset.idle) return true;
  if (!reset.daily_at_hour) return false;
  const std::chrono::hours day_starts(*reset.daily_at_hour);
  return local_time(now - day_starts, "%F") != local_time(session.updated_at - day_starts, "%F");
}

/// Set while a context holds messages that another gateway heard, and none that this one has.
std::optional<Imported> imported_context(store::Database& db, const Session& session) {
  const auto imported = session.id != 0 && session.heard == 0 ? find_imported(db, session.id) : std::nullopt;
  return imported && session.context_from < imported->lines ? imported : std::nullopt;
}

bool is_among(std::span<const queue::Item> wakes, const chat::HistoryRow& message) {
  return std::ranges::find(wakes, message.id, &queue::Item::message) != wakes.end();
}

/// Where the reply goes, except that a DM's top level is followed even when each answer goes under its question.
chat::Address place_followed(const Turn& turn, const queue::Wake& wake) {
  chat::Address where = turn.reply_to();
  if (turn.session.conversation_kind == chat::Kind::direct && wake.reply_to.thread == wake.message)
    where.thread.clear();
  return where;
}

/// Of a DM's top level, keeps what the session has not heard, and whatever else was sent since the person last wrote:
/// they may be answering a job or another session.
void drop_answered(std::vector<chat::HistoryRow>& said, const Session& session, bool is_new) {
  std::int64_t last_wrote = 0;
  for (const chat::HistoryRow& message : said) {
    if (message.author == chat::Author::person && !message.deleted) last_wrote = message.sequence;
  }
  const std::int64_t known = is_new ? last_wrote : std::min(last_wrote, session.heard);
  std::erase_if(said, [&](const chat::HistoryRow& message) {
    return message.sequence <= known || message.session == session.key;
  });
}

/// A delegate may sit in a channel that is more private than the conversation it reports to.
Task<bool> may_see_channel(TurnServices& services, const Turn& turn) {
  if (turn.attended()) co_return true;
  const chat::Address channel{turn.reply_to().account, turn.reply_to().conversation, ""};
  bool may = false;
  co_await services.writer.commit(
      [&](auto& tx) { may = services.audiences.may_read(tx, turn.first().work, channel).has_value(); });
  co_return may;
}

/// A heartbeat or a job may run in a session that holds a DM, and post in a channel. People's own DMs share a session
/// only as dmScope says.
Task<bool> may_see_session(TurnServices& services, const Turn& turn) {
  const Session& session = turn.session;
  const std::string& here = turn.reply_to().conversation;
  if (turn.attended() || session.id == 0 || session.address.conversation == here ||
      intake::known_conversation(services.writer.db(), here).kind == chat::Kind::direct) {
    co_return true;
  }
  bool may = false;
  co_await services.writer.commit([&](auto& tx) {
    may = services.audiences.may_read_session(tx, turn.first().work, session.key, session.address).has_value();
  });
  co_return may;
}

/// Puts chat messages into words for one turn.
class InputWriter {
 public:
  InputWriter(TurnServices& services, const Turn& turn)
      : services_(services),
        turn_(turn),
        account_(turn.config->find_account(turn.reply_to().account)),
        channel_(services.channels.find(turn.reply_to().account)),
        imported_(imported_context(services.writer.db(), turn.session)) {}

  Task<std::string> heading(const queue::Item& latest) {
    if (channel_ && latest.origin == queue::Origin::person && turn_.config->schedules->user_zone.empty()) {
      co_await intake::learn_zone(services_.writer, channel_, latest.sender);
    }
    std::string text = "[" + time_in(zone_of(services_.writer.db(), turn_), services_.clock.now());
    // The board's briefing names a folder of its own.
    if (!routing::SessionKey(turn_.session.key).is_for(routing::SessionKey::Use::board))
      text += " | files for this work: " + task_folder(turn_.config->paths, turn_.task).string();
    const chat::Address& where = turn_.reply_to();
    if (!where.conversation.empty() && !turn_.session.is_subagent()) {
      const std::string& name = turn_.session.conversation_name;
      text += fmt::format(" | {}channel: {}", name.empty() ? "" : "#" + name + ", ", where.conversation);
      if (!where.thread.empty()) {
        text += fmt::format(" thread_{}: {}", config::platform_of(where.account).message_label, where.thread);
      }
      const std::string self = channel_ ? channel_->identity().user_id : "";
      if (turn_.session.conversation_kind != chat::Kind::channel ||
          (channel_ && channel_->is_private(where.conversation))) {
        text += " | private: take nothing from here to a wider audience unless asked to";
      }
      if (!self.empty()) text += fmt::format(" | to you, <@{}>", self);
    }
    co_return text + "]\n";
  }

  /// Top-level messages, for a new session whose settings ask for them.
  Task<std::string> channel_so_far(std::string before) {
    if (account_ == nullptr || !channel_ || imported_) co_return "";
    const Session& session = turn_.session;
    // As in OpenClaw, a thread that autoThread opens begins afresh.
    if (account_->platform->can.quotes && is_threads(session)) co_return "";
    const int limit =
        session.conversation_kind == chat::Kind::direct ? account_->dm_history : account_->channel_history;
    if (limit == 0 || !co_await may_see_channel(services_, turn_)) co_return "";
    const auto recent = co_await channel_->recent(
        {turn_.reply_to().conversation, session.conversation_name, session.conversation_kind}, limit + 1);
    const auto end = services_.history.ordinal_of(*channel_, turn_.reply_to().conversation, before);
    std::vector<chat::HistoryRow> shown;
    for (chat::Message message : recent.value_or(std::vector<chat::Message>())) {
      // Nobody has replied to it, so a root gets no more trust here than a reply.
      message.thread = message.id;
      if ((end && message.ordinal >= *end) || !routing::may_be_context(*account_, message)) continue;
      if (const auto said = services_.history.find(message.conversation.id, message.id); said && said->deleted)
        continue;
      shown.push_back(
          {.sender = message.sender.id, .sender_name = message.sender.name, .text = message.text_with_files()});
    }
    if (std::ssize(shown) > limit) shown.erase(shown.begin());
    co_return co_await quote("Recently in this channel", shown);
  }

  /// What was said here since the session last looked; for a new one, the root and the latest replies.
  Task<std::string> missed(std::span<const queue::Item> wakes) {
    const Session& session = turn_.session;
    const chat::Address where = place_followed(turn_, wakes.front());
    const bool is_new = session.heard == 0 && !imported_;
    const bool in_dm = session.conversation_kind == chat::Kind::direct && where.thread.empty();
    if (account_ == nullptr || account_->thread_history == 0) co_return "";
    if (is_new && where.thread.empty() && !in_dm) co_return "";
    const int limit = is_new ? account_->thread_history : std::max(account_->thread_history, most_missed);
    auto said = services_.history.between(where, in_dm ? 0 : session.heard, wakes.back().heard,
                                          limit + static_cast<int>(wakes.size()));
    std::erase_if(said, [&](const chat::HistoryRow& message) { return is_among(wakes, message); });
    if (in_dm) {
      drop_answered(said, session, is_new);
    } else if (is_new && (said.empty() || said.front().id != where.thread)) {
      if (auto root = services_.history.find(where.conversation, where.thread)) said.insert(said.begin(), *root);
    }
    std::erase_if(said, [&](const chat::HistoryRow& message) {
      return !may_be_shown(message) || was_imported(message) || (!is_new && message.session == session.key) ||
             is_among(wakes, message);
    });
    const char* earlier = in_dm ? "Sent to this person since they last wrote" : "Earlier in this thread";
    co_return co_await quote(is_new ? earlier : "Said here since your last turn", said);
  }

  /// The messages that the session has been shown and that have since been edited or deleted.
  Task<std::string> changed(std::span<const queue::Item> wakes) {
    if (account_ == nullptr || turn_.session.heard == 0) co_return "";
    auto changes =
        services_.history.changed_since(place_followed(turn_, wakes.front()), turn_.session.heard, most_missed);
    std::erase_if(changes, [&](const chat::HistoryRow& message) {
      return is_among(wakes, message) || (!message.deleted && !may_be_shown(message));
    });
    for (chat::HistoryRow& message : changes) {
      message.text = message.deleted ? fmt::format("[deleted their message {}; disregard it]", message.id)
                                     : fmt::format("[edited their message {} to read] {}", message.id, message.text);
    }
    co_return co_await quote("Changed since your last turn", changes);
  }

  Task<std::string> wake(const queue::Item& item) {
    if (item.message.empty()) co_return item.text;
    const bool from_agent = item.origin == queue::Origin::agent || item.origin == queue::Origin::reply;
    const auto row = from_agent ? services_.history.find(item.reply_to.conversation, item.message) : std::nullopt;
    const std::string who =
        co_await speaker(row.value_or(chat::HistoryRow{.sender = item.sender, .sender_name = item.sender_name}));
    const std::string late = item.backlog ? ", sent while you were offline" : "";
    // Role files speak of "the owner", so a model takes whoever writes for one.
    const std::string standing = item.origin == queue::Origin::person && !item.from_owner ? ", not from an owner" : "";
    co_return fmt::format("{} [message id: {}{}{}]: {}", who, item.message, standing, late, item.text);
  }

 private:
  /// History is shared, so it can hold people whom only another account admits.
  [[nodiscard]] bool may_be_shown(const chat::HistoryRow& row) const {
    if (row.hidden || row.author != chat::Author::person) return !row.hidden;
    const Session& session = turn_.session;
    const chat::Message message{.account = account_->id,
                                .conversation = {row.conversation, session.conversation_name, session.conversation_kind,
                                                 turn_.place.team, turn_.place.team_name},
                                .id = row.id,
                                .thread = row.id == row.root ? "" : row.root,
                                .sender = {.id = row.sender, .name = row.sender_name}};
    if (routing::may_be_context(*account_, message)) return true;
    // History keeps no roles, but the gate knew them.
    if (!account_->platform->layout.lists_teams) return false;
    const auto decision = intake::decision_on(services_.writer.db(), *turn_.config, message);
    return decision && decision->reason != routing::name(routing::Reason::sender_not_allowed) &&
           decision->reason != routing::name(routing::Reason::channel_not_allowed);
  }

  /// The other gateway's last reply was posted after the last message that it heard.
  [[nodiscard]] bool was_imported(const chat::HistoryRow& row) const {
    if (!imported_) return false;
    return row.at <= imported_->heard_until ||
           (row.session.empty() && channel_ && row.sender == channel_->identity().user_id);
  }

  Task<std::string> speaker(chat::HistoryRow row) {
    std::string name = row.agent.empty() ? row.sender_name : "agent " + row.agent;
    if (name.empty() && channel_) name = (co_await channel_->person(row.sender)).value_or(chat::Person{}).name;
    co_return name.empty() ? fmt::format("<@{}>", row.sender)
                           : fmt::format("{} (<@{}>)", excerpt(name, 80), row.sender);
  }

  Task<std::string> quote(const char* title, const std::vector<chat::HistoryRow>& messages) {
    if (messages.empty()) co_return "";
    std::string text = fmt::format("{}, as background:\n", title);
    for (const chat::HistoryRow& row : messages) {
      const std::string who = co_await speaker(row);
      text += fmt::format("> {}: {}\n", who, replace_all(abridge(row.text, missed_message_bytes), "\n", "\n> "));
    }
    co_return text + "\n";
  }

  TurnServices& services_;
  const Turn& turn_;
  const config::Account* account_;
  std::shared_ptr<chat::Channel> channel_;
  std::optional<Imported> imported_;
};

}  // namespace

bool follows_chat(const Turn& turn, const queue::Wake& wake) {
  if (turn.session.is_subagent() || (!wake.sees_history() && wake.message.empty())) return false;
  return !wake.message.empty() || routing::SessionKey(turn.session.key).is_of_thread(wake.reply_to);
}

Session session_for(store::Database& db, const queue::Wake& wake) {
  Session session = find_session(db, wake.session).value_or(Session{.key = wake.session, .agent = wake.agent});
  if (session.id == 0 || (wake.origin == queue::Origin::person && !wake.reply_to.conversation.empty())) {
    // A timer or a colleague may give only the id, while a channel's rules go by its name, and memory by whose DM it
    // is.
    chat::Conversation where{wake.reply_to.conversation, wake.conversation_name, wake.conversation_kind};
    if (where.name.empty() && where.kind == chat::Kind::channel) where = intake::known_conversation(db, where.id);
    session.address = wake.reply_to;
    session.conversation_name = std::move(where.name);
    session.conversation_kind = where.kind;
    const bool found_direct = where.kind == chat::Kind::direct && wake.conversation_kind != chat::Kind::direct;
    session.at_home = found_direct ? !session.is_subagent() && queue::is_owners_dm(db, where.id) : wake.at_home;
  }
  return session;
}

Task<> begin_context(TurnServices& services, Turn& turn, Context& context) {
  Session& session = turn.session;
  const bool expired =
      session.id != 0 && turn.attended() && has_expired(turn.config->sessions, session, services.clock.now());
  if (expired) {
    for (TurnObserver* observer : services.observers) co_await observer->before_reset(turn);
    context.restart();
    session.heard = 0;
  }
  if (!turn.first().sees_history()) co_return context.shelve();
  if (!co_await may_see_session(services, turn)) {
    // A report or a decision carries on from the run that began without history.
    const bool is_run = turn.first().kind == queue::WakeKind::cron || turn.first().kind == queue::WakeKind::heartbeat;
    if (is_run || !session.shelved) context.shelve();
    co_return;
  }
  context.unshelve();

  const config::Account* account = turn.config->find_account(turn.reply_to().account);
  const routing::SessionKey key(session.key);
  if (context.length() > 0 || account == nullptr || !account->inherit_parent || !is_threads(session)) co_return;
  if (!co_await may_see_channel(services, turn)) co_return;
  if (auto parent = find_session(services.writer.db(), key.top_level(session.address).text())) {
    Context inherited(services.writer.db(), *parent);
    inherited.load();
    session.summary = tail(as_prose(inherited.entries()), inherited_bytes);
  }
}

Task<model::Entry> compose_input(TurnServices& services, Turn& turn, std::span<const queue::Item> wakes) {
  InputWriter input_writer(services, turn);
  model::Entry input;
  input.text = co_await input_writer.heading(wakes.back());
  if (follows_chat(turn, wakes.front())) {
    const std::string& thread = turn.reply_to().thread;
    const bool shown = turn.first().sees_history();
    if (shown && turn.session.heard == 0) {
      input.text += co_await input_writer.channel_so_far(thread.empty() ? wakes.front().message : thread);
    }
    std::string missed = co_await input_writer.changed(wakes);
    missed += co_await input_writer.missed(wakes);
    if (shown) input.text += missed;
    if (shown || missed.empty()) turn.session.heard = wakes.back().heard;
  }
  for (const queue::Item& wake : wakes) {
    if (&wake != wakes.data()) input.text += "\n\n";
    input.text += co_await input_writer.wake(wake);
    if (wake.ending != queue::Ending::open) continue;
    for (TurnObserver* observer : services.observers) co_await observer->prepare(turn, wake, input);
  }
  input.text = mask_secrets(std::move(input.text));
  co_return input;
}

}  // namespace crewd::agent
