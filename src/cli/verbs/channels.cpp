// crewd channels status and resolve
#include "crewd/platform/accounts.hpp"
#include "crewd/platform/adapter.hpp"

#include "../listing.hpp"
#include "../platforms.hpp"
#include "status.hpp"

namespace crewd::cli {
namespace {

Task<Result<platform::BotFacts>> probe_tokens(const config::Snapshot& config, const config::Account& account) {
  if (!account.unusable.empty()) co_return fail("{}", account.unusable);
  const auto http = platform::client_for_checks(config, account.credentials);
  co_return co_await platform::adapter_of(account.platform).probe(*http, account.credentials)->verify();
}

Task<Outcome> show_channels_status(const Call& call) {
  CREWD_CO_TRY(const auto& config, read_config(call));
  CREWD_CO_TRY(const auto& status, co_await gather_status(call));
  const bool probes = call.has("--probe");
  Listing listing{
      fmt::format("There is no {} account. `crewd init` on a terminal sets one up.", config::any_platform())};
  bool all_work = true;
  for (const Json& shown : array_at(status, "accounts")) {
    const config::Account* account = config->find_account(text_at(shown, "id"));
    if (account == nullptr) continue;
    Row row{{"id", "account", account->id}, {"state", "state", text_at(shown, "state")}};
    std::string note = text_at(shown, "cause");
    if (probes) {
      const auto bot = co_await probe_tokens(*config, *account);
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
  CREWD_TRY(const auto& chosen, chosen_platform(call));
  const config::Platform& platform = *chosen;
  const std::string id =
      call.has("--account") ? platform.account_id(call.text("--account")) : config.default_account_on(platform);
  if (id.empty()) return fail("there is no {} account. `crewd init` on a terminal sets one up.", platform.title);
  const config::Account* account = config.find_account(id);
  if (account == nullptr || account->platform != &platform) {
    return fail("there is no {} account \"{}\". `crewd channels status` lists them.", platform.title, id);
  }
  if (account->credentials.token(platform.tokens.front()).empty())
    return fail("account \"{}\": {}", id, account->unusable);
  return account;
}

Task<Outcome> resolve_channel_names(const Call& call) {
  if (!call.has("names")) co_return exit_with(Exit::Code::usage, "name a channel, in quotes: '#hq'.");
  CREWD_CO_TRY(const auto& config, read_config(call));
  CREWD_CO_TRY(const auto& account, account_to_ask(call, *config));
  const auto http = platform::client_for_checks(*config, account->credentials);
  const auto probe = platform::adapter_of(account->platform).probe(*http, account->credentials);
  Listing listing;
  bool all_found = true;
  for (const std::string& written : call.words("names")) {
    const auto found = co_await probe->channel(written);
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
  verbs.push_back({.name = "channels", .summary = "Accounts and their channels"});
  verbs.push_back({.name = "channels status",
                   .summary = "Show each account's connection",
                   .options = {{"--probe", "Also try its tokens"}, json_option()},
                   .run = show_channels_status});
  verbs.push_back({.name = "channels resolve",
                   .summary = "Find the ids of channels",
                   .options = {{"names", "Such as '#hq'", Takes::words},
                               platform_option(),
                               {"--account", "Whose token to ask with", Takes::text},
                               json_option()},
                   .run = resolve_channel_names});
}

}  // namespace crewd::cli
