#include "webhooks.hpp"

#include <algorithm>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

#include "messages.hpp"

namespace crewd::discord {
namespace {

constexpr const char* webhook_name = "crewd";
constexpr std::size_t longest_webhook_name = 80;

}  // namespace

bool can_post_as(const chat::Persona& persona) {
  const std::string name = lower(trim(persona.name));
  return !name.empty() && name.size() <= longest_webhook_name && !name.contains("discord") && !name.contains("clyde");
}

std::string Webhooks::outer(const std::string& channel) const {
  const Place* place = directory_.known(channel);
  return place != nullptr && place->is_thread() ? place->parent : channel;
}

Task<Result<std::string, Fault>> Webhooks::path_for(std::string channel) {
  CREWD_CO_TRY(co_await directory_.place(channel));
  CREWD_CO_TRY(const Place place, co_await directory_.place(outer(channel)));
  if (!place.has_threads() || ((co_await directory_.rights_in(place)).value_or(0) & right::manage_webhooks) == 0) {
    co_return "";
  }
  auto path = co_await paths_.get(place.id, [&] { return find_or_make(place.id); });
  co_return path || !path.error().permanent() ? path : "";
}

void Webhooks::lost(const std::string& channel) {
  paths_.settle(outer(channel), std::unexpected(Fault{.kind = FaultKind::permanent}));
  paths_.expire(outer(channel));
}

Task<Result<std::string, Fault>> Webhooks::find_or_make(std::string channel) {
  const std::string path = fmt::format("channels/{}/webhooks", channel);
  CREWD_CO_TRY(const Json& listed, co_await directory_.api.get(path));
  const auto ours = std::ranges::find_if(items_of(listed), [&](const Json& each) {
    return !text_at(each, "token").empty() && (text_at(each, "application_id") == directory_.application() ||
                                               text_at(member(each, "user"), "id") == directory_.user());
  });
  Call make{.method = "POST", .path = path};
  make.body["name"] = webhook_name;
  CREWD_CO_TRY(const Json& webhook, ours != items_of(listed).end() ? Answer(std::in_place, *ours)
                                                                   : co_await directory_.api.call(std::move(make)));
  remember_secret(text_at(webhook, "token"));
  // Its posts also carry the application's id, so this is only a second way to know them.
  std::ignore = co_await directory_.state.set(webhook_note(text_at(webhook, "id")), channel);
  co_return fmt::format("webhooks/{}/{}", text_at(webhook, "id"), text_at(webhook, "token"));
}

}  // namespace crewd::discord
