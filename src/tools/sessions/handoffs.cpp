#include "handoffs.hpp"

#include <nlohmann/json.hpp>

#include "crewd/agent/budgets.hpp"
#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/tokens.hpp"
#include "crewd/config/messaging.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/queue/renames.hpp"
#include "crewd/routing/routing.hpp"
#include "crewd/tools/askers.hpp"
#include "crewd/tools/boundary.hpp"

#include "../ladder/permissions.hpp"
#include "../messaging/arguments.hpp"
#include "../messaging/target.hpp"
#include "way_back.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t longest_returned_answer = 16'000;

/// The Wake::data of a handoff and of an answer: whom it is from, and how often the two have bounced.
std::string exchange_data(std::string_view session, int round) {
  return to_text({{"from", session}, {"round", round}});
}

/// 0 for a new exchange.
int round_towards(const agent::Turn& turn, std::string_view session) {
  const queue::Item& wake = turn.first();
  if (turn.attended() || (wake.purpose != handoff_purpose && wake.purpose != answer_purpose)) return 0;
  const Json data = parse_json_or_null(wake.data);
  return text_at(data, "from") == session ? static_cast<int>(integer_at(data, "round")) + 1 : 0;
}

/// Whether the text has this word, and has it where it steers the gateway rather than in a sentence.
bool steers_with(std::string_view text, std::string_view word) {
  return upper(text).contains(word) && !upper(chat::visible_text(text)).contains(word);
}

/// Whether a session that is kept from its workspace would have a main session, which is not, act for it.
bool leads_out_of_sandbox(const agent::Turn& turn, const SessionKey& target) {
  return workspace_access(turn) != config::WorkspaceAccess::read_write &&
         turn.config->autonomies->of(target.agent).main_keeps_workspace &&
         target.text == routing::main_session(target.agent);
}

void mark_begun(store::Transaction& tx, const agent::Turn& turn) {
  if (turn.first().purpose == handoff_purpose)
    tx.run("UPDATE handoffs SET begun = 1 WHERE key = ?", {turn.first().key});
}

/// Ends the waits for a session's work so far, and returns the start of a wake for each.
std::vector<queue::Wake> close_handoffs(store::Transaction& tx, const std::string& target) {
  auto wakes = tx.db()
                   .query("SELECT key, round, way_back FROM handoffs WHERE target = ? AND begun", {target})
                   .all([&](const store::Rows& row) {
                     queue::Wake wake = wake_along(row.view(2));
                     wake.key = "answer:" + row.text(0);
                     wake.purpose = answer_purpose;
                     wake.data = exchange_data(target, row.as<int>(1));
                     return wake;
                   });
  if (!wakes.empty()) tx.run("DELETE FROM handoffs WHERE target = ? AND begun", {target});
  return wakes;
}

std::string answer_text(std::string_view session, std::string_view status, std::string_view text) {
  return fmt::format("[Inter-session answer from {}: {}. Your reply does not go back to it; NO_REPLY is fine.]\n{}",
                     session, status, abridge(text, longest_returned_answer));
}

}  // namespace

bool waits_for_answer(store::Database& db, std::string_view session) {
  return db.integer("SELECT 1 FROM handoffs WHERE sender = ?", {session}) != 0;
}

const model::ToolSpec& Handoffs::spec() const {
  static const model::ToolSpec spec{
      "sessions_send",
      "Send to another session, such as agent:<id>:slack:channel:<ID>:thread:<ts>. Returns at once; its answer wakes "
      "you later.",
      R"({"type":"object","required":["sessionKey","message"],"properties":{"sessionKey":{"type":"string"},)"
      R"("message":{"type":"string"}}})"};
  return spec;
}

Task<agent::ToolResult> Handoffs::run(const agent::Call& call) {
  co_return agent::ToolResult{.commit = [this, &call](store::Transaction& tx) {
    const auto sent = send(tx, call);
    if (sent) return agent::ToolResult{.text = *sent};
    return agent::ToolResult::error(to_text({{"status", "failed"}, {"error", sent.error().message}}));
  }};
}

Result<queue::Wake> Handoffs::wake_for(const agent::Turn& turn, const SessionKey& key) const {
  const config::Snapshot& config = *turn.config;
  const auto known = agent::find_session(db_, key.text);
  if (!key.conversation.empty()) {
    const config::Account* account = account_on(turn, key.platform);
    if (account == nullptr ||
        !(known || is_crew_channel(config, key.platform, intake::known_conversation(db_, key.conversation)))) {
      return fail("{} is not one of the crew's channels on {}.", key.conversation, key.platform);
    }
    const bool has_place = known && known->address.conversation == key.conversation;
    const chat::Address place{has_place ? queue::current_name(db_, config, known->address.account) : account->id,
                              key.conversation, key.thread};
    return agent::wake_in(config, key.agent, has_place ? place : agent::seat_of(config, key.agent, place));
  }
  if (known && known->is_subagent()) return fail("A sub-agent takes only its packet. Spawn another.");
  if (!known && key.text != routing::main_session(key.agent)) return fail("There is no session {}.", key.text);
  // A person's direct conversation is no place for agents' talk. The address is for approval cards.
  return queue::Wake{.agent = key.agent,
                     .session = key.text,
                     .reply_to = agent::seat_of(config, key.agent, turn.reply_to()),
                     .quiet = true};
}

