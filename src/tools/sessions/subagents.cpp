#include "subagents.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/tokens.hpp"
#include "crewd/config/messaging.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/tools/messaging.hpp"

#include "../messaging/arguments.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t longest_child_report = 16'000;
constexpr int longest_child_run_seconds = 365 * 86'400;

const config::Subagents& spawn_settings(const agent::Turn& turn) {
  return turn.config->messaging->subagents.find(turn.session.agent)->second;
}

Result<const config::Agent*> child_agent(const agent::Turn& turn, const Json& arguments) {
  const config::Subagents& settings = spawn_settings(turn);
  const std::string id = lower(first_text(arguments, {"agentId"}));
  if (id.empty() && settings.require_agent_id) return fail("Give agentId (subagents.requireAgentId).");
  if (id.empty() || id == turn.session.agent) return turn.agent();
  if (!contains_ignoring_case(settings.allow_agents, id) && !contains_ignoring_case(settings.allow_agents, "*")) {
    return fail(R"(subagents.allowAgents does not let you spawn "{}". Leave out agentId{}{}.)", excerpt(id, 64),
                settings.allow_agents.empty() ? "" : ", or use one of: ", join(settings.allow_agents, ", "));
  }
  const config::Agent* agent = turn.config->find_agent(id);
  if (agent == nullptr) return fail(R"(There is no agent "{}".)", excerpt(id, 64));
  return agent;
}

/// Empty for the agent's own.
Result<std::string> child_model(const agent::Turn& turn, const config::Agent& agent, const Json& arguments) {
  std::string name = first_text(arguments, {"model"});
  if (name.empty()) name = turn.config->messaging->subagents.at(agent.id).model;
  if (name.empty()) return agent.id == turn.session.agent ? turn.session.model : "";
  CREWD_TRY(turn.config->find_model(agent, name));
  return name;
}

/// The call can shorten the configured limit, but not lift it.
std::optional<Duration> child_timeout(const agent::Turn& turn, const Json& arguments) {
  const Duration asked = count_at(arguments, "runTimeoutSeconds", 0, longest_child_run_seconds) * 1s;
  const auto limit = spawn_settings(turn).run_timeout ? spawn_settings(turn).run_timeout : turn.config->turns.timeout;
  return asked > 0s ? std::min(asked, limit.value_or(asked)) : limit;
}

std::vector<work::Work> subagents_of(store::Database& db, std::string_view session) {
  auto children = work::awaited_by(db, session);
  std::erase_if(children, [](const work::Work& child) { return child.kind != work::Kind::subagent; });
  return children;
}

queue::Wake packet_for(const work::Work& child) {
  const Json data = parse_json_or_null(child.data);
  queue::Wake wake = work::wake_for(child);
  wake.hops = static_cast<int>(integer_at(data, "hops"));
  wake.text =
      "[You are a sub-agent. Do this task alone. Your final reply is your report to the agent that sent it.]\n" +
      text_at(data, "packet");
  wake.kind = queue::WakeKind::subagent;
  wake.model = text_at(data, "model");
  if (const Duration timeout(integer_at(data, "timeout")); timeout > 0ms) wake.timeout = timeout;
  return wake;
}

}  // namespace

bool is_held_up(store::Database& db, const queue::Inbox& inbox, const agent::Turn& turn) {
  const std::string& session = turn.session.key;
  const auto carries_on = [&](const queue::Item& item) {
    return item.kind == queue::WakeKind::approval || item.kind == queue::WakeKind::subagent_report;
  };
  return !subagents_of(db, session).empty() || !permissions::pending_approvals(db, session).empty() ||
         std::ranges::any_of(inbox.open(session, turn.wakes.back().id), carries_on);
}

bool is_withheld_from_child(const agent::Turn& turn, std::string_view tool) {
  static constexpr auto for_parents =
      std::to_array<std::string_view>({"sessions_spawn", "sessions_list", "sessions_history"});
  if (!turn.session.is_subagent()) return false;
  if (turn.agent() == nullptr) return true;
  return routing::SessionKey(turn.session.key).spawn_depth() >= spawn_settings(turn).max_depth &&
         std::ranges::find(for_parents, tool) != for_parents.end();
}

Subagents::Subagents(const config::Live& config, queue::Inbox& inbox, work::Tree& tree)
    : config_(config), inbox_(inbox), tree_(tree) {
  tree.on_cancelled([this](store::Transaction& tx, const work::Work& cancelled, std::string_view /*why*/) {
    if (cancelled.kind == work::Kind::subagent) start_queued(tx);
  });
}

