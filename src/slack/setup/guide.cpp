// The part of `crewd init` that brings a crew to Slack.
#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "crewd/base/files.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/terminal/output.hpp"
#include "crewd/terminal/prompt.hpp"

#include "../references.hpp"
#include "manifest.hpp"
#include "probe.hpp"
#include "setup.hpp"

namespace crewd::slack {
namespace {

struct TokenQuestion : config::Token {
  const char* question;
};

constexpr TokenQuestion app_token_question{
    app_token,
    "Under Basic Information, generate an app-level token with the scope connections:write.\nApp token (hidden): "};
constexpr TokenQuestion bot_token_question{
    bot_token, "Under Install App, install the app and copy its bot token.\nBot token (hidden): "};

bool has_token_flag(const terminal::Call& call) { return call.has("--app-token") || call.has("--bot-token"); }

bool asks_questions(const terminal::Call& call) {
  return terminal::is_interactive() && !(call.has("--app-token") && call.has("--bot-token"));
}

/// Sets variables in a .env file, and keeps its other lines.
Result<> store_variables(const fs::path& file, const config::Environment& variables) {
  constexpr std::size_t largest_dotenv = std::size_t{2} << 20;
  std::error_code absent;
  const fs::path real = fs::canonical(file, absent);
  const Result<std::string> bytes = absent ? std::string() : crewd::read_file(real, largest_dotenv);
  const Result<std::string> old = bytes ? as_text(*bytes) : bytes;
  if (!old) return fail("{}: {}", file.string(), old.error().message);
  std::string text;
  for (const std::string_view line : lines(*old)) {
    if (!variables.contains(trim(line.substr(0, line.find('='))))) text.append(line).push_back('\n');
  }
  for (const auto& [name, value] : variables) text += fmt::format("{}={}\n", name, value);
  return write_file(absent ? file : real, text);
}

class SlackGuide {
 public:
  /// `config` has a default account, whose tokens need not be set.
  SlackGuide(const terminal::Call& call, const config::Snapshot& config)
      : call_(call), config_(config), http_(platform::client_for_checks(config)) {
    credentials_.api_url = config.find_account("default")->credentials.api_url;
  }

  /// False when the user would rather do it later.
  Task<Result<bool>> collect() {
    for (const TokenQuestion* token : {&app_token_question, &bot_token_question}) {
      const Result<bool> given = co_await take_token(*token);
      if (!given || !*given) co_return given;
    }
    const Result<> found = co_await (call_.has("--bind") ? take_bound_channels() : find_desks());
    if (!found) co_return std::unexpected(found.error());
    if (agents_by_channel_.empty()) {
      co_return fail("no agent has a channel. Create one such as #hq, or name one with --bind AGENT=CHANNEL.");
    }
    CREWD_CO_TRY(take_owner());
    co_return true;
  }

  Result<> write(config::Draft& draft) const {
    Json slack{{"replyToMode", "all"}, {"groupPolicy", "allowlist"}};
    if (!owner_.empty()) slack["allowFrom"] = Json::array({owner_});
    Result<> done;
    for (const auto& [channel, agent] : agents_by_channel_) {
      slack["channels"][channel]["requireMention"] = false;
      if (done) done = draft.prepend({"bindings"}, platform::binding_for(agent, adapter(), "default", channel));
    }
    if (done) done = draft.merge({"channels", "slack"}, slack);
    if (!done) return done;
    CREWD_TRY(draft.check());

    config::Environment tokens;
    for (const TokenQuestion& token : {app_token_question, bot_token_question}) {
      const std::string& value = tokens[std::string(token.variable)] = credentials_.token(token);
      if (const auto set = call_.environment.find(token.variable);
          set != call_.environment.end() && set->second != value)
        terminal::print_aside(fmt::format("warning: unset {} in this shell, or it is used instead.\n", token.variable));
    }
    done = store_variables(config_.paths.state / ".env", tokens);
    return done ? draft.save() : done;
  }

