#include <array>

#include "permissions/approval.hpp"
#include "support/catch.hpp"
#include "support/loop.hpp"

namespace crewd::permissions {

TEST_CASE("only old, closed approvals are pruned, and no number is used again") {
  using enum Approval::Stage;
  test::Loop loop;
  const auto db = store::Database::open(":memory:", std::array{ladder_schema()}).value();
  store::Writer writer(*db, loop);
  loop.run(writer.commit([](store::Transaction& tx) {
    for (const auto stage : {pending, approved, started, done, denied, expired, withdrawn}) {
      Approval approval{.key = std::to_string(static_cast<int>(stage)), .stage = stage};
      approval.id = insert_approval(tx, approval).value();
      update_approval(tx, approval);
    }
    CHECK_FALSE(prune_approvals(tx, tx.now()));
    CHECK(prune_approvals(tx, tx.now() + 1s));
    CHECK(tx.db().texts("SELECT id FROM approvals ORDER BY id") == std::vector<std::string>{"1", "2", "3"});
    CHECK(insert_approval(tx, {.key = "next"}) == 8);
  }));
}

}  // namespace crewd::permissions
