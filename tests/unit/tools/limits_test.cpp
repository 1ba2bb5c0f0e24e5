// The tools' waits, in simulated time, and their bounds on how many things they look through.
#include "crewd/tools/files.hpp"
#include "crewd/tools/messaging.hpp"

#include "support/crowd.hpp"
#include "support/tool_rig.hpp"
#include "tools/memory/notes.hpp"

namespace crewd::tools {
namespace {

struct ToolsRig : test::ToolRig {
  ToolsRig() {
    schemas.push_back(messaging_schema());
    add_tools = [this](test::Process& run) {
      auto& seen = run.make<SeenFiles>(run.tools);
      run.tools.add(make_read_tool(ladder->boundaries(), ladder->approvals(), seen));
      run.make<Messaging>(Messaging::Needs{run.clock, run.config, run.writer, run.channels, run.history, run.inbox,
                                           run.outbox, run.tree, run.audiences, run.runner, run.tools,
                                           ladder->boundaries(), ladder->approvals()});
    };
  }
};

TEST_CASE_METHOD(ToolsRig, "a read waits 60 s for the chat, and the search for a channel's name 20 s") {
  start();
  chat->reading_time = 1h;
  CHECK(told("message", {{"action", "read"}}, 60s).contains("did not answer within"));
  CHECK(told("message", {{"action", "read"}, {"target", "#know"}}, 20s).contains("cannot be looked up (no answer)"));
  chat->reading_time = 59s;
  CHECK(told("message", {{"action", "read"}}, 59s).contains(R"("messages":[])"));
}

TEST_CASE_METHOD(ToolsRig, "a send that the chat has not confirmed in 20 s is queued, and arrives once") {
  start();
  chat->fault_before = [](const chat::Post&) { return chat::Fault{.message = "busy", .retry_after = 1s}; };
  CHECK(told("message", {{"action", "send"}, {"message", "late"}}, 20s).contains(R"("status":"queued")"));
  chat->fault_before = nullptr;
  loop.advance(10min);
  CHECK(chat->posted(test::build_channel, "") == std::vector<std::string>{"late"});
}

TEST_CASE_METHOD(ToolsRig, "sessions_list gives 30, at most 200, of the latest 2,000") {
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

TEST_CASE_METHOD(ToolsRig, "a folder is read, and memory is searched, up to 100,000 names") {
  start();
  const fs::path memory = workspace("builder") / "memory";
  home.write(workspace("builder") / "MEMORY.md", "");
  test::fill_with_notes(memory, 100'000);
  CHECK(told("read", {{"path", "memory"}}).contains("of 100000."));
  home.write(memory / "more.md", "");
  CHECK(told("read", {{"path", "memory"}}).contains("over 100000 names"));

  const store::FileStamps notes = list_notes(workspace("builder"));
  CHECK(notes.contains("MEMORY.md"));
  // The workspace's own few names count too.
  CHECK(notes.size() > 99'990);
  CHECK(notes.size() <= 100'000);
}

}  // namespace
}  // namespace crewd::tools
