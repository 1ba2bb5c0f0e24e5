// crewd pairing list, approve and revoke
#include "crewd/intake/pairing.hpp"

#include "crewd/base/text.hpp"
#include "crewd/setup/common.hpp"
#include "crewd/terminal/prompt.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../platforms.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Outcome list_pairings(const Call& call) {
  if (call.has("platform") && config::find_platform(call.text("platform")) == nullptr) {
    return exit_with(Exit::Code::usage, fmt::format("usage: crewd pairing list [{}]", platform_names()));
  }
  CREWD_TRY(const auto& db, read_database(call));
  Listing listing{"Nobody is paired or waiting. A stranger's direct message gets a code, which shows here."};
  for (const intake::Pairing& pairing : intake::pairings(*db, system_clock().now())) {
    listing.rows.push_back({{"askedAt", "asked", pairing.asked_at},
                            {"account", "account", pairing.account},
                            {"user", "user", pairing.user},
                            {"state", "state", pairing.code.empty() ? "approved" : "waiting"},
                            {"code", "code", pairing.code}});
  }
  print_listing(call, listing);
  return {};
}

/// OpenClaw's form names the platform first.
Task<Result<Json, Exit>> change_pairing(const Call& call, std::string action, std::string field) {
  auto words = call.words(field);
  const config::Platform* named = config::find_platform(words.front());
  if (named != nullptr) words = words.subspan(1);
  if (words.size() != 1) {
    co_return exit_with(Exit::Code::usage,
                        fmt::format("usage: crewd pairing {} [{}] {}", action, platform_names(), upper(field)));
  }
  const Json body{{field, words.front()}, {"platform", named != nullptr ? named->name : ""}};
  co_return co_await change_state(call, "pairing/" + action, body);
}

Outcome offer_ownership(const Call& call, const std::string& account_id, const std::string& user) {
  CREWD_TRY(const auto& config, read_config(call));
  const config::Account* account = config->find_account(account_id);
  if (account == nullptr || (!account->owners.empty() && !call.has("--owner"))) return {};
  if (!account->owners.empty()) {
    return fail("the account has an owner already. To add one, list them all in commands.ownerAllowFrom.");
  }
  const std::string entry = fmt::format("{}:{}", account->platform->name, account->platform->bare(user));
  const char* question = "No owner is set. An owner gives commands and approves actions. Make them the owner?";
  if (!call.has("--owner") && !terminal::confirms(question)) {
    print(fmt::format("No owner is set. To make them one, add \"{}\" to commands.ownerAllowFrom.\n", entry));
    return {};
  }
  CREWD_TRY(auto&& draft, setup::open_draft(call));
  CREWD_TRY(draft.prepend({"commands", "ownerAllowFrom"}, entry));
  CREWD_TRY(setup::finish_draft(call, draft));
  print(fmt::format("{} is now the owner.\n", user));
  return {};
}

Task<Outcome> approve_request(const Call& call) {
  CREWD_CO_TRY(const auto& approved, co_await change_pairing(call, "approve", "code"));
  print(fmt::format("{} can now send direct messages to account {}.\n", text_at(approved, "user"),
                    text_at(approved, "account")));
  co_return offer_ownership(call, text_at(approved, "account"), text_at(approved, "user"));
}

Task<Outcome> revoke_approval(const Call& call) {
  CREWD_CO_TRY(const auto& revoked, co_await change_pairing(call, "revoke", "user"));
  print(fmt::format("{} is no longer paired.\n", text_at(revoked, "user")));
  co_return Outcome();
}

}  // namespace

void add_pairing_verbs(Verbs& verbs) {
  verbs.push_back({.name = "pairing", .summary = "Decide who may send direct messages"});
  verbs.push_back({.name = "pairing list",
                   .summary = "List waiting requests and paired users",
                   .options = {{"platform", platform_names() + ", which may be left out", Takes::text}, json_option()},
                   .run = list_pairings});
  verbs.push_back({.name = "pairing approve",
                   .summary = "Let the person who was given this code send direct messages",
                   .options = {{"code", "The code, optionally after " + platform_names(), Takes::words, true},
                               {"--owner", "Where no owner is set, make them the owner without asking"}},
                   .run = approve_request});
  verbs.push_back({.name = "pairing revoke",
                   .summary = "Take an approval back",
                   .options = {{"user", "The user's id, optionally after " + platform_names(), Takes::words, true}},
                   .run = revoke_approval});
}

}  // namespace crewd::cli
