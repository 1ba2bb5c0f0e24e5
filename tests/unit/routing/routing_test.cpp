#include "crewd/routing/routing.hpp"

#include <algorithm>
#include <random>

#include "support/home.hpp"

namespace crewd::routing {
namespace {

const std::vector<Bot> bots{{"default", "UMAIN", "BMAIN"}, {"second", "USECOND", "BSECOND"}};
const chat::Sender person{"U0PERSON1"};
const chat::Sender outsider{"UALERTS", "BALERTS"};
const chat::Sender second_bot{"USECOND", "BSECOND"};

/// The main bot needs no mention in C0OPEN001, and the second needs one everywhere.
config::Snapshot two_bots() {
  return config::Home().load_slack(
      R"(replyToMode: 'all', allowFrom: ['U0OWNER01'], allowBots: true, dmPolicy: 'pairing',
         channels: {C0OPEN001: {requireMention: false}, C0STRICT1: {allowBots: 'mentions'},
                    C0LISTED1: {requireMention: false, users: ['U0OWNER01']}, C0OFF0001: {enabled: false}},
         accounts: {second: {botToken: 'xoxb-second', appToken: 'xapp-second', channels: {C0OPEN001: {}},
                             implicitMentions: {threadParticipation: false, replyToBot: false}}})",
      R"(agents: {list: [{id: 'cos'}, {id: 'cto'}, {id: 'builder'}, {id: 'ops'}]},
         bindings: [{agentId: 'ops', match: {channel: 'slack', accountId: '*'}},
                    {agentId: 'builder', match: {channel: 'slack', accountId: 'second'}},
                    {agentId: 'cto', match: {channel: 'slack', peer: {kind: 'channel', id: 'c0open001'}}}])");
}

struct Situation {
  const char* account = "default";
  const char* channel = "C0OPEN001";
  chat::Sender sender = person;
  const char* thread = "";
  std::vector<std::string> mentions;
  Facts facts;
};

Decision decide_on(const config::Snapshot& config, Situation situation) {
  situation.facts.bots = bots;
  const auto kind = situation.channel[0] == 'D' ? chat::Kind::direct : chat::Kind::channel;
  return decide(config,
                {.account = situation.account,
                 .conversation = {.id = situation.channel, .kind = kind},
                 .id = "2.0",
                 .thread = situation.thread,
                 .sender = situation.sender,
                 .text = "hello",
                 .mentions = situation.mentions},
                situation.facts);
}

TEST_CASE("a channel of unknown name is refused where an entry by name restricts") {
  const std::string limit = GENERATE("enabled: false", "users: ['U0OWNER01']", "tools: {deny: ['exec']}", "skills: []");
  CAPTURE(limit);
  const auto config = config::Home().load_slack("groupPolicy: 'open', channels: {'#public': {" + limit + "}}");
  CHECK(decide_on(config, {}).reason == Reason::channel_name_unknown);
}

TEST_CASE("every decision has its reason") {
  struct Row {
    const char* name;
    Situation situation;
    Reason expected;
  };
  const std::vector<Row> rows{
      {"a root where no mention is needed", {}, Reason::no_mention_needed},
      {"a root where one is", {.account = "second"}, Reason::not_mentioned},
      {"a mention of the other bot", {.mentions = {"USECOND"}}, Reason::another_bot_mentioned},
      {"a mention of both", {.mentions = {"USECOND", "UMAIN"}}, Reason::mentioned},
      {"our thread", {.channel = "C0STRICT1", .thread = "1.0", .facts = {.holder = "default"}}, Reason::holds_thread},
      {"the other's thread", {.thread = "1.0", .facts = {.holder = "second"}}, Reason::another_bot_holds_thread},
      {"a removed account's thread", {.thread = "1.0", .facts = {.holder = "gone"}}, Reason::no_mention_needed},
      {"implicit mentions off",
       {.account = "second", .thread = "1.0", .facts = {.holder = "second"}},
       Reason::not_mentioned},
      {"our own post", {.account = "second", .sender = second_bot, .mentions = {"USECOND"}}, Reason::own_message},
      {"our other bot, at the root", {.sender = second_bot}, Reason::not_mentioned},
      {"an outside bot at the root", {.sender = outsider}, Reason::no_mention_needed},
      {"an outside bot in our thread",
       {.sender = outsider, .thread = "1.0", .facts = {.holder = "default"}},
       Reason::not_mentioned},
      {"an outside bot in a flood", {.sender = outsider, .facts = {.recent_from_bot = 20}}, Reason::bot_too_fast},
      {"the last bot turn allowed",
       {.sender = second_bot, .thread = "1.0", .mentions = {"UMAIN"}, .facts = {.agent_turns = 15}},
       Reason::mentioned},
      {"one too many",
       {.sender = second_bot, .thread = "1.0", .mentions = {"UMAIN"}, .facts = {.agent_turns = 16}},
       Reason::too_many_bot_turns},
      {"an unlisted channel", {.channel = "C0OTHER01", .mentions = {"UMAIN"}}, Reason::channel_not_allowed},
      {"a channel turned off", {.channel = "C0OFF0001", .mentions = {"UMAIN"}}, Reason::channel_not_allowed},
      {"an unlisted user", {.channel = "C0LISTED1"}, Reason::sender_not_allowed},
      {"a stranger's DM", {.channel = "D0DIRECT1"}, Reason::needs_pairing},
      {"a paired user's DM", {.channel = "D0DIRECT1", .facts = {.paired = true}}, Reason::direct_message},
      {"a guest's command", {.facts = {.command = true}}, Reason::command_not_allowed},
      {"an owner's command needs no mention",
       {.channel = "C0STRICT1", .facts = {.owner = true, .command = true}},
       Reason::command},
  };
  const config::Snapshot config = two_bots();
  for (const Row& row : rows) {
    CAPTURE(row.name);
    CHECK(name(decide_on(config, row.situation).reason) == name(row.expected));
  }
}

TEST_CASE("the best tier of binding picks the agent, and the place picks the session") {
  const config::Snapshot config = two_bots();
  const auto session = [&](const Situation& situation) { return decide_on(config, situation).route.session; };
  CHECK(session({}) == "agent:cto:slack:channel:c0open001:thread:2.0");
  CHECK(session({.account = "second", .thread = "1.0"}) == "agent:builder:slack:channel:c0open001:thread:1.0");
  CHECK(session({.channel = "D0DIRECT1", .sender = {"U0OWNER01"}, .facts = {.owner = true}}) == "agent:ops:main");
  CHECK(session({.channel = "D0DIRECT1", .thread = "1.0", .facts = {.paired = true}}) ==
        "agent:ops:slack:direct:u0person1:thread:1.0");
}

TEST_CASE("whoever writes whatever, no unmentioned bot is woken beside another") {
  const config::Snapshot config = two_bots();
  std::mt19937 random(7);
  const auto pick = [&]<class T>(std::initializer_list<T> choices) {
    return *(choices.begin() + (random() % choices.size()));
  };
  for (int round = 0; round < 2000; ++round) {
    Situation situation{.sender = pick({person, outsider, second_bot}),
                        .thread = pick({"", "1.0"}),
                        .mentions = {pick({"UMAIN", "USECOND", "U0SOMEONE"}), pick({"USECOND", "U0SOMEONE"})}};
    if (*situation.thread != '\0') situation.facts.holder = pick({"", "default", "second"});
    int woken = 0;
    int unmentioned = 0;
    for (const Bot& bot : bots) {
      situation.account = bot.account.c_str();
      if (!wakes(decide_on(config, situation).reason)) continue;
      ++woken;
      if (std::ranges::count(situation.mentions, bot.user_id) == 0) ++unmentioned;
    }
    CAPTURE(round);
    REQUIRE((unmentioned == 0 || (woken == 1 && situation.sender.id != second_bot.id)));
  }
}

}  // namespace
}  // namespace crewd::routing
