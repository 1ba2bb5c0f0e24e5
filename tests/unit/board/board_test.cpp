// The board on the whole path of a message, with simulated time.
#include "crewd/board/board.hpp"

#include <nlohmann/json.hpp>

#include "crewd/board/records.hpp"
#include "crewd/crew/discussions.hpp"
#include "crewd/crew/protocol.hpp"
#include "crewd/permissions/approvals.hpp"

#include "board/flow/duties.hpp"
#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::board {
namespace {

using test::Asked;
using test::calls;
using test::says;

test::Scripted usual_work(const Asked& asked) {
  if (asked.fresh.contains("You lost")) return says("I skipped the sources.");
  if (asked.is("builder")) return calls("board", R"({"action":"submit","summary":"see out.md"})");
  if (asked.is("ko")) return calls("board", R"({"action":"review","result":"approved","score":4})");
  return says("Looked.");
}

/// cto plans, builder executes, ko reviews and ops patrols.
struct Team : test::CrewRig {
  explicit Team(std::string members = "cto: 'planner', builder: 'executor', ko: 'reviewer', ops: 'patrol'") {
    crewd = "{board: {members: {" + members + "}}}";
    schemas.insert(schemas.end(), {permissions::ladder_schema(), tools::messaging_schema(), crew::tasks_schema(),
                                   crew::discussions_schema(), schema()});
    wire = [this](test::Process& run) {
      tasks = &run.make<crew::Tasks>(run.inbox);
      protocol = &run.make<crew::Protocol>(
          crew::Protocol::Needs{run.scope, run.clock, run.config, run.writer, run.history, run.inbox, run.outbox,
                                run.tree, run.audiences, run.timers, run.intake, run.runner, run.tools, *tasks});
      board = &run.make<Board>(Board::Needs{run.config, run.writer, run.inbox, run.outbox, run.tree, run.audiences,
                                            run.timers, run.tools, *tasks});
      run.services.observers = {&protocol->observer(), &board->observer()};
      board->add_commands(run.commands);
      run.scope.spawn("members", board->follow_config());
    };
    model.script = usual_work;
    start();
  }

  /// As the member of that name, or else as a person.
  Result<Json> act(std::string_view action, std::string_view arguments, std::string_view as = "") {
    Result<Json> done;
    loop.run(gateway->writer.commit([&](store::Transaction& tx) {
      done = board->perform(tx, {find_member(db(), as)}, action, parse_json(arguments).value());
    }));
    loop.advance();
    return done;
  }

  Result<Json> act_on(const SubTask& sub, std::string_view action, std::string_view as, std::string more = "") {
    return act(action, fmt::format(R"({{"sub_task_id":"{}"{}}})", sub.id, more), as);
  }

  void plan(std::string_view subs, std::string_view more = "") {
    const auto planned = act("plan", fmt::format(R"({{"name":"News","sub_tasks":[{}]{}}})", subs, more));
    INFO((planned ? "" : planned.error().message));
    REQUIRE(planned);
  }

  void invite(std::string_view who, std::string_view role) {
    REQUIRE(act("add_member", fmt::format(R"({{"name":"{}","role":"{}"}})", who, role)));
  }

  store::Database& db() { return *gateway->db; }
  MainTask task() { return list_tasks(db(), {}, {}).items.at(0); }
  SubTask sub(std::size_t index = 0) { return round_of(db(), task()).at(index); }
  crew::TaskState crew_state() { return crew::find_task(db(), task().number).value().state; }
  std::string thread() { return join(chat->posted(task().thread.conversation, task().thread.thread), "\n"); }
  std::ptrdiff_t asked_of(std::string_view agent) {
    return std::ranges::count_if(model.asked, [&](const Asked& each) { return each.is(agent); });
  }
  std::vector<std::string> findings() {
    std::vector<std::string> found;
    for (const Finding& each : list_findings(db(), false, 50)) {
      found.insert(found.begin(), fmt::format("{} {}", name(each.type), name(each.severity)));
    }
    return found;
  }