const model::ToolSpec& Subagents::spec() const {
  static const model::ToolSpec spec{
      "sessions_spawn",
      "Start a sub-agent. It sees only task, so give the objective, context and definition of done. Returns at once; "
      "its result wakes you later.",
      R"({"type":"object","required":["task"],"properties":{"task":{"type":"string"},"label":{"type":"string"},)"
      R"("agentId":{"type":"string"}}})"};
  return spec;
}

Task<agent::ToolResult> Subagents::run(const agent::Call& call) {
  co_return agent::ToolResult{
      .commit = [this, &call](store::Transaction& tx) { return agent::ToolResult::of(spawn(tx, call)); }};
}

Result<std::string> Subagents::spawn(store::Transaction& tx, const agent::Call& call) {
  const agent::Turn& turn = call.turn;
  const std::string task = first_text(call.arguments, {"task"});
  if (task.empty()) return fail("Give task: all that the sub-agent needs to know.");
  if (text_at(call.arguments, "context") == "fork" || text_at(call.arguments, "runtime") == "acp") {
    return fail("Leave out context and runtime: a sub-agent starts from its task alone.");
  }
  const int most = spawn_settings(turn).max_children;
  if (std::ssize(subagents_of(tx.db(), turn.session.key)) >= most) {
    return fail("You may have {} sub-agents at once (subagents.maxChildrenPerAgent). Wait for a result.", most);
  }
  CREWD_TRY(const auto& agent, child_agent(turn, call.arguments));
  CREWD_TRY(const auto& model, child_model(turn, *agent, call.arguments));
  CREWD_TRY(inbox_.admits({.agent = agent->id, .hops = turn.next_hop()}));

  const std::string session = routing::SessionKey(turn.session.key).spawn(agent->id);
  const Json packet{{"packet", mask_secrets(task)},
                    {"model", model},
                    {"timeout", child_timeout(turn, call.arguments).value_or(0ms).count()},
                    {"hops", turn.next_hop()}};
  CREWD_TRY(work::start(tx, {.parent = turn.first().work,
                             .kind = work::Kind::subagent,
                             .state = work::State::queued,
                             .key = session,
                             .title = first_text(call.arguments, {"label", "taskName", "task"}),
                             .agent = agent->id,
                             .session = session,
                             .thread = turn.reply_to(),
                             .quiet = true,
                             .owns_session = true,
                             .conversation_name = turn.session.conversation_name,
                             .data = to_text(packet)}));
  start_queued(tx);
  return to_text({{"status", "accepted"},
                  {"childSessionKey", session},
                  {"note", "Its result will wake you. Do not poll; end your turn when you have nothing else to do."}});
}

void Subagents::start_queued(store::Transaction& tx) {
  using enum work::State;
  // One that waits for an approval or a child of its own takes no place.
  while (std::ssize(work::all_in(tx.db(), work::Kind::subagent, open)) <
         config_.get()->messaging->concurrent_children) {
    auto next = work::all_in(tx.db(), work::Kind::subagent, queued, 1);
    if (next.empty()) return;
    work::Work& child = next.front();
    queue::Wake packet = packet_for(child);
    packet.sender = work::find(tx.db(), child.parent).value().agent;
    child.state = open;
    child.data.clear();
    work::save(tx, child);
    if (const auto added = inbox_.add(tx, packet); !added)
      report(tx, child, packet.hops, "failed", added.error().message);
  }
}

void Subagents::report(store::Transaction& tx, const work::Work& child, int hops, std::string_view status,
                       std::string_view text) {
  work::set_state(tx, child.id, work::State::done);
  tree_.report(tx, child,
               {.key = "report:" + child.session,
                .hops = hops,
                .text = fmt::format("[Your sub-agent \"{}\" ({}) has ended: {}. Nobody else has seen this.]\n{}",
                                    child.title, child.session, status,
                                    text.empty() ? "It said nothing." : abridge(text, longest_child_report)),
                .kind = queue::WakeKind::subagent_report});
}

void Subagents::turn_ended(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) {
  using queue::Ending;
  const auto child = turn.session.is_subagent() ? work::find(tx.db(), turn.first().work) : std::nullopt;
  if (!child || child->kind != work::Kind::subagent || !child->under_way()) return;
  const bool went_well = outcome.ending == Ending::answered || outcome.ending == Ending::silent;
  if (outcome.ending == Ending::waiting || (went_well && is_held_up(tx.db(), inbox_, turn))) {
    work::set_state(tx, child->id, work::State::waiting);
  } else {
    report(tx, *child, turn.next_hop(), went_well ? "finished" : name(outcome.ending),
           chat::visible_text(outcome.text));
    cancel_those_of(tx, child->session);
  }
  start_queued(tx);
}

void Subagents::cancel_those_of(store::Transaction& tx, const std::string& session) {
  tree_.cancel(tx, subagents_of(tx.db(), session), "Its parent has ended.");
}

}  // namespace crewd::tools
