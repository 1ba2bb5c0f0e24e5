#include "menu.hpp"

#include <set>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"

#include "settings.hpp"

namespace crewd::telegram {
namespace {

constexpr std::size_t most_commands = 100;
constexpr std::size_t longest_description = 250;

Json menu_of(const Api& api) {
  const Settings settings = settings_of(*api.settings());
  std::vector<chat::MenuItem> items;
  if (settings.native_commands && api.services.config.get()->commands.enabled) items = api.services.channels.menu();
  items.insert(items.end(), settings.custom_commands.begin(), settings.custom_commands.end());
  Json commands = Json::array();
  std::set<std::string> names;
  for (const chat::MenuItem& item : items) {
    if (!is_command_name(item.name) || commands.size() == most_commands || !names.insert(item.name).second) continue;
    Json& command = commands.emplace_back();
    command["command"] = item.name;
    command["description"] = item.summary.empty() ? item.name : excerpt(item.summary, longest_description);
  }
  return commands;
}

}  // namespace

Task<> publish_menu(std::shared_ptr<Api> api) {
  Json arguments;
  arguments["commands"] = menu_of(*api);
  const std::string menu = fingerprint(to_text(arguments));
  if (api->menu_on_show == menu) co_return;
  api->menu_on_show = menu;
  const Answer answer = co_await api->call("setMyCommands", std::move(arguments), Pace::patient);
  if (answer) co_return;
  if (!answer.error().permanent()) api->menu_on_show.clear();
  log::warn("[{}] the menu of commands was not set: {}", api->account, answer.error().message);
}

}  // namespace crewd::telegram