  crew::Tasks* tasks = nullptr;
  crew::Protocol* protocol = nullptr;
  Board* board = nullptr;
};

using Texts = std::vector<std::string>;
constexpr const char* one_step = R"({"name":"Collect"})";
constexpr const char* two_steps = R"({"name":"Write","after":["collect"]},{"name":"Collect"})";

}  // namespace

TEST_CASE("work costs one model call a hand-off, and an idle day costs none") {
  Team team;
  team.plan(two_steps);
  CHECK(team.task().status == TaskStatus::completed);
  CHECK(team.crew_state() == crew::TaskState::closed);
  REQUIRE(team.model.asked.size() == 4);
  CHECK(team.model.asked[2].all.contains(team.sub(1).folder + " : see out.md"));
  CHECK(team.model.asked[2].all.contains("You have 5 points, and rank 1 of 4"));
  CHECK(team.model.asked[2].entries.size() == 1);
  CHECK(team.thread().contains("All done: 2 approved"));

  team.loop.advance(24h);
  CHECK(team.model.asked.size() == 4);
  CHECK(team.db().integer("SELECT count(*) FROM timers WHERE kind LIKE 'board%'") == 0);
}

TEST_CASE("board work is never reminded of a closeout") {
  Team team;
  team.model.script = [](const Asked& asked) {
    if (!asked.is("builder") || asked.entries.size() > 1) return usual_work(asked);
    return calls("task", R"({"action":"card","type":"A","objective":"Collect","doneWhen":"It is there"})");
  };
  team.plan(one_step, R"(,"schedule":"0 0 1 1 *")");
  team.loop.advance(25h);
  CHECK(crew::list_tasks(team.db(), {.agent = "builder"}).at(0).state == crew::TaskState::closed);
  CHECK(team.model.asked.size() == 3);
  CHECK(crew::missing(crew::find_task(team.db(), team.task().number).value()).empty());
}

TEST_CASE("only members have the tool, and only their role's actions") {
  Team team;
  team.say(test::hq_channel, "hello");
  CHECK_FALSE(contains_ignoring_case(team.model.asked.back().tools, "board"));
  team.model.script = [](const Asked& asked) {
    return asked.entries.size() == 1 ? calls("board", R"({"action":"review"})") : says(asked.fresh);
  };
  CHECK(team.replies_to(team.say(test::build_channel, "hello")) ==
        Texts{"Your actions are show, log, submit, give_up."});
}

TEST_CASE("a plan that cannot work leaves nothing behind") {
  const auto [subs, words] = GENERATE(table<std::string, std::string>({
      {R"({"name":"A","after":["B"]},{"name":"B","after":["C"]},{"name":"C","after":["A"]})", "cycle"},
      {R"({"name":"A","after":["A"]})", "cycle"},
      {R"({"name":"A","after":["Z"]})", "no such sub-task"},
      {R"({"name":"A"},{"name":"a"})", "already has"},
      {R"({"name":"A","assigned_agent":"ko"})", "Executors: builder"},
      {R"({"name":"A","priority":"urgent"})", "high, medium, low"},
      {R"({"description":"A"})", "name is required"},
  }));
  Team team;
  const auto planned = team.act("plan", R"({"name":"News","sub_tasks":[)" + subs + "]}");
  REQUIRE_FALSE(planned);
  CHECK_THAT(planned.error().message, Catch::Matchers::Matches(".*" + words + ".*"));
  CHECK(list_tasks(team.db(), {}, {}).total == 0);
  CHECK(team.chat->messages.empty());
}

