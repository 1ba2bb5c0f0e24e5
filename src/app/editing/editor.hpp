// The owner's edits to the configuration, over HTTP. Each is drafted by the function that its command uses. With
// `preview` in the body it answers with the difference and changes nothing. Use from the event loop only.
#pragma once

#include "crewd/config/draft.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

class ConfigEditor {
 public:
  explicit ConfigEditor(Core& core);

  /// `variables` stand in for those that the .env file is about to have.
  Task<Result<config::Draft>> open(config::Environment variables = {});
  /// Checks the draft and, unless it is a preview, saves it and waits until it is in force. `first` comes between the
  /// two, and may block. Answers {changes: [{file, diff}], notes}.
  Task<Result<Json>> finish(const config::Draft& draft, bool is_preview, std::vector<std::string> notes = {},
                            std::function<Result<>()> first = {});

  Core& core;

 private:
  Task<bool> until_reloaded(std::uint64_t seen);

  std::uint64_t reloads_ = 0;
  Signal reloaded_;
};

/// POST settings/set {path, value}, where an empty value unsets; agents/add {id, name, about, model, channel};
/// channels/add {platform, tokens}. GET platforms.
void add_setting_routes(ConfigEditor& editor);
/// GET models/starters; POST models/connect {model, key}, where no model means the best that this machine has.
void add_model_routes(ConfigEditor& editor);
/// GET agents/{id}/files; POST agents/files/save {agent, name, text, before}.
void add_role_file_routes(ConfigEditor& editor);

}  // namespace crewd::app
