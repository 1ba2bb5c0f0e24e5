#include "directory.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/net/digest.hpp"
#include "crewd/platform/settings.hpp"

#include "ids.hpp"

namespace crewd::discord {
namespace {

constexpr Duration name_wait = 2s;
constexpr const char* start_note = "first start";
constexpr const char* direct_note = "direct ";

/// What `read` makes of the answer at `path`.
template <class T, class Read>
Task<Result<T, Fault>> cached(platform::Cache<T>& cache, Api& api, std::string id, std::string path, Read read,
                              Age age = Age::recent) {
  const auto look_up = [&]() -> Task<Result<T, Fault>> {  // NOLINT(*-capturing-lambda-coroutines): awaited here.
    CREWD_CO_TRY(const Json& answer, co_await api.get(path));
    co_return read(answer);
  };
  co_return co_await cache.get(std::move(id), look_up, age);
}

std::string display_name(const Json& user) {
  return text_at(user, text_at(user, "global_name").empty() ? "username" : "global_name");
}

}  // namespace

std::vector<std::string> keepers_of(const Json& application) {
  const Json& team = member(application, "team");
  return {team.is_object() ? text_at(team, "owner_user_id") : text_at(member(application, "owner"), "id")};
}

// A session belongs to a token, so the state does too.
Directory::Directory(const platform::Services& given, const config::Account& settings)
    : services(given),
      account(settings.id),
      api(given.clock, given.http, settings.credentials),
      state(given.writer, prefixed(net::sha256(settings.credentials.api_url + api.token()).substr(0, 16))),
      common_(given.writer, std::string(settings.platform->name)),
      first_start_(
          Duration(to_integer(common_.get(start_note)).value_or(given.clock.now().time_since_epoch().count()))),
      places_(given.clock),
      guilds_(given.clock),
      members_(given.clock),
      names_(given.clock),
      keepers_(given.clock) {}

std::shared_ptr<const config::Account> Directory::settings() const {
  return platform::settings_now(services.config, account);
}

void Directory::identify(std::string user, std::string application) {
  user_ = std::move(user);
  application_ = application.empty() ? user_ : std::move(application);
}

Task<> Directory::record_first_start() const {
  if (!common_.get(start_note).empty()) co_return;
  // If this fails, the next connection tries again.
  std::ignore = co_await common_.set(start_note, std::to_string(first_start_.time_since_epoch().count()));
}

Task<Result<bool, Fault>> Directory::is_run_by(std::string person) {
  CREWD_CO_TRY(const auto& keepers, co_await cached(keepers_, api, "the application", "applications/@me", keepers_of));
  co_return config::has_id(keepers, person);
}

Task<Result<Place, Fault>> Directory::place(std::string id, Age age) {
  // Only events change what matters of a thread or a DM.
  if (const Place* held = known(id); held != nullptr && (held->is_thread() || held->kind == Place::Kind::direct)) {
    co_return *held;
  }
  if (!is_snowflake(id)) {
    co_return fail_for_good(R"("{}" is no Discord id)", id);
  }
  co_return co_await cached(
      places_, api, id, "channels/" + id, [](const Json& found) { return read_place(found); }, age);
}

Task<Result<Place, Fault>> Directory::destination(std::string id, Age age) {
  const bool is_person = known(id) == nullptr &&
                         (config::has_id(settings()->owners, prefixed(id)) || !state.get(direct_note + id).empty());
  if (is_person) co_return co_await direct_with(id);
  auto found = co_await place(id, age);
  if (found || found.error().code != code::unknown_channel) co_return found;
  auto direct = co_await direct_with(id);
  co_return direct || !direct.error().permanent() ? direct : found;
}

Task<Result<Place, Fault>> Directory::direct_with(std::string person) {
  Place direct{.id = state.get(direct_note + person), .kind = Place::Kind::direct, .person = person};
  if (direct.id.empty()) {
    Call open{.method = "POST", .path = "users/@me/channels"};
    open.body["recipient_id"] = person;
    CREWD_CO_TRY(const Json& opened, co_await api.call(std::move(open)));
    direct.id = text_at(opened, "id");
    // Opening it again gives the same one.
    std::ignore = co_await state.set(direct_note + person, direct.id);
  }
  learn(direct);
  co_return direct;
}

std::vector<std::string> Directory::opened_directs() const { return state.values_under(direct_note); }

Task<Result<Guild, Fault>> Directory::guild(std::string id, Age age) {
  return cached(guilds_, api, id, "guilds/" + id, read_guild, age);
}

Task<Result<Guild, Fault>> Directory::guild_or_id(std::string id) {
  auto found = co_await guild(id);
  co_return found || !found.error().permanent() ? found : Guild{.id = id};
}

Task<Result<Member, Fault>> Directory::member(std::string guild, std::string user) {
  const std::string path = fmt::format("guilds/{}/members/{}", guild, user);
  return cached(members_, api, path, path, read_member, user == user_ ? Age::any : Age::recent);
}

Task<std::optional<chat::Person>> Directory::person(std::string id) {
  id = bare(id);
  if (!is_snowflake(id)) co_return std::nullopt;
  const auto name = co_await within(services.clock, name_wait, cached(names_, api, id, "users/" + id, display_name));
  if (!name || !*name) co_return std::nullopt;
  // Who runs the application matters only where no owner is named.
  if (!settings()->owners.empty()) co_return chat::Person{.name = **name};
  const auto runs_it = co_await within(services.clock, name_wait, is_run_by(id));
  co_return chat::Person{.name = **name, .is_admin = runs_it && runs_it->value_or(false)};
}

Task<Result<Whereabouts, Fault>> Directory::locate(std::string channel) {
  CREWD_CO_TRY(const Place here, co_await place(std::move(channel)));
  if (here.guild.empty()) co_return Whereabouts{{.id = prefixed(here.id), .kind = chat::Kind::direct}};
  CREWD_CO_TRY(const Place outer, here.is_thread() ? co_await place(here.parent) : here);
  CREWD_CO_TRY(const Guild server, co_await guild_or_id(here.guild));
  Whereabouts found{{.id = prefixed(outer.id),
                     .name = slug_of(outer.name),
                     .team = prefixed(server.id),
                     .team_name = slug_of(server.name)}};
  if (settings()->channels_by_id.contains(prefixed(here.id))) {
    found.conversation.id = prefixed(here.id);
  } else if (here.kind == Place::Kind::private_thread) {
    found.conversation.id = private_thread_id(outer.id, here.id);
  } else if (here.is_thread()) {
    found.thread = here.id;
  }
  co_return found;
}

Task<Result<Rights, Fault>> Directory::rights_in(Place channel) {
  if (channel.is_thread()) {
    CREWD_CO_TRY(channel, co_await place(channel.parent));
  }
  CREWD_CO_TRY(const Guild server, co_await guild(channel.guild));
  CREWD_CO_TRY(const Member self, co_await member(channel.guild, user_));
  co_return rights_of(self, server, channel);
}

bool Directory::is_private(const std::string& id) const {
  const Place* channel = known(id);
  if (channel != nullptr && channel->kind == Place::Kind::private_thread) return true;
  if (channel != nullptr && channel->is_thread()) channel = known(channel->parent);
  const Guild* server = channel != nullptr ? guilds_.find(channel->guild) : nullptr;
  return server != nullptr && rights_of({}, *server, *channel) == 0;
}

std::string Directory::channel_of(const chat::Address& where, const std::string& message) const {
  std::string channel = bare(where.conversation);
  const Place* outer = known(channel);
  if (outer != nullptr && outer->kind == Place::Kind::forum) return where.thread.empty() ? message : where.thread;
  const bool is_reply = !where.thread.empty() && where.thread != message && (outer == nullptr || outer->has_threads());
  return is_reply ? where.thread : channel;
}

void Directory::learn(Place place) {
  const std::string id = place.id;
  places_.settle(id, std::move(place));
}

void Directory::learn(Guild guild) {
  const std::string id = guild.id;
  guilds_.settle(id, std::move(guild));
}

void Directory::learn(const std::string& guild, Member member) {
  const std::string path = fmt::format("guilds/{}/members/{}", guild, member.id);
  members_.settle(path, std::move(member));
}

void Directory::learn_name(const Json& user) { names_.settle(text_at(user, "id"), display_name(user)); }

void Directory::forget_place(const std::string& id) {
  places_.settle(id, std::unexpected(Fault{.kind = FaultKind::permanent,
                                           .message = id + " was deleted",
                                           .code = std::string(code::unknown_channel)}));
}

void Directory::expire_guild(const std::string& id) {
  guilds_.expire(id);
  members_.expire(fmt::format("guilds/{}/members/{}", id, user_));
}

}  // namespace crewd::discord