TEST_CASE("a deduction is reflected on before the rework, and endless rework ends with a person") {
  Team team;
  team.model.script = [](const Asked& asked) {
    if (asked.is("ko"))
      return calls("board", R"({"action":"review","result":"rejected","score":2,"issues":"no links"})");
    return asked.is("cto") ? calls("board", R"({"action":"retry"})") : usual_work(asked);
  };
  team.plan(one_step);
  CHECK(team.model.asked.at(2).fresh.contains("You lost 5 points"));
  CHECK(team.model.asked.at(3).all.contains("I skipped the sources."));
  CHECK(team.model.asked.at(3).all.contains("rejected, 2/5. no links"));
  CHECK(team.asked_of("cto") == 2);
  CHECK(team.sub().rework_count == 5);
  CHECK(team.crew_state() == crew::TaskState::stalled);
  CHECK(std::ranges::count(team.findings(), "score_drop warning") == 1);
  CHECK(team.thread().contains("needs a person"));

  const std::size_t calls_so_far = team.model.asked.size();
  team.loop.advance(6h);
  CHECK(team.model.asked.size() == calls_so_far);
  team.model.script = usual_work;
  team.say(test::cto_channel, "!board retry " + team.sub().id.substr(0, 6), team.task().thread.thread);
  CHECK(team.crew_state() == crew::TaskState::closed);
}

TEST_CASE("a planner that replaces failed work for ever is stopped by the hop limit") {
  Team team;
  team.model.script = [made = 0](const Asked& asked) mutable {
    if (asked.is("builder")) return calls("board", R"({"action":"give_up","reason":"no"})");
    if (asked.entries.size() > 1) return calls("board", R"({"action":"cancel"})");
    return calls("board", fmt::format(R"({{"action":"plan","sub_tasks":[{{"name":"Try {}"}}]}})", ++made));
  };
  team.plan(one_step);
  CHECK(team.asked_of("builder") == 17);
  CHECK(team.crew_state() == crew::TaskState::stalled);
}

TEST_CASE("a turn that leaves its work undone is no dead end") {
  Team team;
  std::string idler;
  test::Scripted reply = says("All done!");
  SECTION("an executor that does not submit") { idler = "builder"; }
  SECTION("a reviewer that gives no verdict") { idler = "ko"; }
  SECTION("a model that fails") {
    idler = "builder";
    reply = std::unexpected(model::Fault{.message = "overloaded"});
  }
  const int tries = reply ? 2 : 1;
  team.model.script = [&](const Asked& asked) {
    if (asked.is("cto")) return calls("board", R"({"action":"retry"})");
    return asked.is(idler) && team.asked_of("cto") == 0 ? reply : usual_work(asked);
  };
  team.plan(one_step);
  CHECK(team.sub().status == Status::done);
  CHECK(team.asked_of(idler) == tries + 1);
  CHECK(team.model.asked.size() == static_cast<std::size_t>(tries) + 3);
}

TEST_CASE("work that a person stops waits for a person") {
  Team team;
  team.model.delay = 10min;
  team.plan(one_step);
  const std::string session = team.sub().session;
  team.loop.run(team.gateway->writer.commit([&](store::Transaction& tx) { team.gateway->runner.stop(tx, session); }));
  team.loop.advance(1h);
  CHECK(team.sub().with_person);
  CHECK(team.model.asked.size() == 1);
}

TEST_CASE("patrol warns of slow work, then blocks it and stops its turn, across a restart") {
  Team team;
  team.model.delay = 10h;
  team.plan(one_step);
  const std::string session = team.sub().session;
  team.loop.advance(59min);
  CHECK(team.findings().empty());
  team.start();
  team.loop.advance(2min);
  CHECK(team.findings() == Texts{"timeout warning"});
  CHECK(team.asked_of("ops") == 1);

  team.model.delay = 0s;
  team.model.script = [](const Asked& asked) {
    return asked.is("cto") ? calls("board", R"({"action":"reassign","agent_id":"builder"})") : usual_work(asked);
  };
  team.loop.advance(1h);
  CHECK(team.findings() == Texts{"timeout warning", "timeout critical"});
  CHECK(team.gateway->inbox.find(session).value().ending == queue::Ending::stopped);
  CHECK(team.sub().status == Status::done);
  CHECK(list_findings(team.db(), true, 50).empty());
}

