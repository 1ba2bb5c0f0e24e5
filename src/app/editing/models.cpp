// From the scripted rehearsal to a real model: chosen as `crewd start` chooses, and tried before anything is saved.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/dotenv.hpp"
#include "crewd/config/vendors.hpp"
#include "crewd/setup/doctor.hpp"
#include "crewd/setup/model_choice.hpp"

#include "editor.hpp"

namespace crewd::app {
namespace {

std::string key_variable_of(std::string_view model) { return config::key_variable(model.substr(0, model.find('/'))); }

Result<Json> starters_json(const net::ServerRequest& /*request*/) {
  Json all = Json::array();
  for (const char* model : setup::usual_models())
    all.push_back({{"model", model}, {"variable", key_variable_of(model)}});
  return all;
}

Result<config::Environment> variables_for(std::string_view model, std::string_view key) {
  if (key.empty()) return {};
  const std::string variable = key_variable_of(model);
  if (variable.empty())
    return fail(R"("{}" is not of a provider that takes a key. Write it as provider/model.)", model);
  if (config::process_environment().contains(variable))
    return fail("The gateway was started with {} set, and that comes first. Leave the key empty to use it.", variable);
  return config::Environment{{variable, std::string(key)}};
}

Task<Result<setup::ModelChoice>> find_a_model(Core& core) {
  const config::Paths paths = core.config.get()->paths;
  const auto environment =
      co_await offload([&] { return config::with_dotenv_files(config::process_environment(), paths); });
  setup::ModelChoice choice = co_await setup::choose_model(environment, *core.http);
  if (choice.ref.starts_with("rehearsal/")) co_return fail("Only the demo was found, because {}.", choice.why);
  co_return choice;
}

Result<config::Draft::Checked> draft_usual_model(config::Draft& draft, const setup::ModelChoice& choice) {
  if (!choice.ollama_url.empty() && draft.written({"models", "providers", "ollama"}).is_null()) {
    const std::string id = choice.ref.substr(choice.ref.find('/') + 1);
    const Json models = Json::array({Json{{"id", id}, {"name", id}}});
    CREWD_TRY(draft.set({"models", "providers", "ollama"},
                        {{"baseUrl", choice.ollama_url}, {"api", "ollama"}, {"models", models}}));
  }
  config::KeyPath path{"agents", "defaults", "model"};
  if (!draft.written(path).is_string()) path.emplace_back("primary");
  CREWD_TRY(draft.set(path, choice.ref));
  return draft.check();
}

/// What there is to know of a model that answers.
Task<Result<std::vector<std::string>>> try_out(config::Snapshot config, std::string model, net::Client& http) {
  const auto user =
      std::ranges::find(config.agents, model, [](const auto& agent) { return agent.models.front().ref(); });
  if (user == config.agents.end()) co_return fail("No agent would use {}: each has a model of its own.", model);
  user->models.resize(1);
  std::vector<std::string> notes;
  for (const setup::Finding& finding : co_await setup::prove_models(config, std::span(&user->id, 1), http)) {
    if (finding.level == setup::Finding::Level::error) co_return fail("{} Nothing was changed.", join(notes, " "));
    notes.emplace_back(trim(finding.message + " " + finding.fix));
  }
  co_return notes;
}

Task<Result<Json>> connect_model(ConfigEditor& editor, Json body) {
  Result<setup::ModelChoice> choice = setup::ModelChoice{.ref = std::string(trim(text_at(body, "model")))};
  if (choice->ref.empty()) choice = co_await find_a_model(editor.core);
  if (!choice) co_return std::unexpected(choice.error());
  CREWD_CO_TRY(const auto& variables, variables_for(choice->ref, trim(text_at(body, "key"))));
  CREWD_CO_TRY(auto&& draft, co_await editor.open(variables));
  CREWD_CO_TRY(const auto& checked, co_await offload([&] { return draft_usual_model(draft, *choice); }));
  CREWD_CO_TRY(auto&& notes, co_await try_out(*checked.snapshot, choice->ref, *editor.core.http));
  if (!choice->why.empty()) notes.push_back(choice->why + ".");
  co_return co_await editor.finish(draft, false, notes, [&] {
    return variables.empty() ? Result<>() : config::store_variables(checked.snapshot->paths, variables);
  });
}

}  // namespace

void add_model_routes(ConfigEditor& editor) {
  editor.core.routes.add({.path = "/api/crewd/models/starters", .handler = web::reading(starters_json)});
  web::add_action_route(editor.core.routes, "models/connect", std::bind_front(connect_model, std::ref(editor)));
}

}  // namespace crewd::app
