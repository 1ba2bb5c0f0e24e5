// One search through agents, tasks, closeouts, lessons and conversations. It is the owner's, and so sees everything.
#include "crewd/store/search.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/chat/history.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/knowledge/lessons.hpp"
#include "crewd/listings/definitions.hpp"
#include "crewd/search/index.hpp"

namespace crewd::listings {
namespace {

constexpr int usual_matches = 10;
constexpr std::size_t longest_query = 1000;
constexpr std::size_t match_bytes = 150;
constexpr std::size_t bytes_before_match = 40;

using Words = std::span<const std::string>;

struct Match {
  Json id;
  std::optional<Time> at;
  std::string agent;
  std::string who;  ///< The agent, or else the person who wrote it.
  std::string title;
  std::string text;
  std::optional<std::int64_t> task;
  chat::Address thread;
};

Match task_match(store::Database& db, std::int64_t id) {
  const crew::TaskRecord task = crew::find_task(db, id).value_or(crew::TaskRecord{});
  const std::string closeout = crew::find_closeout(db, task.closeout).value_or(crew::Closeout{}).text;
  const std::string text = fmt::format("{}\n{}", task.objective, closeout);
  return {id, task.updated_at, task.agent, task.agent, task.title, text, id, task.thread};
}

Match closeout_match(store::Database& db, std::int64_t id) {
  const crew::Closeout entry = crew::find_closeout(db, id).value_or(crew::Closeout{});
  return {id, entry.at, entry.agent, entry.agent, entry.title, entry.text, entry.task, entry.thread};
}

Match lesson_match(store::Database& db, std::int64_t id) {
  const knowledge::Lesson lesson = knowledge::find_lesson(db, id).value_or(knowledge::Lesson{});
  const std::string text = fmt::format("{}\n{}\n{}\n{}\n{}", lesson.text, lesson.scope, lesson.counter_example,
                                       lesson.exception, lesson.source);
  return {id, {}, lesson.agent, lesson.agent, std::string(name(lesson.kind)), text};
}

Match message_match(store::Database& db, std::int64_t id) {
  const auto [conversation, message] =
      db.first<std::pair<std::string, std::string>>("SELECT conversation, id FROM messages WHERE sequence = ?", {id})
          .value_or(std::pair("", ""));
  const chat::HistoryRow row = chat::History(db).find(conversation, message).value_or(chat::HistoryRow{});
  const std::string channel = intake::known_conversation(db, conversation).name;
  return {.id = message,
          .at = row.at,
          .agent = row.agent,
          .who = !row.agent.empty()        ? row.agent
                 : row.sender_name.empty() ? row.sender
                                           : row.sender_name,
          .title = channel.empty() ? conversation : "#" + channel,
          .text = row.text,
          .thread = {row.account, conversation, row.root}};
}

Match transcript_match(store::Database& db, std::int64_t id) {
  const auto line = db.first<std::tuple<Time, bool, std::string, std::string, std::string>>(
      R"(SELECT at, role = 1, text, agent, key FROM transcript JOIN sessions ON sessions.id = session
         WHERE session = ?1 >> ?2 AND position = ?1 - (session << ?2))",
      {id, search::position_bits});
  if (!line) return {id};
  const auto& [at, is_agents, text, agent, session] = *line;
  return {id, at, agent, is_agents ? agent : "", session, text};
}

struct IndexedKind {
  std::string_view name;
  search::Kind kind;
  Match (*match)(store::Database&, std::int64_t);
};

constexpr auto indexed_kinds = std::to_array<IndexedKind>({{"task", search::Kind::task, task_match},
                                                           {"closeout", search::Kind::closeout, closeout_match},
                                                           {"lesson", search::Kind::lesson, lesson_match},
                                                           {"message", search::Kind::message, message_match},
                                                           {"transcript", search::Kind::transcript, transcript_match}});

std::vector<Match> agent_matches(const config::Snapshot& config, Words words) {
  std::vector<Match> matches;
  for (const config::Agent& agent : config.agents) {
    const std::string text = fmt::format("{} #{} {}", agent.id, agent.desk, agent.role == agent.id ? "" : agent.role);
    const std::string known = " " + store::indexed_words(agent.name + " " + text);
    if (std::ranges::all_of(words, [&](const std::string& word) { return known.contains(" " + word); }))
      matches.push_back({agent.id, {}, agent.id, agent.id, agent.name, text});
  }
  return matches;
}

/// One line of the text, from a little before the first of the words.
std::string around_match(std::string_view text, Words words) {
  const std::string lowered = lower(text);
  std::size_t first = std::string::npos;
  for (const std::string& word : words) first = std::min(first, lowered.find(word));
  if (first == std::string::npos || text.size() <= match_bytes) return excerpt(trim(text), match_bytes);
  const std::size_t from = first - tail(text.substr(0, first), bytes_before_match).size();
  return (from > 0 ? "…" : "") + excerpt(trim(text.substr(from)), match_bytes);
}

/// A page of each kind, and a word on whatever is left out.
class Results {
 public:
  Results(const Arguments& given, Words words)
      : words_(words),
        skip_(static_cast<std::size_t>(row_offset(given))),
        end_(skip_ + static_cast<std::size_t>(given.number("--limit").value_or(usual_matches))) {}

