// How long the HTTP listener's links, cookies and calls last.
#include <nlohmann/json.hpp>

#include "crewd/board/board.hpp"
#include "crewd/board/records.hpp"
#include "crewd/web/board.hpp"
#include "crewd/web/console.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"
#include "web/calls.hpp"

namespace crewd::web {
namespace {

struct Lifetimes : test::CrewRig {
  Lifetimes() {
    schemas.insert(schemas.end(), {SignIns::schema(), Calls::schema()});
    wire = [this](test::Process& run) {
      routes = &run.make<Routes>();
      auth = &run.make<Authenticator>(loop, run.config, *routes);
      auth->set_token("token");
      run.make<SignIns>(*routes, *auth, loop, run.writer);
      calls = &run.make<Calls>(loop, run.writer, run.inbox, run.runner);
      run.services.observers.push_back(calls);
    };
    start();
  }

  net::ServerResponse post(const std::string& name, net::Header proof, std::string body = {}) {
    return loop.run(auth->serve({.method = "POST",
                                 .path = "/api/crewd/console/" + name,
                                 .headers = {{"Host", "localhost:1"}, std::move(proof)},
                                 .body = std::move(body)}));
  }

  std::string submit(const std::string& key) {
    const net::ServerRequest request{.headers = {{"Idempotency-Key", key}}};
    const auto wake = [this](store::Transaction& tx, const std::string& id) {
      REQUIRE(calls->wake(tx, id, {.agent = "cto", .session = "agent:cto:main", .text = "hello"}));
      return "";
    };
    return loop.run(calls->submit(request, wake)).value().id;
  }

  Routes* routes = nullptr;
  Authenticator* auth = nullptr;
  Calls* calls = nullptr;
};

TEST_CASE_METHOD(Lifetimes, "a sign-in link lasts 15 minutes") {
  const auto [age, status] = GENERATE(table<Duration, int>({{15min - 1s, 200}, {15min, 401}}));
  const std::string path = text_at(parse_json_or_null(post("link", {"Authorization", "Bearer token"}).body), "path");
  loop.suspend(age);
  CHECK(post("sign-in", {}, to_text({{"code", path.substr(path.rfind('/') + 1)}})).status == status);
}

TEST_CASE_METHOD(Lifetimes, "a browser stays signed in for 30 days") {
  const auto [age, status] = GENERATE(table<Duration, int>({{24h * 30 - 1s, 200}, {24h * 30, 401}}));
  const std::string cookie(net::header(post("sign-in", {}, R"({"token":"token"})").headers, "Set-Cookie"));
  loop.suspend(age);
  CHECK(post("link", {"Cookie", cookie}).status == status);
}

TEST_CASE_METHOD(Lifetimes, "a caller waits 14 minutes for a reply that is not streamed, and the turn goes on") {
  const auto [taken, status] = GENERATE(table<Duration, int>({{14min, 200}, {15min, 504}}));
  model.delay = taken;
  const std::string id = submit("key");
  const auto first = loop.run(calls->answer(id));
  CHECK((first ? 200 : first.error().status) == status);
  CHECK(loop.run(calls->answer(submit("key"))).value().text == "ok");
  CHECK(model.asked.size() == 1);
}

TEST_CASE_METHOD(Lifetimes, "an Idempotency-Key is kept for a day after its turn") {
  const auto [age, kept] = GENERATE(table<Duration, bool>({{24h, true}, {24h + 1s, false}}));
  const std::string id = submit("key");
  loop.advance();
  loop.suspend(age);
  submit("another");
  CHECK((submit("key") == id) == kept);
}

TEST_CASE_METHOD(Lifetimes, "an outside agent waits for work as long as it asks, up to 300 s") {
  const auto [asked, waited] = GENERATE(table<int, Duration>({{299, 299s}, {300, 300s}, {301, 300s}, {86'400, 300s}}));
  crewd = "{board: {registrationToken: 'registration-token-0123456789'}}";
  schemas.insert(schemas.end(), {crew::tasks_schema(), board::schema()});
  start();
  test::Process& run = *gateway;
  auto& board =
      run.make<board::Board>(board::Board::Needs{run.config, run.writer, run.inbox, run.outbox, run.tree, run.audiences,
                                                 run.timers, run.tools, run.make<crew::Tasks>(run.inbox)});
  add_board_routes(*routes, run.make<BoardApi>(loop, run.config, run.writer, *auth, board));
  const net::ServerResponse joined = loop.run(
      auth->serve({.method = "POST",
                   .path = "/api/agents/register",
                   .headers = {{"Host", "localhost:1"}, {"X-Registration-Token", "registration-token-0123456789"}},
                   .body = R"({"name":"outsider","role":"executor"})"}));
  const std::string key = text_at(parse_json_or_null(joined.body), "api_key");

  const Duration began = loop.awake();
  const net::ServerResponse answer =
      loop.run(auth->serve({.method = "GET",
                            .path = "/api/work/next",
                            .query = {{"wait", std::to_string(asked)}},
                            .headers = {{"Host", "localhost:1"}, {"Authorization", "Bearer " + key}}}));
  CHECK(answer.status == 200);
  CHECK(loop.awake() - began == waited);
}

}  // namespace
}  // namespace crewd::web
