// crewd channels status and resolve
#include "crewd/base/text.hpp"
#include "crewd/setup/common.hpp"
#include "crewd/slack/probe.hpp"

#include "../listing.hpp"
#include "../state.hpp"
#include "status.hpp"

namespace crewd::cli {
namespace {

Task<Result<slack::BotFacts>> probe_both_tokens(net::Client& http, const config::Account& account) {
  if (!account.unusable.empty()) co_return fail("{}", account.unusable);
  slack::Probe probe(http, account.credentials);
  auto bot = co_await probe.bot();
  if (!bot) co_return bot;
  if (const auto app = co_await probe.app(); !app) co_return std::unexpected(app.error());
  for (const slack::MissingScope& missing : bot->missing_scopes) {
    if (missing.required) co_return fail("It lacks the scope {}, for {}.", missing.scope, missing.use);
  }
  co_return bot;
}

Task<Outcome> show_channels_status(const Call& call) {
  const auto config = read_config(call);
  if (!config) co_return std::unexpected(config.error());
  const auto status = co_await gather_status(call);
  if (!status) co_return std::unexpected(status.error());
  const auto http = setup::client_for_checks(**config);
  const bool probes = call.has("--probe");
  Listing listing{"There is no Slack account. `crewd init` on a terminal sets one up."};
  bool all_work = true;
  for (const Json& shown : array_at(*status, "accounts")) {
    const config::Account* account = (*config)->find_account(text_at(shown, "id"));
    if (account == nullptr) continue;
    Row row{{"id", "account", account->id}, {"state", "state", text_at(shown, "state")}};
    std::string note = text_at(shown, "cause");
    if (probes) {
      const auto bot = co_await probe_both_tokens(*http, *account);
      row.insert(row.end(), {{"works", "works", bot.has_value()},
                             {"botUserId", "bot", bot ? bot->user_id : ""},
                             {"workspace", "workspace", bot ? bot->workspace : ""}});
      if (!bot) note = bot.error().message;
      if (!bot && !account->turned_off) all_work = false;
    }
    row.emplace_back("note", "note", note);
    listing.rows.push_back(std::move(row));
  }
  print_listing(call, listing);
  if (!all_work) co_return exit_with(Exit::Code::failed);
  co_return Outcome();
}

Result<const config::Account*, Exit> account_to_ask(const Call& call, const config::Snapshot& config) {
  if (call.has("--channel") && !equal_ignoring_case(call.text("--channel"), "slack")) {
    return exit_with(Exit::Code::usage, fmt::format("--channel {}: only slack is supported.", call.text("--channel")));
  }
  const std::string id = call.has("--account") ? lower(call.text("--account")) : config.default_account;
  if (id.empty()) return fail("there is no Slack account. `crewd init` on a terminal sets one up.");
  const config::Account* account = config.find_account(id);
  if (account == nullptr || account->platform != "slack") {
    return fail("there is no Slack account \"{}\". `crewd channels status` lists them.", id);
  }
  if (account->credentials.bot_token.empty()) return fail("account \"{}\": {}", id, account->unusable);
  return account;
}

Task<Outcome> resolve_channel_names(const Call& call) {
  if (!call.has("names")) co_return exit_with(Exit::Code::usage, "name a channel, in quotes: '#hq'.");
  const auto config = read_config(call);
  if (!config) co_return std::unexpected(config.error());
  const auto account = account_to_ask(call, **config);
  if (!account) co_return std::unexpected(account.error());
  const auto http = setup::client_for_checks(**config);
  slack::Probe probe(*http, (*account)->credentials);
  Listing listing;
  bool all_found = true;
  for (const std::string& written : call.words("names")) {
    const auto found = co_await probe.channel(written);
    const std::string note = !found               ? found.error().message
                             : found->is_archived ? "It is archived."
                             : found->is_member   ? ""
                                                  : "The bot is not in it.";
    listing.rows.push_back({{"input", "input", written},
                            {"resolved", found.has_value()},
                            {"id", "id", found ? Json(found->id) : Json()},
                            {"name", "name", found ? Json(found->name) : Json()},
                            {"note", "note", note}});
    if (!found) all_found = false;
  }
  print_listing(call, listing);
  if (!all_found) co_return exit_with(Exit::Code::failed);
  co_return Outcome();
}

}  // namespace

void add_channels_verbs(Verbs& verbs) {
  verbs.push_back({.name = "channels", .summary = "Slack accounts and their channels"});
  verbs.push_back({.name = "channels status",
                   .summary = "Show each account's connection",
                   .options = {{"--probe", "Also try its tokens with Slack"}, json_option()},
                   .run = show_channels_status});
  verbs.push_back({.name = "channels resolve",
                   .summary = "Find the ids of channels",
                   .options = {{"names", "Such as '#hq'", Takes::words},
                               {"--channel", "The platform: slack", Takes::text},
                               {"--account", "Whose token to ask with", Takes::text},
                               json_option()},
                   .run = resolve_channel_names});
}

}  // namespace crewd::cli
