// The process dies at its first commit or send, is started again, and is checked; then at its second; and so on to the
// end of a conversation. SQLite's own commit hook stands in for the crash, so the program needs no hook of its own.

#include <sqlite3.h>

#include "support/catch.hpp"
#include "support/crew_rig.hpp"
#include "test_tool.hpp"

namespace crewd::agent {
namespace {

/// Counts down the moments at which the process could die. Once it has, nothing it does takes effect.
struct Fuse {
  static Fuse& instance() {
    static Fuse fuse;
    return fuse;
  }
  bool burns() {
    blown = blown || (left >= 0 && left-- == 0);
    return blown;
  }

  int left = -1;
  bool blown = false;
};

int watch_commits(sqlite3* db, char** /*error*/, const sqlite3_api_routines* /*api*/) {
  sqlite3_commit_hook(db, [](void*) { return Fuse::instance().burns() ? 1 : 0; }, nullptr);
  return SQLITE_OK;
}

test::Scripted follow_the_plan(const test::Asked& asked) {
  if (asked.fresh.contains("second question")) return test::says("second answer");
  if (asked.fresh.contains("entry made")) return test::says("part one\fpart two\fpart three");
  if (asked.fresh.contains("launched") || asked.fresh.contains("unknown")) return test::calls("note");
  return test::calls(asked.fresh.contains("looked") ? "launch" : "look");
}

class Conversation : public test::CrewRig {
 public:
  Conversation() {
    schemas.push_back({"notes", {"CREATE TABLE notes (id INTEGER PRIMARY KEY)"}});
    model.script = follow_the_plan;
    chat->fault_before = chat->fault_after = [](const chat::Post&) {
      return Fuse::instance().burns() ? std::optional(chat::Fault{.kind = chat::Fault::Kind::uncertain}) : std::nullopt;
    };
    wire = [this](test::Process& run) {
      const auto add = [&](const char* name, bool repeatable, TestTool::Body body) {
        run.tools.add(std::make_shared<TestTool>(name, loop, std::move(body), repeatable));
      };
      add("look", true, [](const Call&) { return ToolResult{.text = "looked"}; });
      add("launch", false, [this](const Call&) {
        if (!Fuse::instance().burns()) ++launches;
        return ToolResult{.text = "launched"};
      });
      add("note", true, [](const Call&) {
        return ToolResult{.commit = [](store::Transaction& tx) {
          tx.run("INSERT INTO notes DEFAULT VALUES");
          return ToolResult{.text = "entry made"};
        }};
      });
    };
  }

  /// Starts again for as long as the process keeps dying. `again` is the fuse for the first recovery.
  void recover(int again) {
    for (Fuse& fuse = Fuse::instance(); fuse.blown; again = -1) {
      ++crashes;
      stop();
      fuse = {.left = again};
      start();
    }
  }

  int launches = 0;
  int crashes = 0;
};

TEST_CASE("a crash at any commit or send loses nothing and repeats nothing") {
  const auto extension = reinterpret_cast<void (*)()>(watch_commits);
  sqlite3_auto_extension(extension);
  const Finally restore([&] { sqlite3_cancel_auto_extension(extension); });
  // Recovery is cut short too, at each of its first moments.
  const int again = GENERATE(-1, 0, 1, 2, 3);

  int moment = 0;
  for (bool crashed = true; crashed; ++moment) {
    CAPTURE(moment, again);
    Fuse::instance() = {};
    Conversation world;
    world.start();
    Fuse::instance().left = moment;
    const chat::Message root = world.say(test::cto_channel, "first question");
    world.recover(again);
    world.follow_up(root, "second question");
    world.recover(again);
    crashed = world.crashes > 0;

    CHECK(world.replies_to(root) == Texts{"part one", "part two", "part three", "second answer"});
    CHECK(world.gateway->db->integer("SELECT count(*) FROM notes") == 1);
    const bool told_unknown = world.model.asked.back().all.contains("unknown");
    CHECK((world.launches == 1 || (world.launches == 0 && told_unknown)));
    CHECK(world.gateway->inbox.depth().count + world.gateway->outbox.depth().count == 0);
  }
  CHECK(moment > 20);
}

}  // namespace
}  // namespace crewd::agent
