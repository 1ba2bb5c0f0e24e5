#include "probe.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "../references.hpp"

namespace crewd::slack {
namespace {

ChannelFacts channel_facts(const Json& channel) {
  return {.id = text_at(channel, "id"),
          .name = text_at(channel, "name"),
          .is_member = flag_at(channel, "is_member"),
          .is_archived = flag_at(channel, "is_archived")};
}

Task<Result<std::vector<ChannelFacts>>> visible_channels(Api& api) {
  // Slack refuses the whole call for a type whose scope the app lacks, and the scopes come with any answer.
  if (api.identity().user_id.empty()) {
    CREWD_CO_TRY(co_await api.identify());
  }
  net::Fields fields{{"types", api.allows("groups:read") ? "public_channel,private_channel" : "public_channel"},
                     {"exclude_archived", "true"},
                     {"limit", "1000"}};
  std::vector<ChannelFacts> channels;
  const auto listed = co_await api.pages("conversations.list", std::move(fields), Pace::patient, [&](const Json& page) {
    for (const Json& channel : array_at(page, "channels")) channels.push_back(channel_facts(channel));
    return true;
  });
  if (!listed) co_return std::unexpected(listed.error());
  co_return channels;
}

}  // namespace

Probe::Probe(net::Client& http, config::Credentials credentials)
    : api_(system_clock(), http, no_config_, config::Account{.credentials = std::move(credentials)}) {}

Task<Result<BotFacts>> Probe::bot() {
  CREWD_CO_TRY(const auto& answer, co_await api_.call("auth.test", {}));
  co_return BotFacts{
      {.user_id = text_at(answer, "user_id"), .name = text_at(answer, "user"), .workspace = text_at(answer, "team")},
      text_at(answer, "team_id"),
      api_.scopes().missing()};
}

Task<Result<>> Probe::app() {
  CREWD_CO_TRY(co_await api_.call("apps.connections.open", {}));
  co_return Result<>();
}

Task<Result<>> Probe::check(const config::Token& token) {
  if (token.key == app_token.key) co_return co_await app();
  CREWD_CO_TRY(const auto& facts, co_await bot());
  for (const MissingScope& missing : facts.missing_scopes) {
    if (missing.required) co_return fail("the app lacks the scope {}. Add it, and reinstall the app", missing.scope);
  }
  co_return Result<>();
}

Task<Result<platform::BotFacts>> Probe::verify() {
  const auto facts = co_await bot();
  if (!facts) co_return fail("the bot token does not work: {}", facts.error().message);
  if (const auto opened = co_await app(); !opened)
    co_return fail("the app token does not work: {}", opened.error().message);
  for (const auto& [scope, use, required] : facts->missing_scopes) {
    if (required) co_return fail("missing_scope: add {} to the app, and reinstall it. It is for {}.", scope, use);
  }
  co_return platform::BotFacts{facts->user_id, facts->name, facts->workspace};
}

Task<Result<ChannelFacts>> Probe::channel(std::string written) {
  const config::Reference wanted = channel_reference(written);
  if (!wanted.id.empty()) {
    net::Fields fields{{"channel", wanted.id}};
    const Answer answer = co_await api_.call("conversations.info", std::move(fields), Pace::patient);
    if (answer) co_return channel_facts(member(*answer, "channel"));
    const bool may_be_a_name = answer.error().code == "channel_not_found" && !wanted.name.empty();
    if (!may_be_a_name) co_return std::unexpected(answer.error());
  }
  if (!listed_) listed_ = co_await visible_channels(api_);
  if (!*listed_) co_return std::unexpected(listed_->error());
  std::vector<std::string> names;
  for (const ChannelFacts& channel : **listed_) {
    if (equal_ignoring_case(channel.name, wanted.name)) co_return channel;
    names.push_back(channel.name);
  }
  co_return fail("the bot sees no channel {}; a private one needs an /invite first.{}", written,
                 did_you_mean(wanted.name, names));
}

}  // namespace crewd::slack
