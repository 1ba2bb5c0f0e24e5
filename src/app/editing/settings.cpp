// What `crewd config set`, `agents add` and `channels add` do.
#include "crewd/setup/settings.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/platform/adapter.hpp"
#include "crewd/setup/roster.hpp"

#include "editor.hpp"

namespace crewd::app {
namespace {

Result<> draft_value(config::Draft& draft, std::string_view path, std::string_view text) {
  if (text.empty()) return setup::draft_removal(draft, path);
  CREWD_TRY(const auto& value, config::parse_value(text));
  return setup::draft_setting(draft, {path, value});
}

Task<Result<Json>> set_setting(ConfigEditor& editor, Json body) {
  if (!member(body, "value").is_string())
    co_return fail("value must be a string: JSON5, plain text, or empty to unset.");
  CREWD_CO_TRY(auto&& draft, co_await editor.open());
  CREWD_CO_TRY(
      co_await offload([&] { return draft_value(draft, trim(text_at(body, "path")), trim(text_at(body, "value"))); }));
  co_return co_await editor.finish(draft, flag_at(body, "preview"));
}

Task<Result<Json>> add_agent(ConfigEditor& editor, Json body) {
  CREWD_CO_TRY(auto&& draft, co_await editor.open());
  const setup::NewAgent agent{.id = text_at(body, "id"),
                              .name = text_at(body, "name"),
                              .about = text_at(body, "about"),
                              .model = text_at(body, "model"),
                              .channel = text_at(body, "channel")};
  CREWD_CO_TRY(const auto& notes, co_await setup::draft_new_agent(draft, agent, *editor.core.http));
  co_return co_await editor.finish(draft, flag_at(body, "preview"), notes,
                                   [&] { return setup::make_workspace(draft, agent); });
}

Task<Result<Json>> add_tokens(ConfigEditor& editor, Json body) {
  const config::Platform* chosen = config::find_platform(text_at(body, "platform"));
  if (chosen == nullptr) co_return fail("Choose {}.", config::any_platform());
  config::Tokens tokens;
  for (const config::Token& token : chosen->tokens) {
    const std::string_view given = trim(text_at(member(body, "tokens"), token.key));
    if (given.empty()) co_return fail("{} is required.", token.question);
    tokens.emplace(token.key, given);
  }
  CREWD_CO_TRY(auto&& draft, co_await editor.open());
  CREWD_CO_TRY(co_await offload([&] { return platform::draft_tokens(draft, *chosen, "default", tokens); }));
  co_return co_await editor.finish(draft, flag_at(body, "preview"));
}

Result<Json> platforms_json(const net::ServerRequest& /*request*/) {
  Json all = Json::array();
  for (const config::Platform* each : config::platforms()) {
    Json tokens = Json::array();
    for (const config::Token& token : each->tokens) tokens.push_back({{"key", token.key}, {"label", token.question}});
    CREWD_TRY(const auto& instructions, platform::adapter_of(each).instructions("crewd"));
    all.push_back({{"name", each->name}, {"title", each->title}, {"instructions", instructions}, {"tokens", tokens}});
  }
  return all;
}

}  // namespace

void add_setting_routes(ConfigEditor& editor) {
  web::add_action_route(editor.core.routes, "settings/set", std::bind_front(set_setting, std::ref(editor)));
  web::add_action_route(editor.core.routes, "agents/add", std::bind_front(add_agent, std::ref(editor)));
  web::add_action_route(editor.core.routes, "channels/add", std::bind_front(add_tokens, std::ref(editor)));
  editor.core.routes.add({.path = "/api/crewd/platforms", .handler = web::reading(platforms_json)});
}

}  // namespace crewd::app
