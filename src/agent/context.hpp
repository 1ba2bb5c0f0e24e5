// Context: a session's transcript as the model sees it, for one turn. Every call in it is paired with a result,
// wherever an earlier turn was cut off. Changes stay in memory until save().
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "crewd/agent/sessions.hpp"
#include "crewd/model/tokens.hpp"

namespace crewd::agent {

using model::estimate_tokens;

/// The entries as a text to read, with long tool output shortened.
[[nodiscard]] std::string as_prose(std::span<const model::Entry> entries);

class Context {
 public:
  /// Without load() it is empty, and can only be added to.
  Context(store::Database& db, Session& session);
  void load();

  [[nodiscard]] std::span<const model::Entry> entries() const { return entries_; }
  /// The entries after the summary.
  [[nodiscard]] std::span<const model::Entry> recent() const;
  /// The position that the next entry gets.
  [[nodiscard]] std::int64_t length() const { return length_; }
  /// The latest reply's calls that have no result yet.
  [[nodiscard]] std::span<const model::ToolCall> open_calls() const { return open_calls_; }

  void append(model::Entry entry, Time at);
  /// For a line that the caller has stored itself.
  void append_saved(Line line);

  /// Leaves everything so far behind.
  void restart();
  /// The same until unshelve(). Call either before load().
  void shelve();
  void unshelve();
  /// The summary takes the place of the first `count` of recent(), which must end before a message or a reply.
  void summarise(std::size_t count, std::string summary);

  /// Shortens old tool output, once there is enough of it. All at once, because each change costs the cache.
  void trim_old_results();

  // Repairs. Each returns false when it has nothing to change.
  bool drop_replay();
  bool drop_media();
  /// Halves the longest entries, down to a floor.
  bool shorten();
  /// Withholds what earlier turns left unanswered before this position, in case the model refuses it.
  bool withhold_unanswered(std::int64_t position);

  void save(store::Transaction& tx) const;
  void mark_saved() { unsaved_.clear(); }

 private:
  void show(Line&& line);
  void cut(std::size_t index, std::size_t bytes);

  store::Database& db_;
  Session& session_;
  std::vector<model::Entry> entries_;
  /// Each entry's position in the transcript; `not_stored` for the summary and for results that were never stored.
  std::vector<std::int64_t> positions_;
  std::vector<model::ToolCall> open_calls_;
  std::map<std::int64_t, Line> unsaved_;
  std::int64_t length_;
};

}  // namespace crewd::agent
