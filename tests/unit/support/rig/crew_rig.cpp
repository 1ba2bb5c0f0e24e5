#include "support/crew_rig.hpp"

#include <array>

#include "crewd/agent/imported.hpp"
#include "crewd/config/load.hpp"
#include "crewd/intake/records.hpp"

#include "support/catch.hpp"

namespace crewd::test {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 5> desks{{{"cos", hq_channel},
                                                                    {"cto", cto_channel},
                                                                    {"builder", build_channel},
                                                                    {"ko", know_channel},
                                                                    {"ops", ops_channel}}};

std::string crew_config() {
  std::string agents;
  std::string bindings;
  std::string channels;
  for (const auto& [id, channel] : desks) {
    agents += fmt::format("{0}: {{workspace: '~/.openclaw/workspace-{0}'}},", id);
    bindings += fmt::format("{{agentId: '{}', match: {{channel: 'slack', peer: {{kind: 'channel', id: '{}'}}}}}},", id,
                            channel);
    channels += fmt::format("{}: {{requireMention: false}},", channel);
  }
  return fmt::format(
      "{{agents: {{defaults: {{model: 'rehearsal/demo', heartbeat: {{every: '0m'}}}}, entries: {{{}}}}}, bindings: "
      "[{}],"
      " channels: {{slack: {{botToken: 'xoxb-in-process', appToken: 'xapp-in-process', allowFrom: ['{}'],"
      " replyToMode: 'all', channels: {{{}}}}}}}}}",
      agents, bindings, owner, channels);
}

Task<> hear(intake::Intake& intake, chat::Message message) {
  std::ignore = co_await intake.receive(std::move(message));
}

Task<> connect(intake::Intake& intake) {
  co_await intake.starting("default");
  intake.connected("default");
}

}  // namespace

CrewRig::CrewRig()
    : schemas{chat::History::schema(), queue::Inbox::schema(), queue::Outbox::schema(), queue::Timers::schema(),
              work::schema(),          intake::schema(),       agent::schema(),         agent::imported_schema()} {
  for (const auto& [id, channel] : desks) home.write(workspace(id) / "SOUL.md", fmt::format("You are soul-of-{}.", id));
}

CrewRig::~CrewRig() {
  stop();
  loop.stop();
}

std::filesystem::path CrewRig::workspace(std::string_view agent) const {
  return home.path() / ".openclaw" / fmt::format("workspace-{}", agent);
}

std::shared_ptr<const config::Snapshot> CrewRig::load_config() const {
  home.write(".openclaw/crew.json", crew_config());
  home.write(".openclaw/test.json", openclaw.empty() ? "{}" : openclaw);
  home.write(".openclaw/openclaw.json", "{$include: ['crew.json', 'test.json']}");
  if (!crewd.empty()) home.write(".openclaw/crewd.json", crewd);
  const config::Environment environment{{"HOME", home.path().string()}, {"PATH", "/usr/bin:/bin"}};
  const config::Loaded loaded = config::load(config::Paths::from(environment), environment);
  for (const config::Diagnostic& error : loaded.errors) FAIL(config::describe(error));
  return loaded.snapshot;
}

void CrewRig::start() {
  stop();
  auto database = store::Database::open(home.path() / "crewd.sqlite", schemas);
  if (!database) FAIL(database.error().message);
  gateway = std::make_unique<Process>(loop.scope().executor(), loop, load_config(), std::move(*database), model);
  Process& run = *gateway;
  run.channels.all["default"] = chat;
  agent::add_session_commands(run.commands, run.config, run.inbox, run.runner, run.services.models);
  if (wire) wire(run);
  run.sender.start();
  run.runner.start();
  run.scope.spawn("connecting", connect(run.intake));
  run.scope.spawn("timers", run.timers.run({.catching_up = [&run] { return run.intake.catching_up(); },
                                            .slept = [&run](Duration) { run.intake.connected("default"); }}));
  loop.advance();
}

void CrewRig::stop() {
  if (gateway) loop.run(gateway->scope.stop());
  gateway.reset();
}

chat::Message CrewRig::say(std::string channel, std::string text, std::string thread) {
  chat::Message message = chat->add(std::move(channel), std::move(thread), {owner}, std::move(text));
  if (gateway) gateway->scope.spawn("hearing", hear(gateway->intake, message));
  loop.advance();
  return message;
}

chat::Message CrewRig::follow_up(const chat::Message& root, std::string text) {
  return say(root.conversation.id, std::move(text), root.root());
}

std::vector<std::string> CrewRig::replies_to(const chat::Message& message) const {
  return chat->posted(message.conversation.id, message.root());
}

}  // namespace crewd::test
