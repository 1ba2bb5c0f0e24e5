#include "crewd/web/requests.hpp"

#include <nlohmann/json.hpp>

#include "crewd/agent/pauses.hpp"
#include "crewd/agent/usage.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/progress/outline.hpp"
#include "crewd/queue/model_errors.hpp"

#include "../console/steps.hpp"
#include "files.hpp"
#include "turns.hpp"

namespace crewd::web {
namespace {

constexpr std::size_t most_bytes_said = 20'000;

std::string words_shown(const std::string& text) { return abridge(mask_secrets(text), most_bytes_said); }

/// What the message began, or else what its session was doing when it was posted.
work::Id work_of_message(const RequestSources& from, const std::string& conversation, const std::string& message) {
  for (const intake::Recorded& decision : intake::decisions_on(from.db, conversation, message)) {
    if (const auto wake = from.inbox.find(intake::wake_key(conversation, message, decision.agent))) return wake->work;
  }
  const auto post = from.history.find(conversation, message);
  if (!post || post->session.empty()) return 0;
  work::Id latest = work::first_in(from.db, post->session).value_or(work::Work{}).id;
  for (const work::Work& piece : work::begun_in(from.db, post->session)) {
    if (piece.started_at <= post->at) latest = piece.id;
  }
  return latest;
}

Result<Json> look_up_request(const RequestSources& from, const net::ServerRequest& request) {
  const auto task = to_integer(parameter(request, "task"));
  const work::Id piece = task ? crew::find_task(from.db, *task).value_or(crew::TaskRecord{}).work
                              : work_of_message(from, parameter(request, "channel"), parameter(request, "message"));
  if (!work::find(from.db, piece)) return fail("No work is on record for this. It woke no agent, or has been pruned.");
  return Json{{"id", work::payer_of(from.db, piece)}};
}

Json cost_json(const agent::RequestCost& cost) {
  return {{"tokens", cost.tokens}, {"usd", cost.dollars}, {"unpricedTokens", cost.unpriced_tokens}};
}

std::string_view turn_state(const queue::Item& wake, bool is_paused, const std::optional<queue::OutboxRow>& reply) {
  if (!wake.finished_at) return is_paused ? "paused" : "working";
  return reply && reply->delivery == queue::Delivery::parked ? "undelivered" : queue::name(wake.ending);
}

/// Work is also done when its last turn has failed, or its answer has not arrived.
std::string_view part_state(store::Database& db, const progress::Part& part, std::span<const RequestTurn> turns) {
  const auto last = std::find_if(turns.rbegin(), turns.rend(),
                                 [&](const RequestTurn& turn) { return turn.first().session == part.work.session; });
  if (part.standing != progress::Standing::done || last == turns.rend()) return crewd::name(part.standing);
  const std::string_view state = turn_state(last->first(), false, queue::Outbox(db).find(last->first().reply));
  const bool is_bad = state == "failed" || state == "timed_out" || state == "gave_up" || state == "undelivered";
  return is_bad ? state : "done";
}

Json part_json(store::Database& db, const progress::Part& part, work::Id request, std::span<const RequestTurn> turns) {
  const work::Work& work = part.work;
  const auto task = crew::latest_task(db, work.session);
  const bool has_card = task && work::payer_of(db, task->work) == request;
  const auto session = agent::find_session(db, work.session);
  return {{"id", work.id},
          {"depth", part.depth},
          {"agent", work.agent},
          {"title", words_shown(work.title)},
          {"standing", part_state(db, part, turns)},
          {"approval", part.standing == progress::Standing::needs_approval ? part.awaited : ""},
          {"trouble", part.trouble ? words_shown(part.trouble->text) : ""},
          {"channel", work.thread.conversation},
          {"thread", work.thread.thread},
          {"task", has_card ? Json(task->id) : Json()},
          {"cost", cost_json(session ? agent::cost_of_part(db, request, session->id) : agent::RequestCost{})}};
}

Result<Json> request_json(const RequestSources& from, const net::ServerRequest& request) {
  CREWD_TRY(const auto& top, chosen_request(from.db, request));
  const std::vector<RequestTurn> turns = turns_of(from.db, top.id);
  Json parts = Json::array();
  for (const progress::Part& part : progress::outline_of(from.db, from.inbox, top.id))
    parts.push_back(part_json(from.db, part, top.id, turns));
  return Json{{"title", words_shown(from.inbox.find(top.key).value_or(queue::Item{{.text = top.title}}).text)},
              {"sender", top.sender},
              {"at", iso_time(top.started_at)},
              {"cost", cost_json(agent::cost_of_request(from.db, top.id))},
              {"parts", std::move(parts)}};
}

Json timeline_entry(store::Database& db, const RequestTurn& turn) {
  const queue::Item& wake = turn.first();
  const auto session = agent::find_session(db, wake.session);
  const auto pause = wake.finished_at ? std::nullopt : agent::pause_holding(db, wake.key);
  const auto reply = queue::Outbox(db).find(wake.reply);
  Json inputs = Json::array();
  for (const queue::Item& each : turn.wakes) {
    Json files = Json::array();
    for (const chat::File& file : each.files) files.push_back(file.name);
    inputs.push_back({{"id", each.id}, {"text", words_shown(each.text)}, {"files", std::move(files)}});
  }
  const bool has_begun = session && wake.taken;
  Json entry = has_begun ? turn_steps(db, {*session, !wake.finished_at}, wake.added_at, turn.start(), turn.end())
                         : Json{{"steps", Json::array()}, {"stepsCut", false}, {"lastWords", ""}};
  entry.update({{"id", wake.id},
                {"agent", wake.agent},
                {"session", wake.session},
                {"at", iso_time(turn.start())},
                {"seconds", wake.finished_at ? Json((turn.end() - turn.start()) / 1s) : Json()},
                {"state", turn_state(wake, pause.has_value(), reply)},
                {"modelError", words_shown(queue::model_error_of(db, wake))},
                {"inputs", std::move(inputs)},
                {"reply", reply ? words_shown(reply->text) : ""}});
  return entry;
}

Result<Json> timeline_json(const RequestSources& from, const net::ServerRequest& request) {
  CREWD_TRY(const auto& top, chosen_request(from.db, request));
  const std::vector<RequestTurn> turns = turns_of(from.db, top.id);
  Json entries = Json::array();
  for (const RequestTurn& turn : chosen_page(turns, request)) entries.push_back(timeline_entry(from.db, turn));
  return entries;
}

}  // namespace

void add_request_routes(Routes& routes, const RequestSources& sources) {
  routes.add({.path = "/api/crewd/requests", .handler = reading(std::bind_front(look_up_request, sources))});
  routes.add({.path = "/api/crewd/requests/{id}", .handler = reading(std::bind_front(request_json, sources))});
  routes.add({.path = "/api/crewd/requests/{id}/turns", .handler = reading(std::bind_front(timeline_json, sources))});
  add_request_file_routes(routes, sources);
}

}  // namespace crewd::web
