#include "probe.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

#include "../directory.hpp"
#include "../ids.hpp"

namespace crewd::feishu {
namespace {

std::vector<Need> missing_from(const std::vector<std::string>& present, const auto& needs) {
  const auto has = [&](std::string_view name) { return config::has_id(present, name); };
  std::vector<Need> missing;
  for (const Need& need : needs) {
    if (!has(need.name) && std::ranges::none_of(split(need.alternatives, ' '), has)) missing.push_back(need);
  }
  return missing;
}

std::optional<std::vector<Need>> missing_at(const Json& section, std::string_view key, const auto& needs) {
  if (!section.is_object()) return std::nullopt;
  return missing_from(texts_at(section, key), needs);
}

platform::ChannelFacts facts_of(const std::string& id, const Json& chat) {
  const Group group = read_group_facts(chat);
  return {.id = prefixed(id), .name = group.name, .is_member = true, .is_archived = group.is_dissolved};
}

}  // namespace

Task<Result<platform::BotFacts>> Probe::verify() {
  CREWD_CO_TRY(const auto& bot, co_await api_.profile());
  for (const Need& need : (co_await missing_scopes()).value_or(std::vector<Need>())) {
    if (need.required) co_return fail("the app lacks the scope {}; grant it, and publish a version", need.name);
  }
  co_return platform::BotFacts{.user_id = prefixed(bot.open_id), .name = bot.name};
}

Task<std::optional<std::vector<Need>>> Probe::missing_scopes() {
  const Answer answer = co_await api_.call({.path = "application/v6/scopes"});
  if (!answer || !member(*answer, "scopes").is_array()) co_return std::nullopt;
  std::vector<std::string> granted;
  for (const Json& scope : array_at(*answer, "scopes")) {
    const bool is_granted = integer_at(scope, "grant_status") == 1 && text_at(scope, "scope_type") != "user";
    if (is_granted) granted.push_back(text_at(scope, "scope_name"));
  }
  co_return missing_from(granted, needed_scopes);
}

Task<Subscriptions> Probe::subscriptions() {
  const Answer answer = co_await api_.call(
      {.path = "application/v6/applications/" + net::url_encode(api_.app_id()), .query = {{"lang", "en_us"}}});
  if (!answer) co_return Subscriptions();
  const Json& app = member(*answer, "app");
  co_return Subscriptions{missing_at(member(app, "event"), "subscribed_events", needed_events),
                          missing_at(member(app, "callback"), "subscribed_callbacks", needed_callbacks),
                          text_at(member(app, "event"), "subscription_type")};
}

Task<Result<platform::ChannelFacts>> Probe::channel(std::string written) {
  if (!groups_) {
    std::vector<platform::ChannelFacts> groups;
    const Done listed =
        co_await api_.items({.path = "im/v1/chats", .query = {{"page_size", "100"}}}, [&](const Json& chat) {
          groups.push_back(facts_of(text_at(chat, "chat_id"), chat));
          return true;
        });
    if (!listed) co_return std::unexpected(listed.error());
    groups_ = std::move(groups);
  }
  const config::Reference wanted = chat_reference(written);
  const auto matches = [&](const auto& group) {
    return wanted.id.empty() ? lower(group.name) == wanted.name : group.id == wanted.id;
  };
  const auto count = std::ranges::count_if(*groups_, matches);
  if (count == 1) co_return *std::ranges::find_if(*groups_, matches);
  if (count > 1)
    co_return fail("the bot is in {} groups of that name; give its id (oc_...), which is in its Settings", count);
  co_return fail("the bot is in no such group; add it under the group's Settings, Bots");
}

Task<Result<std::vector<std::string>>> Probe::prepare() {
  std::vector<std::string> notes;
  for (const Need& need : (co_await missing_scopes()).value_or(std::vector<Need>())) {
    notes.push_back(fmt::format("Grant the scope {}, for {}.", need.name, need.use));
  }
  const Subscriptions subscribed = co_await subscriptions();
  if (!subscribed.missing_events || !subscribed.missing_events->empty()) {
    notes.push_back(fmt::format(
        "Once the gateway runs, choose the long connection under Events & Callbacks, which Feishu saves only while\n"
        "connected. Add the events {},\nand the callback {}. Then publish a version.",
        join(names_of(needed_events), ", "), needed_callbacks.front().name));
  }
  co_return notes;
}

Task<Result<platform::ChannelFacts>> Probe::make_channel(std::string name, std::string within) {
  const std::string owner = unprefixed(user_reference(within).id);
  if (!is_id(owner, "ou_")) co_return fail("on Feishu, --in takes the open_id (ou_...) of the groups' owner");
  Call call{.method = "POST", .path = "im/v1/chats", .query = {{"user_id_type", "open_id"}}, .pace = Pace::patient};
  call.body = {{"name", name}, {"owner_id", owner}, {"chat_mode", "group"}, {"chat_type", "private"}};
  call.body["user_id_list"].push_back(owner);
  CREWD_CO_TRY(const auto& made, co_await api_.call(std::move(call)));
  co_return platform::ChannelFacts{.id = prefixed(text_at(made, "chat_id")), .name = name, .is_member = true};
}

}  // namespace crewd::feishu
