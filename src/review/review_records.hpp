// The SQL of changes and reviews that only this module needs.
#pragma once

#include "crewd/review/reviews.hpp"

namespace crewd::review {

/// These give a new row its id.
void write_change(store::Transaction& tx, RoleChange& change);
void write_review(store::Transaction& tx, Review& review);
[[nodiscard]] std::int64_t latest_review_id(store::Database& db);
void delete_change(store::Transaction& tx, std::int64_t id);

/// These lists are latest first.
[[nodiscard]] std::vector<RoleChange> changes_of_turn(store::Database& db, std::string_view session,
                                                      std::string_view turn);
[[nodiscard]] std::vector<RoleChange> changes_under(store::Database& db, std::int64_t review);
/// Those that need a review and have none yet.
[[nodiscard]] std::vector<RoleChange> changes_to_review(store::Database& db, std::string_view session);
/// The changes to the same file that came later and are in force.
[[nodiscard]] std::vector<RoleChange> changes_upon(store::Database& db, const RoleChange& change);
/// The changes to the same file that were in force when this one was made, and have been undone since.
[[nodiscard]] std::vector<RoleChange> undone_beneath(store::Database& db, const RoleChange& change);

/// The pending review that a reviewer's session is for, and the one that a task waits for.
[[nodiscard]] std::optional<Review> review_in(store::Database& db, std::string_view session);
[[nodiscard]] std::optional<Review> review_of_task(store::Database& db, std::int64_t task);
/// How often work from this session has been sent back or rejected since then.
[[nodiscard]] std::int64_t count_refusals(store::Database& db, std::string_view author_session, Time since);

}  // namespace crewd::review
