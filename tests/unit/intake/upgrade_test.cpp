#include <nlohmann/json.hpp>

#include "crewd/chat/history.hpp"
#include "crewd/chat/json.hpp"
#include "crewd/intake/records.hpp"

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::intake {
namespace {

TEST_CASE("messages that were stored without ordinals keep their order") {
  const test::Scratch scratch;
  const char* const rows = R"(
    INSERT INTO messages VALUES (1, 'C1', '1700000000.000100', '1700000000.000100', 0, 0, 0, 'a', '', '', '', 'U1', '', '', 'x'),
                                (2, 'C1', '1700000000.000300', '1700000000.000100', 0, 0, 0, 'b', '', '', '', 'U1', '', '', 'y');
    INSERT INTO held VALUES ('a', 'C1', '1700000000.000100', '1700000000.000200',
                             '{"conversation":"C1","id":"1700000000.000200","thread":"1700000000.000100"}'))";
  const std::vector<store::Schema> current{chat::History::schema(), schema(), {"test", {rows}}};
  std::vector<store::Schema> first = current;
  for (store::Schema& each : first) each.steps.resize(1);
  REQUIRE(store::Database::open(scratch.path() / "db", first));

  const auto db = store::Database::open(scratch.path() / "db", current).value();
  auto held = decode<chat::Message>(db->first<Json>("SELECT message FROM held").value());
  CHECK(chat::History(*db).holder(held) == "a");
  held.ordinal += 200;
  CHECK(chat::History(*db).holder(held) == "b");
}

}  // namespace
}  // namespace crewd::intake
