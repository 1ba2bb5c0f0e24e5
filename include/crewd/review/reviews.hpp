// Agents' edits to their role files and the handbook, and the reviews of those and of S tasks, as stored. These are
// free functions over the database, so that listings can call them while the daemon is stopped.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/enum_names.hpp"
#include "crewd/chat/language.hpp"
#include "crewd/chat/message.hpp"
#include "crewd/forms/reviews.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::review {

store::Schema reviews_schema();

/// In the state folder: what an owner has said for the whole crew.
inline constexpr const char* preferences_file = "PREFERENCES.md";

/// Stored as numbers. The first three are in force. A displaced change went when an earlier one was undone.
enum class ChangeState { recorded = 0, in_review = 1, approved = 2, rejected = 3, reverted = 4, displaced = 5 };
BOOST_DESCRIBE_ENUM(ChangeState, recorded, in_review, approved, rejected, reverted, displaced)
using crewd::name;

/// Empty when there is no such file.
using FileContent = std::optional<std::string>;

/// What one turn did to one file.
struct RoleChange {
  std::int64_t id = 0;
  Time at;
  std::string agent;
  std::string session;
  std::string turn;
  std::filesystem::path root;  ///< The workspace, the handbook's folder, or for a preference the state folder.
  std::string file;
  FileContent before;
  FileContent after;
  std::string reason;
  ChangeState state = ChangeState::recorded;
  std::int64_t review = 0;
  std::string note;  ///< What undoing it did, or why that failed.
  std::optional<Time> undone_at;
  std::string statement;  ///< The author's SELF_UPDATE form.

  [[nodiscard]] bool in_force() const { return state < ChangeState::rejected; }
};

/// One hunk of a unified diff, with known secrets masked.
[[nodiscard]] std::string diff_of(const RoleChange& change);

[[nodiscard]] std::optional<RoleChange> find_change(store::Database& db, std::int64_t id);
/// Latest first. An empty `agent` matches any.
[[nodiscard]] std::vector<RoleChange> list_changes(store::Database& db, std::string_view agent, int limit,
                                                   int offset = 0);

using forms::Assessment, forms::Verdict;

struct Review : Assessment {
  std::int64_t id = 0;
  Time asked_at;
  std::string author;
  std::string author_session;
  chat::Address thread;   ///< The author's.
  std::int64_t task = 0;  ///< 0 when it is of changes alone.
  std::string title;
  std::string request;  ///< What the reviewer is shown.

  /// The agent that has it; empty while it waits for an owner. Once decided, whoever did so.
  std::string reviewer;
  std::string reviewer_session;
  chat::Address card;  ///< Where an owner is asked.
  int reminders = 0;
  std::optional<Time> decided_at;
};

[[nodiscard]] std::optional<Review> find_review(store::Database& db, std::int64_t id);
/// Latest first.
[[nodiscard]] std::vector<Review> list_reviews(store::Database& db, int limit);
[[nodiscard]] std::vector<Review> reviews_of(store::Database& db, std::int64_t task, int limit);
[[nodiscard]] std::vector<Review> pending_reviews(store::Database& db, int limit);

/// How an owner decides a review.
[[nodiscard]] std::vector<chat::Button> review_buttons(std::int64_t review,
                                                       chat::Language language = chat::Language::english);

}  // namespace crewd::review