 private:
  Task<Result<>> try_token(const TokenQuestion& token, std::string value) {
    remember_secret(value);
    const bool is_one_word =
        lower(value).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == std::string::npos;
    if (!value.starts_with(token.prefix) || !is_one_word)
      co_return fail("it must be one word that starts with {}", token.prefix);
    credentials_.tokens[std::string(token.key)] = std::move(value);
    probe_.emplace(*http_, credentials_);
    if (&token == &app_token_question) co_return co_await probe_->app();
    CREWD_CO_TRY(const auto& bot, co_await probe_->bot());
    for (const MissingScope& missing : bot.missing_scopes) {
      if (missing.required) co_return fail("the app lacks the scope {}. Add it, and reinstall the app", missing.scope);
    }
    bot_name_ = bot.name;
    terminal::print_field("Bot", fmt::format("@{} in {}", bot.name, bot.workspace), terminal::Style::good);
    co_return Result<>();
  }

  Task<Result<bool>> take_token(const TokenQuestion& token) {
    for (;;) {
      const bool by_flag = call_.has(token.flag);
      const std::string value =
          by_flag ? call_.text(token.flag) : terminal::ask_user(token.question, terminal::Echo::off).value_or("");
      if (value.empty() && !by_flag) co_return false;
      const Result<> tried = co_await try_token(token, std::string(trim(value)));
      if (tried) co_return true;
      if (by_flag) co_return fail("{} does not work: {}", token.flag, tried.error().message);
      terminal::print(fmt::format("That token does not work: {}\n", tried.error().message), terminal::Style::bad);
    }
  }

  Task<Result<>> bind(std::string agent, std::string written) {
    CREWD_CO_TRY(const auto& channel, co_await probe_->channel(std::move(written)));
    const auto [holder, is_free] = agents_by_channel_.emplace(channel.id, agent);
    if (!is_free) co_return fail("#{} goes to {} already.", channel.name, holder->second);
    terminal::print_field(agent, channel.is_member
                                     ? "#" + channel.name
                                     : fmt::format("#{}: type /invite @{} there", channel.name, bot_name_));
    co_return Result<>();
  }

  Task<Result<>> take_bound_channels() {
    for (const std::string& pair : call_.words("--bind")) {
      const auto parts = split(pair, '=');
      if (parts.size() != 2 || config_.find_agent(lower(parts[0])) == nullptr) {
        co_return fail("--bind takes AGENT=CHANNEL, with an agent from `crewd agents list`, and not \"{}\".", pair);
      }
      if (Result<> bound = co_await bind(lower(parts[0]), std::string(parts[1])); !bound) co_return bound;
    }
    co_return Result<>();
  }

  /// Each agent gets the channel that is named as its desk is.
  Task<Result<>> find_desks() {
    if (asks_questions(call_)) {
      std::vector<std::string> desks;
      for (const config::Agent& agent : config_.agents) desks.push_back("#" + agent.desk);
      std::ignore = terminal::ask_user(fmt::format(
          "\nCreate those that you want of {}, and /invite @{} to each.\nThen press Enter: ", join(desks, " "),
          bot_name_));
    }
    std::vector<std::string> unplaced;
    for (const config::Agent& agent : config_.agents) {
      if (!co_await bind(agent.id, "#" + agent.desk)) unplaced.push_back(agent.id);
    }
    for (const std::string& agent : unplaced) co_await place_by_hand(agent);
    co_return Result<>();
  }

  Task<> place_by_hand(std::string agent) {
    while (asks_questions(call_)) {
      const std::string written =
          terminal::ask_user(fmt::format("Channel for {} (Enter for none): ", agent)).value_or("");
      if (written.empty()) break;
      probe_.emplace(*http_, credentials_);  // The channel may have been made just now.
      const Result<> bound = co_await bind(agent, written);
      if (bound) co_return;
      terminal::print(bound.error().message + "\n", terminal::Style::bad);
    }
    terminal::print_field(agent, "no channel", terminal::Style::faint);
  }

