// The tools' waits, in simulated time, and their bounds on how many things they look through.
#include <thread>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/tools/ladder.hpp"
#include "crewd/tools/mcp.hpp"
#include "crewd/tools/messaging.hpp"

#include "support/catch.hpp"
#include "support/crew_rig.hpp"
#include "support/crowd.hpp"
#include "tools/exec/output.hpp"
#include "tools/memory/notes.hpp"

namespace crewd::tools {
namespace {

/// The builder's tools, called with no model. Commands run on the host.
struct ToolRig : test::CrewRig {
  ToolRig() {
    openclaw = "{tools: {exec: {mode: 'full', notifyOnExit: false}}}";
    schemas.insert(schemas.end(), {ladder_schema(), messaging_schema(), mcp_schema()});
    wire = [this](test::Process& run) {
      ladder = &run.make<Ladder>(run.scope, run.config, run.workshop, run.runner, run.timers, run.commands);
      run.make<Messaging>(run.config, run.workshop, run.runner, ladder->boundaries(), ladder->approvals());
    };
  }

  Task<std::string> calling(std::string name, Json arguments) {
    agent::Turn turn{gateway->config.get(), {.key = "agent:builder:main", .agent = "builder", .at_home = true}};
    turn.wakes.push_back({{.key = random_id(), .reply_to = {"default", test::build_channel}, .sender = test::owner}});
    const agent::Tools tools = co_await gateway->workshop.tools.for_turn(turn);
    const auto tool = std::ranges::find_if(tools, [&](const auto& one) { return one->answers_to(name); });
    if (tool == tools.end()) co_return "no such tool";
    const agent::Call call{turn, arguments, random_id()};
    agent::ToolResult result = co_await (*tool)->run(call);
    if (const auto commit = result.commit)
      co_await gateway->writer.commit([&](store::Transaction& tx) { result = commit(tx); });
    co_return result.text;
  }

  /// Waits for processes and worker threads, while simulated time stands still.
  template <class Condition>
  void settle(Condition reached) {
    const auto deadline = std::chrono::steady_clock::now() + 2min;
    for (loop.advance(); !reached(); loop.advance()) {
      if (std::chrono::steady_clock::now() > deadline) FAIL("it never happened");
      std::this_thread::sleep_for(1ms);
    }
  }

  /// What the task gives, which must take it this long.
  std::string after(Duration wait, Task<std::string> task) {
    outcome.reset();
    gateway->scope.spawn("call", store_in(outcome, std::move(task)));
    if (wait > 0ms) {
      loop.advance(wait - 1ms);
      CHECK(outcome.value_or("(waiting)") == "(waiting)");
      loop.advance(1ms);
    }
    settle([&] { return outcome.has_value(); });
    return outcome.value_or("");
  }

  std::string told(std::string name, Json arguments, Duration wait = {}) {
    return after(wait, calling(std::move(name), std::move(arguments)));
  }

  /// Returns its sessionId.
  std::string in_background(const char* command) {
    const std::string text = told("exec", {{"command", command}, {"background", true}});
    CAPTURE(text);
    REQUIRE(text.contains("sessionId "));
    return text.substr(text.find("sessionId ") + 10, 8);
  }

