// The stored form of a transcript. Plain text, which most entries are, needs no parsing to read back.
#include <nlohmann/json.hpp>

#include "crewd/agent/sessions.hpp"

namespace crewd::model {

BOOST_DESCRIBE_STRUCT(Entry, (), (role, text))
BOOST_DESCRIBE_STRUCT(ToolCall, (), (id, name, arguments))

void json_fields(Media& media, const auto& field) {
  field("type", media.media_type);
  field("name", media.name);
  field("base64", media.base64);
}

}  // namespace crewd::model

namespace crewd::agent {

BOOST_DESCRIBE_STRUCT(Line, (), (position, at, entry, shown_bytes))

namespace {

/// The rest of an entry shares the column `details`, which leaves out what is empty.
void for_each_detail(auto& entry, const auto& field) {
  field("media", entry.media);
  field("calls", entry.calls);
  field("replay", entry.replay);
  field("callId", entry.call_id);
  field("error", entry.is_error);
}

struct LineRow : Line {
  Json details;
};
BOOST_DESCRIBE_STRUCT(LineRow, (Line), (details))

[[gnu::noinline]] void read_details(LineRow& row) {
  for_each_detail(row.entry, [&](const char* key, auto& value) { decode(member(row.details, key), value); });
}

}  // namespace

// Flattened, or the linker takes the moves of each entry from a file that is compiled for size.
[[gnu::flatten]] std::vector<Line> read_transcript(store::Database& db, std::int64_t session, std::int64_t from,
                                                   int limit) {
  std::vector<Line> lines;
  auto rows = db.query(R"(SELECT position, at, role, text, details, shown_bytes FROM transcript
                          WHERE session = ? AND position >= ? ORDER BY position LIMIT ?)",
                       {session, from, limit});
  while (auto row = rows.next<LineRow>()) {
    if (!row->details.is_null()) read_details(*row);
    lines.push_back(std::move(*row));
  }
  return lines;
}

std::int64_t transcript_length(store::Database& db, std::int64_t session) {
  return db.integer("SELECT max(position) + 1 FROM transcript WHERE session = ?", {session});
}

void save_line(store::Transaction& tx, std::int64_t session, const Line& line) {
  Json details;
  for_each_detail(line.entry, [&](const char* key, const auto& value) { encode_unless_empty(details, key, value); });
  tx.insert("transcript", line, {{"session", session}, {"details", details.is_null() ? "" : to_text(details)}},
            "DO UPDATE SET shown_bytes = excluded.shown_bytes");
}

}  // namespace crewd::agent
