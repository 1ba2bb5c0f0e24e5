// A second platform, as unlike Slack as can be: ids that differ by letter case, and topics in its sessions' keys.
#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/layers.hpp"
#include "crewd/routing/routing.hpp"
#include "crewd/routing/session_key.hpp"

#include "support/home.hpp"

namespace crewd::routing {
namespace {

constexpr std::array pigeon_tokens{config::Token{"ring", "--ring", "PIGEON_RING"}};

class Pigeon final : public config::Platform {
 public:
  Pigeon() : Platform({.name = "pigeon", .title = "Pigeon", .id_prefix = "pigeon:", .tokens = pigeon_tokens}) {}

  Result<> read_account(const config::Layers& layers, const config::Environment& /*environment*/,
                        config::Account& account) const override {
    layers["loft"].read(account.credentials.api_url);
    return {};
  }
  [[nodiscard]] config::Reference channel(std::string_view written) const override { return {.id = id(written)}; }
  [[nodiscard]] config::Reference user(std::string_view written) const override { return {.id = id(written)}; }
  [[nodiscard]] config::Reference target(std::string_view written) const override { return channel(written); }
  [[nodiscard]] std::string message_id(const Json& given) const override { return given.get<std::string>(); }
  [[nodiscard]] Result<config::MessageLink> message_link(std::string_view /*written*/) const override {
    return fail("No links.");
  }

  [[nodiscard]] std::string session_name(const config::SessionPlace& place) const override {
    return fmt::format("loft:{}{}{}", bare(place.conversation), place.thread.empty() ? "" : ":topic:", place.thread);
  }
  [[nodiscard]] std::optional<config::SessionPlace> session_place(std::string_view name) const override {
    const auto parts = split(name, ':');
    if (parts[0] != "loft") return std::nullopt;
    return config::SessionPlace{id(parts.at(1)), std::string(parts.size() > 3 ? parts[3] : "")};
  }
};

struct TwoPlatforms : config::Home {
  TwoPlatforms() { config::register_platforms({slack, &pigeon}); }
  ~TwoPlatforms() { config::register_platforms(usual); }
  TwoPlatforms(const TwoPlatforms&) = delete;
  TwoPlatforms& operator=(const TwoPlatforms&) = delete;

  [[nodiscard]] config::Snapshot both(const std::string& beside = "") const {
    return load(R"({agents: {list: [{id: 'cos', default: true}, {id: 'cto'}]},
      channels: {slack: {botToken: 'xoxb-a', appToken: 'xapp-a', allowFrom: ['U1']},
                 pigeon: {ring: 'r', loft: 'roof', replyToMode: 'all', dm: {policy: 'allowlist', allowFrom: ['Ann']},
                          channels: {aB: {requireMention: false}}}},
      bindings: [{agentId: 'cto', match: {channel: 'pigeon', peer: {kind: 'group', id: 'aB'}}}], )" +
                beside + "}");
  }

  std::vector<const config::Platform*> usual{config::platforms().begin(), config::platforms().end()};
  const config::Platform* slack = config::platforms().front();
  Pigeon pigeon;
};

Decision heard_by_pigeon(const config::Snapshot& config, chat::Conversation where, const char* sender) {
  return decide(
      config,
      {.account = "pigeon:default", .conversation = std::move(where), .id = "m7", .sender = {sender}, .text = "hi"},
      {});
}

TEST_CASE_METHOD(TwoPlatforms, "a link makes an owner only of someone who is one, and only where the list allows") {
  const auto owners = [&](const std::string& pigeon_keys, const std::string& commands) {
    return load(fmt::format(R"({{channels: {{slack: {{botToken: 'xoxb-a', appToken: 'xapp-a', allowFrom: ['U1']}},
                                              pigeon: {{ring: 'r', {}}}}}, commands: {{{}}},
      session: {{identityLinks: {{ann: ['slack:U1', 'pigeon:Ann', 'Unnamed'], bob: ['slack:U2', 'pigeon:Bob']}}}}}})",
                            pigeon_keys, commands))
        .find_account("pigeon:default")
        ->owners;
  };
  using Ids = std::vector<std::string>;
  CHECK(owners("", "") == Ids{"pigeon:Ann"});
  CHECK(owners("allowFrom: ['Cat']", "") == Ids{"pigeon:Cat"});
  CHECK(owners("allowFrom: ['Cat']", "ownerAllowFrom: ['slack:U2']") == Ids{"pigeon:Bob"});
  CHECK(owners("execApprovals: {approvers: ['Cat']}", "ownerAllowFrom: ['slack:U2']") == Ids{"pigeon:Cat"});
}

TEST_CASE_METHOD(TwoPlatforms, "a second platform has accounts of its own, read by the shared rules") {
  const config::Snapshot config = both();
  CHECK_FALSE(config::all_of(config.warnings).contains("pigeon"));
  CHECK(config.default_account == "default");
  const config::Account& account = *config.find_account(config.default_account_on(pigeon));
  CHECK(account.id == "pigeon:default");
  CHECK(account.credentials == config::Credentials{{{"ring", "r"}}, "roof"});
  CHECK(account.owners == config::Texts{"pigeon:Ann"});
  CHECK(&config::platform_of("pigeon:gone") == &pigeon);
  CHECK(&config::platform_of("pigeon") == slack);
}

TEST_CASE_METHOD(TwoPlatforms, "a platform's ids keep their case, and it spells its own sessions") {
  const config::Snapshot config = both();
  const SessionKey key(heard_by_pigeon(config, {"pigeon:aB"}, "pigeon:Ann").route.session);
  CHECK(key.text() == "agent:cto:pigeon:loft:aB:topic:m7");
  CHECK(key.place().value().conversation == "pigeon:aB");
  CHECK(key.thread() == "m7");
  CHECK(key.top_level().text() == "agent:cto:pigeon:loft:aB");
  CHECK_FALSE(wakes(heard_by_pigeon(config, {"pigeon:AB"}, "pigeon:Ann").reason));
  const chat::Conversation direct{.id = "pigeon:9", .kind = chat::Kind::direct};
  CHECK(heard_by_pigeon(config, direct, "pigeon:Ann").route.session == "agent:cos:pigeon:direct:ann");
  CHECK_FALSE(wakes(heard_by_pigeon(config, direct, "pigeon:ann").reason));
}

TEST_CASE_METHOD(TwoPlatforms, "a setting for one platform leaves the other alone") {
  const config::Snapshot config = both(R"(messages: {queue: {mode: 'collect', byChannel: {pigeon: 'interrupt'}}},
      commands: {allowFrom: {pigeon: ['*']}}, session: {identityLinks: {ann: ['slack:u1', 'pigeon:Ann']}})");
  CHECK(config.turns.queue_mode.for_account("pigeon:default") == config::QueueMode::interrupt);
  CHECK(config.turns.queue_mode.for_account("default") == config::QueueMode::collect);
  CHECK(includes(config.commands.allow_from.for_account("pigeon:default")->value, {"pigeon:Bo"}));
  CHECK_FALSE(includes(config.commands.allow_from.for_account("default")->value, {"U1"}));
  const auto dm = [&](const char* account, const char* person) {
    return SessionKey::direct(config.sessions, config::DmScope::per_peer, "cos", *config.find_account(account), person)
        .text();
  };
  CHECK(dm("default", "U1") == "agent:cos:direct:ann");
  CHECK(dm("pigeon:default", "pigeon:Ann") == "agent:cos:direct:ann");
}

}  // namespace
}  // namespace crewd::routing
