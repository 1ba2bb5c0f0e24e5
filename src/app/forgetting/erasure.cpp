#include "erasure.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/chat/history.hpp"

#include "reach.hpp"

namespace crewd::app {
namespace {

constexpr std::int64_t earlier_messages_spared = 2000;

// How agent/input.cpp puts a message before a model.
constexpr std::string_view wake_label = "[message id: ";
constexpr std::string_view edit_label = "[edited their message ";

std::string background_line(std::string_view sender, std::string_view text) {
  return fmt::format("<@{}>): {}\n", sender, replace_all(text, "\n", "\n> "));
}

/// How the `message` tool lists one.
std::string listed(std::string_view id, std::string_view text) {
  return fmt::format(R"("text":{},"ts":"{}")", to_text(Json(text)), id);
}

/// Where a labelled message ends when its text does not tell: it was edited, or its files follow it.
std::size_t end_of_labelled(std::string_view text, std::size_t from, std::string_view label) {
  if (label == edit_label) {
    // Its further lines are quoted too, and name no speaker.
    std::size_t end = std::min(text.find('\n', from), text.size());
    while (text.substr(end).starts_with("\n> ")) {
      const std::size_t next = std::min(text.find('\n', end + 1), text.size());
      if (text.substr(end, next - end).contains("): ")) break;
      end = next;
    }
    return end;
  }
  const std::size_t next = text.find(wake_label, from);
  const std::size_t gap = next == std::string_view::npos ? next : text.rfind("\n\n", next);
  return std::min({gap < from ? next : gap, text.find("\n\nAGENT", from), text.size()});
}

/// Mentions hold ids, which are nobody's words.
std::string without_mentions(std::string text) {
  for (const char* start : {"<@", "<#"}) {
    for (std::size_t at = text.find(start); at != std::string::npos; at = text.find(start, at + 1)) {
      const std::size_t end = text.find_first_of("> \n", at);
      if (end == std::string::npos) break;
      if (text[end] == '>') text.replace(at, end - at, end - at, ' ');
    }
  }
  return text;
}

/// The rows of a table that can hold a copy. Any table that is not listed is read whole.
std::string_view rows_to_search(std::string_view table) {
  static const std::map<std::string_view, std::string_view> conditions{
      {"forgetting", "0"},
      // The role files as they are. A difference would be taken for an agent's edit.
      {"crew_known_files", "0"},
      // People's messages that are on their way into History.
      {"held", "0"},
      // What was written before a message is no copy of it, even if the message quotes it.
      {"audit", "at >= ?2"},
      {"approvals", "asked_at >= ?2"},
      {"crew_entries", "at >= ?2"},
      {"crew_changes", "at >= ?2"},
      {"crew_tasks", "updated_at >= ?2"},
      {"crew_jobs", "updated_at >= ?2"},
      {"board_tasks", "updated_at >= ?2"},
      {"board_subs", "updated_at >= ?2"},
      {"sessions", "updated_at >= ?2"},
      {"work", "coalesce(ended_at, ?2) >= ?2"},
      {"transcript", "at >= ?2"},
      {"messages", "at >= ?2"},
      {"inbox", "coalesce(finished_at, ?2) >= ?2"},
      {"outbox", "coalesce(settled_at, ?2) >= ?2"},
      {"model_calls", "at >= ?2"},
      {"decisions", "decided_at >= ?2"}};
  // These follow their rows, in search::purge().
  if (table.starts_with("search_")) return "0";
  const auto found = conditions.find(table);
  return found == conditions.end() ? "" : found->second;
}

}  // namespace

store::Schema forgetting_schema() {
  return {"forgetting",
          {R"(
    CREATE TABLE forgetting (
      id INTEGER PRIMARY KEY AUTOINCREMENT, conversation TEXT NOT NULL, message TEXT NOT NULL, sender TEXT NOT NULL,
      sequence INTEGER NOT NULL, since INTEGER NOT NULL, texts TEXT NOT NULL);
  )",
           R"(
    CREATE TABLE former_texts (sequence INTEGER NOT NULL, text TEXT NOT NULL);
    CREATE INDEX former_texts_by_message ON former_texts (sequence);
    CREATE TRIGGER keep_former_text AFTER UPDATE OF edited_at ON messages WHEN old.text NOT IN (new.text, '')
    BEGIN INSERT INTO former_texts VALUES (old.sequence, old.text); END;
  )"}};
}

bool attribute_text(store::Transaction& tx, std::string_view conversation, std::string_view message,
                    std::string_view text) {
  if (tx.db().integer("SELECT deleted FROM messages WHERE conversation = ? AND id = ?", {conversation, message}) != 0)
    return false;
  tx.run("INSERT INTO former_texts SELECT sequence, ? FROM messages WHERE conversation = ? AND id = ?",
         {text, conversation, message});
  return true;
}

Erasure::Erasure(std::vector<Forgotten> all) : all_(std::move(all)) {
  for (std::size_t index = 0; index < all_.size(); ++index) {
    const Forgotten& each = all_[index];
    since_ = std::min(since_, each.since);
    if (each.message.empty()) {
      for (const std::string& text : each.texts) quotations_.seek_exactly(text);
      continue;
    }
    first_sequence_ = std::min(first_sequence_, each.sequence);
    by_id_.emplace(each.message, index);
    for (const std::string& text : each.texts) {
      quotations_.seek_quotations(without_mentions(text));
      words_.seek_words(without_mentions(text));
      background_[background_line(each.sender, text)] = background_line(each.sender, store::deleted_mark);
      background_[listed(each.message, text)] = listed(each.message, store::deleted_mark);
    }
  }
  spared_up_to_ = first_sequence_ - earlier_messages_spared;
}

bool Erasure::spare(store::Database& db) {
  if (by_id_.empty()) return false;
  const std::int64_t before = spared_up_to_;
  auto rows = db.query(R"(SELECT sequence, id, sender, text FROM messages
                          WHERE sequence > ? AND NOT deleted AND (author = ? OR sequence < ?)
                          ORDER BY sequence LIMIT 1000)",
                       {before, chat::Author::person, first_sequence_});
  while (const auto row = rows.next<std::tuple<std::int64_t, std::string, std::string, std::string>>()) {
    const auto& [sequence, id, sender, text] = *row;
    spared_up_to_ = sequence;
    // For a preview, the messages are still there.
    const auto [from, to] = by_id_.equal_range(id);
    if (std::any_of(from, to, [&](const auto& each) { return all_[each.second].sequence == spared_up_to_; })) continue;
    quotations_.spare(text);
    words_.spare(text);
    background_.erase(background_line(sender, text));
  }
  return spared_up_to_ != before;
}

