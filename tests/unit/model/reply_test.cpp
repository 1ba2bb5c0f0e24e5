#include "fixture.hpp"

namespace crewd::model {
namespace {

using config::Api;

Answer thinking_messages() {
  return stream({
      R"({"type":"message_start","message":{"usage":{"input_tokens":10,"cache_read_input_tokens":90,"output_tokens":1}}})",
      R"({"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}})",
      R"({"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"sig"}})",
      R"({"type":"content_block_start","index":1,"content_block":{"type":"text","text":""}})",
      R"({"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"看一下"}})",
      R"({"type":"content_block_start","index":2,"content_block":{"type":"redacted_thinking","data":"x"}})",
      R"({"type":"content_block_start","index":3,"content_block":{"type":"thinking","thinking":"unsigned"}})",
      R"({"type":"content_block_start","index":4,"content_block":{"type":"tool_use","id":"t1","name":"read","input":{}}})",
      R"({"type":"content_block_delta","index":4,"delta":{"type":"input_json_delta","partial_json":"{\"a\":"}})",
      R"({"type":"content_block_delta","index":4,"delta":{"type":"input_json_delta","partial_json":"1}"}})",
      R"({"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":null,"output_tokens":5}})",
      R"({"type":"message_stop"})",
  });
}

Answer reasoning_response(std::string_view encrypted) {
  const auto done = [](std::string_view item) {
    return fmt::format(R"({{"type":"response.output_item.done","item":{{{}}}}})", item);
  };
  return stream({
      done(fmt::format(R"("type":"reasoning","id":"rs","summary":[],"encrypted_content":{})", encrypted)),
      done(R"("type":"message","id":"msg","phase":"commentary","content":[{"type":"output_text","text":"On it"}])"),
      done(R"("type":"function_call","id":"fc","call_id":"c1","name":"read","arguments":"{}")"),
      R"({"type":"response.completed","response":{"status":"completed","error":null,)"
      R"("usage":{"input_tokens":100,"input_tokens_details":{"cached_tokens":60},"output_tokens":7}}})",
  });
}

TEST_CASE_METHOD(Fixture, "Messages: thinking goes back in order, and only to its maker") {
  models = {model_on(Api::anthropic_messages)};
  models[0].prices = {.input = 3, .output = 15, .cache_read = 0.5};
  server.answers = {thinking_messages()};
  Reply reply = ask().value();
  CHECK(shown == "看一下");
  CHECK(reply.usage.prompt() == 100);
  CHECK_THAT(*reply.cost, Catch::Matchers::WithinRel(150e-6, 1e-9));
  CHECK(server.ran_to_end == 1);
  CHECK(server.requests[0].url == "http://models.test/v1/messages");

  Json expected = json_of(R"([{"type":"thinking","thinking":"","signature":"sig"},{"type":"text","text":"看一下"},
    {"type":"redacted_thinking","data":"x"},{"type":"tool_use","id":"t1","name":"read","input":{"a":1}}])");
  SECTION("as said") {}
  SECTION("after the text was edited") { expected[1]["text"] = reply.entry.text = "masked"; }
  SECTION("to another provider") {
    models[0].provider = "other";
    expected = Json::array({expected[1], expected[3]});
  }
  CHECK(follow(reply)["messages"][1]["content"] == expected);
}

TEST_CASE_METHOD(Fixture, "Messages: a paused turn is continued") {
  models = {model_on(Api::anthropic_messages)};
  server.answers = {
      {.body = R"({"content":[{"type":"text","text":"one"},{"type":"server_tool_use","id":"s","input":{}}],
                   "stop_reason":"pause_turn","usage":{"output_tokens":2}})"},
      {.body = R"({"content":[{"type":"text","text":"two"}],"stop_reason":"end_turn","usage":{"output_tokens":3}})"}};
  const Reply reply = ask().value();
  CHECK(reply.entry.text == "one\n\ntwo");
  CHECK(reply.usage.output == 5);
  CHECK(text_at(sent()["messages"][1]["content"][1], "type") == "server_tool_use");
}

