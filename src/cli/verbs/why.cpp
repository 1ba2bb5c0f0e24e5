// crewd why
#include "crewd/listings/trace.hpp"

#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

void print_reply(const std::optional<queue::OutboxRow>& reply) {
  if (!reply) return print_field("Reply", "none");
  switch (reply->delivery) {
    case queue::Delivery::pending:
      return print_field("Reply", "waiting to be sent. `crewd status` shows the account's state.", Style::warning);
    case queue::Delivery::delivered:
      return print_field("Reply", "delivered as " + reply->message, Style::good);
    case queue::Delivery::parked:
      return print_field("Reply", "parked: " + reply->error, Style::bad);
  }
}

void print_trace(const listings::Trace& trace) {
  const auto& [decision, sent, wake, reply, standing] = trace;
  print_field("Account", decision.account, Style::strong);
  if (sent)
    print_field("Message", fmt::format("{} in {} from {}", decision.message, decision.conversation, decision.sender));
  print_field("Decision", fmt::format("{}: {}", decision.reason, routing::explain(decision.reason)));
  if (!decision.detail.empty()) print_field("", decision.detail);
  if (!decision.rule.empty()) print_field("Rule", decision.rule);
  if (!decision.agent.empty()) {
    print_field("Binding", decision.binding.empty() ? "none matches, so it is the default agent's" : decision.binding);
    print_field("Agent", decision.agent);
    print_field("Session", decision.session);
  }
  if (wake) print_field("Turn", std::string(standing.outcome));
  if (!standing.cause.empty()) print_field("Cause", standing.cause);
  if (!standing.model_error.empty()) print_field("Model", standing.model_error);
  if (wake && wake->finished_at && wake->ending != queue::Ending::waiting) print_reply(reply);
  const char* label = "Times";
  for (const listings::Step& step : trace.steps()) {
    if (!step.at) continue;
    print_field(std::exchange(label, ""), fmt::format("{}.{:03}  {}", local_time(*step.at, "%Y-%m-%d %H:%M:%S"),
                                                      (step.at->time_since_epoch() % 1s).count(), step.label));
  }
}

Outcome explain_message(const Call& call) {
  CREWD_TRY(const auto& db, read_database(call));
  auto config = listings::describes_message(call) ? read_config(call) : nullptr;
  if (!config) return std::unexpected(config.error());
  const auto traces = listings::trace_message(*db, config->get(), call);
  if (!traces) return exit_with(Exit::Code::usage, traces.error().message);
  if (call.has("--json")) {
    print_json(listings::as_json(*traces));
  } else {
    for (const listings::Trace& trace : *traces) {
      if (&trace != traces->data()) print("\n");
      print_trace(trace);
    }
  }
  if (!traces->empty()) return {};
  if (!*config) config = read_config(call);
  return fail("{}", listings::why_no_trace(config ? (*config)->limits : config::Limits(), call));
}

}  // namespace

void add_why_verbs(Verbs& verbs) {
  verbs.push_back(
      {"why", "Explain what became of a message, or what would", listings::trace_options(), explain_message});
  verbs.back().options.push_back(json_option());
}

}  // namespace crewd::cli