  Result<> take_owner() {
    for (;;) {
      const bool asks = asks_questions(call_) && !call_.has("--owner");
      const std::string written =
          asks ? terminal::ask_user(
                     "\nYour member id, for commands and approvals (Profile > Copy member ID; Enter for none): ")
                     .value_or("")
               : call_.text("--owner");
      owner_ = user_reference(written).id;
      if (written.empty() || !owner_.empty()) return {};
      if (!asks) return fail("--owner takes a member id, such as U0123456789.");
      terminal::print("A member id looks like U0123456789.\n", terminal::Style::bad);
    }
  }

  const terminal::Call& call_;
  const config::Snapshot& config_;
  std::unique_ptr<net::Client> http_;
  config::Credentials credentials_;
  std::optional<Probe> probe_;
  std::string bot_name_;
  std::string owner_;
  std::map<std::string, std::string> agents_by_channel_;
};

Result<> offer_manifest(const terminal::Call& call) {
  CREWD_TRY(const auto& manifest, slack::manifest(call.has("--name") ? call.text("--name") : "Crew"));
  terminal::print(fmt::format("Create the Slack app with this link, or press Enter to leave Slack for later:\n\n{}\n\n",
                              manifest.create_link));
  return {};
}

}  // namespace

std::vector<Option> guide_options() {
  return {{"--name", "The bot's name in the manifest (default Crew)", Takes::text},
          {"--app-token", "The Slack app's xapp- token", Takes::text},
          {"--bot-token", "Its xoxb- token", Takes::text},
          {"--bind", "AGENT=CHANNEL pairs; without it, the channels named hq, cto, build and so on", Takes::words},
          {"--owner", "Your Slack member id", Takes::text},
          {"--no-slack", "Ask nothing, and leave Slack for later"}};
}

bool wants_guide(const terminal::Call& call) {
  return !call.has("--no-slack") &&
         (terminal::is_interactive() || has_token_flag(call) || call.has("--bind") || call.has("--owner"));
}

Task<terminal::Outcome> guide(const terminal::Call& call, config::Draft draft,
                              std::function<Task<terminal::Outcome>()> run_here) {
  if (!terminal::is_interactive() && !(call.has("--app-token") && call.has("--bot-token"))) {
    co_return terminal::exit_with(terminal::Exit::Code::usage,
                                  "without a terminal, give both --app-token and --bot-token.");
  }
  if (!draft.written({"channels", "slack"}).is_null()) {
    if (has_token_flag(call)) co_return fail("Slack is set up already. `crewd channels add` changes its tokens.");
    terminal::print("Slack is set up already, so nothing was changed. `crewd doctor` checks it.\n");
    co_return terminal::Outcome();
  }
  config::Tokens variables;
  for (const config::Token& token : adapter().tokens)
    variables.emplace(token.key, fmt::format("${{{}}}", token.variable));
  Result<> ready = platform::draft_tokens(draft, adapter(), "default", variables);
  if (ready && !has_token_flag(call)) ready = offer_manifest(call);
  CREWD_CO_TRY(const auto& checked, ready ? draft.check() : std::unexpected(ready.error()));

  SlackGuide steps(call, *checked.snapshot);
  const Result<bool> collected = co_await steps.collect();
  if (!collected) co_return fail("{}\nSlack was not set up; run `crewd init` again.", collected.error().message);
  if (!*collected) {
    terminal::print("`crewd chat` talks to the crew now, and `crewd init` again brings it to Slack.\n");
    co_return terminal::Outcome();
  }
  CREWD_CO_TRY(steps.write(draft));
  terminal::print_field("Tokens", (call.paths.state / ".env").string());
  terminal::print("\n`crewd gateway` runs the crew here, and `crewd gateway install` as a service.\n");
  if (!asks_questions(call) || lower(terminal::ask_user("Run it here now? [Y/n] ").value_or("n")).starts_with('n'))
    co_return terminal::Outcome();
  log::set_level(checked.snapshot->log_level);
  co_return co_await run_here();
}

}  // namespace crewd::slack
