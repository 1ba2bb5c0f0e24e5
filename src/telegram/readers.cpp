#include "readers.hpp"

#include <set>

#include "crewd/base/json_codec.hpp"
#include "crewd/base/text.hpp"

namespace crewd::telegram {
namespace {

constexpr const char* everywhere = "telegram";
/// Each is a call. A group with more unnamed members than this stays partly unknown.
constexpr std::size_t most_asked_about = 30;

/// Those who matter most come first.
std::vector<std::string> candidates(const Api& api, const std::string& chat) {
  const auto settings = api.settings();
  std::vector<std::string> all{user_id(api.me().id)};
  for (const std::vector<std::string>& some :
       {settings->owners, api.directory.our_bots(), api.directory.people_in(chat), settings->allow_from.value.ids,
        settings->other_channels.users.value.ids}) {
    for (const std::string& id : some) {
      if (all.size() < 2 * most_asked_about && !user_reference(id).id.empty() && !config::has_id(all, id))
        all.push_back(id);
    }
  }
  return all;
}

Task<Result<chat::Audience, Fault>> group_readers(Api& api, std::string chat) {
  CREWD_CO_TRY(co_await api.identify());
  CREWD_CO_TRY(const Json group, co_await api.call("getChat", in_chat(chat)));
  CREWD_CO_TRY(const Json count, co_await api.call("getChatMemberCount", in_chat(chat)));
  CREWD_CO_TRY(const Json admins, co_await api.call("getChatAdministrators", in_chat(chat)));
  chat::Audience readers{.workspace = everywhere, .open = !text_at(group, "username").empty()};
  std::set<std::string> present;
  const auto add = [&](const wire::Member& member) {
    if (!member.is_present()) return;
    present.insert(user_id(member.user.id));
    if (!member.user.is_bot) readers.members.insert(user_id(member.user.id));
  };
  for (const wire::Member& admin : decode<std::vector<wire::Member>>(admins)) add(admin);

  const auto total = decode<std::int64_t>(count);
  std::size_t asked = 0;
  for (const std::string& id : candidates(api, chat)) {
    if (present.contains(id)) continue;
    if (std::ssize(present) >= total || ++asked > most_asked_about) break;
    Json arguments = in_chat(chat);
    arguments["user_id"] = to_integer(place_of(id).chat).value_or(0);
    const Answer member = co_await api.call("getChatMember", std::move(arguments));
    if (!member && !member.error().permanent()) co_return std::unexpected(member.error());
    if (member) add(decode<wire::Member>(*member));
  }
  readers.partial = readers.open || total <= 0 || std::ssize(present) < total;
  co_return readers;
}

}  // namespace

Task<Result<chat::Audience, Fault>> readers_of(std::shared_ptr<Api> api, std::string conversation) {
  const Place place = api->directory.current_place(conversation);
  if (place.is_private()) co_return chat::Audience{.workspace = everywhere, .members = {user_reference(place.chat).id}};
  auto readers = co_await group_readers(*api, place.chat);
  if (readers) co_return std::move(*readers);
  if (!readers.error().permanent()) co_return std::unexpected(readers.error());
  co_return chat::Audience{.workspace = everywhere, .partial = true, .unseen = true};
}

}  // namespace crewd::telegram
