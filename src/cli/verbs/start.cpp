// crewd start and crewd init
#include "crewd/base/text.hpp"
#include "crewd/board/prompts.hpp"
#include "crewd/config/vendors.hpp"
#include "crewd/platform/guide.hpp"
#include "crewd/setup/common.hpp"
#include "crewd/setup/starter.hpp"

#include "../chat/chat.hpp"
#include "../console_link.hpp"
#include "../platforms.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Task<Outcome> create_crew(const Call& call) {
  const auto http = net::make_client([](const std::string&) { return std::string(); });
  const config::Environment environment = config::with_dotenv_files(call.environment, call.paths);
  const setup::ModelChoice model = co_await setup::choose_model(environment, *http);
  if (call.has("--board")) {
    CREWD_CO_TRY(setup::install_board_team(call.paths));
  }
  CREWD_CO_TRY(const auto& agents,
               setup::install_starter_crew(
                   call.paths, model, call.has("--board") ? setup::board_team() : std::vector<setup::StarterMember>()));
  print_field("Config", call.paths.config.string());
  print_field("Crew", fmt::format("{}, in {}/workspace-*", join(agents, ", "), call.paths.state.string()));
  print_field("Model", fmt::format("{}, because {}.", model.ref, model.why));
  print("\n");
  co_return Outcome();
}

Outcome prepare_board(const Call& call) {
  CREWD_TRY(const auto& config, read_config(call));
  const config::Board& settings = *config->board;
  CREWD_TRY(board::install_prompts(settings.root));
  print_field("Prompts", (settings.root / "prompts").string());
  if (settings.members.empty()) {
    print(fmt::format("\nTo give your own agents board roles, add this to {}, with their ids:\n\n{}",
                      call.paths.settings().string(), setup::board_settings()));
  }
  print("\n`crewd board add NAME` gives the planner a task.\n");
  return {};
}

Task<Outcome> initialise(const Call& call) {
  CREWD_CO_TRY(const auto& chosen, chosen_platform(call));
  const bool is_new = !terminal::has_config(call.paths);
  Outcome done;
  if (is_new) done = co_await create_crew(call);
  if (done && call.has("--board")) done = prepare_board(call);
  if (!done) co_return done;
  if (platform::wants_guide(call)) {
    CREWD_CO_TRY(auto&& draft, setup::open_draft(call));
    co_return co_await platform::guide(platform::adapter_of(chosen), call, std::move(draft),
                                       [&] { return app::run_gateway(call, {}); });
  }
  if (is_new) {
    print(fmt::format("`crewd chat` talks to the crew now, and `crewd init` on a terminal brings it to {}.\n",
                      config::any_platform()));
  } else if (!call.has("--board")) {
    print(fmt::format("{} exists already, so nothing was changed. `crewd doctor` says what it still needs.\n",
                      call.paths.config.string()));
  }
  co_return done;
}

Task<Outcome> start_crew(const Call& call) {
  if (terminal::has_config(call.paths)) {
    Daemon daemon(call.paths);
    co_return co_await app::run_gateway(call, {}, [&] { return offer_console(daemon); });
  }
  CREWD_CO_TRY(co_await create_crew(call));
  if (terminal::is_interactive()) {
    co_return co_await chat_interactively(call, {}, app::Scale::full);
  }
  const std::string greeting = "Hello. What can this crew do for me?";
  print(fmt::format("> {}\n\n", greeting));
  const Outcome answered = co_await chat_once(call, {}, greeting);
  if (answered) print_aside("\nRun `crewd start` again to keep the gateway running, with a link to its console.\n");
  co_return answered;
}

}  // namespace

void add_start_verbs(Verbs& verbs) {
  verbs.push_back({.name = "start",
                   .summary = "Run the gateway; the first time, create a crew and open the chat",
                   .run = start_crew});
  std::vector<Option> options = platform::guide_options();
  options.insert(options.begin(), platform_option());
  options.push_back({"--board", "Add a team for the task board, and its prompts"});
  verbs.push_back({.name = "init",
                   .summary = "Create a starter crew, and on a terminal bring it to " + config::any_platform(),
                   .options = std::move(options),
                   .run = initialise});
}

}  // namespace crewd::cli
