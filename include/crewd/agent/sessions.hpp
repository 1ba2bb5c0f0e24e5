// Sessions and their transcripts. A transcript only grows: a reset or a compaction moves where the context starts.
// These are free functions over the database, so that listings can call them while the daemon is stopped.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/chat/message.hpp"
#include "crewd/model/conversation.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::agent {

store::Schema schema();

/// A context that is out of sight while turns run without history.
struct SavedContext {
  std::int64_t from = 0;
  std::string summary;
};

struct Session {
  std::int64_t id = 0;  ///< 0 until it is first saved.
  std::string key;
  std::string agent;
  chat::Address address;  ///< Where it last spoke.
  std::string conversation_name;
  chat::Kind conversation_kind = chat::Kind::channel;
  bool at_home = false;  ///< MEMORY.md may be shown.
  std::string model;     ///< Chosen with /model; empty for the agent's own.
  Time created_at;
  Time updated_at;
  std::int64_t turns = 0;
  std::int64_t context_tokens = 0;  ///< As the model last reported.

  /// The model sees `summary`, then the entries from this position on.
  std::int64_t context_from = 0;
  std::string summary;
  /// The next turn that wants history gets this back, and everything since.
  std::optional<SavedContext> shelved;
  /// Entries before these positions are sent without their replay data, and without their media.
  std::int64_t replay_from = 0;
  std::int64_t media_from = 0;
  /// The chat history sequence up to which it has been shown its thread.
  std::int64_t heard = 0;

  [[nodiscard]] bool is_subagent() const { return routing::SessionKey(key).spawn_depth() > 0; }
};

[[nodiscard]] std::optional<Session> find_session(store::Database& db, std::string_view key);
/// Latest first. An empty `agent` matches any.
[[nodiscard]] std::vector<Session> list_sessions(store::Database& db, std::string_view agent, int limit,
                                                 int offset = 0);
/// What a thread's session was begun for, or what any other last worked on. It may be empty.
[[nodiscard]] std::string title_of(store::Database& db, const Session& session);
[[nodiscard]] std::int64_t count_sessions(store::Database& db);
/// Writes everything but `model`, and returns the session's id.
std::int64_t save_session(store::Transaction& tx, const Session& session);
/// Creates the session if need be. An empty `model` returns it to the agent's own.
void choose_model(store::Transaction& tx, const Session& session, std::string_view model);

struct Line {
  std::int64_t position = 0;  ///< From 0 within its session.
  Time at;
  model::Entry entry;
  /// Set where the entry had to be cut to fit the model's context; 0 withholds it.
  std::optional<std::size_t> shown_bytes;
};

/// Up to `limit` lines from a position on; -1 is no limit.
[[nodiscard]] std::vector<Line> read_transcript(store::Database& db, std::int64_t session, std::int64_t from,
                                                int limit = -1);
[[nodiscard]] std::int64_t transcript_length(store::Database& db, std::int64_t session);
/// Where history starts for the next turn that wants it, and the summary of what came before.
[[nodiscard]] SavedContext history_of(store::Database& db, const Session& session);
/// A line that is already stored keeps its entry, and takes the new `shown_bytes`.
void save_line(store::Transaction& tx, std::int64_t session, const Line& line);

/// One model call.
struct ModelCall {
  Time at;
  Duration took{};
  std::string model;
  model::Usage usage;
  std::optional<double> cost;
  bool attended = false;   ///< A person's message was among the turn's wakes.
  std::int64_t payer = 0;  ///< As work::payer_of() gives it.
};

void record_call(store::Transaction& tx, std::int64_t session, std::string_view agent, const ModelCall& spent);

/// The reference of the model that answered the session's latest call.
[[nodiscard]] std::string last_model(store::Database& db, std::int64_t session);

struct Totals {
  std::int64_t calls = 0;
  model::Usage usage;
  std::optional<double> cost;        ///< Of the calls whose prices were known.
  std::int64_t unpriced_tokens = 0;  ///< Of the others.
};
BOOST_DESCRIBE_STRUCT(Totals, (), (calls, usage, cost, unpriced_tokens))

[[nodiscard]] Totals session_totals(store::Database& db, std::int64_t session, Time since = {});

}  // namespace crewd::agent
