#include "crewd/tools/askers.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::tools {

TEST_CASE_METHOD(test::CrewRig, "askers are kept for work that waits, however much the turn before it has taken") {
  const int messages = GENERATE(1, 200);
  const std::string session = "agent:cto:main";
  schemas.push_back(askers_schema());
  wire = [](test::Process& run) { run.workshop.observers.push_back(&run.make<AskerKeeper>(run.inbox)); };
  model.delay = 1min;
  start();
  loop.run(gateway->writer.commit([&](store::Transaction& tx) {
    for (int each = 0; each < messages; ++each) {
      const queue::Wake message{
          .key = std::to_string(each), .agent = "cto", .session = session, .origin = queue::Origin::person};
      REQUIRE(gateway->inbox.add(tx, message));
    }
    REQUIRE(gateway->inbox.add(tx, {.key = "handed on", .agent = "cto", .session = session, .purpose = "work"}));
    add_askers(tx, session, {{.agent = "cos", .sender = "U0GUEST01"}});
  }));
  loop.advance(90s);
  REQUIRE(model.asked.size() == 2);
  CHECK(stored_askers(*gateway->db, session).size() == 1);
}

}  // namespace crewd::tools
