#include "crewd/config/schedules.hpp"

#include "support/home.hpp"

namespace crewd::config {

TEST_CASE_METHOD(Home, "which agents have a heartbeat, and how often") {
  struct Row {
    const char* agents;
    const char* beats;
  };
  const Row row = GENERATE(values<Row>({
      {"{list: [{id: 'a'}, {id: 'b'}]}", "a:30 "},
      {"{list: [{id: 'a'}], defaults: {heartbeat: {every: '0m'}}}", ""},
      {"{list: [{id: 'a'}], defaults: {heartbeat: {every: 'often'}}}", ""},
      {"{list: [{id: 'a'}, {id: 'b'}], defaults: {heartbeat: {agentId: 'B', every: '1h'}}}", "b:60 "},
      {"{list: [{id: 'a'}, {id: 'b', heartbeat: {every: '12h'}}], defaults: {heartbeat: {every: '0m'}}}", "b:720 "},
      {"{list: [{id: 'a', heartbeat: {}}, {id: 'b'}], defaults: {heartbeat: {every: '5m'}}}", "a:5 "},
  }));
  CAPTURE(row.agents);
  const Snapshot config = load(std::string("{agents: ") + row.agents + "}");
  std::string beats;
  for (const Heartbeat& beat : config.schedules->heartbeats)
    beats += fmt::format("{}:{} ", beat.agent, beat.every / 1min);
  CHECK(beats == row.beats);
}

TEST_CASE_METHOD(Home, "a heartbeat's target and hours") {
  const Snapshot config = load(R"({agents: {defaults: {userTimezone: 'Asia/Tokyo'}, list: [
      {id: 'a', heartbeat: {target: 'slack', to: 'channel:c0abc1234', activeHours: {start: '08:30', end: '24:00'}}},
      {id: 'b', heartbeat: {target: 'whatsapp', to: '42'}}]}})");
  const auto& beats = config.schedules->heartbeats;
  CHECK(beats.at(0).to.id == "C0ABC1234");
  CHECK(beats.at(0).active_hours->start == 510min);
  CHECK_FALSE(beats.at(0).active_hours->zone);
  CHECK(config.schedules->user_zone == "Asia/Tokyo");
  CHECK(beats.at(1).target == Heartbeat::Target::none);
}

}  // namespace crewd::config
