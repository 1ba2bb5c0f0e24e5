#include "web/hooks.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::web {

TEST_CASE_METHOD(test::CrewRig, "a hook's turn may take seven days at most") {
  const auto [taken, answered] = GENERATE(table<Duration, bool>({{24h * 7 - 1s, true}, {24h * 7 + 1s, false}}));
  openclaw = "{hooks: {enabled: true, token: 'hook-token'}}";
  schemas.push_back(Calls::schema());
  model.delay = taken;
  start();
  test::Process& run = *gateway;
  auto& routes = run.make<Routes>();
  auto& auth = run.make<Authenticator>(loop, run.config, routes);
  run.make<Hooks>(routes, auth, run.config, run.make<Calls>(loop, run.writer, run.inbox, run.runner), run.timers);

  const net::ServerRequest hook{.method = "POST",
                                .path = "/hooks/agent",
                                .headers = {{"Host", "localhost:1"}, {"Authorization", "Bearer hook-token"}},
                                .body = R"({"agentId": "cto", "message": "hello", "timeoutSeconds": 1e18})"};
  REQUIRE(loop.run(auth.serve(hook)).status == 200);
  loop.advance(taken + 1s);
  CHECK((chat->posted(test::cto_channel, "").at(0) == "ok") == answered);
}

}  // namespace crewd::web
