#include "crewd/web/status.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "crewd/agent/sessions.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/listings/definitions.hpp"

namespace crewd::web {
namespace {

constexpr int parked_shown = 10;

struct AccountState {
  std::string id;
  std::string state;
  std::string cause;
};

AccountState account_state(const config::Account& account, const chat::Channels& channels) {
  if (!account.unusable.empty()) return {account.id, account.turned_off ? "off" : "unusable", account.unusable};
  const auto channel = channels.find(account.id);
  if (!channel) return {account.id, "stopped", ""};
  const chat::Status status = channel->status();
  using enum chat::Status::State;
  const char* const state = status.state == connected ? "connected" : status.state == failed ? "failed" : "connecting";
  return {account.id, state, status.detail};
}

std::vector<AccountState> account_states(const config::Snapshot& config, const chat::Channels& channels) {
  std::vector<AccountState> states;
  for (const config::Account& account : config.accounts) {
    if (account.id != config::local_account) states.push_back(account_state(account, channels));
  }
  return states;
}

void add_configured(Json& status, const config::Snapshot& config, const chat::Channels& channels) {
  status["configWarnings"] = config.warnings.size();
  for (const auto& [id, state, cause] : account_states(config, channels)) {
    status["accounts"].push_back({{"id", id}, {"state", state}, {"cause", cause}});
  }
  for (const config::Agent& agent : config.agents) {
    const std::string cause = listings::why_no_model(agent);
    if (!cause.empty()) status["agentsWithoutModel"].push_back({{"id", agent.id}, {"cause", cause}});
  }
}

Json depth_json(const queue::Depth& depth) {
  return {{"count", depth.count}, {"oldest", depth.oldest ? Json(iso_time(*depth.oldest)) : Json()}};
}

void add_stored(Json& status, store::Database& db) {
  const config::Live no_config(nullptr);
  const chat::History history(db);
  const queue::Outbox outbox(db);
  status["inbox"] = depth_json(queue::Inbox(db, no_config, history).depth());
  status["outbox"] = depth_json(outbox.depth());
  for (const queue::OutboxRow& row : outbox.parked(parked_shown)) {
    status["parked"].push_back({{"account", row.to.account},
                                {"channel", row.to.conversation},
                                {"thread", row.to.thread},
                                {"agent", row.agent},
                                {"at", iso_time(row.added_at)},
                                {"cause", row.error}});
  }
  status["counts"]["sessions"] = agent::count_sessions(db);
  status["counts"]["openTasks"] =
      crew::count_tasks(db, crew::TaskState::open) + crew::count_tasks(db, crew::TaskState::in_review);
  status["counts"]["stalledTasks"] = crew::count_tasks(db, crew::TaskState::stalled);
  status["counts"]["closeouts"] = crew::count_closeouts(db);
  status["counts"]["checkpoints"] = crew::count_checkpoints(db);
  status["counts"]["runningDiscussions"] = crew::count_discussions(db, crew::DiscussionState::running);
  status["counts"]["pausedDiscussions"] = crew::count_discussions(db, crew::DiscussionState::paused);
}

Json common_status(const config::Snapshot* config, store::Database* db, const chat::Channels& channels) {
  Json status{{"running", false}, {"storeTrouble", ""}, {"counts", Json::object()}};
  for (const char* list : {"configTrouble", "accounts", "agentsWithoutModel", "turns", "pausedTurns", "parked"}) {
    status[list] = Json::array();
  }
  if (config != nullptr) add_configured(status, *config, channels);
  if (db != nullptr) add_stored(status, *db);
  return status;
}

void add_paused_turns(Json& status, const StatusSources& sources) {
  const chat::History history(sources.writer.db());
  const queue::Inbox inbox(sources.writer.db(), sources.config, history);
  for (const std::string& session : inbox.open_sessions()) {
    if (!sources.runner.is_paused(session)) continue;
    const queue::Item first = inbox.open(session).front();
    status["pausedTurns"].push_back({{"agent", first.agent},
                                     {"session", session},
                                     {"channel", first.reply_to.conversation},
                                     {"thread", first.reply_to.thread},
                                     {"since", iso_time(first.added_at)}});
  }
}

const char* name(intake::Missing missing) {
  if (missing == intake::Missing::none) return "";
  return missing == intake::Missing::any ? "missed messages" : "replies in older threads";
}

Json running_status(const StatusSources& sources) {
  const bool is_sound = sources.damage.empty();
  Json status = common_status(sources.config.get().get(), is_sound ? &sources.writer.db() : nullptr, sources.channels);
  for (Json& account : status["accounts"]) account["catchingUp"] = name(sources.intake.missing(text_at(account, "id")));
  status["running"] = true;
  status["stopping"] = sources.condition.stopping;
  status["pid"] = ::getpid();
  status["since"] = iso_time(sources.condition.since);
  status["today"] = local_time(system_clock().now(), "%F");
  status["localOnly"] = !sources.condition.listens_to_accounts;
  status["address"] = sources.condition.address;
  status["listenerTrouble"] = sources.condition.listener_trouble;
  status["configTrouble"] = sources.condition.config_trouble;
  status["storeTrouble"] = is_sound ? sources.writer.trouble() : sources.damage;
  for (const auto& [session, running] : sources.runner.running()) {
    status["turns"].push_back({{"agent", running.turn->session.agent},
                               {"session", session},
                               {"channel", running.turn->reply_to().conversation},
                               {"thread", running.turn->reply_to().thread},
                               {"since", iso_time(running.since)}});
  }
  if (is_sound) add_paused_turns(status, sources);
  return status;
}

std::vector<std::string> why_not_started(const StatusSources& sources) {
  if (sources.condition.stopping) return {"the gateway is stopping"};
  return {};
}

/// Anyone who can reach the port reads these, so an account's own cause is left to `crewd status`.
std::vector<std::string> why_not_ready(const StatusSources& sources) {
  std::vector<std::string> causes = why_not_started(sources);
  if (!sources.damage.empty()) causes.emplace_back("the database is damaged");
  if (const std::string& trouble = sources.writer.trouble(); !trouble.empty()) {
    causes.push_back("the database cannot be written: " + trouble);
  }
  for (const AccountState& account : account_states(*sources.config.get(), sources.channels)) {
    if (account.state == "connected" || account.state == "off") continue;
    causes.push_back(fmt::format("account {} is not connected ({})", account.id, account.state));
  }
  return causes;
}

void add_probe(Routes& routes, const std::string& path, const char* good,
               const std::function<std::vector<std::string>()>& causes) {
  const auto handler = [good, causes](net::ServerRequest) -> Task<net::ServerResponse> {
    const auto found = causes();
    if (found.empty()) co_return json_response({{"ok", true}, {"status", good}});
    co_return json_response({{"ok", false}, {"status", "unavailable"}, {"causes", found}}, 503);
  };
  for (const std::string& alias : {path, path + "z"}) {
    routes.add({.path = alias, .access = Access::anyone, .handler = handler});
  }
}

}  // namespace

Json stopped_status(const config::Snapshot* config, store::Database* db) { return common_status(config, db, {}); }

void add_status_routes(Routes& routes, const StatusSources& sources) {
  routes.add({.path = "/api/crewd/status",
              .handler = reading([sources](const net::ServerRequest&) { return running_status(sources); })});
  add_probe(routes, "/health", "live", [] { return std::vector<std::string>(); });
  add_probe(routes, "/startup", "started", [sources] { return why_not_started(sources); });
  add_probe(routes, "/ready", "ready", [sources] { return why_not_ready(sources); });
}

}  // namespace crewd::web
