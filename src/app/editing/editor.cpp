#include "editor.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/review/diff.hpp"

namespace crewd::app {
namespace {

constexpr Duration time_to_reload = 10s;

Json changes_json(const config::Draft& draft) {
  Json changes = Json::array();
  for (const config::Draft::Step& step : draft.steps()) {
    changes.push_back(
        {{"file", step.file},
         {"diff", step.before == step.after ? step.summary : review::unified_diff(step.before, step.after)}});
  }
  return changes;
}

}  // namespace

ConfigEditor::ConfigEditor(Core& gateway) : core(gateway) {
  core.on_reload.emplace_back([this] {
    ++reloads_;
    reloaded_.notify();
  });
}

Task<Result<config::Draft>> ConfigEditor::open(config::Environment variables) {
  variables.merge(config::process_environment());
  const config::Paths paths = core.config.get()->paths;
  co_return co_await offload([&] { return config::Draft::open(paths, variables); });
}

Task<bool> ConfigEditor::until_reloaded(std::uint64_t seen) {
  while (reloads_ == seen) co_await reloaded_.wait();
  co_return true;
}

Task<Result<Json>> ConfigEditor::finish(const config::Draft& draft, bool is_preview, std::vector<std::string> notes,
                                        std::function<Result<>()> first) {
  const std::uint64_t seen = reloads_;
  const bool reloads = core.config.get()->hot_reload;
  Json changes;
  CREWD_CO_TRY(co_await offload([&]() -> Result<> {
    CREWD_TRY(const auto& checked, draft.check());
    notes.insert(notes.end(), checked.new_warnings.begin(), checked.new_warnings.end());
    changes = changes_json(draft);
    if (is_preview) return {};
    CREWD_TRY(first ? first() : Result<>());
    return draft.save();
  }));
  if (!is_preview && !changes.empty() &&
      !(reloads && co_await within(core.clock, time_to_reload, until_reloaded(seen))))
    notes.emplace_back("It is saved, but not in force yet. `crewd gateway restart` applies it.");
  co_return Json{{"changes", std::move(changes)}, {"notes", notes}};
}

void wire_editing(Core& core) {
  auto& editor = core.make<ConfigEditor>(core);
  add_setting_routes(editor);
  add_model_routes(editor);
  add_role_file_routes(editor);
}

}  // namespace crewd::app
