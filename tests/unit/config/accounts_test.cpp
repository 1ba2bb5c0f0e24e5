#include <fmt/format.h>

#include "config/accounts/id_lists.hpp"
#include "support/home.hpp"

namespace crewd::config {

TEST_CASE_METHOD(Home, "root tokens serve the default account, and one app gets one socket") {
  environment["SLACK_API_URL"] = "http://127.0.0.1:1/api";
  const Snapshot config = load_slack(
      "accounts: {Twin: {}, own: {botToken: 'xoxb-2', appToken: 'xapp-2'}, web: {mode: 'http'}, off: {enabled: "
      "false}}");
  CHECK(config.default_account == "default");
  CHECK(config.find_account("default")->credentials ==
        Credentials{{{"botToken", "xoxb-root"}, {"appToken", "xapp-root"}}, "http://127.0.0.1:1/api/"});
  CHECK(config.find_account("default")->unusable.empty());
  CHECK(config.find_account("own")->unusable.empty());
  check_says(config.find_account("twin")->unusable, "same appToken as the account \"default\"");
  check_says(config.find_account("web")->unusable, "Socket Mode");
  check_says(config.find_account("off")->unusable, "accounts.off.enabled turns it off");
  CHECK(load_slack("accounts: {a: {}, default: {}}").find_account("default")->unusable.empty());
  CHECK_FALSE(load_slack("", "plugins: {entries: {slack: {enabled: false}}}").accounts[0].unusable.empty());
}

TEST_CASE_METHOD(Home, "token variables serve only the default account of a file that has a Slack section") {
  environment["SLACK_BOT_TOKEN"] = "xoxb-variable";
  environment["SLACK_APP_TOKEN"] = "xapp-variable";
  CHECK(load("{}").find_account("default") == nullptr);
  const Snapshot config = load("{channels: {slack: {accounts: {a: {}}}}}");
  CHECK(config.find_account("default")->credentials.tokens.at("botToken") == "xoxb-variable");
  check_says(config.find_account("a")->unusable, "has no botToken");
}

TEST_CASE("a channel is written as an id or a name") {
  struct Row {
    const char* written;
    const char* id;
    const char* name;
  };
  const Row row = GENERATE(values<Row>({{"C0123ABCD", "C0123ABCD", ""},
                                        {"c0123abcd", "C0123ABCD", ""},
                                        {"team:T1:channel:cabc", "CABC", ""},
                                        {"<#C1|hq>", "C1", ""},
                                        {"#C1", "", "c1"},
                                        {"compliance", "", "compliance"},
                                        {"growth2024", "GROWTH2024", "growth2024"},
                                        {"技术", "", "技术"}}));
  CAPTURE(row.written);
  CHECK(find_platform("slack")->channel(row.written).id == row.id);
  CHECK(find_platform("slack")->channel(row.written).name == row.name);
}

TEST_CASE_METHOD(Home, "a channel's rules are its entry, then the wildcard, then the account") {
  environment["ROOM"] = "c0123abcd";
  const Account account =
      load_slack(
          "allowBots: 'mentions', replyToMode: 'all', channels: {'*': {requireMention: false, users: ['slack:u1']},\n"
          "'${ROOM}': {allow: true, allowBots: true}, '#Hq': {allow: false, replyToMode: 'off'}}")
          .accounts[0];
  const ChannelRules& room = account.channels_by_id.at("C0123ABCD");
  CHECK(account.has_wildcard);
  CHECK_FALSE(room.require_mention.value);
  CHECK(room.allow_bots.value == AllowBots::yes);
  CHECK(room.users.value.ids == Texts{"U1"});
  CHECK(room.reply_to == ReplyTo::all);
  CHECK(account.other_channels.allow_bots.value == AllowBots::mentions);
  CHECK_FALSE(account.channels_by_name.at("hq").enabled.value);
  CHECK(describe(account.channels_by_name.at("hq").enabled.source) ==
        "openclaw.json:2: channels.slack.channels.#Hq.allow");
}

TEST_CASE_METHOD(Home, "old spellings mean what the current ones do") {
  const Snapshot config = load_slack(
      "dm: {policy: 'allowlist', allowFrom: ['U1'], replyToMode: 'all'}, streaming: true,"
      "thread: {requireExplicitMention: true}, accounts: {a: {appToken: 'xapp-a', streamMode: 'append'}}",
      "session: {idleMinutes: 5}");
  const Account& account = config.accounts[0];
  CHECK(account.dm_policy.value == DmPolicy::allowlist);
  CHECK(account.owners == Texts{"U1"});
  CHECK(account.reply_to_direct == ReplyTo::all);
  CHECK(account.stream_partial);
  CHECK_FALSE(account.thread_participation.value);
  CHECK_FALSE(config.find_account("a")->stream_partial);
  CHECK(config.sessions.resets.for_account("default").thread.idle == 5min);
  CHECK(all_of(config.warnings) == "");
  CHECK(load_slack("dmPolicy: 'disabled', dm: {policy: 'open'}").accounts[0].dm_policy.value == DmPolicy::disabled);
}

TEST_CASE_METHOD(Home, "a restriction that cannot be understood fails closed, with a warning") {
  using Check = bool (*)(const Account&);
  const Check no_channels = [](const Account& a) { return a.group_policy.value == GroupPolicy::disabled; };
  const Check no_others = [](const Account& a) { return !a.other_channels.enabled.value; };
  const Check channel_off = [](const Account& a) { return !a.channels_by_id.at("C1").enabled.value; };
  const Check no_users = [](const Account& a) { return a.channels_by_id.at("C1").users.value.ids == Texts{nobody}; };
  const Check mention = [](const Account& a) { return a.channels_by_id.at("C1").require_mention.value; };
  const Check no_dms = [](const Account& a) { return a.dm_policy.value == DmPolicy::disabled; };
  const Check no_owner = [](const Account& a) { return a.owners == Texts{nobody}; };
  struct Row {
    const char* members;
    Check closed;
  };
  const Row row = GENERATE_COPY(values<Row>(
      {{"groupPolicy: 'alowlist'", no_channels},
       {"groupPolicy: '${UNSET}'", no_channels},
       {"groupPolicey: 'disabled'", no_channels},
       {"groupPolicey: 'open'", [](const Account& a) { return a.group_policy.value == GroupPolicy::allowlist; }},
       {"groupPolicy: 'open', channels: ['C1']", no_others},
       {"groupPolicy: 'open', channel: {C1: {enabled: false}}", no_others},
       {"groupPolicy: 'open', channels: {'${UNSET}': {enabled: false}}", no_others},
       {"groupPolicy: 'open', channels: {'${UNSET}': {skills: ['tides']}}", no_others},
       {"channels: {C1: {enabled: 'no'}}", channel_off},
       {"channels: {C1: {alow: false}}", channel_off},
       {"channels: {C1: {disabled: true}}", channel_off},
       {"channels: {C1: false}", channel_off},
       {"channels: {C1: {users: ['${UNSET}']}}", no_users},
       {"channels: {C1: {users: ['alice']}}", no_users},
       {"channels: {C1: {users: {U1: true}}}", no_users},
       {"channels: {C1: {user: ['U1']}}", no_users},
       {"channels: {C1: {allowFrom: ['U1']}}", no_users},
       {"requireMention: false, channels: {C1: {requireMention: 'yes'}}", mention},
       {"requireMention: false, channels: {C1: {require_mention: true}}", mention},
       {"dm: false", no_dms},
       {"dm: {polcy: 'disabled'}", no_dms},
       {"dmPolicy: 'open'", [](const Account& a) { return a.dm_policy.value == DmPolicy::allowlist; }},
       {"implicitMentions: false", [](const Account& a) { return !a.reply_to_bot.value; }},
       {"allowFrom: ['U1'], execApprovals: {approvers: ['<YOUR_ID>']}", no_owner},
       {"alowFrom: ['*']", no_owner},
       {"enabeld: false", [](const Account& a) { return !a.unusable.empty(); }}}));
  CAPTURE(row.members);
  const Snapshot config = load_slack(row.members);
  CHECK(row.closed(config.accounts[0]));
  CHECK_FALSE(config.warnings.empty());
}

TEST_CASE_METHOD(Home, "a conversation that may not be written to is closed") {
  const Account account =
      load_slack("",
                 "session: {sendPolicy: {rules: [{action: 'deny', match: {chatType: 'direct'}},"
                 "{action: 'deny', match: {channel: 'discord'}}, {action: 'deny', match: {keyPrefix: 'cron:'}}]}}")
          .accounts[0];
  CHECK(account.dm_policy.value == DmPolicy::disabled);
  CHECK(account.group_policy.value == GroupPolicy::allowlist);
}

TEST_CASE_METHOD(Home, "a misspelt commands section admits nobody, and a note with a similar name changes nothing") {
  CHECK(load("{comands: {allowFrom: {slack: ['U1']}}}").commands.allow_from.for_account("default")->value.ids ==
        Texts{nobody});
  CHECK(load("{comments: 'mine'}").commands.enabled);
}

TEST_CASE_METHOD(Home, "owners come from the first list that names anyone in Slack") {
  const auto owners = [&](const char* members, const char* beside) {
    return load_slack(members, beside).accounts[0].owners;
  };
  CHECK(owners("allowFrom: ['*']", "").empty());
  CHECK(owners("allowFrom: ['*', 'U1']", "commands: {ownerAllowFrom: ['telegram:5', 5]}") == Texts{"U1"});
  CHECK(owners("allowFrom: ['U1']", "commands: {ownerAllowFrom: ['slack:U2']}") == Texts{"U2"});
  CHECK(owners("execApprovals: {approvers: ['<@U3>']}", "commands: {ownerAllowFrom: ['U2']}") == Texts{"U3"});
}

TEST_CASE_METHOD(Home, "accounts share an inherited channels map and its warnings") {
  std::string channels = "CODD1: {colour: 1},";
  std::string accounts = "eager: {appToken: 'xapp-eager', requireMention: false},";
  for (int i = 0; i < 2000; ++i) channels += fmt::format("C{}: {{}},", i);
  for (int i = 0; i < 50; ++i) accounts += fmt::format("a{0}: {{appToken: 'xapp-{0}'}},", i);
  const Snapshot config = load_slack("channels: {" + channels + "}, accounts: {" + accounts + "}");
  CHECK(&config.find_account("a49")->channels_by_id.at("C7") == &config.accounts[0].channels_by_id.at("C7"));
  CHECK_FALSE(config.find_account("eager")->channels_by_id.at("C7").require_mention.value);
  CHECK(config.warnings.size() == 1);

  Account copy = config.accounts[0];
  copy.channels_by_id["C7"].enabled.value = false;
  CHECK(config.accounts[0].channels_by_id.at("C7").enabled.value);
}

}  // namespace crewd::config
