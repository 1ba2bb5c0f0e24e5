#include "handoffs.hpp"

#include <nlohmann/json.hpp>

#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/threads.hpp"
#include "crewd/chat/tokens.hpp"
#include "crewd/config/messaging.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/queue/renames.hpp"
#include "crewd/routing/session_key.hpp"

#include "../messaging/arguments.hpp"
#include "../messaging/target.hpp"
#include "subagents.hpp"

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
  if (turn.attended() || (wake.kind != queue::WakeKind::handoff && wake.kind != queue::WakeKind::answer)) return 0;
  const Json data = parse_json_or_null(wake.data);
  return text_at(data, "from") == session ? static_cast<int>(integer_at(data, "round")) + 1 : 0;
}

/// Whether a session that is kept from its workspace would have a main session, which is not, act for it.
bool leads_out_of_sandbox(const agent::Turn& turn, const NamedSession& target) {
  return permissions::workspace_access(turn) != config::WorkspaceAccess::read_write &&
         turn.config->autonomies->of(target.agent).main_keeps_workspace && routing::SessionKey(target.text).is_main();
}

/// `asker` is the work that gets the answer.
std::string answer_text(store::Database& db, work::Id asker, std::string_view session, std::string_view status,
                        std::string_view text) {
  const char* advice = work::is_for_person(db, asker)
                           ? "A person is waiting: go on with their request, or give the result"
                           : "If nothing needs saying, answer NO_REPLY";
  return fmt::format("[Inter-session answer from {}: {}. Your reply does not go back to it. {}.]\n{}", session, status,
                     advice, abridge(text, longest_returned_answer));
}

}  // namespace

std::vector<work::Work> Handoffs::unanswered(const agent::Turn& turn) const {
  auto sent = work::handed_to(db_, turn.session.key);
  std::erase_if(sent, [&](const work::Work& each) {
    if (each.kind != work::Kind::message && each.kind != work::Kind::question) return true;
    const auto wake = inbox_.find(each.key);
    return wake && !wake->finished_at && wake->id != turn.first().id;
  });
  return sent;
}

