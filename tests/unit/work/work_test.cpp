#include "crewd/work/work.hpp"

#include "support/catch.hpp"
#include "support/loop.hpp"

namespace crewd::work {
namespace {

struct Store {
  void change(const store::Change& change) { loop.run(writer.commit(change)); }
  Result<Work> try_start(const Work& work) {
    Result<Work> started;
    change([&](store::Transaction& tx) { started = start(tx, work); });
    return started;
  }
  Id add(const Work& work) { return try_start(work).value().id; }
  Id request(const std::string& sender) {
    return add(
        {.kind = Kind::request, .title = "From " + sender, .session = "top", .by_person = true, .sender = sender});
  }
  std::vector<std::string> senders_behind(Id id) {
    std::vector<std::string> senders;
    for (const Work& each : requests_behind(*db, id)) senders.push_back(each.sender);
    std::ranges::sort(senders);
    return senders;
  }

  test::Loop loop;
  std::unique_ptr<store::Database> db = store::Database::open(":memory:", std::vector{schema()}).value();
  store::Writer writer{*db, loop};
};

}  // namespace

TEST_CASE_METHOD(Store, "work is done for its own request and for those that have had a say, and no others") {
  const Id own = request("ada");
  const Id other = request("bob");
  const Id child = add({.parent = own, .kind = Kind::delegation, .session = "middle"});
  const Id grandchild = add({.parent = child, .session = "low"});
  CHECK(senders_behind(grandchild) == std::vector<std::string>{"ada"});
  change([&](store::Transaction& tx) { share(tx, child, other); });
  CHECK(senders_behind(grandchild) == std::vector<std::string>{"ada", "bob"});
  CHECK(senders_behind(own) == std::vector<std::string>{"ada"});
  CHECK(title_of(*db, grandchild) == "From ada");
}

TEST_CASE_METHOD(Store, "a person's request covers all beneath it but the board") {
  const Id top = request("ada");
  CHECK(is_for_person(*db, add({.parent = top, .kind = Kind::subagent})));
  CHECK_FALSE(is_for_person(*db, add({.parent = add({.parent = top, .kind = Kind::board_task}), .kind = Kind::duty})));
  CHECK_FALSE(is_for_person(*db, add({.parent = add({.kind = Kind::job})})));
}

TEST_CASE_METHOD(Store, "cancelled work stays cancelled, and starts nothing") {
  const Id top = request("ada");
  change([&](store::Transaction& tx) {
    set_state(tx, top, State::cancelled);
    set_state(tx, top, State::open);
  });
  CHECK_FALSE(try_start({.parent = top, .kind = Kind::subagent}));
}

TEST_CASE_METHOD(Store, "work that comes round to a session above it does not take that session over") {
  const Id away = add({.parent = request("ada"), .kind = Kind::message, .session = "away", .owns_session = true});
  add({.parent = away, .kind = Kind::message, .session = "top", .owns_session = true});
  CHECK(above_session(*db, "top").empty());
  CHECK(above_session(*db, "away").size() == 1);
}

TEST_CASE_METHOD(Store, "pruning keeps the requests that other work still needs") {
  const Id plain = request("ada");
  const Id parent = request("bob");
  const Id shared = request("cyd");
  const Id job = add({.kind = Kind::job});
  add({.parent = parent, .kind = Kind::delegation});
  change([&](store::Transaction& tx) {
    share(tx, job, shared);
    CHECK(prune(tx, tx.now() + 1s));
    CHECK_FALSE(prune(tx, tx.now() + 1s));
  });
  CHECK_FALSE(find(*db, plain));
  for (const Id kept : {parent, shared, job}) CHECK(find(*db, kept));
}

}  // namespace crewd::work
