// The local chat as an account: one channel for each agent's desk, and one person, who owns the crew.
#include "crewd/base/text.hpp"

#include "../sections.hpp"

namespace crewd::config {

void add_local_account(Snapshot& snapshot) {
  const Source source{.path = "the local chat"};
  const ChannelRules desk{.enabled = {true, source},
                          .require_mention = {false, source},
                          .allow_bots = {AllowBots::mentions, source},
                          .reply_to = ReplyTo::all};
  Account account{.id = local_account,
                  .platform = "local",
                  .group_policy = {GroupPolicy::allowlist, source},
                  .other_channels = desk,
                  .dm_policy = {DmPolicy::allowlist, source},
                  .allow_from = {{.ids = {"OWNER"}}, source},
                  .owners = {"OWNER"}};
  for (const Agent& agent : snapshot.agents) {
    account.channels_by_id[upper(agent.desk)] = desk;
    snapshot.bindings.push_back({.agent = agent.id,
                                 .platform = account.platform,
                                 .account = account.id,
                                 .peer_kind = PeerKind::channel,
                                 .peer = upper(agent.desk),
                                 .source = source});
  }
  snapshot.accounts.push_back(std::move(account));
}

}  // namespace crewd::config