const model::ToolSpec& Handoffs::spec() const {
  static const model::ToolSpec spec{
      "sessions_send",
      "Send to another session, by its key or an agent's id. Returns at once; its answer wakes you later.",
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

Result<queue::Wake> Handoffs::wake_for(const agent::Turn& turn, NamedSession key) const {
  const config::Snapshot& config = *turn.config;
  if (key.platform != nullptr && key.platform->layout.lists_teams && key.thread.empty()) {
    const std::string root(key.platform->bare(key.conversation));
    if (std::string parent = chat::conversation_of_thread(db_, key.platform->id_prefix, root); !parent.empty()) {
      key.conversation = std::move(parent);
      key.thread = root;
    }
  }
  const auto known = agent::find_session(db_, key.text);
  if (!key.conversation.empty()) {
    const config::Account* account = account_on(turn, key.platform);
    if (account == nullptr ||
        !(known || is_crew_channel(config, key.platform, intake::known_conversation(db_, key.conversation)))) {
      return fail("{} is not one of the crew's channels on {}.", key.conversation, key.platform->name);
    }
    const bool has_place = known && known->address.conversation == key.conversation;
    const chat::Address place{has_place ? queue::current_name(db_, config, known->address.account) : account->id,
                              key.conversation, key.thread};
    return agent::wake_in(config, key.agent, has_place ? place : agent::seat_of(config, key.agent, place));
  }
  if (known && known->is_subagent()) return fail("A sub-agent takes only its packet. Spawn another.");
  if (!known && !routing::SessionKey(key.text).is_main()) return fail("There is no session {}.", key.text);
  // A person's direct conversation is no place for agents' talk. The address is for approval cards.
  return queue::Wake{.agent = key.agent,
                     .session = key.text,
                     .reply_to = agent::seat_of(config, key.agent, turn.reply_to()),
                     .quiet = true};
}

Result<> Handoffs::check_audience(store::Transaction& tx, const agent::Turn& turn, const queue::Wake& wake) const {
  const work::Id own = turn.first().work;
  const bool answers = wake.work != 0;
  Result<> out = wake.quiet ? Result<>() : audiences_.may_show(tx, own, wake.reply_to);
  if (out) out = audiences_.may_read(tx, answers ? wake.work : work::latest_in(db_, wake.session), own);
  if (!out) {
    return fail(
        "This conversation {}, and more people can read that session. Use `delegate`, or give just the agent's id "
        "as sessionKey: both keep the exchange private. A closeout needs no sending.",
        out.error().message);
  }
  if (answers) return {};
  const auto known = agent::find_session(db_, wake.session);
  Result<> back = known ? may_hear(tx, audiences_, turn, *known) : audiences_.may_read(tx, own, wake.reply_to);
  if (back && known && !turn.visitor.empty() && known->address.conversation != turn.visitor) back = fail("is private");
  if (back) return {};
  return fail(
      "That session's conversation {}, so its answer could not come here. Use `delegate`, or give just the "
      "agent's id as sessionKey.",
      back.error().message);
}

/// The owners' DMs go on in the main session, with whatever it has been sent.
bool Handoffs::may_use_main(store::Transaction& tx, const agent::Turn& turn, const queue::Wake& wake) const {
  const auto may_see = [&](const std::string& owner) {
    return audiences_.may_show(tx, turn.first().work, {wake.reply_to.account, owner, ""}).has_value();
  };
  return turn.visitor.empty() && check_audience(tx, turn, wake) &&
         (wake.reply_to.conversation.empty() ||
          std::ranges::all_of(queue::owners_to_call(db_, *turn.config, wake.reply_to), may_see));
}

Result<std::string> Handoffs::send(store::Transaction& tx, const agent::Call& call) {
  const agent::Turn& turn = call.turn;
  const std::string message = first_text(call.arguments, {"message", "text"});
  const std::string written = first_text(call.arguments, {"sessionKey", "agentId", "label"});
  if (message.empty() || written.empty()) return fail("Give sessionKey and message.");
  CREWD_TRY(const auto& key, read_session_key(*turn.config, turn.session, written));
  if (chat::visible_text(message).empty()) return to_text({{"status", "silent"}, {"note", "Nothing was sent."}});
  const SessionRelation kin =
      kinship(db_, turn.session,
              agent::find_session(db_, key.text).value_or(agent::Session{.key = key.text, .agent = key.agent}));
  CREWD_TRY(may_send(*turn.config, turn.session.agent, key.agent, kin));
  if (!kin.gave_work && leads_out_of_sandbox(turn, key))
    return fail(R"(sandbox.mode "non-main" keeps this session from {}. Send to a channel or a thread.)", key.text);
  CREWD_TRY(auto&& wake, wake_for(turn, key));

  // A message to a session that waits for this one is the answer that it waits for.
  for (const work::Work& asked : unanswered(turn)) {
    if (work::find(db_, asked.parent).value().session != key.text) continue;
    work::set_state(tx, asked.id, work::State::done);
    wake.work = asked.parent;
  }
  const bool answers = wake.work != 0;
  if (!answers && !kin.gave_work && routing::SessionKey(key.text).is_main() && !may_use_main(tx, turn, wake)) {
    wake.session =
        routing::SessionKey::for_use(key.agent, routing::SessionKey::Use::aside,
                                     lower(turn.visitor.empty() ? turn.reply_to().conversation : turn.visitor));
    if (wake.session == turn.session.key) return fail("That is your own session. Just reply.");
  }
  CREWD_TRY(check_audience(tx, turn, wake));
  const int round = round_towards(turn, wake.session);
  if (const int limit = turn.config->messaging->ping_pong_turns; round > limit && !answers) {
    return fail("You two have gone back and forth {} times, which is the limit (maxPingPongTurns). Report to a person.",
                limit);
  }
  wake.key = call.key;
  wake.origin = kin.gave_work ? queue::Origin::reply : queue::Origin::agent;
  wake.sender = turn.session.agent;
  wake.hops = turn.next_hop();
  wake.kind = answers ? queue::WakeKind::answer : queue::WakeKind::handoff;
  wake.data = exchange_data(turn.session.key, round);
  wake.text = message;
  CREWD_TRY(inbox_.admits(wake));
  return deliver(tx, turn, {.wake = std::move(wake)},
                 {.parent = turn.first().work,
                  .kind = kin.gave_work ? work::Kind::question : work::Kind::message,
                  .title = message,
                  // Only a thread serves one task, so no other session may keep the folders granted for this one.
                  .owns_session = !kin.gave_work && !key.thread.empty(),
                  .data = to_text({{"round", round}})});
}

Result<std::string> Handoffs::deliver(store::Transaction& tx, const agent::Turn& turn, Handoff handoff,
                                      work::Work child) {
  const bool answers = handoff.wake.kind == queue::WakeKind::answer;
  for (const auto& listener : handoff_listeners_) listener(tx, turn, handoff);
  if (!handoff.refusal.empty()) return fail("{}", handoff.refusal);
  queue::Wake& wake = handoff.wake;
  const bool waits = handoff.wakes_target && !answers;
  if (waits) {
    child.key = wake.key;
    child.agent = wake.agent;
    child.session = wake.session;
    child.thread = wake.reply_to;
    child.quiet = wake.quiet;
    CREWD_TRY(const auto& started, work::start(tx, std::move(child)));
    wake.work = started.id;
  }
  if (handoff.wakes_target) {
    wake.text = answers ? answer_text(db_, wake.work, turn.session.key, "answered", wake.text)
                        : fmt::format("[Inter-session message from {}. Your reply reaches it by itself.]\n{}",
                                      turn.session.key, wake.text);
    CREWD_TRY(inbox_.add(tx, wake));
  }
  const char* promise = waits ? "Its answer or failure will wake you; do not poll or resend. " : "";
  return to_text({{"status", "queued"}, {"sessionKey", wake.session}, {"note", trim(promise + handoff.note)}});
}

agent::Outcome Handoffs::review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome outcome) {
  using queue::Ending;
  // Work that a handoff began goes on only in turns that no message begins: for a decision, or a child's report.
  if (turn.first().kind == queue::WakeKind::message) return outcome;
  const auto messages = unanswered(turn);
  if (messages.empty() || outcome.ending == Ending::waiting || is_held_up(tx.db(), inbox_, turn)) return outcome;
  const bool failed = outcome.ending != Ending::answered && outcome.ending != Ending::silent;
  const std::string text = failed ? fmt::format("Its turn ended as {}. {}", name(outcome.ending), outcome.text)
                                  : chat::visible_text(outcome.text);
  // With no words at all, a step has ended the turn, and a listener may add what that step said.
  const bool is_silent = (text.empty() && !outcome.text.empty()) || chat::steers_with(outcome.text, "REPLY_SKIP");
  for (const work::Work& message : messages) {
    work::set_state(tx, message.id, work::State::done);
    if (is_silent) continue;
    HandoffAnswer answer{.sender_session = work::find(db_, message.parent).value().session, .text = text};
    for (const auto& listener : answer_listeners_) listener(tx, turn, answer);
    if (trim(answer.text).empty()) continue;
    outcome.answered_sessions.push_back(answer.sender_session);
    if (const auto passes = audiences_.may_read(tx, message.parent, turn.first().work); !passes) {
      answer.text = fmt::format("The answer stays in its own conversation, which {}. Say so.", passes.error().message);
    }
    const int round = static_cast<int>(integer_at(parse_json_or_null(message.data), "round"));
    tree_.report(
        tx, message,
        {.key = "answer:" + message.key,
         .hops = turn.next_hop(),
         .text = answer_text(db_, message.parent, turn.session.key, failed ? "failed" : "answered", answer.text),
         .kind = queue::WakeKind::answer,
         .data = exchange_data(turn.session.key, round)});
  }
  return outcome;
}

}  // namespace crewd::tools
