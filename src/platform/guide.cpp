#include "crewd/platform/guide.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/files.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/dotenv.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/terminal/output.hpp"
#include "crewd/terminal/prompt.hpp"

namespace crewd::platform {
namespace {

constexpr std::string_view only_token_flag = "--token";

std::size_t token_flags_given(const config::Platform& platform, const terminal::Call& call) {
  return static_cast<std::size_t>(std::ranges::count_if(
      platform.tokens, [&](const config::Token& token) { return call.has(flag_for(platform, token, call)); }));
}

bool asks_questions(const config::Platform& platform, const terminal::Call& call) {
  return terminal::is_interactive() && token_flags_given(platform, call) < platform.tokens.size();
}

/// In .env, which keeps the token out of the config.
std::string variable_for(const config::Platform& platform, const config::Token& token) {
  if (!token.variable.empty()) return std::string(token.variable);
  return upper(fmt::format("{}_{}", platform.name, replace_all(token.flag.substr(2), "-", "_")));
}

class Guide {
 public:
  /// `config` has the platform's default account, whose tokens need not be set.
  Guide(const Adapter& platform, const terminal::Call& call, const config::Snapshot& config)
      : platform_(platform),
        call_(call),
        config_(config),
        asks_(asks_questions(platform, call)),
        credentials_(config.find_account(platform.account_id("default"))->credentials),
        http_(client_for_checks(config, credentials_)) {}

  /// False when the user would rather do it later.
  Task<Result<bool>> collect() {
    // What names the app comes first, as it does on the platforms' own pages.
    std::vector<config::Token> tokens;
    for (const config::Token& token : platform_.tokens)
      tokens.insert(token.exclusive ? tokens.begin() : tokens.end(), token);
    for (const config::Token& token : tokens) {
      const Result<bool> given = co_await take_token(token, &token == &tokens.back());
      if (!given || !*given) co_return given;
    }
    CREWD_CO_TRY(const auto& notes, co_await probe_->prepare());
    for (const std::string& note : notes) terminal::print(note + "\n");
    CREWD_CO_TRY(co_await (call_.has("--bind") ? take_bound_channels() : find_desks()));
    // Where one can write to the bot without a channel, that is enough to begin with.
    if (channels_.empty() && !platform_.can.quotes) {
      co_return fail("no agent has a channel. Create one such as #hq, or name one with --bind AGENT=CHANNEL.");
    }
    CREWD_CO_TRY(take_owner());
    co_return true;
  }

  Result<> write(config::Draft& draft) const {
    for (std::size_t index = 0; index < channels_.size(); ++index) {
      CREWD_TRY(draft.prepend({"bindings"}, binding_for(agents_[index], platform_, "default", channels_[index].id)));
    }
    const std::string key(platform_.name);
    Json section = platform_.section(channels_, owner_);
    // OpenClaw has no such key for a whole platform, and would refuse the file.
    if (section.erase("autoThread") > 0) {
      CREWD_TRY(draft.set(config::in_settings({"channels", key, "autoThread"}), true));
    }
    CREWD_TRY(draft.merge({"channels", key}, section));
    CREWD_TRY(draft.check());

    config::Environment tokens;
    for (const config::Token& token : platform_.tokens) {
      const std::string name = variable_for(platform_, token);
      const std::string& value = tokens[name] = credentials_.token(token);
      if (const auto set = call_.environment.find(name); set != call_.environment.end() && set->second != value) {
        terminal::print_aside(fmt::format("warning: unset {} in this shell, or it is used instead.\n", name));
      }
    }
    CREWD_TRY(config::store_variables(config_.paths, tokens));
    return draft.save();
  }

 private:
  Task<Result<>> try_token(const config::Token& token, std::string value, bool is_last) {
    remember_secret(value);
    const bool is_one_word =
        lower(value).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.:") == std::string::npos;
    if (!value.starts_with(token.prefix) || !is_one_word) {
      co_return fail("it must be one word{}{}", token.prefix.empty() ? "" : " that starts with ", token.prefix);
    }
    credentials_.tokens[std::string(token.key)] = std::move(value);
    probe_ = platform_.probe(*http_, credentials_);
    CREWD_CO_TRY(co_await probe_->check(token));
    if (!is_last) co_return Result<>();
    CREWD_CO_TRY(const auto& bot, co_await probe_->verify());
    bot_name_ = bot.name;
    terminal::print_field("Bot", fmt::format("@{}{}{}", bot.name, bot.workspace.empty() ? "" : " in ", bot.workspace),
                          terminal::Style::good);
    co_return Result<>();
  }

