// A turn of the agent "main" under a given openclaw.json, in a scratch home.
#pragma once

#include "crewd/agent/tool.hpp"

#include "support/home.hpp"

namespace crewd::test {

struct Configured : config::Home {
  /// `members` are those of the file's root, and `own` those of the agent's entry.
  [[nodiscard]] agent::Turn turn(const std::string& members = "", const std::string& own = "") const {
    agent::Turn made{
        std::make_shared<config::Snapshot>(load("{agents: {entries: {main: {" + own + "}}}, " + members + "}")),
        {.key = "agent:main:slack:channel:c1", .agent = "main", .conversation_name = "general", .at_home = true}};
    made.wakes.push_back({{.reply_to = {"default", "C1"}, .sender = "U1", .sender_name = "Ada"}});
    return made;
  }
};

}  // namespace crewd::test
