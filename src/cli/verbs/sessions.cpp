// crewd sessions, and sessions export
#include "crewd/agent/sessions.hpp"

#include <array>

#include "crewd/base/text.hpp"

#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Outcome show_sessions(const Call& call) {
  CREWD_TRY(const auto& db, read_database(call));
  Listing listing{"No sessions. One begins with an agent's first turn in a thread."};
  for (const agent::Session& session : agent::list_sessions(*db, lower(call.text("--agent")), row_limit(call))) {
    listing.rows.push_back(listings::with_address({{"updatedAt", "updated", session.updated_at},
                                                   {"agent", "agent", session.agent},
                                                   {"turns", "turns", session.turns},
                                                   {"contextTokens", "context", session.context_tokens},
                                                   {"key", "session", session.key},
                                                   {"title", "title", agent::title_of(*db, session)},
                                                   {"createdAt", session.created_at},
                                                   {"model", session.model}},
                                                  session.address));
  }
  print_listing(call, listing);
  return {};
}

Json exported(const agent::Session& session, const agent::Line& line) {
  static constexpr std::array roles{"user", "assistant", "tool"};
  const model::Entry& entry = line.entry;
  Json json{{"session", session.key},
            {"agent", session.agent},
            {"position", line.position},
            {"at", iso_time(line.at)},
            {"role", roles.at(static_cast<std::size_t>(entry.role))},
            {"text", entry.text}};
  for (const model::ToolCall& call : entry.calls)
    json["calls"].push_back({{"id", call.id}, {"name", call.name}, {"arguments", call.arguments}});
  for (const model::Media& media : entry.media)
    json["media"].push_back({{"type", media.media_type}, {"name", media.name}, {"base64", media.base64}});
  if (entry.role == model::Role::tool) json.update({{"callId", entry.call_id}, {"error", entry.is_error}});
  return json;
}

Outcome export_sessions(const Call& call) {
  constexpr int lines_at_once = 50;
  CREWD_TRY(const auto& db, read_database(call));
  std::vector<agent::Session> sessions;
  if (!call.has("session")) {
    sessions = agent::list_sessions(*db, lower(call.text("--agent")), -1);
  } else if (auto session = agent::find_session(*db, lower(call.text("session")))) {
    sessions.push_back(std::move(*session));
  } else {
    return fail(R"(there is no session "{}". `crewd sessions` lists them.)", call.text("session"));
  }
  for (const agent::Session& session : sessions) {
    for (auto page = agent::read_transcript(*db, session.id, 0, lines_at_once); !page.empty();
         page = agent::read_transcript(*db, session.id, page.back().position + 1, lines_at_once)) {
      for (const agent::Line& line : page) print(to_text(exported(session, line)) + "\n");
    }
  }
  return {};
}

}  // namespace

void add_sessions_verbs(Verbs& verbs) {
  verbs.push_back({.name = "sessions",
                   .summary = "List the sessions, the latest first",
                   .options = {{"--agent", "Only this agent's", Takes::text}, limit_option(), json_option()},
                   .run = show_sessions});
  verbs.push_back({.name = "sessions export",
                   .summary = "Print transcripts as JSON Lines, one message to a line",
                   .options = {{"session", "Only the session with this key", Takes::text},
                               {"--agent", "Only this agent's", Takes::text}},
                   .run = export_sessions});
}

}  // namespace crewd::cli
