// crewd why
#include "crewd/base/text.hpp"
#include "crewd/listings/trace.hpp"
#include "crewd/slack/link.hpp"

#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

void print_traces(const Call& call, const std::vector<listings::Trace>& traces) {
  if (call.has("--json")) {
    Json array = Json::array();
    for (const listings::Trace& trace : traces) array.push_back(trace.json());
    return answer_json(call, std::move(array));
  }
  for (const listings::Trace& trace : traces) {
    if (&trace != traces.data()) print("\n");
    trace.print();
  }
}

Outcome explain_sent(const Call& call, store::Database& db) {
  const auto link = slack::parse_link(call.text("message"));
  if (!link) return exit_with(Exit::Code::usage, link.error().message);
  const std::vector<listings::Trace> traces = listings::trace_recorded(db, link->channel, link->ts);
  print_traces(call, traces);
  if (!traces.empty()) return {};
  const auto config = read_config(call);
  return fail(
      "there is no record of message {}. Records are kept for {}. If it is more recent, it has not reached the "
      "gateway: "
      "the bot is not in that channel, its app is not subscribed to those messages, or its account is not connected "
      "(see `crewd status`).",
      link->ts, describe(config ? (*config)->limits.keep_decisions : config::Limits().keep_decisions));
}

Outcome explain_unsent(const Call& call, store::Database& db) {
  const auto config = read_config(call);
  if (!config) return std::unexpected(config.error());
  const std::string channel = upper(trim(call.text("--channel")));
  const bool is_id = channel.find_first_of("CDG") == 0 && channel.find_first_of("0123456789") != std::string::npos;
  if (!is_id) {
    return exit_with(Exit::Code::usage, "--channel takes an id such as C0123456789, which ends the channel's link.");
  }
  const Time now = system_clock().now();
  const auto millis = now.time_since_epoch().count();
  const auto traces = listings::trace_imagined(
      db, **config,
      {.conversation = {.id = channel,
                        .name = lower(replace_all(call.text("--name"), "#", "")),
                        .kind = channel.starts_with('D') ? chat::Kind::direct : chat::Kind::channel},
       .id = fmt::format("{}.{:03}999", millis / 1000, millis % 1000),
       .thread = call.text("--thread"),
       .sent_at = now,
       .sender = {.id = upper(trim(call.text("--user")))},
       .text = call.text("--text")});
  print_traces(call, traces);
  if (traces.empty()) return fail("the configuration has no Slack account, so nobody would hear it.");
  return {};
}

Outcome explain_message(const Call& call) {
  const bool describes_one = call.has("--channel") && call.has("--user") && call.has("--text");
  if (call.has("message") == describes_one) {
    return exit_with(Exit::Code::usage, "give either a message's link or ts, or all of --channel, --user and --text.");
  }
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  return describes_one ? explain_unsent(call, **db) : explain_sent(call, **db);
}

}  // namespace

void add_why_verbs(Verbs& verbs) {
  verbs.push_back({.name = "why",
                   .summary = "Explain what became of a message, or what would",
                   .options = {{"message", "A Slack message's link or ts", Takes::text},
                               {"--channel", "For a message not yet sent: the channel's id", Takes::text},
                               {"--user", "Its sender's id", Takes::text},
                               {"--text", "Its text, with a mention as <@U0123456789>", Takes::text},
                               {"--thread", "The ts of its thread's root", Takes::text},
                               {"--name", "The channel's name, where the config lists it by name", Takes::text},
                               json_option()},
                   .run = explain_message});
}

}  // namespace crewd::cli
