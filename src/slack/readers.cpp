#include "readers.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "references.hpp"

namespace crewd::slack {
namespace {

constexpr std::size_t most_people_read = 2000;
constexpr std::size_t most_partners_held = 5000;
constexpr Duration roster_life = 15min;
constexpr Duration roster_retry = 5s;
constexpr Duration connection_wait = 5s;

}  // namespace

void Readers::note(const ParsedMessage& parsed) {
  const chat::Message& message = parsed.message;
  if (parsed.kind_known) set_private(message.conversation.id, parsed.in_private_channel);
  // A press can come from the Home tab, and name another's DM.
  if (message.conversation.kind != chat::Kind::direct || parsed.event != ParsedMessage::Event::sent ||
      message.sender.is_bot())
    return;
  if (partners_.size() >= most_partners_held) partners_.clear();
  partners_[message.conversation.id] = message.sender.id;
}

void Readers::set_private(const std::string& channel, bool is_private) {
  if (is_private) {
    private_.insert(channel);
  } else {
    private_.erase(channel);
  }
}

void Readers::moved(const std::string& person) {
  if (roster_.whole && !roster_.users.contains(person)) roster_fresh_until_ = {};
}

Task<> Readers::refresh_roster() {
  while (refreshing_) co_await refreshed_.wait();
  if (api_.clock().awake() < roster_fresh_until_ || !api_.allows("users:read")) co_return;
  refreshing_ = true;
  // Also if this is cancelled, so that a slow list does not hold up every question.
  roster_fresh_until_ = api_.clock().awake() + roster_life;
  const Finally done([this] {
    refreshing_ = false;
    refreshed_.notify();
  });
  Roster read{.whole = true, .read_at = api_.clock().now()};
  const auto take = [&](const Json& page) {
    for (const Json& user : array_at(page, "members")) {
      const std::string& id = text_at(user, "id");
      const bool is_guest = flag_at(user, "is_restricted") || flag_at(user, "is_ultra_restricted");
      // Slackbot is not marked as a bot, and a deactivated account reads as little as one.
      read.users[id] = flag_at(user, "is_bot") || flag_at(user, "deleted") || id == "USLACKBOT" ? Standing::bot
                       : is_guest                                                               ? Standing::guest
                       : flag_at(user, "is_admin") || flag_at(user, "is_owner")                 ? Standing::admin
                                                                                                : Standing::member;
      read.has_guests = read.has_guests || read.users[id] == Standing::guest;
    }
    return read.whole = read.users.size() < most_people_read;
  };
  const std::vector<std::string> teams = api_.teams();
  for (const std::string& team : teams) {
    const net::Fields fields{{"limit", "500"}, {"team_id", team}};
    if (read.whole && !co_await api_.pages("users.list", fields, Pace::at_once, take)) {
      roster_fresh_until_ = api_.clock().awake() + roster_retry;
      co_return;
    }
  }
  roster_ = std::move(read);
}

void Readers::add(chat::Audience& audience, const std::string& user, Standing unlisted) const {
  const auto listed = roster_.users.find(user);
  const Standing standing = listed != roster_.users.end() ? listed->second : roster_.whole ? Standing::guest : unlisted;
  if (standing == Standing::bot || user == api_.identity().user_id) return;
  (standing == Standing::guest ? audience.guests : audience.members).insert(user);
  if (standing == Standing::admin) audience.admins.insert(user);
}

Fault Readers::explain(const Fault& failure) const {
  if (failure.code != "missing_scope") return failure;
  std::vector<std::string> lacking;
  for (const char* scope : {"channels:read", "groups:read", "im:read", "mpim:read"}) {
    if (!api_.allows(scope)) lacking.emplace_back(scope);
  }
  if (lacking.empty()) return failure;
  return {.kind = FaultKind::permanent,
          .message = fmt::format("the Slack app lacks {}; add that under OAuth & Permissions, and reinstall the app",
                                 join(lacking, " and "))};
}

Task<Result<chat::Audience, Fault>> Readers::of(std::string conversation) {
  if (!co_await api_.identified(connection_wait)) {
    co_return std::unexpected(Fault{.message = "Slack is not connected"});
  }
  co_await refresh_roster();
  chat::Audience audience{.workspace = api_.team()};
  if (roster_.whole) audience.admins_listed_at = roster_.read_at;
  const auto just = [&](const std::string& person) {
    add(audience, person, Standing::member);
    return audience;
  };
  if (is_user_id(conversation)) co_return just(conversation);
  if (const auto partner = partners_.find(conversation); partner != partners_.end()) co_return just(partner->second);

  const net::Fields which{{"channel", conversation}};
  const Answer info = co_await api_.call("conversations.info", which);
  if (!info && info.error().code == "channel_not_found") co_return chat::Audience{.partial = true, .unseen = true};
  if (!info) co_return std::unexpected(explain(info.error()));
  const Json& channel = member(*info, "channel");
  if (flag_at(channel, "is_im")) co_return just(text_at(channel, "user"));

  audience.archived = flag_at(channel, "is_archived");
  const bool is_shared = flag_at(channel, "is_ext_shared");
  audience.open = !flag_at(channel, "is_private", true) && !flag_at(channel, "is_mpim");
  if (audience.open) {
    audience.partial = !roster_.whole;
    for (const auto& [user, standing] : roster_.users) {
      if (roster_.whole && standing != Standing::guest) add(audience, user, standing);
    }
    if (!is_shared && !roster_.has_guests) co_return audience;
  }
  std::size_t count = 0;
  const auto take = [&](const Json& page) {
    for (const std::string& user : texts_at(page, "members")) {
      add(audience, user, is_shared ? Standing::guest : Standing::member);
      ++count;
    }
    if (count >= most_people_read) audience.partial = true;
    return count < most_people_read;
  };
  const net::Fields fields{{"channel", conversation}, {"limit", "500"}};
  const auto listed = co_await api_.pages("conversations.members", fields, Pace::at_once, take);
  if (!listed) co_return std::unexpected(explain(listed.error()));
  co_return audience;
}

}  // namespace crewd::slack
