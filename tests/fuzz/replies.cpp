// A model's response through each decoder, and then back to the model in the next request.
#include <algorithm>

#include "crewd/base/text.hpp"

#include "fuzz.hpp"
#include "model/reader.hpp"

namespace crewd::fuzz {
namespace {

std::optional<model::Entry> reply_in(const config::Model& maker, std::string_view body, std::size_t piece) {
  model::Reader reader(model::dialect_of(maker.api));
  for (std::size_t at = 0; at < body.size() && !reader.error(); at += piece) reader.feed(body.substr(at, piece));
  if (!reader.error()) reader.end();
  const model::Usage& usage = reader.decoder().usage();
  expect(std::min({usage.input, usage.output, usage.cache_read, usage.cache_write, usage.prompt()}) >= 0,
         "no response gives tokens back to a budget");
  if (reader.error() || reader.decoder().phase() == model::Decoder::Phase::open) return std::nullopt;
  model::ReplyBuilder builder;
  reader.decoder().finish(builder);
  return builder.entry(maker);
}

void check_replay(const config::Model& maker, const model::Entry& reply) {
  std::vector<model::Entry> entries{{.text = "hi"}, reply};
  for (const model::ToolCall& call : reply.calls) {
    expect(!call.id.empty() && std::ranges::count(reply.calls, call.id, &model::ToolCall::id) == 1,
           "a call has its own id");
    entries.push_back({.role = model::Role::tool, .text = "ok", .call_id = call.id});
  }
  entries.push_back({.text = "and then?"});
  const Result<Json> sent = parse_json(model::dialect_of(maker.api).encode({maker, {.entries = entries}}).body);
  expect(sent || sent.error().message.contains("nested"), "the next request is JSON");
}

void try_replies(std::string_view body) {
  // Blanks are dropped only while they arrive alone, before the form of the response is known.
  body = trim(body);
  using config::Api;
  for (const Api api : {Api::anthropic_messages, Api::openai_responses, Api::openai_completions, Api::ollama}) {
    const config::Model maker{.provider = "acme", .id = "main", .api = api, .base_url = "http://models.test"};
    const auto whole = reply_in(maker, body, body.size());
    const auto pieced = reply_in(maker, body, 61);
    expect(whole.has_value() == pieced.has_value(), "where the bytes are cut does not decide whether there is a reply");
    if (!whole) continue;
    expect(whole->text == pieced->text && whole->replay == pieced->replay &&
               std::ranges::equal(whole->calls, pieced->calls, {}, &model::ToolCall::arguments,
                                  &model::ToolCall::arguments),
           "the bytes may be cut anywhere");
    expect(is_utf8(whole->text), "the text is UTF-8");
    check_replay(maker, *whole);
  }
}

const Target replies_target("replies", try_replies);

}  // namespace
}  // namespace crewd::fuzz
