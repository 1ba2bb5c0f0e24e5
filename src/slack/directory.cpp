#include "directory.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"

namespace crewd::slack {
namespace {

constexpr Duration prompt_answer = 1s;
/// Slack wants an event acknowledged within three seconds.
constexpr Duration deciding_answer = 2500ms;
constexpr int max_listing_attempts = 5;

chat::Conversation read_conversation(const Json& channel) {
  chat::Conversation conversation{.id = text_at(channel, "id"), .name = lower(text_at(channel, "name"))};
  if (flag_at(channel, "is_mpim")) conversation.kind = chat::Kind::group;
  if (flag_at(channel, "is_im")) conversation.kind = chat::Kind::direct;
  return conversation;
}

bool admits_by_username(const config::Account& account, const config::Commands& commands) {
  if (const auto& only = commands.allow_from.for_account(account.id); only && !only->value.names.empty()) return true;
  const auto has_names = [](const auto& entry) { return !entry.second.users.value.names.empty(); };
  return !account.allow_from.value.names.empty() || !account.other_channels.users.value.names.empty() ||
         std::ranges::any_of(account.channels_by_id, has_names) ||
         std::ranges::any_of(account.channels_by_name, has_names);
}

/// Ids as they are, and names after a "#".
std::set<std::string> configured_channels(const config::Account& account) {
  std::set<std::string> keys;
  for (const auto& entry : account.channels_by_id) keys.insert(entry.first);
  for (const auto& entry : account.channels_by_name) keys.insert("#" + entry.first);
  return keys;
}

void log_channels(const config::Account& account, const std::vector<chat::Conversation>& memberships) {
  std::set<std::string> wanted = configured_channels(account);
  std::vector<std::string> resolved;
  for (const auto& [id, name, kind, team, team_name] : memberships) {
    if (wanted.erase(id) + wanted.erase("#" + name) > 0) resolved.push_back(fmt::format("{} (#{})", id, name));
  }
  log::info("[slack] [{}] channels resolved: {}", account.id, resolved.empty() ? "none" : join(resolved, ", "));
  if (wanted.empty()) return;
  log::warn("[slack] [{}] channels unresolved: {}; check the spelling, and invite the bot with /invite", account.id,
            join(std::vector(wanted.begin(), wanted.end()), ", "));
}

}  // namespace

Directory::Directory(Scope& scope, std::shared_ptr<Api> api, const chat::Channels& ours)
    : scope_(scope),
      api_(std::move(api)),
      ours_(ours),
      conversations_(api_->clock()),
      kinds_(api_->clock()),
      users_(api_->clock()),
      groups_(api_->clock()) {}

/// The first field is the id. The call is a job of its own, so that its answer is kept even when those who asked have
/// stopped waiting.
template <class T>
Task<Result<T, Fault>> Directory::look_up(platform::Cache<T>& cache, std::string method, net::Fields fields,
                                          Reader<T> read, Duration limit) {
  std::string id = fields.front().second;
  if (cache.claim(id)) {
    scope_.spawn("slack look-up", fetch(shared_from_this(), &cache, std::move(method), std::move(fields), read));
  }
  return cache.wait(std::move(id), limit);
}

template <class T>
Task<> Directory::fetch(std::shared_ptr<Directory> self, platform::Cache<T>* cache, std::string method,
                        net::Fields fields, Reader<T> read) {
  const Answer answer = co_await self->api_->call(std::move(method), fields);
  cache->settle(fields.front().second, answer ? Result<T, Fault>(read(*answer)) : std::unexpected(answer.error()));
}

Task<Result<Directory::User, Fault>> Directory::user(std::string id, Duration limit) {
  const Reader<User> read = [](const Json& answer) {
    const Json& found = member(answer, "user");
    std::string name = text_at(member(found, "profile"), "display_name");
    if (name.empty()) name = text_at(found, "real_name");
    if (name.empty()) name = text_at(found, "name");
    const bool runs_workspace = flag_at(found, "is_admin") || flag_at(found, "is_owner");
    return User{.person = {.name = name, .is_admin = runs_workspace, .zone = text_at(found, "tz")},
                .username = lower(text_at(found, "name")),
                .team = text_at(found, "team_id")};
  };
  return look_up(users_, "users.info", {{"user", std::move(id)}}, read, limit);
}

Task<std::optional<chat::Person>> Directory::person(std::string id) {
  if (!api_->allows("users:read")) co_return std::nullopt;
  auto found = co_await user(std::move(id), prompt_answer);
  if (!found) co_return std::nullopt;
  if (is_outsider(*found)) found->person.is_admin = false;
  co_return std::move(found->person);
}

bool Directory::is_outsider(const User& user) const {
  return !user.team.empty() && user.team != api_->team() && !contains_ignoring_case(api_->teams(), user.team);
}

Task<Result<chat::Message, Fault>> Directory::complete(ParsedMessage parsed) {
  const auto settings = api_->settings();
  parsed.message.account = api_->account();
  if (parsed.message.team.empty()) parsed.message.team = api_->team();
  auto done = co_await describe_conversation(parsed, !settings->channels_by_name.empty());
  if (done && parsed.event != ParsedMessage::Event::deleted) {
    done = co_await name_sender(parsed.message.sender, admits_by_username(*settings, api_->snapshot()->commands));
  }
  if (!done) co_return std::unexpected(std::move(done.error()));
  readers_.note(parsed);
  if (!parsed.groups.empty() && api_->allows("usergroups:read")) co_await expand_groups(parsed);
  co_return std::move(parsed.message);
}

Task<Done> Directory::describe_conversation(ParsedMessage& parsed, bool needs_name) {
  chat::Conversation& conversation = parsed.message.conversation;
  if (parsed.kind_known) kinds_.settle(conversation.id, conversation.kind);
  const chat::Kind* kind = kinds_.find(conversation.id);
  if (kind) conversation.kind = *kind;
  if (const auto* known = conversations_.find(conversation.id)) conversation.name = known->name;
  if (kind && (!needs_name || *kind != chat::Kind::channel)) co_return Done();

  const bool kind_known = kind != nullptr;
  const Reader<chat::Conversation> read = [](const Json& answer) {
    return read_conversation(member(answer, "channel"));
  };
  const auto found =
      co_await look_up(conversations_, "conversations.info", {{"channel", conversation.id}}, read, deciding_answer);
  if (!found && !found.error().permanent()) co_return std::unexpected(found.error());
  if (found) {
    conversation.name = found->name;
    if (!kind_known) conversation.kind = found->kind;
  } else if (!kind_known && found.error().code == "missing_scope" && api_->allows("channels:read") &&
             api_->allows("groups:read")) {
    conversation.kind = chat::Kind::group;  // The only kind left that the app may not read.
  }
  co_return Done();
}

Task<Done> Directory::name_sender(chat::Sender& sender, bool needs_username) {
  if (!needs_username) {
    const User* known = users_.find(sender.id);
    if (known && sender.name.empty()) sender.name = known->person.name;
    co_return Done();
  }
  // Anyone can choose any display name, and so can a bot for each post.
  sender.name.clear();
  if (sender.id == sender.bot_id) co_return Done();
  const auto found = co_await user(sender.id, deciding_answer);
  if (!found && !found.error().permanent()) co_return std::unexpected(found.error());
  if (found && !is_outsider(*found)) sender.name = found->username;
  co_return Done();
}

Task<> Directory::expand_groups(ParsedMessage& parsed) {
  const Reader<std::vector<std::string>> read = [](const Json& answer) { return texts_at(answer, "users"); };
  const Duration deadline = api_->clock().awake() + prompt_answer;
  std::vector<std::string>& mentions = parsed.message.mentions;
  for (const std::string& group : parsed.groups) {
    net::Fields fields{{"usergroup", group}};
    if (api_->is_org_wide()) fields.emplace_back("team_id", parsed.message.team);
    const auto members =
        co_await look_up(groups_, "usergroups.users.list", std::move(fields), read, deadline - api_->clock().awake());
    if (!members) continue;
    for (const auto& entry : ours_.all) {
      const std::string bot = entry.second->identity().user_id;
      if (contains_ignoring_case(*members, bot) && !contains_ignoring_case(mentions, bot)) mentions.push_back(bot);
    }
  }
}

Task<Result<std::vector<chat::Conversation>, Fault>> Directory::memberships() {
  constexpr std::pair<const char*, const char*> scope_for_type[] = {{"public_channel", "channels:read"},
                                                                    {"private_channel", "groups:read"},
                                                                    {"mpim", "mpim:read"},
                                                                    {"im", "im:read"}};
  std::vector<std::string> types;
  for (const auto& [type, scope] : scope_for_type) {
    if (api_->allows(scope)) types.emplace_back(type);
  }
  std::vector<chat::Conversation> all;
  if (types.empty()) co_return all;

  std::set<std::string> seen;  // Workspaces share DMs, and may share channels.
  const auto take = [&](const Json& page) {
    for (const Json& channel : array_at(page, "channels")) {
      if (!seen.insert(text_at(channel, "id")).second) continue;
      const chat::Conversation& conversation = all.emplace_back(read_conversation(channel));
      conversations_.settle(conversation.id, conversation);
      readers_.set_private(conversation.id, flag_at(channel, "is_private"));
    }
    return true;
  };
  CREWD_CO_TRY(co_await api_->list_teams());
  const std::vector<std::string> teams = api_->teams();
  for (const std::string& team : teams) {
    const net::Fields fields{
        {"types", join(types, ",")}, {"exclude_archived", "true"}, {"limit", "200"}, {"team_id", team}};
    CREWD_CO_TRY(co_await api_->pages("users.conversations", fields, Pace::patient, take));
  }
  co_return all;
}

void Directory::resolve_channels() {
  if (api_->identity().user_id.empty()) return;
  std::set<std::string> configured = configured_channels(*api_->settings());
  if (reported_ && std::ranges::includes(*reported_, configured)) return;
  reported_ = std::move(configured);
  scope_.spawn("slack channels", report_channels(shared_from_this()));
}

Task<> Directory::report_channels(std::shared_ptr<Directory> self) {
  Api& api = *self->api_;
  for (int attempt = 0;; ++attempt) {
    const auto listed = co_await self->memberships();
    if (listed) co_return log_channels(*api.settings(), *listed);
    if (listed.error().kind != FaultKind::transient || attempt + 1 == max_listing_attempts) {
      co_return log::warn("[slack] [{}] channels unresolved: {}", api.account(), listed.error().message);
    }
    co_await api.clock().sleep(backoff(attempt, 1s, 1min));
  }
}

}  // namespace crewd::slack
