#include "attempt.hpp"

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"
#include "crewd/model/usage.hpp"

#include "body.hpp"
#include "markup.hpp"
#include "reader.hpp"
#include "schema.hpp"
#include "transcript.hpp"

namespace crewd::model {
namespace {

constexpr int max_pauses = 8;
/// Pings stretch the idle timeout this many times, because a model may think in silence.
constexpr int idle_timeouts_on_pings = 3;
/// How long a stream may stay open once the reply is whole: for its usage, and then for its end.
constexpr Duration usage_grace = 3s;
constexpr Duration closing_grace = 250ms;

net::Request http_request(const Query& query) {
  const config::Model& model = query.model;
  net::Request request = dialect_of(model.api).encode(query);
  request.headers.push_back({"Content-Type", "application/json"});
  net::Headers configured;
  for (const auto& [name, value] : model.headers) configured.push_back({name, value});
  std::erase_if(request.headers, [&](const net::Header& own) { return !net::header(configured, own.name).empty(); });
  request.headers.insert(request.headers.end(), configured.begin(), configured.end());
  request.idle_timeout = model.idle_timeout;
  request.timeout = 60min;
  request.max_body = std::size_t{128} << 20;
  return request;
}

std::string request_id(const net::Response& response) {
  const std::string_view id = net::header(response.headers, "request-id");
  return std::string(id.empty() ? net::header(response.headers, "x-request-id") : id);
}

/// One request and its response.
class Exchange {
 public:
  Exchange(Clock& clock, const Query& query, ReplyBuilder& builder)
      : clock_(clock),
        query_(query),
        builder_(builder),
        reader_(dialect_of(query.model.api)),
        last_work_(clock.awake()) {}

  /// Adds what the model said to the builder.
  Task<Result<Ending, ModelError>> run(net::Client& http) {
    std::optional<Result<net::Response, net::Fault>> outcome;
    net::BodySink sink = [this](const net::Response& head, std::string_view bytes) { return take(head, bytes); };
    co_await race(store_in(outcome, http.send(http_request(query_), std::move(sink))), watch());
    reader_.end();
    if (!reader_.error() && reader_.decoder().phase() != Decoder::Phase::open) {
      co_return reader_.decoder().finish(builder_);
    }
    ModelError error = explain(outcome);
    if (outcome && *outcome) request_id_ = request_id(**outcome);
    if (!request_id_.empty()) error.detail += fmt::format(" (request {})", request_id_);
    co_return std::unexpected(std::move(error));
  }

  [[nodiscard]] const Usage& usage() { return reader_.decoder().usage(); }

 private:
  bool take(const net::Response& head, std::string_view bytes) {
    const Decoder& decoder = reader_.decoder();
    const auto phase = decoder.phase();
    if (request_id_.empty()) request_id_ = request_id(head);
    if (reader_.feed(bytes)) last_work_ = clock_.awake();
    if (reader_.error()) return false;
    if (decoder.phase() != phase) phase_changed_.notify();
    if (query_.request.on_text) show(decoder.text());
    return true;
  }

  /// The work of a preview grows with the text, so a long reply is shown in larger steps.
  void show(std::string_view text) {
    if (text.size() <= shown_ + (shown_ / 100) || shown_ > max_reply_bytes) return;
    shown_ = text.size();
    std::string whole = builder_.text();
    add_paragraph(whole, text);
    query_.request.on_text(text_so_far(whole));
  }

  /// Ends when the server has had long enough. Complete silence is for `net` to notice.
  Task<> watch() {
    while (true) {
      const auto phase = reader_.decoder().phase();
      const Duration allowed = phase == Decoder::Phase::open        ? query_.model.idle_timeout * idle_timeouts_on_pings
                               : phase == Decoder::Phase::concluded ? usage_grace
                                                                    : closing_grace;
      const Duration left = last_work_ + allowed - clock_.awake();
      if (left <= 0ms) co_return;
      co_await phase_changed_.wait_for(clock_, left);
    }
  }

