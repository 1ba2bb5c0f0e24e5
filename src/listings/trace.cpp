#include "crewd/listings/trace.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/intake/command_syntax.hpp"
#include "crewd/slack/link.hpp"

namespace crewd::listings {
namespace {

/// What each chat account would decide now. `message.account` and `message.mentions` are filled in.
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

Result<std::vector<Trace>> trace_described(store::Database& db, const config::Snapshot& config,
                                           const Arguments& given) {
  const std::string channel = upper(trim(given.text("--channel")));
  const bool is_id = channel.find_first_of("CDG") == 0 && channel.find_first_of("0123456789") != std::string::npos;
  if (!is_id) {
    return fail("--channel takes an id such as C0123456789, which ends the channel's link.");
  }
  const Time now = system_clock().now();
  const auto millis = now.time_since_epoch().count();
  return trace_imagined(db, config,
                        {.conversation = {.id = channel,
                                          .name = lower(replace_all(given.text("--name"), "#", "")),
                                          .kind = channel.starts_with('D') ? chat::Kind::direct : chat::Kind::channel},
                         .id = fmt::format("{}.{:03}999", millis / 1000, millis % 1000),
                         .thread = given.text("--thread"),
                         .sent_at = now,
                         .sender = {.id = upper(trim(given.text("--user")))},
                         .text = given.text("--text")});
}

}  // namespace

std::vector<Step> Trace::steps() const {
  if (!sent) return {};
  const bool parked = reply && reply->delivery == queue::Delivery::parked;
  return {{"sentAt", "sent", decision.sent_at},
          {"decidedAt", decision.caught_up ? "found by catching up" : "decided", decision.decided_at},
          {"startedAt", "turn started", wake ? wake->started_at : std::nullopt},
          {"finishedAt", "turn finished", wake ? wake->finished_at : std::nullopt},
          {"settledAt", parked ? "reply parked" : "reply delivered", reply ? reply->settled_at : std::nullopt}};
}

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
  for (const Step& step : steps()) json[step.key] = step.at ? Json(iso_time(*step.at)) : Json();
  return json;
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

Json as_json(std::span<const Trace> traces) {
  Json array = Json::array();
  for (const Trace& trace : traces) array.push_back(trace.json());
  return array;
}

std::vector<Option> trace_options() {
  return {{"message", "A Slack message's link or ts", Takes::text},
          {"--channel", "For a message not yet sent: the channel's id", Takes::text},
          {"--user", "Its sender's id", Takes::text},
          {"--text", "Its text, with a mention as <@U0123456789>", Takes::text},
          {"--thread", "The ts of its thread's root", Takes::text},
          {"--name", "The channel's name, where the config lists it by name", Takes::text}};
}

bool describes_message(const Arguments& given) {
  return given.has("--channel") && given.has("--user") && given.has("--text");
}

Result<std::vector<Trace>> trace_message(store::Database& db, const config::Snapshot* config, const Arguments& given) {
  if (given.has("message") == describes_message(given)) {
    return fail("give either a message's link or ts, or all of --channel, --user and --text.");
  }
  if (describes_message(given)) return trace_described(db, *config, given);
  const auto link = slack::parse_link(given.text("message"));
  if (!link) return std::unexpected(link.error());
  return trace_recorded(db, link->channel, link->ts);
}

std::string why_no_trace(const config::Limits& limits, const Arguments& given) {
  if (describes_message(given)) return "the configuration has no Slack account, so nobody would hear it.";
  return fmt::format(
      "there is no record of message {}. Records are kept for {}. If it is more recent, it has not reached the "
      "gateway: the bot is not in that channel, its app is not subscribed to those messages, or its account is not "
      "connected (see `crewd status`).",
      slack::parse_link(given.text("message")).value().ts, describe(limits.keep_decisions));
}

}  // namespace crewd::listings
