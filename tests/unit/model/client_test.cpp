#include "fixture.hpp"
#include "model/error.hpp"
#include "model/rehearsal.hpp"

namespace crewd::model {
namespace {

config::Model spare_model() { return model_on(config::Api::openai_completions, "acme", "spare"); }

TEST_CASE("errors are classified by status and wording") {
  struct Row {
    int status;
    const char* body;
    Cause cause;
  };
  const Row row = GENERATE(values<Row>({
      {429, "rate_limit_error", Cause::throttled},
      {429, R"({"error":{"code":"insufficient_quota"}})", Cause::billing},
      {429, "enforced_spend_limit_reached", Cause::billing},
      {400, "Your credit balance is too low", Cause::billing},
      {529, "Overloaded", Cause::server},
      {502, "<html>Bad gateway</html>", Cause::server},
      {401, "invalid x-api-key", Cause::auth},
      {400, R"([{"error":{"message":"API key not valid."}}])", Cause::auth},
      {404, "model not found", Cause::not_found},
      {404, "No endpoints found that support image input", Cause::bad_media},
      {404, "Items are not persisted when `store` is false", Cause::bad_replay},
      {400, R"({"error":{"message":"Invalid \u0060signature\u0060 in thinking block"}})", Cause::bad_replay},
      {400, "thinking block is bound to a different conversation", Cause::bad_replay},
      {400, "prompt is too long: 210000 tokens", Cause::overflow},
      {500, "the request exceeds the available context size", Cause::overflow},
      {400, "Please reduce the length of the messages or completion.", Cause::overflow},
      {400, R"({"error":{"code":"1261","message":"Prompt exceeds max length"}})", Cause::overflow},
      {400, "The input (9000 tokens) is longer than the model's context length (8192 tokens).", Cause::overflow},
      {400, R"({"error":{"code":"tool_use_failed","failed_generation":"read the image"}})", Cause::interrupted},
      {400, "Incorrect API key provided", Cause::auth},
      {413, "request_too_large", Cause::request_too_large},
      {400, "Could not process image", Cause::bad_media},
      {400, "adaptive thinking is not supported", Cause::bad_settings},
      {400, "Tool names must be unique", Cause::rejected},
      {308, "", Cause::bad_address},
  }));
  CAPTURE(row.status, row.body);
  CHECK(classify(net::Response{row.status, {}, row.body}, Time{}).cause == row.cause);
}

TEST_CASE("a failed response is classified by its code") {
  const auto [code, cause] = GENERATE(table<std::string, Cause>({{"server_error", Cause::server},
                                                                 {"rate_limit_exceeded", Cause::throttled},
                                                                 {"invalid_prompt", Cause::rejected},
                                                                 {"data_residency_mismatch", Cause::rejected},
                                                                 {"image_too_large", Cause::bad_media},
                                                                 {"image_file_not_found", Cause::bad_media}}));
  CAPTURE(code);
  const Json event = json_of(R"({"type":"response.failed","response":{"error":{"code":")" + code + "\"}}}");
  CHECK(error_in(event).value_or(ModelError{Cause::offline}).cause == cause);
}

TEST_CASE("Retry-After is read in each of its forms") {
  const auto delay = [](net::Headers headers) { return classify({429, std::move(headers), ""}, Time{}).retry_after; };
  CHECK(delay({{"Retry-After", "1.5"}}) == 1500ms);
  CHECK(delay({{"Retry-After", "9"}, {"retry-after-ms", "20"}}) == 20ms);
  CHECK(delay({{"Retry-After", "Thu, 01 Jan 1970 00:00:07 GMT"}}) == 7s);
  CHECK_FALSE(delay({{"Retry-After", "nan"}}));
}

TEST_CASE_METHOD(Fixture, "a failure with status 200 is retried, and nothing of it is kept") {
  const std::string half = stream({R"({"choices":[{"delta":{"content":"half"}}]})"}).body;
  const Answer failure = GENERATE_COPY(values<Answer>({
      {.body = half},
      {.body = half, .failure = net::Failure::interrupted},
      {.body = half + stream({R"({"error":{"code":502,"message":"upstream"}})", "[DONE]"}).body},
      {.body = half + stream({R"({"choices":[{"del)", "[DONE]"}).body},
      stream({R"({"type":"error","error":{"type":"overloaded_error"}})"}),
      stream({R"({"type":"response.failed","response":{"error":{"code":"server_error"}}})"}),
      stream({R"({"choices":[{"delta":{},"finish_reason":"function_call_filter: MALFORMED_FUNCTION_CALL"}]})"}),
      {.body = half + stream({R"({"choices":[{"delta":{},"finish_reason":"network_error"}]})"}).body},
      stream({"[DONE]"}),
      {.body = R"({"error":{"message":"busy"}})"},
      {.body = ""},
  }));
  CAPTURE(failure.body);
  server.answers = {failure, says_hello()};
  CHECK(ask().value().entry.text == "hello");
  CHECK(shown == "hello");
  CHECK(server.requests.size() == 2);
}

TEST_CASE_METHOD(Fixture, "a page that is no reply points at the address") {
  server.answers = {{.body = GENERATE("<html>Welcome</html>", R"({"ok":true})")}};
  CHECK(ask().error().message.contains("baseUrl"));
}

TEST_CASE_METHOD(Fixture, "Retry-After is obeyed, unless it is too long") {
  const Duration start = loop.awake();
  server.answers = {{.status = 429, .headers = {{"retry-after", "30"}}}, says_hello()};
  SECTION("the last model waits") {
    CHECK(ask().has_value());
    CHECK(loop.awake() - start == 30s);
  }
  SECTION("a fallback is asked at once") {
    models.push_back(spare_model());
    CHECK(ask().value().answered_by == 1);
    CHECK(loop.awake() == start);
  }
}

TEST_CASE_METHOD(Fixture, "when every model fails, the fault is one line in our own words") {
  const Duration start = loop.awake();
  models.push_back(spare_model());
  server.answers = {{.status = 529, .body = "VENDOR\nTEXT"}};
  const Fault fault = ask().error();
  CHECK(fault.kind == Failure::unavailable);
  CHECK(fault.message.starts_with("acme/main is overloaded"));
  CHECK(fault.message.contains("acme/spare"));
  CHECK_FALSE(fault.message.contains("VENDOR"));
  CHECK(server.requests.size() == 3 + 9);
  CHECK(loop.awake() - start > 45s);
  CHECK(loop.awake() - start < 70s);
}

TEST_CASE_METHOD(Fixture, "each kind of failure has its number of retries") {
  struct Row {
    const char* name;
    Answer answer;
    std::size_t with_a_fallback;
    std::size_t on_the_last_model;
  };
  const Row row = GENERATE(values<Row>({{"cut", {.failure = net::Failure::interrupted}, 2, 5},
                                        {"stalled", {.pings_for_ever = true}, 0, 1},
                                        {"too large", {.failure = net::Failure::too_large}, 0, 0},
                                        {"90 s to wait", {.status = 429, .headers = {{"retry-after", "90"}}}, 0, 1},
                                        {"91 s to wait", {.status = 429, .headers = {{"retry-after", "91"}}}, 0, 0}}));
  CAPTURE(row.name);
  models.push_back(spare_model());
  server.answers = {row.answer};
  CHECK_FALSE(ask());
  CHECK(server.requests.size() == 2 + row.with_a_fallback + row.on_the_last_model);
}

TEST_CASE_METHOD(Fixture, "a response is given an hour, and then counts as stalled") {
  server.answers = {{.failure = net::Failure::timed_out}};
  CHECK(ask().error().message.contains("stopped responding"));
  REQUIRE(server.requests.size() == 2);
  CHECK(server.requests[0].timeout == 1h);
}

TEST_CASE_METHOD(Fixture, "an image is sent up to its API's limit") {
  const auto [api, limit] =
      GENERATE(table<config::Api, std::size_t>({{config::Api::anthropic_messages, std::size_t{5} << 20},
                                                {config::Api::openai_completions, std::size_t{20} << 20}}));
  models = {model_on(api)};
  models[0].images = true;
  server.answers = {{.status = 401}};
  for (const std::size_t size : {limit, limit + 1}) {
    entries[0].media = {{"image/png", "a.png", std::string(size, 'A')}};
    CHECK_FALSE(ask());
    CHECK((server.requests.back().body.size() > limit) == (size == limit));
  }
}

TEST_CASE_METHOD(Fixture, "an unusable model is skipped with its reason") {
  models[0].unusable = "set ACME_API_KEY";
  CHECK(ask().error().message == "acme/main cannot be used: set ACME_API_KEY");
  models.push_back(spare_model());
  server.answers = {says_hello()};
  CHECK(ask().value().answered_by == 1);
  CHECK(server.requests.size() == 1);
}

TEST_CASE_METHOD(Fixture, "what the caller can repair comes back at once") {
  models.push_back(spare_model());
  server.answers = {{.status = 413}};
  CHECK(ask().error().kind == Failure::overflow);
  entries[0].media = {{"image/png", "a.png", "AAAA"}};
  CHECK(ask().error().kind == Failure::bad_media);
  CHECK(server.requests.size() == 2);

  server.answers = {{.status = 400, .body = "Invalid `signature`"}};
  CHECK(ask().error().kind == Failure::rejected);
  entries.insert(entries.begin(), {.role = Role::assistant, .text = "earlier", .replay = "{}"});
  CHECK(ask().error().kind == Failure::bad_replay);
}

TEST_CASE_METHOD(Fixture, "a stalled stream moves straight to the next model") {
  models.push_back(spare_model());
  server.answers = {GENERATE(values<Answer>({{.failure = net::Failure::timed_out}, {.pings_for_ever = true}})),
                    says_hello()};
  CHECK(ask().value().answered_by == 1);
}

TEST_CASE_METHOD(Fixture, "a stream left open after its last event does not hold up the reply") {
  const Duration start = loop.awake();
  server.answers = {{.body = says_hello().body, .pings_for_ever = true}};
  CHECK(ask().value().entry.text == "hello");
  CHECK(loop.awake() - start < 1s);
}

TEST_CASE_METHOD(Fixture, "being offline spends no retries") {
  const Duration start = loop.awake();
  const Answer offline{.failure = net::Failure::offline};
  SECTION("a local fallback answers") {
    models.push_back(spare_model());
    server.answers = {offline, says_hello()};
    CHECK(ask().value().answered_by == 1);
  }
  SECTION("the network returns") {
    server.answers.assign(40, offline);
    server.answers.push_back(says_hello());
    CHECK(ask().has_value());
  }
  SECTION("it gives up after an hour") {
    server.answers = {offline};
    CHECK(ask().error().message.contains("network"));
    CHECK(loop.awake() - start >= 60min);
    CHECK(loop.awake() - start < 61min);
  }
}

TEST_CASE_METHOD(Fixture, "cancelling makes no further call") {
  models.push_back(spare_model());
  server.answers = {GENERATE(values<Answer>({{.status = 500}, {.pings_for_ever = true}}))};
  const Request request{.entries = entries};
  std::optional<Result<Reply, Fault>> result;
  const Job job = loop.scope().spawn("ask", store_in(result, client->ask(models, request)));
  loop.advance(100ms);
  job.cancel();
  loop.advance(60min);
  CHECK_FALSE(job.running());
  CHECK_FALSE(result.has_value());
  CHECK(server.requests.size() == 1);
}

TEST_CASE_METHOD(Fixture, "a refused thinking setting is sent in an older form, which is remembered") {
  models = {model_on(config::Api::anthropic_messages)};
  models[0].reasoning = true;
  models[0].thinking = "low";
  server.answers = {{.status = 400, .body = "adaptive thinking is not supported"}, {.body = R"({"content":[]})"}};
  CHECK(ask().has_value());
  CHECK(ask().has_value());
  REQUIRE(server.requests.size() == 3);
  CHECK(server.requests[0].body.contains(R"("output_config":{"effort":"low"})"));
  CHECK(sent()["thinking"] == json_of(R"({"type":"enabled","budget_tokens":2048})"));
}

TEST_CASE_METHOD(Fixture, "a model that refuses a long list of tools gets 128, ours first, from then on") {
  std::vector<ToolSpec> tools;
  for (int i = 0; i < 140; ++i) tools.push_back({fmt::format("server__t{}", i), "", "{}"});
  tools.push_back({"read", "", "{}"});
  server.answers = {{.status = 400, .body = "Invalid 'tools': array too long."}, says_hello()};
  const Request request{.tools = tools, .entries = entries};
  CHECK(loop.run(client->ask(models, request)).has_value());
  CHECK(loop.run(client->ask(models, request)).has_value());
  REQUIRE(server.requests.size() == 3);
  CHECK(array_at(json_of(server.requests[0].body), "tools").size() == 141);
  CHECK(sent()["tools"].size() == 128);
  CHECK(text_at(sent()["tools"][0]["function"], "name") == "read");
}

TEST_CASE_METHOD(Fixture, "a configured header replaces ours") {
  models[0].api_key = "key";
  server.answers = {says_hello()};
  CHECK(ask().has_value());
  models[0].headers = {{"authorization", "Basic abc"}};
  CHECK(ask().has_value());
  CHECK(net::header(server.requests[0].headers, "Authorization") == "Bearer key");
  CHECK(net::header(server.requests[1].headers, "Authorization") == "Basic abc");
}

TEST_CASE_METHOD(Fixture, "the rehearsal labels its replies and calls nobody") {
  models = {model_on(config::Api::rehearsal)};
  const Reply greeting = ask().value();
  CHECK(greeting.entry.text.contains("A channel is a role"));
  entries.insert(entries.end(), {greeting.entry, user_says("Show a closeout")});
  const std::string closeout = ask().value().entry.text;
  CHECK(closeout.contains("\nCLOSEOUT A |"));
  CHECK(closeout.starts_with("_Scripted"));
  CHECK(server.requests.empty());
}

TEST_CASE("a rehearsal step needs its conditions and its tools") {
  const Script script = parse_script(R"({"label":"L","steps":[
    {"when":{"system":"CTO","replies":0},"calls":[{"name":"delegate","arguments":{"to":"builder"}}]},
    {"lines":["a","b"]}]})");
  const std::vector<ToolSpec> tools{{.name = "delegate"}};
  CHECK(rehearse(script, {.system = "the cto", .tools = tools}).entry.calls.at(0).arguments == R"({"to":"builder"})");
  CHECK(rehearse(script, {.system = "the cto"}).entry.text == "L\n\na\nb");
  CHECK(rehearse(script, {.system = "ops", .tools = tools}).entry.calls.empty());
}

}  // namespace
}  // namespace crewd::model
