#include "looking.hpp"

#include <algorithm>
#include <functional>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/base/zones.hpp"
#include "crewd/tools/messaging.hpp"

#include "../messaging/arguments.hpp"
#include "reach.hpp"

namespace crewd::tools {
namespace {

/// How many of the latest sessions a listing searches.
constexpr int most_sessions_searched = 2000;
constexpr int sessions_page = 100;
constexpr std::size_t longest_history_entry = 4000;
constexpr std::size_t most_history_bytes = 40'000;
constexpr int history_page = 50;
constexpr int most_history_pages = 40;

struct Sources {
  const queue::Inbox& inbox;
  work::Audiences& audiences;
};

Result<> may_look_into(store::Database& db, const agent::Turn& turn, const agent::Session& other) {
  return may_look(*turn.config, turn.session.agent, other.agent, kinship(db, turn.session, other));
}

Result<agent::Session> session_asked_for(store::Transaction& tx, const Sources& sources, const agent::Call& call) {
  store::Database& db = tx.db();
  const std::string written = first_text(call.arguments, {"sessionKey", "sessionId"});
  CREWD_TRY(const auto& key,
            read_session_key(*call.turn.config, call.turn.session, written.empty() ? "current" : written));
  const auto session = agent::find_session(db, key.text);
  CREWD_TRY(may_look_into(db, call.turn, session.value_or(agent::Session{.key = key.text, .agent = key.agent})));
  if (!session) return fail("There is no session {}. sessions_list shows those that there are.", key.text);
  if (const auto passes = may_hear(tx, sources.audiences, call.turn, *session); !passes) {
    return fail(
        "That session's conversation {}, so it cannot be read from here. Say so: someone who is in it can ask "
        "for this there.",
        passes.error().message);
  }
  return *session;
}

std::string session_kind(const agent::Session& session) {
  const routing::SessionKey key(session.key);
  if (key.place()) return "group";
  if (key.is_for(routing::SessionKey::Use::cron)) return "cron";
  return key.is_main() ? "main" : "other";
}

/// The `limit` entries before the last `offset`, oldest first.
Json latest_entries(store::Database& db, const agent::Session& session, int limit, int offset, bool with_tools) {
  std::vector<Json> entries;
  std::size_t bytes = 0;
  const auto has_room = [&] { return std::ssize(entries) < limit && bytes < most_history_bytes; };
  std::int64_t end = agent::transcript_length(db, session.id);
  for (int page = 0; page < most_history_pages && end > 0 && has_room(); ++page) {
    const std::int64_t from = std::max<std::int64_t>(end - history_page, 0);
    const auto stretch = agent::read_transcript(db, session.id, from, static_cast<int>(end - from));
    end = from;
    for (auto line = stretch.rbegin(); line != stretch.rend() && has_room(); ++line) {
      const model::Entry& entry = line->entry;
      std::string text = entry.text;
      for (const model::ToolCall& call : entry.calls) {
        if (with_tools) text += fmt::format("\n[calls {} {}]", call.name, call.arguments);
      }
      if (text.empty() || (entry.role == model::Role::tool && !with_tools) || offset-- > 0) continue;
      text = abridge(text, longest_history_entry);
      bytes += text.size();
      const char* role = entry.role == model::Role::user   ? "user"
                         : entry.role == model::Role::tool ? "tool"
                                                           : "assistant";
      entries.push_back({{"role", role}, {"at", iso_time(line->at)}, {"text", std::move(text)}});
    }
  }
  std::ranges::reverse(entries);
  return entries;
}

int offset_of(const Json& arguments) { return count_at(arguments, "offset", 0, most_sessions_searched); }

/// Latest first, until `visit` returns false.
void visit_sessions(store::Database& db, std::string_view agent_id,
                    const std::function<bool(const agent::Session&)>& visit) {
  for (int from = 0; from < most_sessions_searched; from += sessions_page) {
    const auto page = agent::list_sessions(db, agent_id, sessions_page, from);
    if (!std::ranges::all_of(page, visit) || std::ssize(page) < sessions_page) return;
  }
}

Result<Json> list_visible(store::Transaction& tx, const Sources& sources, const agent::Call& call) {
  const Json& arguments = call.arguments;
  const int limit = count_at(arguments, "limit", 30, 200);
  const int minutes = count_at(arguments, "activeMinutes", 0, 10'000'000);
  const int messages = count_at(arguments, "messageLimit", 0, 20);
  const std::string search = lower(first_text(arguments, {"search", "label"}));
  const auto kinds = texts_at(arguments, "kinds");
  int offset = offset_of(arguments);
  int withheld = 0;
  Json listed = Json::array();
  visit_sessions(tx.db(), lower(first_text(arguments, {"agentId"})), [&](const agent::Session& session) {
    if (std::ssize(listed) == limit || (minutes > 0 && tx.now() - session.updated_at > minutes * 1min)) return false;
    if (!(kinds.empty() || contains_ignoring_case(kinds, session_kind(session))) ||
        !may_look_into(tx.db(), call.turn, session)) {
      return true;
    }
    const bool passes = may_hear(tx, sources.audiences, call.turn, session).has_value();
    // A title that is withheld is not searched either.
    const std::string title = passes ? agent::title_of(tx.db(), session) : "";
    if (!session.key.contains(search) && !session.conversation_name.contains(search) && !lower(title).contains(search))
      return true;
    withheld += passes ? 0 : 1;
    if (!passes || offset-- > 0) return true;
    Json row{{"key", session.key}, {"kind", session_kind(session)}, {"updatedAt", iso_time(session.updated_at)}};
    if (!title.empty()) row["title"] = title;
    if (!session.conversation_name.empty()) row["channel"] = session.conversation_name;
    if (sources.inbox.has_open(session.key)) row["busy"] = true;
    if (messages > 0) row["messages"] = latest_entries(tx.db(), session, messages, 0, false);
    listed.push_back(std::move(row));
    return true;
  });
  Json result{{"sessions", std::move(listed)}};
  if (withheld > 0) result["note"] = fmt::format("{} in private conversations are left out.", withheld);
  return result;
}

Result<Json> show_history(store::Transaction& tx, const Sources& sources, const agent::Call& call) {
  CREWD_TRY(const auto& session, session_asked_for(tx, sources, call));
  return Json{{"sessionKey", session.key},
              {"messages", latest_entries(tx.db(), session, count_at(call.arguments, "limit", 20, 200),
                                          offset_of(call.arguments), flag_at(call.arguments, "includeTools"))}};
}

Result<> switch_model(store::Transaction& tx, const agent::Turn& turn, agent::Session& session, std::string name) {
  if (session.key != turn.session.key) return fail("Only your own session's model can be changed.");
  if (equal_ignoring_case(name, "default")) {
    session.model.clear();
  } else if (const auto found = turn.config->find_model(*turn.agent(), name)) {
    session.model = found->ref();
  } else {
    return std::unexpected(found.error());
  }
  agent::choose_model(tx, session, session.model);
  return {};
}

Result<Json> show_status(store::Transaction& tx, const Sources& sources, const agent::Call& call) {
  CREWD_TRY(auto&& session, session_asked_for(tx, sources, call));
  if (std::string model = first_text(call.arguments, {"model"}); !model.empty()) {
    CREWD_TRY(switch_model(tx, call.turn, session, std::move(model)));
  }
  const config::Agent* owner = call.turn.config->find_agent(session.agent);
  const agent::Totals totals = agent::session_totals(tx.db(), session.id);
  const auto awaited = work::awaited_by(tx.db(), session.key);
  const auto awaits = [&](work::Kind kind) { return std::ranges::count(awaited, kind, &work::Work::kind) > 0; };
  Json status{{"sessionKey", session.key},
              {"now", time_in(agent::zone_of(tx.db(), call.turn), tx.now())},
              {"model", session.model.empty() && owner != nullptr ? owner->models.front().ref() : session.model},
              {"busy", sources.inbox.has_open(session.key)},
              {"waitsForSubagent", awaits(work::Kind::subagent)},
              {"waitsForAnswer", awaits(work::Kind::message) || awaits(work::Kind::question)},
              {"turns", session.turns},
              {"contextTokens", session.context_tokens},
              {"tokens", totals.usage.prompt() + totals.usage.output}};
  if (totals.cost) status["usd"] = *totals.cost;
  if (totals.unpriced_tokens > 0) status["tokensOfUnknownPrice"] = totals.unpriced_tokens;
  return status;
}

}  // namespace

void add_looking_tools(agent::Toolbox& tools, const queue::Inbox& inbox, work::Audiences& audiences) {
  const auto add = [&](model::ToolSpec spec,
                       Result<Json> (*look)(store::Transaction&, const Sources&, const agent::Call&)) {
    const auto act = [look, sources = Sources{inbox, audiences}](auto& tx, const auto& call) -> Result<std::string> {
      CREWD_TRY(const auto& found, look(tx, sources, call));
      return to_text(found);
    };
    tools.add({.spec = std::move(spec), .act = act});
  };
  add({"sessions_list", "List the sessions you can see, latest first.",
       R"({"type":"object","properties":{"agentId":{"type":"string"},"limit":{"type":"integer"}}})"},
      list_visible);
  add({"sessions_history", "A session's latest messages.",
       R"({"type":"object","required":["sessionKey"],"properties":{"sessionKey":{"type":"string"},)"
       R"("limit":{"type":"integer"}}})"},
      show_history);
  add({"session_status", "A session's key, model, usage and the time.",
       R"({"type":"object","properties":{"sessionKey":{"type":"string"}}})"},
      show_status);
}

}  // namespace crewd::tools
