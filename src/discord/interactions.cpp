#include "interactions.hpp"

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"

#include "settings.hpp"

namespace crewd::discord {
namespace {

constexpr std::int64_t slash_command = 2;
constexpr std::int64_t button_press = 3;
constexpr std::size_t longest_description = 96;

Json menu_of(const std::vector<chat::MenuItem>& items) {
  constexpr int text_option = 3;
  Json menu = Json::array();
  for (const auto& [name, usage, summary] : items) {
    Json& command = menu.emplace_back();
    command = {{"name", name}, {"description", excerpt(summary.empty() ? name : summary, longest_description)}};
    if (trim(usage).empty()) continue;
    command["options"].push_back(
        {{"type", text_option}, {"name", "input"}, {"description", excerpt(usage, longest_description)}});
  }
  return menu;
}

}  // namespace

std::string command_in(const Json& interaction) {
  const Json& data = member(interaction, "data");
  if (integer_at(interaction, "type") == button_press) return text_at(data, "custom_id");
  if (integer_at(interaction, "type") != slash_command) return {};
  std::string command = "/" + text_at(data, "name");
  for (const Json& option : array_at(data, "options")) {
    const Json& value = member(option, "value");
    if (!value.is_null()) command += " " + (value.is_string() ? text_at(option, "value") : to_text(value));
  }
  return command;
}

std::string channel_in(const Json& interaction) {
  const std::string& id = text_at(member(interaction, "channel"), "id");
  return id.empty() ? text_at(interaction, "channel_id") : id;
}

Task<> acknowledge(std::shared_ptr<Directory> directory, Json interaction) {
  constexpr int say = 4;
  constexpr int leave_as_it_is = 6;
  constexpr int only_to_them = 1 << 6;
  const std::string command = command_in(interaction);
  if (command.empty()) co_return;
  Call call{.method = "POST",
            .path = fmt::format("interactions/{}/{}/callback", net::url_encode(text_at(interaction, "id")),
                                net::url_encode(text_at(interaction, "token")))};
  call.body["type"] = integer_at(interaction, "type") == button_press ? leave_as_it_is : say;
  if (call.body["type"] == say) {
    call.body["data"] = {
        {"content", excerpt(command, 200)}, {"flags", only_to_them}, {"allowed_mentions", {{"parse", Json::array()}}}};
  }
  // It is too late for one that is replayed.
  if (const Answer answer = co_await directory->api.call(std::move(call)); !answer) {
    log::info("[discord] [{}] a press was not acknowledged: {}", directory->account, answer.error().message);
  }
}

Task<> publish_menu(std::shared_ptr<Directory> directory) {
  const bool is_wanted = settings_of(*directory->settings()).has_menu;
  Call call{.method = "PUT", .path = fmt::format("applications/{}/commands", directory->application())};
  call.body = menu_of(is_wanted ? directory->services.channels.menu() : std::vector<chat::MenuItem>());
  // A menu that we never published is not ours to take away.
  const std::string print = is_wanted ? fingerprint(to_text(call.body)) : "";
  if (directory->application().empty() || directory->state.get("menu") == print) co_return;
  if (const Answer answer = co_await directory->api.call(std::move(call)); !answer) {
    co_return log::warn("[discord] [{}] no slash commands; typed ones work: {}", directory->account,
                        answer.error().message);
  }
  std::ignore = co_await directory->state.set("menu", print);
}

}  // namespace crewd::discord
