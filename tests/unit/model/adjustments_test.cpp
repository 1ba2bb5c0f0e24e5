#include "fixture.hpp"
#include "model/schema.hpp"
#include "model/size_errors.hpp"

namespace crewd::model {
namespace {

TEST_CASE("an error about size gives its cause, the window, and an output limit to try") {
  struct Row {
    int status;
    const char* body;
    Cause cause;
    std::int64_t window;
    std::int64_t output;
  };
  const Row row = GENERATE(values<Row>({
      {400, R"({"error":{"code":400,"type":"exceed_context_size_error","n_prompt_tokens":9100,"n_ctx":4096}})",
       Cause::overflow, 4096, 0},
      {400, "prompt is too long: 9,500 tokens > 8,000 maximum", Cause::overflow, 8000, 0},
      {400,
       "This model's maximum context length is 16384 tokens. However, you requested 17192 tokens (9000 in the "
       "messages, 8192 in the completion).",
       Cause::overflow, 16384, 6822},
      {400, "คำขอ 9300 เกิน 6000", Cause::overflow, 6000, 0},
      {400, R"({"code":20015,"message":"\u8f93\u5165\u8fc7\u957f"})", Cause::overflow, 0, 0},
      {500, "Превышена длина контекста", Cause::overflow, 0, 0},
      {400, "入力が長すぎます", Cause::overflow, 0, 0},
      {400, "Input too long for kimi-k2-thinking", Cause::overflow, 0, 0},
      {400, "Total tokens of image and text exceed max message tokens.", Cause::overflow, 0, 0},
      {400, "Your input is longer than the maximum sequence length", Cause::overflow, 0, 0},
      {400, "total message size 5943865 exceeds limit 2097152", Cause::overflow, 0, 0},
      {413, "tokens_limit_reached: Request body too large", Cause::overflow, 0, 0},
      {413, "Request body too large", Cause::request_too_large, 0, 0},
      {400, "input[2]: image exceeds 5 MB", Cause::bad_media, 0, 0},
      {400, "thinking.budget_tokens exceeds the maximum", Cause::bad_settings, 0, 0},
      {500, "context deadline exceeded", Cause::server, 0, 0},
      {400, "Invalid 'input[3].call_id': string too long", Cause::rejected, 0, 0},
      {400, "Bad request 20270104, model-4096", Cause::rejected, 0, 0},
      {400, "max_tokens: 8192 > 4096, which is the maximum for claude-3-haiku-20240307", Cause::output_limit, 0, 4096},
      {400, "max_tokens参数非法：限制数值范围[1,2048]", Cause::output_limit, 0, 2048},
      {400,
       "`max_tokens` must be less than or equal to `4096`, the maximum value for `max_tokens` is less than the "
       "`context_window` for this model",
       Cause::output_limit, 0, 4096},
      {400, "max_tokens is too large", Cause::output_limit, 0, 4096},
      {413, "Request too large on tokens per minute (TPM): Limit 12000, Requested 17192. rate_limit_exceeded",
       Cause::minute_limit, 0, 3000},
      {429, "Request too large on tokens per min (TPM): Limit 6000, Requested 17192.", Cause::minute_limit, 0, 0},
      {429, "Rate limit reached on tokens per minute (TPM): Limit 60000, Used 59000", Cause::throttled, 0, 0},
  }));
  CAPTURE(row.body);
  const SizeDiagnosis found = diagnose_size(classify(net::Response{row.status, {}, row.body}, Time{}),
                                            {.prompt = 9000, .output = 8192, .window = 200'000});
  CHECK(found.cause == row.cause);
  CHECK(found.window.value_or(0) == row.window);
  CHECK(found.output.value_or(0) == row.output);
}

TEST_CASE_METHOD(Fixture, "a server that wants the newer name for the output limit gets it from then on") {
  server.answers = {{.status = 400, .body = "'max_tokens' is not supported. Use 'max_completion_tokens' instead."},
                    says_hello()};
  CHECK(ask().has_value());
  CHECK(ask().has_value());
  CHECK(server.requests.size() == 3);
  CHECK(sent().contains("max_completion_tokens"));
}

TEST_CASE_METHOD(Fixture, "Azure gets its key by name, and keeps its api-version") {
  models[0].base_url = "https://x.openai.azure.com/openai/deployments/d?api-version=1";
  models[0].api_key = "key";
  server.answers = {says_hello()};
  CHECK(ask().has_value());
  CHECK(server.requests[0].url == "https://x.openai.azure.com/openai/deployments/d/chat/completions?api-version=1");
  CHECK(net::header(server.requests[0].headers, "api-key") == "key");
}

TEST_CASE("older drafts of JSON Schema are rewritten") {
  const auto [given, sent] = GENERATE(table<std::string, std::string>({
      {R"({"items":[{"type":"number"},{"type":"number"}],"additionalItems":false})",
       R"({"prefixItems":[{"type":"number"},{"type":"number"}],"items":{"type":"number"},"maxItems":2})"},
      {R"({"items":[{"type":"str"},true],"additionalItems":{"type":"int"}})",
       R"({"prefixItems":[{"type":"string"},{}],"items":{"type":"integer"}})"},
      {R"({"type":"array","items":[]})", R"({"type":"array","items":{}})"},
      {R"({"minimum":1,"exclusiveMinimum":true,"exclusiveMaximum":false})", R"({"exclusiveMinimum":1})"},
      {R"({"properties":{"b":{"type":"any","required":true}}})", R"({"properties":{"b":{}},"required":["b"]})"},
      {"true", "{}"},
  }));
  CHECK(object_schema(R"({"properties":{"a":)" + given + "}}")["properties"]["a"] == json_of(sent));
}

}  // namespace
}  // namespace crewd::model
