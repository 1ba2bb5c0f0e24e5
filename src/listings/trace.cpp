#include "crewd/listings/trace.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/intake/command_syntax.hpp"
#include "crewd/terminal/output.hpp"

namespace crewd::listings {
namespace {

struct Step {
  const char* key;
  const char* label;
  std::optional<Time> at;
};

std::vector<Step> steps_of(const Trace& trace) {
  if (!trace.sent) return {};
  const auto& wake = trace.wake;
  const bool parked = trace.reply && trace.reply->delivery == queue::Delivery::parked;
  return {
      {"sentAt", "sent", trace.decision.sent_at},
      {"decidedAt", trace.decision.caught_up ? "found by catching up" : "decided", trace.decision.decided_at},
      {"startedAt", "turn started", wake ? wake->started_at : std::nullopt},
      {"finishedAt", "turn finished", wake ? wake->finished_at : std::nullopt},
      {"settledAt", parked ? "reply parked" : "reply delivered", trace.reply ? trace.reply->settled_at : std::nullopt}};
}

std::string turn_state(const queue::Item& wake) {
  return wake.finished_at ? std::string(queue::name(wake.ending)) : "waiting or running";
}

void print_reply(const std::optional<queue::OutboxRow>& reply) {
  if (!reply) return terminal::print_field("Reply", "none");
  switch (reply->delivery) {
    case queue::Delivery::pending:
      return terminal::print_field("Reply", "waiting to be sent. `crewd status` shows the account's state.",
                                   terminal::Style::warning);
    case queue::Delivery::delivered:
      return terminal::print_field("Reply", "delivered as " + reply->message, terminal::Style::good);
    case queue::Delivery::parked:
      return terminal::print_field("Reply", "parked: " + reply->error, terminal::Style::bad);
  }
}

}  // namespace

Json Trace::json() const {
  Json json{{"account", decision.account},
            {"channel", decision.conversation},
            {"message", decision.message},
            {"sender", decision.sender},
            {"reason", decision.reason},
            {"explanation", routing::explain(decision.reason)},
            {"detail", decision.detail},
            {"rule", decision.rule},
            {"binding", decision.binding},
            {"agent", decision.agent},
            {"session", decision.session},
            {"caughtUp", decision.caught_up},
            {"turn", wake ? Json(queue::name(wake->ending)) : Json()},
            {"delivery", reply ? Json(queue::name(reply->delivery)) : Json()},
            {"deliveryError", reply ? reply->error : ""},
            {"reply", reply ? reply->message : ""}};
  for (const Step& step : steps_of(*this)) json[step.key] = step.at ? Json(iso_time(*step.at)) : Json();
  return json;
}

void Trace::print() const {
  terminal::print_field("Account", decision.account, terminal::Style::strong);
  if (sent)
    terminal::print_field("Message",
                          fmt::format("{} in {} from {}", decision.message, decision.conversation, decision.sender));
  terminal::print_field("Decision", fmt::format("{}: {}", decision.reason, routing::explain(decision.reason)));
  if (!decision.detail.empty()) terminal::print_field("", decision.detail);
  if (!decision.rule.empty()) terminal::print_field("Rule", decision.rule);
  if (!decision.agent.empty()) {
    terminal::print_field("Binding",
                          decision.binding.empty() ? "none matches, so it is the default agent's" : decision.binding);
    terminal::print_field("Agent", decision.agent);
    terminal::print_field("Session", decision.session);
  }
  if (wake) terminal::print_field("Turn", turn_state(*wake));
  if (wake && wake->finished_at) print_reply(reply);
  const char* label = "Times";
  for (const Step& step : steps_of(*this)) {
    if (!step.at) continue;
    terminal::print_field(std::exchange(label, ""),
                          fmt::format("{}.{:03}  {}", local_time(*step.at, "%Y-%m-%d %H:%M:%S"),
                                      (step.at->time_since_epoch() % 1s).count(), step.label));
  }
}

std::vector<Trace> trace_recorded(store::Database& db, std::string_view conversation, std::string_view message) {
  const config::Live no_config(nullptr);
  const chat::History history(db);
  const queue::Inbox inbox(db, no_config, history);
  const queue::Outbox outbox(db);
  std::vector<Trace> traces;
  for (const intake::Recorded& decision : intake::decisions_on(db, conversation, message)) {
    Trace trace{.decision = decision,
                .wake = inbox.find(intake::wake_key(decision.conversation, message, decision.agent))};
    // Another account may have woken the same agent.
    if (trace.wake && trace.wake->reply_to.account != decision.account) trace.wake.reset();
    if (trace.wake) trace.reply = outbox.find(trace.wake->reply);
    traces.push_back(std::move(trace));
  }
  return traces;
}

std::vector<Trace> trace_imagined(store::Database& db, const config::Snapshot& config, chat::Message message) {
  const std::vector<routing::Bot> bots = intake::known_bots(db);
  message.mentions = chat::mentions_in(upper(message.text));
  const auto command =
      config.commands.enabled ? intake::spelt_as_command(chat::after_mentions(message.text)) : std::nullopt;
  std::vector<Trace> traces;
  for (const config::Account& account : config.accounts) {
    if (account.id == config::local_account) continue;
    message.account = account.id;
    routing::Facts facts = intake::gather_facts(db, config, message, bots);
    const auto as_text = routing::decide(config, message, facts);
    facts.command = command.has_value();
    const auto decided = routing::decide(config, message, facts);
    intake::Recorded decision = intake::record_of(message, decided);
    decision.message.clear();
    if (!account.unusable.empty()) {
      decision.detail = "This account is not started, so it would hear nothing: " + account.unusable;
    } else if (std::ranges::find(bots, account.id, &routing::Bot::account) == bots.end()) {
      decision.detail = "This account has never connected, so a mention of its bot cannot be recognised yet.";
    } else if (decided.reason != as_text.reason) {
      // Only a running gateway knows which commands its features have added.
      decision.detail = fmt::format("That is if `!help` lists `!{}`. As ordinary text it would be {}.", command->name,
                                    routing::name(as_text.reason));
    }
    traces.push_back({.decision = std::move(decision), .sent = false});
  }
  return traces;
}

}  // namespace crewd::listings
