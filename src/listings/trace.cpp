#include "crewd/listings/trace.hpp"

#include <nlohmann/json.hpp>

#include "crewd/agent/pauses.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/intake/command_syntax.hpp"
#include "crewd/permissions/held_calls.hpp"
#include "crewd/queue/model_errors.hpp"

namespace crewd::listings {
namespace {

/// What each of the platform's accounts would decide now. `message.account` and `message.mentions` are filled in.
std::vector<Trace> trace_imagined(store::Database& db, const config::Snapshot& config, const config::Platform& platform,
                                  chat::Message message) {
  const std::vector<routing::Bot> bots = intake::known_bots(db);
  for (const std::string& user : chat::mentions_in(message.text)) message.mentions.push_back(platform.id(user));
  const auto command =
      config.commands.enabled ? intake::spelt_as_command(chat::after_mentions(message.text)) : std::nullopt;
  std::vector<Trace> traces;
  for (const config::Account& account : config.accounts) {
    if (account.platform != &platform) continue;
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
  for (const config::Platform* platform : config::platforms()) {
    const config::Reference channel = platform->channel(given.text("--channel"));
    if (channel.id.empty()) continue;
    const bool direct = channel.kind == config::Reference::Kind::direct;
    return trace_imagined(db, config, *platform,
                          {.conversation = {.id = channel.id,
                                            .name = lower(replace_all(given.text("--name"), "#", "")),
                                            .kind = direct ? chat::Kind::direct : chat::Kind::channel},
                           .id = std::string(platform->example_message),
                           .ordinal = INT64_MAX,
                           .thread = given.text("--thread"),
                           .sent_at = system_clock().now(),
                           .sender = {.id = platform->id(trim(given.text("--user")))},
                           .text = given.text("--text")});
  }
  return fail("--channel takes an id such as {}, which ends the channel's link.",
              config::any_platform(&config::PlatformFacts::example_channel));
}

/// No account decides on the gateway's own posts, so only the history has them.
std::vector<Trace> trace_own_post(store::Database& db, const std::string& conversation, const std::string& message) {
  const chat::History history(db);
  std::vector<Trace> traces;
  for (const chat::Conversation& each : intake::known_conversations(db)) {
    if (!conversation.empty() && !(each.id + ":").starts_with(conversation + ":")) continue;
    const auto post = history.find(each.id, message);
    if (!post || (post->author != chat::Author::agent && post->author != chat::Author::daemon)) continue;
    traces.push_back({.decision = {.account = post->account,
                                   .conversation = each.id,
                                   .message = message,
                                   .sender = post->agent.empty() ? "crewd" : post->agent,
                                   .sent_at = post->at,
                                   .decided_at = post->at,
                                   .reason = std::string(routing::name(routing::Reason::own_message)),
                                   .detail = "The gateway posted it, and it woke no other agent."}});
  }
  return traces;
}

Standing standing_of_answer(const queue::Item& wake, const std::optional<queue::OutboxRow>& reply) {
  if (wake.reply.empty()) return {"silent", "The agent ended its turn with nothing to post."};
  if (!reply || reply->delivery == queue::Delivery::delivered) return {"answered"};
  return {reply->delivery == queue::Delivery::parked ? "undelivered" : "sending", reply->error};
}

Standing standing_of(store::Database& db, const queue::Inbox& inbox, queue::Item wake) {
  using enum queue::Ending;
  while (wake.finished_at && wake.ending == waiting) {
    const auto sequel = permissions::sequel_to(db, wake.key);
    if (!sequel) return {"handed_on"};
    if (sequel->undecided) return {"waiting", "It waits for an approval."};
    const auto next = inbox.find(sequel->wake);
    if (!next) return {"stopped", "Its request for approval was withdrawn."};
    wake = *next;
  }
  if (!wake.finished_at) {
    const auto pause = agent::pause_holding(db, wake.key);
    return pause ? Standing{"paused", pause->reason} : Standing{"working"};
  }
  if (wake.ending == stopped) return {"stopped", "A person stopped it."};
  const auto reply = queue::Outbox(db).find(wake.reply);
  if (wake.ending == answered || wake.ending == silent) return standing_of_answer(wake, reply);
  return {queue::name(wake.ending), reply ? reply->text : "", queue::model_error_of(db, wake)};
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
            {"outcome", standing.outcome},
            {"cause", standing.cause},
            {"modelError", standing.model_error},
            {"delivery", reply ? Json(queue::name(reply->delivery)) : Json()},
            {"deliveryError", reply ? reply->error : ""},
            {"reply", reply ? reply->message : ""}};
  for (const Step& step : steps()) json[step.key] = step.at ? Json(iso_time(*step.at)) : Json();
  return json;
}

Trace trace_of(store::Database& db, const intake::Recorded& decision) {
  const config::Live no_config(nullptr);
  const chat::History history(db);
  const queue::Inbox inbox(db, no_config, history);
  const auto wake = inbox.find(intake::wake_key(decision.conversation, decision.message, decision.agent));
  // Another account may have woken the same agent.
  if (!wake || wake->reply_to.account != decision.account) return {.decision = decision};
  return {.decision = decision,
          .wake = wake,
          .reply = queue::Outbox(db).find(wake->reply),
          .standing = standing_of(db, inbox, *wake)};
}

std::vector<Trace> trace_recorded(store::Database& db, std::string_view conversation, std::string_view message) {
  std::vector<Trace> traces;
  for (const intake::Recorded& decision : intake::decisions_on(db, conversation, message))
    traces.push_back(trace_of(db, decision));
  return traces;
}

Json as_json(std::span<const Trace> traces) {
  Json array = Json::array();
  for (const Trace& trace : traces) array.push_back(trace.json());
  return array;
}

std::vector<Option> trace_options() {
  return {{"message", "A message's link or id", Takes::text},
          {"--channel", "For a message not yet sent: the channel's id", Takes::text},
          {"--user", "Its sender's id", Takes::text},
          {"--text", "Its text, with a mention as <@ID>", Takes::text},
          {"--thread", "The id of its thread's root", Takes::text},
          {"--name", "The channel's name, where the config lists it by name", Takes::text}};
}

bool describes_message(const Arguments& given) {
  return given.has("--channel") && given.has("--user") && given.has("--text");
}

Result<std::vector<Trace>> trace_message(store::Database& db, const config::Snapshot* config, const Arguments& given) {
  if (given.has("message") == describes_message(given)) {
    return fail("give either a message's link or id, or all of --channel, --user and --text.");
  }
  if (describes_message(given)) return trace_described(db, *config, given);
  CREWD_TRY(const auto& link, config::read_message_link(given.text("message")));
  std::vector<Trace> traces = trace_recorded(db, link.conversation, link.message);
  return traces.empty() ? trace_own_post(db, link.conversation, link.message) : traces;
}

std::string why_no_trace(const config::Limits& limits, const Arguments& given) {
  if (describes_message(given)) {
    return fmt::format("the configuration has no {} account, so nobody would hear it.", config::any_platform());
  }
  return fmt::format(
      "there is no record of message {}. Records are kept for {}. If it is more recent, it has not reached the "
      "gateway: the bot is not in that channel, its app is not subscribed to those messages, or its account is not "
      "connected (see `crewd status`).",
      config::read_message_link(given.text("message")).value().message, describe(limits.keep_decisions));
}

}  // namespace crewd::listings