std::string Erasure::without_labelled(std::string text, std::string_view label) const {
  for (std::size_t at = text.find(label); at != std::string::npos; at = text.find(label, at)) {
    at += label.size();
    const auto found = by_id_.find(std::string_view(text).substr(at, text.find_first_of(",] ", at) - at));
    const std::size_t close = text.find(']', at);
    if (found == by_id_.end() || close == std::string::npos) continue;
    const std::size_t from = std::min(text.find_first_not_of("]:", close), text.size() - 1) + 1;
    const std::string_view rest = std::string_view(text).substr(from);
    if (rest.starts_with(store::deleted_mark)) continue;
    std::size_t size = 0;
    for (const std::string& version : all_[found->second].texts) {
      if (rest.starts_with(version)) size = std::max(size, version.size());
    }
    const std::string_view after = rest.substr(size);
    const bool is_whole = size > 0 && (after.empty() || after.starts_with('\n')) && !after.starts_with("\n[File ") &&
                          !after.starts_with("\n[The file ");
    text.replace(from, is_whole ? size : end_of_labelled(text, from + size, label) - from, store::deleted_mark);
  }
  return text;
}

std::string Erasure::operator()(std::string_view text) const {
  std::string kept = without_labelled(without_labelled(std::string(text), wake_label), edit_label);
  if (kept.contains(">): ") || kept.contains(R"("ts":")")) {
    for (const auto& [line, without] : background_) {
      if (kept.contains(line)) kept = replace_all(kept, line, without);
    }
  }
  return quotations_.redact(kept);
}

std::vector<model::Entry> Erasure::entries(std::span<const model::Entry> given) const {
  std::vector<model::Entry> kept(given.begin(), given.end());
  bool changed = false;
  const auto put = [&](std::string& text, std::string without) { changed |= std::exchange(text, without) != without; };
  for (model::Entry& entry : kept) {
    const bool had_files = entry.text.contains("\n[File ");
    put(entry.text, (*this)(entry.text));
    for (model::ToolCall& call : entry.calls)
      put(call.arguments, store::rewrite_value(call.arguments, std::cref(*this)));
    if (had_files)
      std::erase_if(entry.media, [&](const model::Media& media) { return !entry.text.contains(media.name); });
    changed |= (*this)(entry.replay) != entry.replay;
    // Thinking is signed together with everything that came before it.
    if (changed) entry.replay.clear();
  }
  if (!changed) kept.clear();
  return kept;
}

Task<std::vector<Erasure::Hits>> Erasure::search(store::Database& db) const {
  std::vector<Hits> found;
  std::optional<Reach> reach;
  co_await offload([&] { reach.emplace(db, all_, since_); });
  for (store::TextTable& table : store::TextTable::all(db)) {
    const std::string_view recent = rows_to_search(table.name());
    const std::string only = fmt::format("({}) AND {}", recent.empty() ? "1" : recent, reach->rows_of(table.name()));
    std::vector<store::TextTable::Hit> rows;
    for (store::TextTable::Page page{.next = 0}; page.next;) {
      co_await offload([&] { page = table.scan(db, std::cref(*this), only, since_, *page.next); });
      std::ranges::move(page.hits, std::back_inserter(rows));
    }
    if (!rows.empty()) found.push_back({std::move(table), std::move(rows)});
  }
  co_return found;
}

}  // namespace crewd::app