TEST_CASE_METHOD(Fixture, "Responses: reasoning goes back with the ids that depend on it") {
  models = {model_on(Api::openai_responses)};
  server.answers = {reasoning_response(R"("secret")")};
  const Reply reply = ask().value();
  CHECK(reply.usage.input == 40);
  CHECK(follow(reply)["input"] == json_of(R"([
    {"role":"user","content":[{"type":"input_text","text":"hi"}]},
    {"type":"reasoning","id":"rs","summary":[],"encrypted_content":"secret"},
    {"type":"message","role":"assistant","id":"msg","phase":"commentary","status":"completed",
     "content":[{"type":"output_text","text":"On it","annotations":[]}]},
    {"type":"function_call","id":"fc","call_id":"c1","name":"read","arguments":"{}"},
    {"type":"function_call_output","call_id":"c1","output":"ok"}])"));
}

TEST_CASE_METHOD(Fixture, "Responses: reasoning that cannot go back takes the ids with it") {
  models = {model_on(Api::openai_responses)};
  server.answers = {reasoning_response("null")};
  const Json input = follow(ask().value())["input"];
  CHECK(input.size() == 4);
  CHECK_FALSE(to_text(input).contains("\"id\""));
}

TEST_CASE_METHOD(Fixture, "Chat Completions: two calls are told apart however they are numbered") {
  struct Row {
    const char* name;
    std::vector<const char*> pieces;
  };
  const Row row = GENERATE(values<Row>({
      {"interleaved",
       {R"({"index":0,"id":"a","function":{"name":"f","arguments":"{\"n\""}})",
        R"({"index":1,"id":"b","function":{"name":"g"}})", R"({"index":0,"function":{"arguments":":1}"}})"}},
      {"one index",
       {R"({"index":0,"id":"a","function":{"name":"f","arguments":"{\"n\":1}"}})",
        R"({"index":0,"id":"b","function":{"name":"g","arguments":"{}"}})"}},
      {"no index or id",
       {R"({"function":{"name":"f","arguments":{"n":1}}})", R"({"function":{"name":"g","arguments":"{}"}})"}},
      {"one id",
       {R"({"index":0,"id":"a","function":{"name":"f","arguments":"{\"n\":1}"}})",
        R"({"index":1,"id":"a","function":{"name":"g"}})"}},
  }));
  CAPTURE(row.name);
  Answer answer;
  for (const char* piece : row.pieces) {
    answer.body += stream({fmt::format(R"({{"choices":[{{"delta":{{"tool_calls":[{}]}}}}]}})", piece)}).body;
  }
  answer.body += R"(data: {"choices":[{"delta":{},"finish_reason":"stop"}]})";
  server.answers = {answer};
  const auto calls = ask().value().entry.calls;
  REQUIRE(calls.size() == 2);
  CHECK(calls[0].name + calls[0].arguments + calls[1].name + calls[1].arguments == R"(f{"n":1}g{})");
  CHECK(calls[0].id != calls[1].id);
}

TEST_CASE_METHOD(Fixture, "Chat Completions: the vendor's fields are echoed") {
  server.answers = {stream({
      R"({"choices":[{"delta":{"reasoning_content":"hm","reasoning_details":[{"type":"reasoning.text","text":"h"}]}}]})",
      R"({"choices":[{"delta":{"reasoning_details":[{"type":"reasoning.text","text":"m","signature":"s"}]}}]})",
      R"({"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"f"},"extra_content":{"google":1}}]}}]})",
      R"({"choices":[],"usage":{"prompt_tokens":9,"prompt_cache_hit_tokens":5,"completion_tokens":2}})",
      "[DONE]",
  })};
  const Reply reply = ask().value();
  CHECK(reply.usage.input == 4);
  CHECK(follow(reply)["messages"][2] == json_of(R"({"role":"assistant","content":null,"reasoning_content":"hm",
    "reasoning_details":[{"type":"reasoning.text","text":"hm","signature":"s"}],
    "tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{}"},"extra_content":{"google":1}}]})"));
}

TEST_CASE_METHOD(Fixture, "Chat Completions: a leading think section is never shown") {
  server.answers = {
      stream({R"({"choices":[{"delta":{"content":"<thi"}}]})", R"({"choices":[{"delta":{"content":"nk>notes</th"}}]})",
              R"({"choices":[{"delta":{"content":"ink>\n\nuse <think>"}}]})", "[DONE]"})};
  CHECK(ask().value().entry.text == "use <think>");
  CHECK(shown == "use");
}

