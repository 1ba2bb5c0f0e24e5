#include "crewd/permissions/policy.hpp"

#include "crewd/base/text.hpp"

#include "support/configured.hpp"

namespace crewd::permissions {
namespace {

constexpr const char* every_sample_tool =
    "read write apply_patch exec message sessions_send delegate task gh__list session_status";

std::string offered_samples(const agent::Turn& turn) {
  std::vector<std::string> kept;
  for (const std::string_view tool : split(every_sample_tool, ' ')) {
    if (policy_allows(turn, tool)) kept.emplace_back(tool);
  }
  return join(kept, " ");
}

std::string in_channel(const std::string& entry) {
  return "channels: {slack: {botToken: 'xoxb-root', appToken: 'xapp-root', channels: {" + entry + "}}}";
}

}  // namespace

TEST_CASE("each layer of tool policy only takes away") {
  struct Row {
    const char* name;
    std::string root;
    std::string own;
    std::string offered;
  };
  const Row row = GENERATE(values<Row>({
      {"no policy", "hooks: {enabled: true}", "", every_sample_tool},
      {"coding", "tools: {profile: 'coding'}", "",
       "read write apply_patch exec sessions_send delegate task gh__list session_status"},
      {"messaging", "tools: {profile: 'messaging'}", "", "message sessions_send delegate task gh__list session_status"},
      {"a widened profile", "tools: {profile: 'minimal', alsoAllow: ['Bash']}", "", "exec session_status"},
      {"the agent's profile replaces", "tools: {profile: 'minimal'}", "tools: {profile: 'full'}", every_sample_tool},
      {"the default profile inherits", "tools: {profile: 'minimal'}", "tools: {profile: 'default'}", "session_status"},
      {"alsoAllow alone", "tools: {alsoAllow: ['exec']}", "", every_sample_tool},
      {"allow is exact", "tools: {allow: ['write', 'sessions_*']}", "", "write apply_patch sessions_send delegate"},
      {"deny beats allow", "tools: {allow: ['group:fs'], deny: ['WRITE']}", "", "read apply_patch"},
      {"an agent cannot widen", "tools: {allow: ['read', 'exec']}", "tools: {allow: ['read', 'task']}", "read"},
      {"delegate follows sessions_send", "tools: {allow: ['delegate', 'bundle-mcp'], deny: ['group:sessions']}", "",
       "gh__list"},
      {"by provider", "tools: {byProvider: {openai: {allow: ['read']}, other: {deny: ['*']}}}", "model: 'openai/x'",
       "read"},
      {"by model", "tools: {byProvider: {openai: {deny: ['*']}, 'OpenAI/x': {profile: 'minimal'}}}",
       "model: 'openai/x'", "session_status"},
      {"no sandbox, no list", "tools: {sandbox: {tools: {allow: ['read']}}}", "", every_sample_tool},
      {"the sandbox's list", "tools: {sandbox: {tools: {allow: ['read']}}}", "sandbox: {mode: 'non-main'}", "read"},
      {"a channel", in_channel("C1: {tools: {allow: ['read']}}"), "", "read"},
      {"another channel", in_channel("C2: {tools: {allow: ['read']}}"), "", every_sample_tool},
      {"any channel", in_channel("'*': {tools: {allow: ['read']}}, C1: {}"), "", "read"},
      {"a sender", in_channel("C1: {toolsBySender: {'id:U1': {allow: ['exec']}, '*': {deny: ['*']}}}"), "", "exec"},
      {"any sender", "tools: {toolsBySender: {U2: {}, '*': {allow: ['read']}}}", "", "read"},
      {"a name lifts nothing", "tools: {toolsBySender: {'name:ada': {}, '*': {allow: ['read']}}}", "", "read"},
      {"an unknown profile", "tools: {profile: 'codng'}", "", "session_status"},
      {"a misspelt key", "tools: {alow: ['read']}", "", "read"},
      {"a misspelt section", "tool: {allow: ['read']}", "", "read"},
      {"an unknown group denied", "tools: {deny: ['group:runtim']}", "", ""},
      {"an unset variable denied", "", "tools: {deny: ['${NOT_SET}']}", ""},
      {"not an object", "", "tools: 'none'", ""},
  }));
  CAPTURE(row.name);
  CHECK(offered_samples(test::Configured().turn(row.root, row.own)) == row.offered);
}

TEST_CASE("a sub-agent cannot speak for its parent, and has a list of its own") {
  agent::Turn turn = test::Configured().turn("tools: {subagents: {tools: {deny: ['group:fs']}}}");
  CHECK(offered_samples(turn) == every_sample_tool);
  turn.session.key = "agent:main:subagent:1";
  CHECK(offered_samples(turn) == "exec gh__list");
}

TEST_CASE("a turn for two senders has only what both may use") {
  agent::Turn turn = test::Configured().turn("tools: {toolsBySender: {'id:U2': {allow: ['read']}}}");
  turn.wakes.push_back({{.sender = "U2"}});
  CHECK(offered_samples(turn) == "read");
}

TEST_CASE("work whose account has gone keeps to its channel's tools and skills") {
  agent::Turn turn = test::Configured().turn(in_channel("C1: {tools: {allow: ['read']}, skills: ['Tides']}"));
  turn.wakes.front().reply_to.account = GENERATE("default", "gone");
  CHECK(offered_samples(turn) == "read");
  CHECK(channel_allows_skill(turn, "tides"));
  CHECK_FALSE(channel_allows_skill(turn, "deploy"));
}

TEST_CASE("work in a channel whose name is unknown keeps to every entry that goes by name") {
  agent::Turn turn = test::Configured().turn(in_channel("'#public': {tools: {allow: ['read']}}"));
  CHECK(offered_samples(turn) == every_sample_tool);
  turn.session.conversation_name.clear();
  CHECK(offered_samples(turn) == "read");
}

}  // namespace crewd::permissions
