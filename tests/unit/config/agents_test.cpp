#include "support/home.hpp"

namespace crewd::config {

TEST_CASE_METHOD(Home, "the default agent and its workspace") {
  struct Row {
    const char* agents;
    const char* chosen;
    const char* first_workspace;
  };
  const Row row = GENERATE(
      values<Row>({{"{}", "main", "workspace"},
                   {"{list: [{id: 'a'}, {id: 'b'}]}", "a", "workspace"},
                   {"{list: [{id: 'a'}, {id: 'b', default: true}]}", "b", "workspace-a"},
                   {"{entries: {a: {}, b: {}}, defaults: {workspace: '~/.openclaw/w'}}", "", "w/a"},
                   {"{ownership: 'explicit', list: [{id: 'a'}, {id: 'b'}], defaults: {systemAgent: {agentId: 'b'}}}",
                    "b", "workspace-a"},
                   {"{list: [{id: '../x'}, {id: 'A', workspace: 'mine'}, {id: 'a'}]}", "a", "mine"}}));
  CAPTURE(row.agents);
  const Snapshot config = load(std::string("{agents: ") + row.agents + "}");
  CHECK(config.default_agent == row.chosen);
  CHECK(config.agents[0].workspace == paths().state / row.first_workspace);
}

TEST_CASE_METHOD(Home, "an agent answers to its patterns, else to its identity's name") {
  const Snapshot config = load(R"({agents: {entries: {a: {name: 'Label', identity: {name: 'Dr. Ko'}}, b: {name: 'B'},
      c: {identity: {name: '参谋'}}, d: {groupChat: {mentionPatterns: ['(?<=x)y', '\\bhey\\b']}}}}})");
  CHECK(config.agents[0].name == "Dr. Ko");
  CHECK(config.agents[0].mention_patterns.at(0).matches("ask @dr. ko!"));
  CHECK_FALSE(config.agents[0].mention_patterns.at(0).matches("Dr. Kong or Drx Ko"));
  CHECK(config.agents[1].mention_patterns.empty());
  CHECK(config.agents[2].mention_patterns.at(0).matches("请参谋看看"));
  CHECK(config.agents[3].mention_patterns.size() == 1);
  check_says(all_of(config.warnings), "mentionPatterns[0] is ignored");
}

TEST_CASE_METHOD(Home, "roles decide who may hand work to whom") {
  write("crewd.json", "{agents: {dev: {role: 'builder'}, odd: {role: 7}}, roles: {cio: {delegatesTo: ['builder']}}}");
  const Snapshot config = load(
      "{agents: {entries: {cos: {}, cto: {}, cio: {}, builder: {}, dev: {}, ko: {}, x: {}, y: {},"
      " odd: {}, orchestrator: {}}}}");
  const auto may = [&](const char* from, const char* to) {
    return config.may_delegate(*config.find_agent(from), *config.find_agent(to));
  };
  for (const auto& [from, to] :
       {std::pair{"cos", "cto"}, {"cto", "dev"}, {"cio", "builder"}, {"x", "y"}, {"orchestrator", "x"}}) {
    CAPTURE(from, to);
    CHECK(may(from, to));
  }
  for (const auto& [from, to] :
       {std::pair{"dev", "cto"}, {"cio", "ko"}, {"x", "cto"}, {"cos", "x"}, {"x", "x"}, {"odd", "x"}}) {
    CAPTURE(from, to);
    CHECK_FALSE(may(from, to));
  }
  CHECK(may("cos", "builder").error().message ==
        "cos may not hand work to builder. It may hand work to cto, cio, orchestrator.");
}

TEST_CASE_METHOD(Home, "every agent has a desk of its own in the local chat") {
  write("crewd.json", "{agents: {dev: {role: 'builder'}, ko: {desk: '#Library'}}}");
  const Snapshot config = load("{agents: {entries: {hq: {}, cos: {}, builder: {}, dev: {}, ko: {}}}}");
  Texts desks;
  for (const Agent& agent : config.agents) desks.push_back(agent.desk);
  CHECK(desks == Texts{"hq-2", "hq", "build", "dev", "library"});
  CHECK_FALSE(config.find_account(local_account)->channels_by_id.at("BUILD").require_mention.value);
  CHECK(config.bindings.back().peer == "LIBRARY");
  CHECK(config.bindings.back().agent == "ko");
}

TEST_CASE_METHOD(Home, "a faulty binding never matches more than it says") {
  const Snapshot config = load(R"({agents: {entries: {builder: {}}}, bindings: [
      {agentId: 'Builder', match: {channel: 'slack', peer: {kind: 'dm', id: '<@u1>'}}},
      {agentId: 'bulder', match: {channel: 'slack', accountId: '*'}},
      {agentId: 'builder', match: {channel: 'slack', peer: {kind: 'channel', id: '<CHANNEL_ID>'}}},
      {agentId: 'builder', match: {channel: 'slack', per: {kind: 'channel', id: 'C1'}}},
      {agentId: 'builder', match: {channel: 'slack', channelId: 'C1'}},
      {agentId: 'builder', match: {channel: 'slack', accountId: '${UNSET}'}}]})");
  REQUIRE(config.bindings.size() == 3);
  CHECK(config.bindings[0].account == "default");
  CHECK(config.bindings[0].peer == "U1");
  CHECK(config.bindings[1].agent.empty());
  CHECK(config.bindings[2].platform == &local_platform());
  check_says(all_of(config.warnings), "openclaw.json:3: bindings[1].agentId \"bulder\" is not an agent");
}

}  // namespace crewd::config