TEST_CASE_METHOD(Fixture, "thinking that is counted only in the total is output") {
  server.answers = {{.body = R"({"choices":[{"message":{"content":"hi"}}],
                                 "usage":{"prompt_tokens":20,"completion_tokens":1,"total_tokens":81}})"}};
  CHECK(ask().value().usage.output == 61);
}

TEST_CASE_METHOD(Fixture, "Gemini writes an object without properties as text, and the tool gets the object") {
  models = {model_on(Api::openai_completions, "google")};
  const std::vector<ToolSpec> tools{{"plan", "", R"({"properties":{"note":{"type":"string"},
      "job":{"type":"object","description":"A job."},"more":{"type":"array","items":{"type":"object"}}}})"}};
  server.answers = {{.body = R"({"choices":[{"message":{"tool_calls":[{"function":{"name":"plan",
      "arguments":{"note":"{}","job":"{\"a\":1}","more":["{}",{"b":2},"{cut"]}}}]}}]})"}};
  const Request request{.tools = tools, .entries = entries};
  const Reply reply = loop.run(client->ask(models, request)).value();
  CHECK(sent()["tools"][0]["function"]["parameters"]["properties"]["job"] ==
        json_of(R"x({"type":"string","description":"A job. (A JSON object, written as text.)"})x"));
  CHECK(reply.entry.calls.at(0).arguments == R"({"job":{"a":1},"more":[{},{"b":2},"{cut"],"note":"{}"})");
}

TEST_CASE_METHOD(Fixture, "absurd token counts neither overflow nor give anything back") {
  server.answers = {{.body = R"({"choices":[{"message":{}}],"usage":{"completion_tokens":-5,"prompt_tokens":-8e18,
                                 "prompt_tokens_details":{"cached_tokens":8e18,"cache_write_tokens":8e18}}})"}};
  const Usage usage = ask().value().usage;
  CHECK(usage.output == 0);
  CHECK(usage.prompt() == 2'000'000'000);
}

TEST_CASE_METHOD(Fixture, "calls are collected only until there are over 1,000") {
  const int count = GENERATE(1000, 1001, 1500);
  Json message;
  for (int index = 0; index < count; ++index) message["tool_calls"].push_back({{"index", index}});
  server.answers = {{.body = R"({"choices":[{"message":)" + to_text(message) + "}]}"}};
  const Reply reply = ask().value();
  CHECK(reply.stop == Stop::finished);
  CHECK(reply.entry.calls.size() == (count == 1000 ? 1000 : 1001));
}

TEST_CASE_METHOD(Fixture, "a reply that did not finish has no calls") {
  struct Row {
    Api api;
    const char* body;
    Stop stop;
  };
  const Row row = GENERATE(values<Row>({
      {Api::anthropic_messages, R"({"content":[{"type":"tool_use","id":"a"}],"stop_reason":"max_tokens"})",
       Stop::length},
      {Api::anthropic_messages, R"({"content":[],"stop_reason":"refusal"})", Stop::refused},
      {Api::openai_responses, R"({"status":"incomplete","output":[{"type":"function_call"}]})", Stop::length},
      {Api::openai_responses, R"({"status":"completed","output":[{"content":[{"type":"refusal","refusal":"no"}]}]})",
       Stop::refused},
      {Api::openai_completions, R"({"choices":[{"message":{"tool_calls":[{}]},"finish_reason":"length"}]})",
       Stop::length},
      {Api::openai_completions, R"({"choices":[{"message":{},"finish_reason":"content_filter"}]})", Stop::refused},
      {Api::openai_completions, R"({"choices":[{"message":{},"finish_reason":"content_filter: SPII"}]})",
       Stop::refused},
      {Api::openai_completions, R"({"choices":[{"message":{},"finish_reason":"sensitive"}]})", Stop::refused},
      {Api::openai_completions, R"({"choices":[{"message":{"tool_calls":[{}]},"finish_reason":"model_length"}]})",
       Stop::length},
  }));
  CAPTURE(row.body);
  models = {model_on(row.api)};
  server.answers = {{.body = row.body}};
  const Reply reply = ask().value();
  CHECK(reply.stop == row.stop);
  CHECK(reply.entry.calls.empty());
}

}  // namespace
}  // namespace crewd::model
