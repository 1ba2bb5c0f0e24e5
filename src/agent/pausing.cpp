// Budgets: saying that a request is paused, and letting it go on.
#include <algorithm>

#include "crewd/agent/budgets.hpp"
#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/phrases/commands.hpp"
#include "crewd/phrases/stopping.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/queue/renames.hpp"
#include "crewd/work/language.hpp"

namespace crewd::agent {
namespace {

std::string card_key(const Pause& pause) { return "budget:pause:" + pause.id; }
std::string owners_card_key(const Pause& pause) { return card_key(pause) + ":owner"; }

std::string paused_text(const Pause& pause, chat::Language in) {
  if (pause.setting.ends_with(usage_limit_name)) return phrases::paused_by_plan(in, pause.reason, pause.id);
  return phrases::paused(in, pause.reason, pause.id);
}

/// Where the request was made, or for one that has no thread, in its agent's channel.
chat::Address place_for_card(const Turn& turn, const work::Work& payer) {
  if (!payer.thread.conversation.empty()) return payer.thread;
  if (!turn.reply_to().conversation.empty()) return turn.reply_to();
  return workplace_of(*turn.config, turn.session.agent, {});
}

std::string continue_command(store::Transaction& tx, const config::Snapshot& config, Budgets& budgets,
                             const intake::Invocation& asked) {
  const queue::Wake& wake = asked.wake;
  const std::string id = lower(trim(asked.argument));
  const auto pauses = open_pauses(tx.db());
  const auto pause = std::ranges::find_if(pauses, [&](const Pause& each) {
    if (!id.empty()) return each.id == id;
    // A DM's top level is one place, though each answer may go under its question.
    return each.thread.conversation == wake.reply_to.conversation &&
           (each.thread.thread == wake.reply_to.thread || wake.conversation_kind == chat::Kind::direct);
  });
  const chat::Language in = asked.language;
  if (pause == pauses.end()) return (id.empty() ? phrases::nothing_paused_here : phrases::not_paused)(in);
  if (!queue::may_decide(config, queue::current_name(tx.db(), config, pause->thread.account), wake))
    return phrases::only_owner_goes_on(in);
  budgets.go_on(tx, pause->id, wake.sender_name.empty() ? wake.sender : wake.sender_name).value();
  return "";
}

}  // namespace

void Budgets::record_pause(store::Transaction& tx, const Turn& turn, Pause fresh) {
  store::Database& db = tx.db();
  const auto known = open_pause_at(db, fresh.payer, fresh.setting);
  const Pause pause = known ? *known : open_pause(tx, turn, std::move(fresh));
  hold(tx, turn.first().key, pause);

  // Other threads that the request has reached are told once, and so is each message that now has to wait.
  const chat::Address& here = turn.reply_to();
  const auto tell = [&](const std::string& who, const chat::Address& to) {
    outbox_.add(tx, {.key = card_key(pause) + ":" + who,
                     .to = to,
                     .text = paused_text(pause, work::language_of(db, pause.payer)),
                     .notice = true});
  };
  const bool is_elsewhere = here.conversation != pause.thread.conversation || here.thread != pause.thread.thread;
  if (is_elsewhere && turn.first().is_posted()) tell(here.conversation + ":" + here.thread, here);
  for (const queue::Item& wake : inbox_.open(turn.session.key)) {
    if (wake.origin == queue::Origin::person && wake.is_posted() && wake.added_at > pause.since)
      tell(wake.key, wake.reply_to);
  }
}

Pause Budgets::open_pause(store::Transaction& tx, const Turn& turn, Pause pause) {
  store::Database& db = tx.db();
  const work::Work payer = work::find(db, pause.payer).value_or(work::Work{.agent = turn.session.agent});
  pause.id = random_id(8);
  pause.agent = payer.agent;
  pause.thread = place_for_card(turn, payer);
  pause.since = tx.now();
  const bool calls_owners = add_pause(tx, pause);

  // No owner reads someone else's DM.
  const bool is_unseen = payer.conversation_kind == chat::Kind::direct && !payer.thread.conversation.empty() &&
                         !queue::is_owners_dm(db, pause.thread.conversation);
  const chat::Language in = work::language_of(db, pause.payer);
  chat::Button button = pause.button();
  button.label = phrases::go_on(in);
  const auto post = [&](std::string key, const chat::Address& to, const std::string& lead) {
    if (to.conversation.empty()) return;
    outbox_.add(
        tx,
        {.key = std::move(key), .to = to, .text = lead + paused_text(pause, in), .notice = true, .buttons = {button}});
  };
  std::string called = calls_owners && !is_unseen ? queue::mention_owners(db, *turn.config, pause.thread) : "";
  // Whoever asked has had an answer since, and may have looked away.
  if (const std::string asker = work::mention_of(payer); !turn.attended() && !called.contains(asker)) called += asker;
  post(card_key(pause), pause.thread, called);
  if (const auto dm = calls_owners && is_unseen ? queue::owners_dm(db, *turn.config) : std::nullopt) {
    post(owners_card_key(pause), *dm, phrases::asked_in_dm(in, payer.sender, payer.agent));
  }
  return pause;
}

Result<> Budgets::go_on(store::Transaction& tx, std::string_view id, std::string_view who) {
  const auto pauses = open_pauses(tx.db());
  const auto named = std::ranges::find(pauses, id, &Pause::id);
  if (named == pauses.end()) return fail(R"(Nothing is paused under "{}". `crewd inbox` lists what is.)", id);
  for (const Pause& pause : lift_pauses(tx, named->payer)) {
    for (const std::string& key : {card_key(pause), owners_card_key(pause)}) {
      const auto card = outbox_.find(key);
      if (!card) continue;
      outbox_.add(tx, {.key = key + ":lifted",
                       .to = card->to,
                       .text = phrases::going_on(work::language_of(tx.db(), pause.payer), pause.setting, who),
                       .notice = true,
                       .replaces = key});
    }
  }
  tx.after_commit([this] { runner_.resume_paused(); });
  return {};
}

void add_budget_command(intake::Commands& commands, const config::Live& config, Budgets& budgets) {
  commands.add({.name = "continue",
                .usage = "[id]",
                .summary = phrases::continue_does,
                .run = [&config, &budgets](store::Transaction& tx, const intake::Invocation& asked) {
                  return continue_command(tx, *config.get(), budgets, asked);
                }});
}

}  // namespace crewd::agent
