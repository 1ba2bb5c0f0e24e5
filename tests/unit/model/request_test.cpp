#include <set>

#include "crewd/base/text.hpp"

#include "fixture.hpp"
#include "model/dialect.hpp"
#include "model/schema.hpp"
#include "model/transcript.hpp"

namespace crewd::model {
namespace {

using config::Api;

net::Request encoded(const config::Model& model, const std::vector<Entry>& entries) {
  const std::vector<ToolSpec> tools{{"read", "Reads.", "{}"}};
  const Request request{.system = "rules", .tools = tools, .entries = entries, .cache_key = "thread"};
  return dialect_of(model.api).encode({model, request});
}

Json body_for(const config::Model& model, const std::vector<Entry>& entries) {
  return json_of(encoded(model, entries).body);
}

std::vector<Entry> untidy_history() {
  Entry result = result_of("fn.read:0");
  result.media = {{"image/png", "a.png", "AAAA"}};
  return {user_says(" "),
          {.role = Role::assistant, .text = "\n"},
          user_says("look"),
          {.role = Role::assistant, .calls = {{"fn.read:0", "fn.read", "{cut"}}, .replay = "not json"},
          user_says("and this"),
          result};
}

std::size_t occurrences(std::string_view text, std::string_view word) {
  return (text.size() - replace_all(text, word, "").size()) / word.size();
}

TEST_CASE("a tool is sent as it is now, whatever was sent under its name before") {
  const ToolForm whole = [](const ToolSpec& tool) { return Json(tool.description + tool.parameters); };
  const ToolForm named = [](const ToolSpec& tool) { return Json(tool.name); };
  const std::string large(2 << 20, 'x');
  const std::vector<ToolSpec> tools{{"t", "a", "1"}, {"t", "b", "1"}, {"t", "a", "2"}, {"t", "a", "1"}};
  CHECK(tool_list(tools, whole) == R"(["a1","b1","a2","a1"])");
  CHECK(tool_list(tools, named) == R"(["t","t","t","t"])");
  CHECK(tool_list(std::vector<ToolSpec>{{"big", large, ""}, {"next", "", ""}}, named) == R"(["big","next"])");
}

TEST_CASE("an extra body's tools take the place of ours") {
  auto model = model_on(GENERATE(Api::anthropic_messages, Api::openai_responses, Api::openai_completions));
  model.extra_body = R"({"tools":[{"type":"theirs"}]})";
  CHECK(body_for(model, {user_says("hi")})["tools"] == json_of(R"([{"type":"theirs"}])"));
  model.extra_body = R"({"tools":null})";
  CHECK_FALSE(body_for(model, {user_says("hi")}).contains("tools"));
}

TEST_CASE("an untidy history becomes valid Messages") {
  auto model = model_on(Api::anthropic_messages);
  model.images = true;
  CHECK(body_for(model, untidy_history())["messages"] == json_of(R"x([
    {"role":"user","content":[{"type":"text","text":"(empty)"},{"type":"text","text":"look"}]},
    {"role":"assistant","content":[{"type":"tool_use","id":"fn_read_0","name":"fn_read","input":{}}]},
    {"role":"user","content":[
      {"type":"tool_result","tool_use_id":"fn_read_0","content":[
        {"type":"image","source":{"type":"base64","media_type":"image/png","data":"AAAA"}},
        {"type":"text","text":"ok"}]},
      {"type":"text","text":"and this","cache_control":{"type":"ephemeral"}}]}])x"));
}

TEST_CASE("an untidy history becomes valid Chat Completions") {
  auto model = model_on(Api::openai_completions);
  model.images = true;
  CHECK(body_for(model, untidy_history())["messages"] == json_of(R"x([
    {"role":"system","content":"rules"},
    {"role":"user","content":"(empty)\n\nlook"},
    {"role":"assistant","content":null,
     "tool_calls":[{"id":"fn_read_0","type":"function","function":{"name":"fn_read","arguments":"{}"}}]},
    {"role":"tool","tool_call_id":"fn_read_0","content":"ok"},
    {"role":"user","content":[
      {"type":"text","text":"[Attached: what the tool call fn_read_0 returned]\n\nand this"},
      {"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}}]}])x"));
}

TEST_CASE("media that a model cannot take become a note") {
  const Api api = GENERATE(Api::anthropic_messages, Api::openai_responses, Api::openai_completions);
  const std::string body = encoded(model_on(api), untidy_history()).body;
  CHECK(body.contains("cannot take it: a.png"));
  CHECK_FALSE(body.contains("AAAA"));
}

TEST_CASE("a longer conversation repeats the shorter one's bytes") {
  const Api api = GENERATE(Api::anthropic_messages, Api::openai_responses, Api::openai_completions);
  auto entries = untidy_history();
  const auto unmarked = [&] {
    return replace_all(encoded(model_on(api), entries).body, R"("cache_control":{"type":"ephemeral"},)", "");
  };
  const std::string shorter = unmarked();
  entries.push_back(entries[3]);
  entries.push_back(result_of("fn.read:0"));
  CHECK(unmarked().starts_with(shorter.substr(0, shorter.size() - 2)));
}

TEST_CASE("call ids are short, unique and paired") {
  CallIds ids;
  std::set<std::string> seen;
  for (const std::string& id : std::vector<std::string>{"a.b", "a:b", "call_3", "a.b", "", std::string(90, 'x')}) {
    const std::string sent = ids.for_call(id);
    CHECK(sent.size() <= 40);
    CHECK(seen.insert(sent).second);
    CHECK(ids.for_result(id) == sent);
  }
}

TEST_CASE("cache markers bridge an exchange wider than the look-back") {
  auto model = model_on(Api::anthropic_messages);
  const auto markers = [&](int calls) {
    std::vector<Entry> entries{user_says("go"), {.role = Role::assistant}};
    for (int i = 0; i < calls; ++i) {
      entries[1].calls.push_back({std::to_string(i), "read", "{}"});
      entries.push_back(result_of(std::to_string(i)));
    }
    return occurrences(encoded(model, entries).body, "cache_control");
  };
  CHECK(markers(9) == 2);
  CHECK(markers(10) == 3);
  model.cache = config::CacheRetention::none;
  CHECK(markers(10) == 0);
}

TEST_CASE("each server gets what it needs, and no other does") {
  struct Row {
    const char* provider;
    Api api;
    const char* expected;
  };
  const Row row = GENERATE(values<Row>({
      {"google", Api::openai_completions, "skip_thought_signature_validator"},
      {"deepseek", Api::openai_completions, R"("reasoning_content":"")"},
      {"openrouter", Api::openai_completions, R"("reasoning":{"effort":"high"})"},
      {"openai", Api::openai_completions, "max_completion_tokens"},
      {"openai", Api::openai_responses, R"("prompt_cache_key":"thread")"},
  }));
  CAPTURE(row.provider, row.expected);
  auto model = model_on(row.api, row.provider);
  model.reasoning = true;
  model.thinking = "high";
  CHECK(encoded(model, untidy_history()).body.contains(row.expected));
  model.provider = "acme";
  CHECK_FALSE(encoded(model, untidy_history()).body.contains(row.expected));
}

TEST_CASE("a model without tools hears of earlier calls as text") {
  auto model = model_on(Api::openai_completions);
  model.compatibility.tools = false;
  const std::string body = encoded(model, untidy_history()).body;
  CHECK_FALSE(body.contains("\"tool"));
  CHECK(body.contains("[Called fn.read"));
}

TEST_CASE("extra_body changes settings but not the conversation") {
  auto model = model_on(Api::openai_completions);
  model.extra_body = R"({"top_k":3,"max_tokens":null,"messages":[]})";
  Json body = body_for(model, {user_says("hi")});
  CHECK(integer_at(body, "top_k") == 3);
  CHECK_FALSE(body.contains("max_tokens"));
  CHECK(body["messages"].size() == 2);
}

TEST_CASE("Gemini gets only the schema keywords that it knows") {
  const std::vector<ToolSpec> tools{
      {"full", "", R"({"additionalProperties":false,"required":["pattern","gone"],"properties":{
        "pattern":{"type":["null","string"],"format":"uri","enum":["a",null]},
        "size":{"anyOf":[{"type":"null"},{"type":"integer","enum":[1]}],"description":"Bytes."},
        "list":{"type":"array"},"who":{"$ref":"#/$defs/who"}},
        "$defs":{"who":{"properties":{"name":{"const":"x"}}}}})"},
      {"bare", "", "{}"},
      {"cyclic", "", R"({"properties":{"left":{"$ref":"#"},"right":{"$ref":"#"}}})"}};
  const std::vector<Entry> entries{user_says("hi")};
  const Request request{.tools = tools, .entries = entries};
  const std::string body = encode_completions({model_on(Api::openai_completions, "google"), request}).body;
  Json sent = json_of(body)["tools"];
  CHECK(sent[0]["function"]["parameters"] == json_of(R"({"type":"object","required":["pattern"],"properties":{
    "pattern":{"type":"string","enum":["a"]},"size":{"type":"integer","description":"Bytes."},
    "list":{"type":"array","items":{"type":"string"}},
    "who":{"type":"object","properties":{"name":{"type":"string"}}}}})"));
  CHECK_FALSE(sent[1]["function"].contains("parameters"));
  CHECK_FALSE(body.contains("$ref"));
}

TEST_CASE("Mistral gets ids of nine characters, and no user's message straight after a tool's") {
  Json messages = body_for(model_on(Api::openai_completions, "mistral"), untidy_history())["messages"];
  REQUIRE(messages.size() == 6);
  const std::string id = text_at(messages[2]["tool_calls"][0], "id");
  CHECK(id.size() == 9);
  CHECK_FALSE(id.contains('_'));
  CHECK(text_at(messages[3], "tool_call_id") == id);
  CHECK(text_at(messages[4], "role") == "assistant");
}

TEST_CASE("Mistral is not asked for its usage") {
  CHECK(body_for(model_on(Api::openai_completions), {user_says("hi")}).contains("stream_options"));
  CHECK_FALSE(body_for(model_on(Api::openai_completions, "mistral"), {user_says("hi")}).contains("stream_options"));
}

TEST_CASE("OpenRouter is asked to cache for Anthropic's models") {
  const auto mark_for = [](const char* id) {
    return body_for(model_on(Api::openai_completions, "openrouter", id), {user_says("hi")})
        .value("cache_control", Json());
  };
  CHECK(mark_for("anthropic/claude") == json_of(R"({"type":"ephemeral"})"));
  CHECK(mark_for("openai/gpt").is_null());
}

TEST_CASE("Messages gets a failed tool's result as text alone") {
  auto model = model_on(Api::anthropic_messages);
  model.images = true;
  std::vector<Entry> entries = untidy_history();
  entries.back().is_error = true;
  const Json content = body_for(model, entries)["messages"][2]["content"][0]["content"];
  REQUIRE(content.size() == 1);
  CHECK(text_at(content[0], "text").contains("a.png"));
}

TEST_CASE("every array in a schema describes its items") {
  CHECK(object_schema(R"({"properties":{"a":{"anyOf":[{"type":"array","items":{"type":["array","null"]}}]}}})") ==
        json_of(R"({"type":"object",
                    "properties":{"a":{"anyOf":[{"type":"array","items":{"type":["array","null"],"items":{}}}]}}})"));
}

TEST_CASE("a schema's top-level branches are folded") {
  CHECK(object_schema(R"({"anyOf":[{"properties":{"op":{"const":"a"},"x":{}},"required":["op","x"]},
                                   {"$ref":"#/$defs/b"}],
                          "$defs":{"b":{"properties":{"op":{"const":"b"}},"required":["op"]}}})") ==
        json_of(R"({"type":"object","required":["op"],
                    "properties":{"op":{"anyOf":[{"const":"a"},{"const":"b"}]},"x":{}},
                    "$defs":{"b":{"properties":{"op":{"const":"b"}},"required":["op"]}}})"));
  CHECK(object_schema("") == json_of(R"({"type":"object","properties":{}})"));
  CHECK(object_schema(R"({"$ref":"#/$defs/a","$defs":{"a":{"allOf":[{"$ref":"#/$defs/a"}]}}})").contains("properties"));
}

}  // namespace
}  // namespace crewd::model