Result<std::string> Handoffs::send(store::Transaction& tx, const agent::Call& call) {
  const agent::Turn& turn = call.turn;
  const std::string message = first_text(call.arguments, {"message", "text"});
  const std::string written = first_text(call.arguments, {"sessionKey", "agentId", "label"});
  if (message.empty() || written.empty()) return fail("Give sessionKey and message.");
  const auto key = read_session_key(*turn.config, turn.session, written);
  if (!key) return std::unexpected(key.error());
  if (chat::visible_text(message).empty()) return to_text({{"status", "silent"}, {"note", "Nothing was sent."}});
  const Kinship kin =
      kinship(db_, turn.session,
              agent::find_session(db_, key->text).value_or(agent::Session{.key = key->text, .agent = key->agent}));
  if (auto may = may_send(*turn.config, turn.session.agent, key->agent, kin); !may) return std::unexpected(may.error());
  if (!kin.gave_work && leads_out_of_sandbox(turn, *key))
    return fail(R"(sandbox.mode "non-main" keeps this session from {}. Send to a channel or a thread.)", key->text);
  auto wake = wake_for(turn, *key);
  if (!wake) return std::unexpected(wake.error());

  // A message to a session that waits for this one is the answer that it waits for.
  mark_begun(tx, turn);
  const bool answers =
      tx.run("DELETE FROM handoffs WHERE target = ? AND sender = ? AND begun", {turn.session.key, key->text}) > 0;
  const int round = round_towards(turn, key->text);
  if (const int limit = turn.config->messaging->ping_pong_turns; round > limit && !answers) {
    return fail("You two have gone back and forth {} times, which is the limit (maxPingPongTurns). Report to a person.",
                limit);
  }
  wake->key = call.key;
  wake->origin = kin.gave_work ? queue::Origin::reply : queue::Origin::agent;
  wake->sender = turn.session.agent;
  wake->hops = turn.next_hop();
  wake->purpose = answers ? answer_purpose : handoff_purpose;
  wake->data = exchange_data(turn.session.key, round);
  wake->text = message;
  if (auto admitted = inbox_.admits(*wake); !admitted) return std::unexpected(admitted.error());
  // Only a thread serves one task. Any other session is free of its last one, unless that is still under way.
  const bool is_free = key->thread.empty() && !kin.gave_work && !inbox_.has_open(key->text) &&
                       !waits_for_child(db_, key->text) && !waits_for_answer(db_, key->text);
  if (is_free) forget_askers(tx, key->text);
  pass_on_askers(tx, key->text, turn);
  auto sent = deliver(tx, turn, {.wake = std::move(*wake), .answer_returns = !answers}, round);
  if (sent && !kin.gave_work) {
    link_sessions(tx, turn.session.key, key->text);
    agent::sponsor(tx, key->text, turn);
    // Only a thread serves one task, so no other session may keep the folders that were granted for this one.
    if (!key->thread.empty()) inherit(tx, key->text, turn);
  }
  return sent;
}

Result<std::string> Handoffs::deliver(store::Transaction& tx, const agent::Turn& turn, Handoff handoff, int round) {
  const bool answers = !handoff.answer_returns;
  for (const auto& listener : handoff_listeners_) listener(tx, turn, handoff);
  if (!handoff.refusal.empty()) return fail("{}", handoff.refusal);
  const std::string& target = handoff.wake.session;
  if (handoff.wakes_target) {
    std::string& text = handoff.wake.text;
    text = answers ? answer_text(turn.session.key, "answered", text)
                   : fmt::format("[Inter-session message from {}. Your reply reaches it by itself.]\n{}",
                                 turn.session.key, text);
    if (auto added = inbox_.add(tx, handoff.wake); !added) return std::unexpected(added.error());
  }
  const bool waits = handoff.wakes_target && handoff.answer_returns;
  if (waits) {
    tx.run("INSERT INTO handoffs (key, target, round, sender, way_back) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
           {handoff.wake.key, target, round, turn.session.key, way_back_to(turn)});
  }
  const char* promise = waits ? "Its answer or failure will wake you; do not poll or resend. " : "";
  return to_text({{"status", "queued"}, {"sessionKey", target}, {"note", trim(promise + handoff.note)}});
}

void Handoffs::review(store::Transaction& /*tx*/, const agent::Turn& turn, agent::Outcome& outcome) {
  if (turn.first().purpose == handoff_purpose && steers_with(outcome.text, "ANNOUNCE_SKIP")) outcome.reply.text.clear();
}

void Handoffs::finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) {
  using queue::Ending;
  // Work that a handoff began goes on only in turns with a purpose: a decision, or a child's report.
  if (turn.first().purpose.empty()) return;
  mark_begun(tx, turn);
  if (outcome.ending == Ending::waiting || is_held_up(tx.db(), inbox_, turn)) return;
  const bool failed = outcome.ending != Ending::answered && outcome.ending != Ending::silent;
  const std::string text = failed ? fmt::format("Its turn ended as {}. {}", name(outcome.ending), outcome.text)
                                  : chat::visible_text(outcome.text);
  const bool is_silent = text.empty() || steers_with(outcome.text, "REPLY_SKIP");
  for (queue::Wake& wake : close_handoffs(tx, turn.session.key)) {
    if (is_silent) continue;
    HandoffAnswer answer{.sender_session = wake.session, .text = text};
    for (const auto& listener : answer_listeners_) listener(tx, turn, answer);
    if (!answer.wakes_sender) continue;
    wake.sender = turn.session.agent;
    wake.hops = turn.next_hop();
    wake.text = answer_text(turn.session.key, failed ? "failed" : "answered", answer.text);
    bring_back(tx, *config_.get(), inbox_, std::move(wake));
  }
}

void Handoffs::stopped(store::Transaction& tx, const std::string& session) {
  for (queue::Wake& wake : close_handoffs(tx, session)) {
    wake.hops = 1;
    wake.text = answer_text(session, "failed", "A person stopped it.");
    bring_back(tx, *config_.get(), inbox_, std::move(wake));
  }
}

}  // namespace crewd::tools
