#include "directory.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/platform/settings.hpp"

#include "ids.hpp"
#include "settings.hpp"

namespace crewd::feishu {
namespace {

/// An event has to be acknowledged within three seconds.
constexpr Duration brief_wait = 1s;

std::string chat_path(const std::string& chat) { return "im/v1/chats/" + net::url_encode(chat); }

BotProfile stored_profile(store::Writer& writer, const std::string& app_id) {
  const platform::State state(writer, prefixed(app_id));
  return {app_id, state.get("open_id"), state.get("name")};
}

}  // namespace

Group read_group_facts(const Json& chat) {
  return {.name = text_at(chat, "name"),
          .has_topics = text_at(chat, "chat_mode") == "topic" || text_at(chat, "group_message_type") == "thread",
          .is_public = text_at(chat, "chat_type") == "public",
          .is_dissolved = text_at(chat, "chat_status").starts_with("dissolved"),
          .tenant = text_at(chat, "tenant_key")};
}

Directory::Directory(const platform::Services& services, std::string account, std::shared_ptr<Api> api)
    : services_(services),
      account_(std::move(account)),
      api_(std::move(api)),
      state_(services.writer, prefixed(api_->app_id())) {}

std::shared_ptr<const config::Account> Directory::settings() const {
  return platform::settings_now(services_.config, account_);
}

bool Directory::serves(const std::string& chat) const {
  const auto account = settings();
  return account->group_policy.value == config::GroupPolicy::open || account->has_wildcard ||
         account->channels_by_id.contains(prefixed(chat)) || !account->channels_by_name.empty();
}

Task<Done> Directory::identify() {
  if (!self_.open_id.empty()) co_return Done();
  const BotProfile stored = stored_profile(services_.writer, api_->app_id());
  auto profile = co_await api_->profile();
  // Events cost no quota, so they are still taken, and answered once calls work again.
  if (!profile && cause_of(profile.error()) == Cause::quota && !stored.open_id.empty()) profile = stored;
  CREWD_CO_TRY(self_, profile);
  if (self_.open_id != stored.open_id || self_.name != stored.name) {
    std::ignore = co_await state_.set({{"open_id", self_.open_id}, {"name", self_.name}});
  }
  co_return Done();
}

std::vector<BotProfile> Directory::our_bots() const {
  std::vector<BotProfile> bots{self_};
  for (const config::Account& account : services_.config.get()->accounts) {
    const std::string app_id = account.credentials.token(app_id_token);
    if (app_id.empty() || std::ranges::count(bots, app_id, &BotProfile::app_id) > 0) continue;
    if (BotProfile bot = stored_profile(services_.writer, app_id); !bot.open_id.empty()) bots.push_back(std::move(bot));
  }
  return bots;
}

std::optional<BotProfile> Directory::our_bot(const Party& party) {
  if (party.id.empty() || party.kind == Party::Kind::person) return std::nullopt;
  const std::vector<BotProfile> bots = our_bots();
  const auto alias = aliases_.find(party.id);
  const std::string& id = alias == aliases_.end() ? party.id : alias->second;
  for (const BotProfile& bot : bots) {
    if (id == bot.open_id || id == bot.app_id) return bot;
  }
  const bool may_be_alias = party.id.starts_with("ou_") && !party.name.empty() && !people_.contains(party.id);
  if (!may_be_alias || std::ranges::count(bots, party.name, &BotProfile::name) != 1) return std::nullopt;
  const BotProfile& bot = *std::ranges::find(bots, party.name, &BotProfile::name);
  log::info(R"([feishu] [{}] the mention {} has the name of the bot "{}" ({}), and is taken for it)", account_,
            party.id, bot.name, bot.open_id);
  keep(aliases_, party.id, bot.app_id);
  return bot;
}

Task<Answer> Directory::ask_briefly(Call call) {
  call.limit = {.bucket = "look-ups", .rate = {50, 1s}};
  call.pace = Pace::optional;
  auto answer = co_await within(services_.clock, brief_wait, api_->call(std::move(call)));
  co_return answer ? std::move(*answer) : std::unexpected(Fault{});
}

Task<chat::Person> Directory::person(std::string id) {
  if (const auto known = people_.find(id); known != people_.end()) co_return known->second;
  const auto named = names_.find(id);
  chat::Person person{.name = named == names_.end() ? "" : named->second};
  if (!may_read_people_ || !is_id(id, "ou_") || !settings_of(*settings()).looks_up_names) co_return person;
  const Answer answer =
      co_await ask_briefly({.path = "contact/v3/users/" + id, .query = {{"user_id_type", "open_id"}}});
  if (answer) {
    const Json& user = member(*answer, "user");
    if (!text_at(user, "name").empty()) person.name = text_at(user, "name");
    person.is_admin = flag_at(user, "is_tenant_manager");
    person.zone = text_at(user, "time_zone");
  }
  may_read_people_ = answer || cause_of(answer.error()) != Cause::scope;
  if (answer || answer.error().permanent()) keep(people_, id, person);
  co_return person;
}

Task<Group> Directory::group(std::string chat) {
  if (const auto known = groups_.find(chat); known != groups_.end()) co_return known->second;
  if (!serves(chat)) co_return Group();
  const Answer answer = co_await ask_briefly({.path = chat_path(chat)});
  if (!answer && !answer.error().permanent()) co_return Group();
  co_return keep(groups_, chat, answer ? read_group_facts(*answer) : Group());
}

void Directory::learn_name(const Party& party) {
  if (!party.name.empty()) keep(names_, party.id, party.name);
}

bool Directory::is_private(const std::string& chat) const {
  const auto known = groups_.find(chat);
  return known != groups_.end() && !known->second.is_public;
}

Party Directory::describe(std::string_view written) {
  const std::string id = unprefixed(written);
  Party party{.id = is_id(id, "ou_") ? id : "", .name = id};
  if (const auto bot = our_bot({.id = id})) return {.id = bot->open_id, .name = bot->name, .kind = Party::Kind::bot};
  if (const auto named = names_.find(id); named != names_.end()) party.name = named->second;
  if (const auto group = groups_.find(id); group != groups_.end() && !group->second.name.empty()) {
    party.name = group->second.name;
  }
  return party;
}

Task<> Directory::note_direct(Party person, std::string chat) {
  std::vector<platform::State::Entry> news{
      {"dm with " + person.id, chat}, {"person in " + chat, person.id}, {"union_id of " + person.id, person.union_id}};
  std::erase_if(news, [&](const auto& entry) { return entry.value.empty() || state_.get(entry.key) == entry.value; });
  if (!news.empty()) std::ignore = co_await state_.set(std::move(news));
}

Task<Result<std::vector<chat::Conversation>, Fault>> Directory::conversations() {
  std::vector<chat::Conversation> found;
  const auto take = [&](const Json& chat) {
    const auto kind = text_at(chat, "chat_mode") == "p2p" ? chat::Kind::direct : chat::Kind::channel;
    found.push_back({prefixed(text_at(chat, "chat_id")), lower(text_at(chat, "name")), kind});
    return true;
  };
  const Done listed =
      co_await api_->items({.path = "im/v1/chats", .query = {{"page_size", "100"}}, .pace = Pace::patient}, take);
  if (!listed && !listed.error().permanent()) co_return std::unexpected(listed.error());
  // Without the scope for the list, the groups in the config can still be read.
  if (const auto account = settings(); !listed) {
    for (const auto& [id, rules] : account->channels_by_id) found.push_back({.id = id});
  }
  for (const std::string& chat : state_.values_under("dm with ")) {
    if (std::ranges::count(found, prefixed(chat), &chat::Conversation::id) > 0) continue;
    found.push_back({.id = prefixed(chat), .kind = chat::Kind::direct});
  }
  co_return found;
}

Task<Result<chat::Audience, Fault>> Directory::audience(std::string id) {
  if (const std::string person = is_id(id, "ou_") ? id : person_in(id); !person.empty()) {
    chat::Audience direct{.members = {prefixed(person)}};
    if (const std::string shared = state_.get("union_id of " + person); !shared.empty()) direct.shared_ids = {shared};
    co_return direct;
  }
  const Answer chat = co_await api_->call({.path = chat_path(id)});
  if (!chat && (!chat.error().permanent() || cause_of(chat.error()) == Cause::scope)) {
    co_return std::unexpected(chat.error());
  }
  if (!chat) co_return chat::Audience{.partial = true, .unseen = true};

  const Group group = keep(groups_, id, read_group_facts(*chat));
  chat::Audience audience{.workspace = prefixed(group.tenant), .open = group.is_public, .archived = group.is_dissolved};
  const auto take = [&](const Json& one) {
    const std::string& tenant = text_at(one, "tenant_key");
    const bool is_guest = flag_at(*chat, "external") && tenant != group.tenant;
    learn_name({.id = text_at(one, "member_id"), .name = text_at(one, "name")});
    (is_guest ? audience.guests : audience.members).insert(prefixed(text_at(one, "member_id")));
    return true;
  };
  CREWD_CO_TRY(co_await api_->items({.path = chat_path(id) + "/members", .query = {{"page_size", "100"}}}, take));
  // Anyone in the tenant can join a public group, and an admin can cap the list of members.
  const std::int64_t people = to_integer(text_at(*chat, "user_count")).value_or(0);
  audience.partial = group.is_public || std::ssize(audience.members) + std::ssize(audience.guests) < people;
  if (our_bots().size() == 1) co_return audience;
  CREWD_CO_TRY(auto&& shared, co_await union_ids_in(id));
  // A list that leaves somebody out would let too much pass.
  if (shared.size() == audience.members.size() + audience.guests.size()) audience.shared_ids = std::move(shared);
  co_return audience;
}

Task<Result<std::set<std::string>, Fault>> Directory::union_ids_in(std::string chat) {
  std::set<std::string> ids;
  const auto take = [&](const Json& one) {
    if (is_id(text_at(one, "member_id"), "on_")) ids.insert(text_at(one, "member_id"));
    return true;
  };
  const net::Fields query{{"page_size", "100"}, {"member_id_type", "union_id"}};
  const Done listed = co_await api_->items({.path = chat_path(chat) + "/members", .query = query}, take);
  if (!listed && !listed.error().permanent()) co_return std::unexpected(listed.error());
  co_return ids;
}

}  // namespace crewd::feishu