TEST_CASE("a planner gets one blocked sub-task of each task at a time, the oldest first") {
  Team team("cto: 'planner'");
  team.invite("far", "executor");
  team.model.delay = 10min;
  Texts oldest;
  for (int tasks = 0; tasks < 2; ++tasks) {
    team.plan(R"({"name":"A"},{"name":"B"},{"name":"C"})");
    for (std::size_t index = 0; index < 3; ++index) {
      REQUIRE(team.act_on(team.sub(index), "claim", "far"));
      REQUIRE(team.act_on(team.sub(index), "give_up", "far", R"(,"reason":"no access")"));
    }
    oldest.push_back(team.sub(0).id);
  }
  Texts rescued;
  for (const Duty& duty : open_duties(team.db())) rescued.push_back(duty.sub_task);
  std::ranges::sort(oldest);
  std::ranges::sort(rescued);
  CHECK(rescued == oldest);
}

TEST_CASE("patrol follows outside agents' work until a person is called") {
  Team team("");
  team.invite("far", "executor");
  team.invite("boss", "planner");
  team.plan(two_steps);
  team.loop.advance(6h);
  CHECK(team.findings() == Texts{"orphan warning", "orphan critical", "stuck critical"});
  CHECK(team.sub(1).with_person);
  CHECK(team.sub(0).status == Status::pending);
  CHECK(team.model.asked.empty());
}

TEST_CASE("only the assignee works on a sub-task, and only when its inputs are done") {
  Team team("");
  for (const char* who : {"ann", "bob"}) team.invite(who, "executor");
  team.invite("boss", "planner");
  team.plan(two_steps);
  CHECK_FALSE(team.act_on(team.sub(0), "claim", "ann"));
  const SubTask first = team.sub(1);
  REQUIRE(team.act_on(first, "claim", "ann"));
  CHECK_FALSE(team.act_on(first, "start", "bob"));
  REQUIRE(team.act_on(first, "start", "ann", R"(,"session_id":"new")"));
  CHECK_FALSE(team.act_on(first, "submit", "bob"));
  CHECK_FALSE(team.act_on(first, "submit", "ann", R"(,"session_id":"old")"));
  CHECK_FALSE(team.act("set_status", fmt::format(R"({{"task_id":"{}","status":"completed"}})", first.task)));

  SECTION("a member that is shut out gives its work back") {
    REQUIRE(team.act("set_member_status", R"({"agent_id":"ann","status":"disabled"})"));
    REQUIRE(team.act_on(first, "retry", "boss"));
    CHECK(team.act_on(first, "claim", "bob"));
  }
  SECTION("blocked work is not handed back to a member that has left") {
    REQUIRE(team.act_on(first, "give_up", "ann", R"(,"reason":"no")"));
    REQUIRE(team.act("set_member_status", R"({"agent_id":"ann","status":"disabled"})"));
    REQUIRE(team.act_on(first, "retry", "boss"));
    CHECK(team.act_on(first, "claim", "bob"));
  }
  SECTION("a cancelled input blocks what follows, until the planner lets it go on") {
    REQUIRE(team.act_on(first, "cancel", "boss"));
    CHECK(team.sub(0).status == Status::blocked);
    REQUIRE(team.act_on(team.sub(0), "retry", "boss"));
    CHECK(team.act_on(team.sub(0), "claim", "bob"));
  }
  SECTION("cancelling the crew's task cancels the board's") {
    team.loop.run(team.gateway->writer.commit(
        [&](store::Transaction& tx) { REQUIRE(team.protocol->cancel(tx, team.task().number)); }));
    CHECK(team.task().status == TaskStatus::cancelled);
    CHECK(team.sub(0).status == Status::cancelled);
  }
}

TEST_CASE("nobody reviews their own work, even after a change of role") {
  Team team("builder: 'executor'");
  team.plan(one_step);
  CHECK(team.thread().contains("no agent can review it"));
  team.crewd = "{board: {members: {builder: 'reviewer'}}}";
  team.start();
  CHECK(team.model.asked.size() == 1);
  CHECK(team.act_on(team.sub(), "complete", "builder").error().message == "Nobody reviews their own work.");
}

