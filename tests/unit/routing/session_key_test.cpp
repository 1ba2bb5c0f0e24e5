#include "crewd/routing/session_key.hpp"

#include "support/catch.hpp"

namespace crewd::routing {
namespace {

TEST_CASE("a stored key is taken apart") {
  struct Row {
    const char* key;
    const char* agent;
    const char* conversation;
    const char* thread;
    const char* top_level;
  };
  const Row row = GENERATE(values<Row>(
      {{"agent:cos:main", "cos", "", "", "agent:cos:main"},
       {"agent:cos:main:thread:1.2", "cos", "", "1.2", "agent:cos:main"},
       {"agent:cto:slack:channel:c1:thread:1.2", "cto", "C1", "1.2", "agent:cto:slack:channel:c1"},
       {"agent:cto:slack:group:g1", "cto", "G1", "", "agent:cto:slack:group:g1"},
       {"agent:cto:local:channel:hq:thread:1.2", "cto", "HQ", "1.2", "agent:cto:local:channel:hq"},
       {"agent:cto:slack:second:direct:u1:thread:1.2", "cto", "", "1.2", "agent:cto:slack:second:direct:u1"},
       {"agent:cto:irc:channel:x", "cto", "", "", "agent:cto:irc:channel:x"},
       {"board:12", "", "", "", "board:12"},
       {"agent:", "", "", "", "agent:"},
       {"", "", "", "", ""}}));
  CAPTURE(row.key);
  const SessionKey key(row.key);
  CHECK(key.agent() == row.agent);
  CHECK(key.place().value_or(config::SessionPlace{}).conversation == row.conversation);
  CHECK(key.thread() == row.thread);
  CHECK(key.top_level().text() == row.top_level);
}

TEST_CASE("a key says what its session is for") {
  const auto job = SessionKey::for_use("cos", SessionKey::Use::cron, "a1");
  CHECK(job.text() == "agent:cos:cron:a1");
  CHECK(job.is_for(SessionKey::Use::cron));
  CHECK_FALSE(SessionKey::main("cron").is_for(SessionKey::Use::cron));
  CHECK_FALSE(SessionKey("agent:cos:hook:main").is_main());
  const SessionKey child = job.spawn("ko");
  CHECK(child.text().starts_with("agent:ko:subagent:"));
  CHECK(child.spawn("ko").text().starts_with(child.text() + ":subagent:"));
  CHECK(child.spawn("cto").spawn_depth() == 2);
}

TEST_CASE("a written key stays with its agent") {
  CHECK(SessionKey::of_own("cos", " Notes ").value().text() == "agent:cos:notes");
  CHECK(SessionKey::of_own("cos", "AGENT:COS:MAIN").value().is_main());
  for (const char* other : {"", "agent:cto:main", "agent:cos", "agent:cosy:main"})
    CHECK_FALSE(SessionKey::of_own("cos", other));
}

}  // namespace
}  // namespace crewd::routing
