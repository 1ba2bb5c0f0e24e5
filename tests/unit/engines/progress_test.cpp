#include "engines/progress.hpp"

#include "support/catch.hpp"

namespace crewd::engines {
namespace {

using Ids = std::vector<std::string>;

void ask_for(Progress& progress, const std::string& id, bool ours = true) {
  progress.request({.call = {id, "tool", "{}"}, .ours = ours, .request = id});
}

/// A whole response with these calls, each of which is crewd's unless its id starts with "own".
void respond(Progress& progress, const std::string& text, const Ids& calls, std::int64_t input = 100) {
  progress.begin_response();
  progress.add_text(text);
  for (const std::string& id : calls) progress.announce({id, "tool", "{}"}, !id.starts_with("own"));
  progress.end_response({.input = input, .output = 1});
}

Ids next_calls(Progress& progress) {
  Ids ids;
  const model::Reply reply = progress.next_reply().value().value();
  for (const model::ToolCall& call : reply.entry.calls) ids.push_back(call.id);
  return ids;
}

std::vector<model::Entry> results_of(const Ids& ids) {
  std::vector<model::Entry> results;
  for (const std::string& id : ids) results.push_back({.role = model::Role::tool, .call_id = id});
  return results;
}

}  // namespace

TEST_CASE("calls go out together, in the model's order, once the response is whole") {
  Progress progress;
  progress.begin_response();
  progress.announce({"a", "tool", "{}"}, true);
  progress.announce({"b", "tool", "{}"}, true);
  ask_for(progress, "b");
  CHECK_FALSE(progress.next_reply());
  progress.end_response({});
  CHECK(next_calls(progress) == Ids{"a", "b"});

  CHECK_FALSE(progress.accepts(results_of({"a"})));
  CHECK_FALSE(progress.accepts(results_of({"a", "b", ""})));
  REQUIRE(progress.accepts(results_of({"a", "b"})));
  progress.add_results(results_of({"a", "b"}));
  CHECK(progress.take_answerable().at(0).call.id == "b");
  ask_for(progress, "a");
  CHECK_FALSE(progress.next_reply());
  CHECK(progress.take_answerable().at(0).call.id == "a");
}

TEST_CASE("a response that the program deals with alone is counted, and its words are not the answer") {
  Progress progress;
  respond(progress, "Trying.", {"own-unknown"}, 100);
  CHECK_FALSE(progress.next_reply());
  respond(progress, "Done.", {}, 200);
  progress.end_turn(model::Stop::finished);
  const model::Reply reply = progress.next_reply().value().value();
  CHECK(reply.entry.text == "Done.");
  CHECK(reply.usage.input == 300);
  CHECK(reply.discarded_tokens == 101);
}

TEST_CASE("words beside a script wait for its end") {
  Progress progress;
  respond(progress, "Handing both over.", {"own-script"});
  ask_for(progress, "inner");
  CHECK(progress.next_reply().value()->entry.text.empty());
  progress.add_results(results_of({"inner"}));
  respond(progress, "", {});
  progress.end_turn(model::Stop::finished);
  CHECK(progress.next_reply().value()->entry.text == "Handing both over.");
}

TEST_CASE("an own tool's call goes out alone, and the program goes on only if it was allowed") {
  Progress progress;
  respond(progress, "", {"own", "b"});
  ask_for(progress, "own", false);
  CHECK(next_calls(progress) == Ids{"own"});
  CHECK_FALSE(progress.accepts(results_of({"own"})));
  progress.allow();
  CHECK(progress.accepts(results_of({"own"})));
  CHECK_FALSE(progress.take_report());

  SECTION("it ends") {
    progress.report_result({.text = "No such file.", .call_id = "own", .is_error = true});
    CHECK(progress.take_report().value().is_error);
  }
  SECTION("the model goes on without it") {
    progress.begin_response();
    CHECK(progress.take_report().value().text == "It goes on in the background.");
  }
}

}  // namespace crewd::engines