TEST_CASE("rounds keep their distance, happen once, and never meet the hop limit") {
  Team team;
  team.plan(two_steps, R"(,"type":"recurring")");
  team.loop.advance(59min);
  CHECK(team.task().round == 1);
  team.start();
  team.loop.advance(39h + 2min);
  CHECK(team.task().round == 41);
  CHECK(list_sub_tasks(team.db(), {.status = Status::done}, {}).total == 82);
  CHECK(list_sub_tasks(team.db(), {.task = team.task().id}, {}).total == 82);
  CHECK(inputs_of(team.db(), team.sub(0).id).at(0).id == team.sub(1).id);

  const std::string status = fmt::format(R"({{"task_id":"{}","status":)", team.task().id);
  REQUIRE(team.act("set_status", status + R"("planning"})"));
  team.loop.advance(5h);
  CHECK(team.task().round == 41);
  REQUIRE(team.act("set_status", status + R"("active"})"));
  CHECK(team.task().round == 42);
}

TEST_CASE("the planner can make a person's task recurring, and cannot undo that") {
  const auto [created, planned, schedule] = GENERATE(table<std::string, std::string, std::string>({
      {"", R"("type":"recurring")", ""},
      {"", R"("schedule":"0 8 * * *")", "0 8 * * *"},
      {R"(,"schedule":"0 9 * * *")", R"("type":"once","schedule":"")", "0 9 * * *"},
  }));
  Team team;
  const std::string plan = fmt::format(R"({{"action":"plan",{},"sub_tasks":[{}]}})", planned, one_step);
  team.model.script = [&](const Asked& asked) { return asked.is("cto") ? calls("board", plan) : usual_work(asked); };
  REQUIRE(team.act("create_task", R"({"name":"A digest every morning")" + created + "}"));
  CHECK(team.task().type == Type::recurring);
  CHECK(team.task().schedule == schedule);
  CHECK(team.task().next_round_at);
}

TEST_CASE("a task whose work ended during a pause completes when it is resumed") {
  Team team("builder: 'executor'");
  team.plan(one_step);
  const std::string status = fmt::format(R"({{"task_id":"{}","status":)", team.task().id);
  REQUIRE(team.act("set_status", status + R"("planning"})"));
  REQUIRE(team.act_on(team.sub(), "complete", ""));
  REQUIRE(team.act("set_status", status + R"("active"})"));
  CHECK(team.task().status == TaskStatus::completed);
  REQUIRE(team.act("set_status", status + R"("active"})"));
  CHECK(team.task().status == TaskStatus::active);
}

TEST_CASE("an agent or a channel called board has ordinary sessions") {
  CHECK(is_duty_session("agent:board:board:0123"));
  CHECK_FALSE(is_duty_session("agent:board:main"));
  CHECK_FALSE(is_duty_session("agent:cto:local:channel:board:thread:1"));
}

TEST_CASE("rounds go on within a day once a clock that was a month fast has been corrected") {
  Team team;
  team.plan(one_step, GENERATE(R"(,"type":"recurring")", R"(,"schedule":"0 9 * * *","timezone":"UTC")"));
  Time now;
  team.loop.run(team.gateway->writer.commit([&](store::Transaction& tx) {
    const Duration month = 24h * 30;
    tx.run("UPDATE board_tasks SET round_started_at = round_started_at + ?1, next_round_at = next_round_at + ?1",
           {month});
    tx.run("UPDATE timers SET due = due + ? WHERE kind = 'board.round'", {month});
    now = tx.now();
  }));
  team.loop.run(team.board->follow_clock(now));
  const Time due = team.task().next_round_at.value();
  REQUIRE(due <= now + 24h);
  team.loop.advance(due - now + 1min);
  CHECK(team.task().round == 2);
}

TEST_CASE("a schedule starts one round for all the slots that were missed") {
  Team team;
  CHECK_FALSE(team.act("create_task", R"({"name":"News","schedule":"at nine"})"));
  team.plan(one_step, R"(,"schedule":"0 9 * * *","timezone":"UTC")");
  CHECK(iso_time(team.task().next_round_at.value()).ends_with("T09:00:00Z"));
  team.stop();
  team.loop.advance(24h * 5);
  team.start();
  team.loop.advance(1min);
  CHECK(team.task().round == 2);
}

}  // namespace crewd::board