  Task<Result<bool>> take_token(const config::Token& token, bool is_last) {
    const std::string question = fmt::format("{} (hidden): ", token.question.empty() ? token.key : token.question);
    for (;;) {
      const std::string_view flag = flag_for(platform_, token, call_);
      const bool by_flag = call_.has(flag);
      const std::string value =
          by_flag ? call_.text(flag) : terminal::ask_user(question, terminal::Echo::off).value_or("");
      if (value.empty() && !by_flag) co_return false;
      const Result<> tried = co_await try_token(token, std::string(trim(value)), is_last);
      if (tried) co_return true;
      if (by_flag) co_return fail("{} does not work: {}", flag, tried.error().message);
      terminal::print(fmt::format("That token does not work: {}\n", tried.error().message), terminal::Style::bad);
    }
  }

  Result<> bind(const std::string& agent, const Result<ChannelFacts>& channel) {
    if (!channel) return std::unexpected(channel.error());
    if (const auto taken = std::ranges::find(channels_, channel->id, &ChannelFacts::id); taken != channels_.end()) {
      return fail("#{} goes to {} already.", channel->name, *(agents_.begin() + (taken - channels_.begin())));
    }
    channels_.push_back(*channel);
    agents_.push_back(agent);
    terminal::print_field(agent, channel->is_member ? "#" + channel->name
                                                    : fmt::format("#{}: /invite @{} there", channel->name, bot_name_));
    return {};
  }

  Task<Result<>> take_bound_channels() {
    for (const std::string& pair : call_.words("--bind")) {
      const auto parts = split(pair, '=');
      if (parts.size() != 2 || config_.find_agent(lower(parts[0])) == nullptr) {
        co_return fail("--bind takes AGENT=CHANNEL, with an agent from `crewd agents list`, and not \"{}\".", pair);
      }
      CREWD_CO_TRY(bind(lower(parts[0]), co_await probe_->channel(std::string(parts[1]))));
    }
    co_return Result<>();
  }

  /// Each agent gets the channel that is named as its desk is.
  Task<Result<>> find_desks() {
    const std::string within = call_.has("--in") || !asks_ ? call_.text("--in") : ask_for_place();
    std::vector<std::string> unplaced;
    for (const config::Agent& agent : config_.agents) {
      Result<ChannelFacts> desk = co_await probe_->channel("#" + agent.desk);
      if (!desk && !within.empty()) {
        desk = co_await probe_->make_channel(agent.desk, within);
        if (!desk) co_return fail("#{} cannot be made in {}: {}", agent.desk, within, desk.error().message);
      }
      if (!bind(agent.id, desk)) unplaced.push_back(agent.id);
    }
    for (const std::string& agent : unplaced) co_await place_by_hand(agent);
    co_return Result<>();
  }

  [[nodiscard]] std::string ask_for_place() const {
    std::vector<std::string> desks;
    for (const config::Agent& agent : config_.agents) desks.push_back("#" + agent.desk);
    if (platform_.layout.inner.empty()) {
      std::ignore = terminal::ask_user(fmt::format(
          "\nCreate those that you want of {}, and invite @{} to each.\nThen press Enter: ", join(desks, " "),
          bot_name_));
      return {};
    }
    const std::string question =
        fmt::format("\nAdd @{} to a {}. To have {} made there, give its id (Enter for none): ", bot_name_,
                    platform_.layout.lists_teams ? "server" : "group", join(desks, " "));
    return std::string(trim(terminal::ask_user(question).value_or("")));
  }

  Task<> place_by_hand(std::string agent) {
    while (asks_) {
      const std::string written =
          terminal::ask_user(fmt::format("Channel for {} (Enter for none): ", agent)).value_or("");
      if (written.empty()) break;
      probe_ = platform_.probe(*http_, credentials_);  // The channel may have been made just now.
      const Result<> bound = bind(agent, co_await probe_->channel(written));
      if (bound) co_return;
      terminal::print(bound.error().message + "\n", terminal::Style::bad);
    }
    terminal::print_field(agent, "no channel", terminal::Style::faint);
  }

  Result<> take_owner() {
    const bool asks = asks_ && !call_.has("--owner");
    const std::string question = fmt::format(
        "\nYour member id, such as {}, for commands and approvals (Enter to pair later): ", platform_.example_user);
    for (;;) {
      const std::string written = asks ? terminal::ask_user(question).value_or("") : call_.text("--owner");
      owner_ = platform_.user(written).id;
      if (written.empty() || !owner_.empty()) return {};
      if (!asks) return fail("--owner takes a member id, such as {}.", platform_.example_user);
      terminal::print(fmt::format("A member id looks like {}.\n", platform_.example_user), terminal::Style::bad);
    }
  }

