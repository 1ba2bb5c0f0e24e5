// crewd config set and unset, crewd channels add, crewd accounts add
#include "crewd/base/text.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/platform/guide.hpp"
#include "crewd/setup/common.hpp"
#include "crewd/setup/roster.hpp"
#include "crewd/setup/settings.hpp"

#include "../daemon.hpp"
#include "../platforms.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Outcome edit_config(const Call& call, const std::function<Result<>(config::Draft&)>& edit) {
  CREWD_TRY(auto&& draft, setup::open_draft(call));
  CREWD_TRY(edit(draft));
  return setup::finish_draft(call, draft);
}

Outcome set_setting(const Call& call) {
  const std::string text = call.text("value");
  const Result<Json> value = call.has("--string") ? Result<Json>(std::in_place, text) : config::parse_value(text);
  if (!value) return exit_with(Exit::Code::usage, value.error().message);
  const std::string path = call.text("path") + (call.has("--append") ? "[]" : "");
  return edit_config(call, [&](config::Draft& draft) -> Result<> {
    const Result<> drafted = setup::draft_setting(draft, {path, *value, call.has("--force")});
    return drafted ? drafted : fail("{} Nothing was changed.", drafted.error().message);
  });
}

Outcome unset_setting(const Call& call) {
  return edit_config(call, [&](config::Draft& draft) { return setup::draft_removal(draft, call.text("path")); });
}

/// Every platform's, each flag once.
std::vector<Option> with_token_options(std::vector<Option> options) {
  for (Option& option : platform::token_options()) {
    option.help += ", or '${VARIABLE}'";
    options.push_back(std::move(option));
  }
  return options;
}

Result<config::Tokens, Exit> given_tokens(const Call& call, const config::Platform& platform) {
  config::Tokens tokens;
  for (const config::Token& token : platform.tokens) {
    const std::string_view flag = platform::flag_for(platform, token, call);
    if (!call.has(flag)) return exit_with(Exit::Code::usage, fmt::format("{} is required", flag));
    tokens.emplace(token.key, trim(call.text(flag)));
  }
  return tokens;
}

Outcome add_tokens(const Call& call) {
  const auto chosen = chosen_platform(call);
  CREWD_TRY(const auto& tokens, chosen ? given_tokens(call, **chosen) : std::unexpected(chosen.error()));
  const std::string account = call.has("--account") ? lower(trim(call.text("--account"))) : "default";
  const Outcome added =
      edit_config(call, [&](config::Draft& draft) { return platform::draft_tokens(draft, **chosen, account, tokens); });
  if (added && !call.has("--dry-run")) print("`crewd doctor` tries the tokens and the channels.\n");
  return added;
}

Task<Outcome> add_account(const Call& call) {
  CREWD_CO_TRY(const auto& config, read_config(call));
  CREWD_CO_TRY(auto&& draft, setup::open_draft(call));
  const config::Platform* chosen = call.has("--platform") ? config::find_platform(call.text("--platform"))
                                                          : &config::platform_of(config->default_account);
  if (chosen == nullptr) co_return exit_with(Exit::Code::usage, "--platform takes " + platform_names());
  CREWD_CO_TRY(const auto& tokens, given_tokens(call, *chosen));
  platform::NewAccount account{
      .id = call.text("id"), .agent = call.text("--agent"), .tokens = tokens, .platform = chosen};
  for (const std::string& list : call.words("--channel")) {
    for (const std::string_view channel : split(list, ',')) account.channels.emplace_back(trim(channel));
  }
  const auto http = platform::client_for_checks(*config);
  const bool verifies = !call.has("--dry-run") && !call.has("--no-verify");
  CREWD_CO_TRY(const auto& newcomer, co_await setup::draft_missing_agent(draft, *config, account, *http));
  const auto notes = co_await platform::draft_account(draft, account, *http, verifies);
  if (!notes) co_return fail("{}\nNothing was changed.", notes.error().message);
  if (call.has("--dry-run")) {
    setup::print_diff(draft);
  } else {
    if (newcomer) {
      CREWD_CO_TRY(setup::make_workspace(draft, *newcomer));
      print(fmt::format("The crew had no {}, so it gets the starter crew's.\n", newcomer->id));
    }
    Daemon daemon(call.paths);
    platform::StatusSource status;
    if (verifies && config->hot_reload) status = [&] { return daemon.find(); };
    CREWD_CO_TRY(const auto& report, co_await platform::install_account(draft, account, status));
    print(report);
  }
  for (const std::string& note : *notes) print_aside(note + "\n");
  co_return Outcome();
}

}  // namespace

void add_edit_verbs(Verbs& verbs) {
  const Option path{"path", "Such as messages.queue.mode, or bindings[0].agentId", Takes::text, true};
  verbs.push_back({.name = "config set",
                   .summary = "Change a setting, keeping the file's comments and layout",
                   .options = {path,
                               {"value", "JSON5, or else plain text", Takes::text, true},
                               {"--string", "Take the value as text, even if it reads as JSON5"},
                               {"--append", "Add it to the list, as a path that ends in [] does"},
                               {"--force", "Make a new entry, even if its name is close to another's"},
                               setup::dry_run_option()},
                   .run = set_setting});
  verbs.push_back({.name = "config unset",
                   .summary = "Remove a setting",
                   .options = {path, setup::dry_run_option()},
                   .run = unset_setting});
  verbs.push_back({.name = "channels add",
                   .summary = "Put a bot's tokens in the config",
                   .options = with_token_options({platform_option(),
                                                  {"--account", "The account's id (default: default)", Takes::text},
                                                  setup::dry_run_option()}),
                   .run = add_tokens});
  verbs.push_back({.name = "accounts", .summary = "Bots beside the first"});
  verbs.push_back({.name = "accounts add",
                   .summary = "Add another bot, verify it, and roll back if that fails",
                   .options = with_token_options(
                       {{"id", "The new account's id, such as orchestrator", Takes::text, true},
                        {"--agent", "The agent that answers for it (default: the same id)", Takes::text},
                        {"--channel", "Its channels, by id or name", Takes::words, true},
                        {"--platform", platform_names() + " (default: the first that is set up)", Takes::text},
                        {"--no-verify", "Do not try the tokens or wait for the gateway"},
                        setup::dry_run_option()}),
                   .run = add_account});
}

}  // namespace crewd::cli
