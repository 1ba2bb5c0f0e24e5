#include "crewd/chat/audience.hpp"

#include "support/catch.hpp"

namespace crewd::chat {
namespace {

TEST_CASE("an audience includes another when all who can read that can read it") {
  const Audience crowd{.workspace = "T", .open = true, .partial = true};
  const Audience ada{.workspace = "T", .members = {"ada"}};
  const Audience both{.workspace = "T", .members = {"ada", "bob"}};
  struct Row {
    const char* name;
    Audience from;
    Audience to;
    bool passes;
  };
  const Row row = GENERATE_COPY(values<Row>({
      {"to fewer", both, ada, true},
      {"to more", ada, both, false},
      {"from an open channel to a member", crowd, ada, true},
      {"between open channels", crowd, crowd, true},
      {"to people who are not all named", both, crowd, false},
      {"to an open channel in a workspace of one", ada, {.workspace = "T", .open = true, .members = {"ada"}}, true},
      {"from an open channel to a guest", crowd, {.workspace = "T", .guests = {"eve"}}, false},
      {"to a guest who is in both", {.workspace = "T", .guests = {"eve"}}, {.workspace = "T", .guests = {"eve"}}, true},
      {"from an open channel to another workspace", crowd, {.workspace = "U", .members = {"eve"}}, false},
  }));
  CAPTURE(row.name);
  CHECK(row.from.includes(row.to) == row.passes);
}

}  // namespace
}  // namespace crewd::chat