  [[nodiscard]] ModelError explain(const std::optional<Result<net::Response, net::Fault>>& outcome) const {
    if (!outcome) return {Cause::stalled, "nothing but keep-alives"};
    if (!*outcome) return classify(outcome->error());
    if (reader_.error()) return *reader_.error();
    if ((*outcome)->status / 100 != 2) return classify(**outcome, clock_.now());
    return {Cause::interrupted, "the response ended before the reply did"};
  }

  Clock& clock_;
  const Query& query_;
  ReplyBuilder& builder_;
  Reader reader_;
  Duration last_work_;
  std::size_t shown_ = 0;
  Signal phase_changed_;
  std::string request_id_;
};

/// Ollama drops a call that is broken, or names a tool that it was not given. All that shows is the count of tokens.
bool may_have_dropped_call(const ReplyBuilder& builder, const Usage& usage, const Query& query) {
  constexpr int most_tokens_of_silence = 4;
  return query.model.api == config::Api::ollama && !query.request.tools.empty() && trim(builder.text()).empty() &&
         usage.output > most_tokens_of_silence;
}

/// Takes the markup out of the reply's text, and makes calls of the calls in it. False when the model must be asked
/// again.
bool resolve_markup(ReplyBuilder& builder, Ending ending, const Usage& usage, const Query& query) {
  ParsedText parsed = parse_markup(builder.text(), query.request.tools);
  if (ending != Ending::finished || builder.has_calls()) {
    builder.replace_text(parsed.flaw == ParsedText::Flaw::ambiguous ? "" : std::move(parsed.text));
    return true;
  }
  if (parsed.flaw == ParsedText::Flaw::unreadable_call) return false;
  if (parsed.flaw == ParsedText::Flaw::ambiguous && !query.reminded) return false;
  if (may_have_dropped_call(builder, usage, query) && !query.reminded) return false;
  if (!parsed.calls.empty() && query.request.tools.empty()) return false;
  builder.replace_text(std::move(parsed.text));
  for (ToolCall& call : parsed.calls) builder.add_call(std::move(call));
  return true;
}

Reply reply_of(Entry entry, Ending ending, const Usage& usage, const config::Model& model) {
  Reply reply{.entry = std::move(entry), .usage = usage, .cost = cost_of(usage, model)};
  if (ending == Ending::finished) return reply;
  reply.stop = ending == Ending::refused ? Stop::refused : Stop::length;
  reply.entry.calls.clear();
  reply.entry.replay.clear();
  return reply;
}

}  // namespace

Task<Result<Reply, ModelError>> attempt(net::Client& http, Clock& clock, Query query) {
  ReplyBuilder builder;
  Usage usage;
  Entry said;
  for (int pauses = 0;; ++pauses) {
    Exchange exchange(clock, query, builder);
    auto ending = co_await exchange.run(http);
    if (!ending) co_return std::unexpected(std::move(ending.error()));
    if (*ending == Ending::abandoned)
      co_return std::unexpected(ModelError{Cause::interrupted, "the model abandoned its turn"});
    add_usage(usage, exchange.usage());
    if (*ending == Ending::paused) said = builder.entry(query.model);
    if (*ending == Ending::paused && said.calls.size() > max_calls_in_reply) ending = Ending::finished;
    if (*ending != Ending::paused || pauses == max_pauses) {
      if (!resolve_markup(builder, *ending, usage, query)) {
        co_return std::unexpected(
            ModelError{.cause = Cause::garbled, .detail = "its reply is unreadable markup", .usage = usage});
      }
      said = builder.entry(query.model);
      if (!said.calls.empty() && vendor_of(query.model) == Vendor::google) {
        restore_objects(query.request.tools, said.calls);
      }
      co_return reply_of(std::move(said), *ending, usage, query.model);
    }
    query.paused = &said;
  }
}

}  // namespace crewd::model