  /// One more than is shown tells that there are more.
  [[nodiscard]] std::size_t wanted() const { return end_ + 1; }

  void add(std::string_view kind, std::size_t count, const std::function<Match(std::size_t)>& match_at) {
    for (std::size_t index = skip_; index < std::min(count, end_); ++index) {
      const Match match = match_at(index);
      listing.rows.push_back(with_address({{"kind", "kind", kind},
                                           {"id", "id", match.id},
                                           {"at", "when", match.at},
                                           {"who", "who", match.who},
                                           {"title", "in", match.title},
                                           {"text", "text", around_match(match.text, words_)},
                                           {"agent", match.agent},
                                           {"task", match.task},
                                           {"more", count > end_}},
                                          match.thread));
    }
    if (count > end_)
      listing.notes.push_back(fmt::format("More {0}s match: --kind {0} --offset {1} shows the next.", kind, end_));
  }

  Listing listing{"Nothing has all of those words."};

 private:
  Words words_;
  std::size_t skip_;
  std::size_t end_;
};

Rows list_matches(store::Database& db, const config::Snapshot& config, const Arguments& given) {
  const std::string query = join(given.words("words"), " ");
  if (query.size() > longest_query) return misuse(fmt::format("A search takes at most {} bytes.", longest_query));
  std::vector<std::string> words = store::search_words(query);
  if (words.empty()) return misuse("Give a word to look for. Punctuation is not searched.");
  const std::string only = lower(given.text("--kind"));
  if (!only.empty() && only != "agent" && !std::ranges::count(indexed_kinds, only, &IndexedKind::name))
    return misuse("--kind takes agent, task, closeout, lesson, message or transcript.");

  const bool is_long = words.size() > search::most_words;
  if (is_long) words.resize(search::most_words);
  Results results(given, words);
  if (is_long) results.listing.notes.push_back(fmt::format("Only the first {} words were looked for.", words.size()));
  if (only.empty() || only == "agent") {
    const std::vector<Match> agents = agent_matches(config, words);
    results.add("agent", agents.size(), [&](std::size_t index) { return agents[index]; });
  }
  for (const IndexedKind& each : indexed_kinds) {
    if (!only.empty() && only != each.name) continue;
    const search::Finder finder(db, each.kind);
    const std::vector<std::int64_t> ids = finder.latest(words, results.wanted());
    results.add(each.name, ids.size(), [&](std::size_t index) { return each.match(db, ids[index]); });
    if (finder.unsearched() > 0) {
      results.listing.notes.push_back(
          fmt::format("{} {}s were not searched: they are still being indexed.", finder.unsearched(), each.name));
    }
  }
  return std::move(results.listing);
}

}  // namespace

Definition matches() {
  return {"search",
          "Find agents, tasks, closeouts, lessons and messages by their words",
          {{"words", "Each must begin a word of what is found", Takes::words, true},
           {"--kind", "Only agent, task, closeout, lesson, message or transcript", Takes::text},
           {"--limit", fmt::format("At most this many of each kind (default {})", usual_matches), Takes::number},
           offset_option()},
          list_matches};
}

}  // namespace crewd::listings