  Ladder* ladder = nullptr;
  std::optional<std::string> outcome;
};

Task<std::string> names_offered(McpServers& servers) {
  const agent::Tools tools = co_await servers.tools();
  std::string names;
  for (const auto& tool : tools) names += tool->spec().name;
  co_return names;
}

TEST_CASE_METHOD(ToolRig, "a poll waits 10 s, or up to 30 s if asked, and input 10 s") {
  start();
  const std::string id = in_background("exec sleep 6000");
  CHECK(told("process", {{"action", "poll"}, {"sessionId", id}}, 10s).contains("Still running"));
  for (const int timeout : {30'000, 30'001, 3'000'000})
    CHECK(
        told("process", {{"action", "poll"}, {"sessionId", id}, {"timeout", timeout}}, 30s).contains("Still running"));
  const std::string more_than_a_pipe(std::size_t{2} << 20, 'x');
  CHECK(told("process", {{"action", "write"}, {"sessionId", id}, {"data", more_than_a_pipe}}, 10s)
            .contains("not reading its input"));
}

TEST_CASE_METHOD(ToolRig, "an ended background command is kept for 30 minutes, with all its output") {
  start();
  const std::string id = in_background("read -r; seq 100000");
  told("process", {{"action", "submit"}, {"sessionId", id}});
  settle([&] { return !ladder->runs_commands("builder"); });
  loop.advance(30min - 1ms);
  const auto from_line = [&](int line) {
    return told("process", {{"action", "log"}, {"sessionId", id}, {"offset", line}, {"limit", 2}});
  };
  CHECK(from_line(1).starts_with("1\n2\n[Lines 1-2 of 100000."));
  CHECK(from_line(99'999) == "99999\n100000\n\n[exit code 0]");
  loop.advance(1ms);
  CHECK(from_line(1).starts_with("No background command has that"));
}

TEST_CASE("output past 64 KB needs a file, which has no name") {
  const test::Scratch folder;
  const fs::path no_folder = folder.write("file", "");
  const std::string start(std::size_t{64} << 10, 'x');
  CommandOutput output;
  CHECK(output.append(start, no_folder));
  CHECK_FALSE(output.append("lost", no_folder));
  CHECK(output.append("one", folder.path() / "spare"));
  const CommandOutput earlier = output;
  CHECK(output.append("two", folder.path() / "spare"));
  CHECK(fs::is_empty(folder.path() / "spare"));
  CHECK(earlier.read().value() == start + "one");
  CHECK(output.read().value() == start + "onetwo");
}

TEST_CASE_METHOD(ToolRig, "a read waits 60 s for the chat, and the search for a channel's name 20 s") {
  start();
  chat->reading_time = 1h;
  CHECK(told("message", {{"action", "read"}}, 60s).contains("did not answer within"));
  CHECK(told("message", {{"action", "read"}, {"target", "#know"}}, 20s).contains("cannot be looked up (no answer)"));
  chat->reading_time = 59s;
  CHECK(told("message", {{"action", "read"}}, 59s).contains(R"("messages":[])"));
}

TEST_CASE_METHOD(ToolRig, "a send that the chat has not confirmed in 20 s is queued, and arrives once") {
  start();
  chat->fault_before = [](const chat::Post&) { return chat::Fault{.message = "busy", .retry_after = 1s}; };
  CHECK(told("message", {{"action", "send"}, {"message", "late"}}, 20s).contains(R"("status":"queued")"));
  chat->fault_before = nullptr;
  loop.advance(10min);
  CHECK(chat->posted(test::build_channel, "") == std::vector<std::string>{"late"});
}

TEST_CASE_METHOD(ToolRig, "a turn waits 15 s for a new server's tools, and a later turn has them") {
  const fs::path script = home.write("server.sh", R"(
    read -r hello
    until [ -e "$0.go" ]; do sleep 0.1; done
    echo '{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}}'
    read -r initialized
    read -r list
    echo '{"jsonrpc":"2.0","id":2,"result":{"tools":[{"name":"late"}]}}'
    read -r end)");
  openclaw = to_text({{"mcp", {{"servers", {{"slow", {{"command", "sh"}, {"args", {script.string()}}}}}}}}});
  start();
  net::Client& http = *gateway->make<std::unique_ptr<net::Client>>(net::make_client([](const auto&) { return ""; }));
  auto& servers = gateway->make<McpServers>(mcp::Means{gateway->scope, loop, gateway->writer, http}, gateway->config,
                                            ladder->approvals());
  servers.reload();
  CHECK(after(15s, names_offered(servers)).empty());
  home.write("server.sh.go", "");
  settle([&] { return after(0s, names_offered(servers)) == "slow__late"; });
}

TEST_CASE_METHOD(ToolRig, "sessions_list gives 30, at most 200, of the latest 2,000") {
  start();
  const auto save = [&](int first, int last) {
    loop.run(gateway->writer.commit([&](store::Transaction& tx) {
      for (int number = first; number <= last; ++number)
        agent::save_session(tx, {.key = fmt::format("agent:builder:number-{}.", number), .agent = "builder"});
    }));
    loop.advance(1s);
  };
  save(1, 1);
  save(2, 2000);
  const auto listed = [&](Json arguments) {
    return array_at(parse_json(told("sessions_list", std::move(arguments))).value(), "sessions").size();
  };
  CHECK(listed(Json::object()) == 30);
  for (const int limit : {200, 201, 1'000'000}) CHECK(listed({{"limit", limit}}) == 200);
  CHECK(listed({{"search", "number-1."}}) == 1);
  save(2001, 2001);
  CHECK(listed({{"search", "number-1."}}) == 0);
}

TEST_CASE_METHOD(ToolRig, "a folder is read, and memory is searched, up to 100,000 names") {
  start();
  const fs::path memory = workspace("builder") / "memory";
  home.write(workspace("builder") / "MEMORY.md", "");
  test::fill_with_notes(memory, 100'000);
  CHECK(told("read", {{"path", "memory"}}).contains("of 100000."));
  home.write(memory / "more.md", "");
  CHECK(told("read", {{"path", "memory"}}).contains("over 100000 names"));

  const NoteStamps notes = list_notes(workspace("builder"));
  CHECK(notes.contains("MEMORY.md"));
  // The workspace's own few names count too.
  CHECK(notes.size() > 99'990);
  CHECK(notes.size() <= 100'000);
}

}  // namespace
}  // namespace crewd::tools
