// The waits of commands, in simulated time, and the bounds on their output.
#include "crewd/base/spawn.hpp"
#include "crewd/workbench/workbench.hpp"

#include "support/tool_rig.hpp"
#include "workbench/output.hpp"

namespace crewd::workbench {
namespace {

/// Commands run on the host.
struct CommandRig : test::ToolRig {
  CommandRig() {
    openclaw = "{tools: {exec: {mode: 'full', notifyOnExit: false}}}";
    schemas.push_back(schema());
    add_tools = [this](test::Process& run) {
      workbench = &run.make<Workbench>(Workbench::Needs{run.scope, run.clock, run.config, run.writer, run.inbox,
                                                        run.tree, run.runner, run.tools, *ladder,
                                                        running_program().parent_path() / "crewd"});
    };
  }

  /// Returns its sessionId.
  std::string in_background(const char* command) {
    const std::string text = told("exec", {{"command", command}, {"background", true}});
    CAPTURE(text);
    REQUIRE(text.contains("sessionId "));
    return text.substr(text.find("sessionId ") + 10, 8);
  }

  Workbench* workbench = nullptr;
};

TEST_CASE_METHOD(CommandRig, "a poll waits 10 s, or up to 30 s if asked, and input 10 s") {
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

TEST_CASE_METHOD(CommandRig, "an ended background command is kept for 30 minutes, with all its output") {
  start();
  const std::string id = in_background("read -r; seq 100000");
  told("process", {{"action", "submit"}, {"sessionId", id}});
  REQUIRE(told("process", {{"action", "poll"}, {"sessionId", id}}).contains("exit code 0"));
  loop.advance(30min - 1ms);
  const auto from_line = [&](int line) {
    return told("process", {{"action", "log"}, {"sessionId", id}, {"offset", line}, {"limit", 2}});
  };
  CHECK(from_line(1).starts_with("1\n2\n[Lines 1-2 of 100000."));
  CHECK(from_line(99'999) == "99999\n100000\n\n[exit code 0]");
  loop.advance(1ms);
  CHECK(from_line(1).starts_with("No background command has that"));
}

TEST_CASE_METHOD(CommandRig, "a workbench keeps what a command has left running for 30 minutes after the last one") {
  openclaw = "{}";
  start();
  REQUIRE(told("exec", {{"command", "sleep 6000 &"}}) == "(no output)");
  loop.advance(28min);
  CHECK(told("exec", {{"command", "true"}}) == "(no output)");
  loop.advance(30min - 1ms);
  CHECK(workbench->runs_commands("builder"));
  loop.advance(1ms);
  settle([&] { return !workbench->runs_commands("builder"); });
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

}  // namespace
}  // namespace crewd::workbench