  const Adapter& platform_;
  const terminal::Call& call_;
  const config::Snapshot& config_;
  bool asks_;
  config::Credentials credentials_;
  std::unique_ptr<net::Client> http_;
  std::unique_ptr<Probe> probe_;
  std::string bot_name_;
  std::string owner_;
  std::vector<ChannelFacts> channels_;
  std::vector<std::string> agents_;  ///< One for each channel.
};

/// Has the draft name the tokens' variables.
Result<std::shared_ptr<const config::Snapshot>> with_account(const Adapter& platform, config::Draft& draft) {
  config::Tokens variables;
  for (const config::Token& token : platform.tokens) {
    variables.emplace(token.key, fmt::format("${{{}}}", variable_for(platform, token)));
  }
  CREWD_TRY(draft_tokens(draft, platform, "default", variables));
  CREWD_TRY(const auto& checked, draft.check());
  return checked.snapshot;
}

}  // namespace

bool is_set_up(const Adapter& platform, const config::Draft& draft) {
  const Json section = draft.written({"channels", std::string(platform.name)});
  if (!section.is_object() || section.empty()) return !section.is_null();
  for (const auto& [key, value] : section.items()) {
    if (key != "domain" && !text_at(section, key).contains("://")) return true;
  }
  return false;
}

std::vector<Option> token_options() {
  std::vector<Option> options;
  for (const config::Platform* platform : config::platforms()) {
    for (const config::Token& token : platform->tokens) {
      const std::string use = fmt::format("{}'s {}", platform->title, token.key);
      const auto known = std::ranges::find(options, token.flag, &Option::name);
      if (known == options.end()) {
        options.push_back({std::string(token.flag), use, Takes::text});
      } else {
        known->help += ", or " + use;
      }
    }
  }
  if (std::ranges::find(options, only_token_flag, &Option::name) == options.end()) {
    options.push_back({std::string(only_token_flag), "The token of a platform that has only one", Takes::text});
  }
  return options;
}

std::string_view flag_for(const config::Platform& platform, const config::Token& token, const terminal::Call& call) {
  return platform.tokens.size() == 1 && call.has(only_token_flag) ? only_token_flag : token.flag;
}

std::vector<Option> guide_options() {
  std::vector<Option> options = token_options();
  options.insert(
      options.end(),
      {{"--name", "The bot's name (default Crew)", Takes::text},
       {"--bind", "AGENT=CHANNEL pairs; without it, the channels named hq, cto, build and so on", Takes::words},
       {"--in", "The id of a server or a group in which to make those channels or topics", Takes::text},
       {"--owner", "Your user id on the platform", Takes::text},
       {fmt::format("--no-{}", config::platforms().front()->name), "Ask nothing, and leave chat platforms for later"}});
  return options;
}

bool wants_guide(const terminal::Call& call) {
  if (call.has(fmt::format("--no-{}", config::platforms().front()->name))) return false;
  return terminal::is_interactive() || call.has("--channel") || call.has("--bind") || call.has("--owner") ||
         std::ranges::any_of(token_options(), [&](const Option& option) { return call.has(option.name); });
}

Task<terminal::Outcome> guide(const Adapter& platform, const terminal::Call& call, config::Draft draft,
                              std::function<Task<terminal::Outcome>()> run_here) {
  const std::size_t given = token_flags_given(platform, call);
  if (!terminal::is_interactive() && given < platform.tokens.size()) {
    std::vector<std::string> flags;
    for (const config::Token& token : platform.tokens) flags.emplace_back(token.flag);
    std::ranges::sort(flags);
    co_return terminal::exit_with(
        terminal::Exit::Code::usage,
        fmt::format("without a terminal, give {}{} for {}, or name another platform with --channel.",
                    flags.size() == 2 ? "both " : "", join(flags, " and "), platform.title));
  }
  if (is_set_up(platform, draft)) {
    if (given > 0) co_return fail("{} is set up already. `crewd channels add` changes its tokens.", platform.title);
    terminal::print(
        fmt::format("{} is set up already, so nothing was changed. `crewd doctor` checks it.\n", platform.title));
    co_return terminal::Outcome();
  }
  CREWD_CO_TRY(const auto& config, with_account(platform, draft));
  if (given == 0) {
    CREWD_CO_TRY(const auto& steps, platform.instructions(call.has("--name") ? call.text("--name") : "Crew"));
    if (!call.has("--channel")) {
      terminal::print(fmt::format("This sets up {}. `crewd init --channel NAME` chooses {}.\n", platform.title,
                                  config::any_platform(&config::PlatformFacts::name)));
    }
    terminal::print(fmt::format("{}\n\n", trim(steps)));
  }
  Guide steps(platform, call, *config);
  const Result<bool> collected = co_await steps.collect();
  if (!collected) {
    co_return fail("{}\n{} was not set up; run `crewd init` again.", collected.error().message, platform.title);
  }
  if (!*collected) {
    terminal::print(
        fmt::format("`crewd chat` talks to the crew now, and `crewd init` again brings it to {}.\n", platform.title));
    co_return terminal::Outcome();
  }
  CREWD_CO_TRY(steps.write(draft));
  terminal::print_field("Tokens", (call.paths.state / ".env").string());
  terminal::print("\n`crewd gateway` runs the crew here, and `crewd gateway install` as a service.\n");
  if (!asks_questions(platform, call) ||
      lower(terminal::ask_user("Run it here now? [Y/n] ").value_or("n")).starts_with('n')) {
    co_return terminal::Outcome();
  }
  log::set_level(config->log_level);
  co_return co_await run_here();
}

}  // namespace crewd::platform
