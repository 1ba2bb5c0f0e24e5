#include "way_back.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/base/log.hpp"
#include "crewd/tools/approvals.hpp"
#include "crewd/tools/messaging.hpp"

namespace crewd::tools {

std::string way_back_to(const agent::Turn& turn) {
  const chat::Address& to = turn.reply_to();
  return to_text({{"agent", turn.session.agent},
                  {"session", turn.session.key},
                  {"account", to.account},
                  {"conversation", to.conversation},
                  {"thread", to.thread},
                  {"name", turn.session.conversation_name},
                  {"quiet", turn.first().quiet}});
}

queue::Wake wake_along(std::string_view way_back) {
  const Json way = parse_json_or_null(way_back);
  return {.agent = text_at(way, "agent"),
          .session = text_at(way, "session"),
          .reply_to = {text_at(way, "account"), text_at(way, "conversation"), text_at(way, "thread")},
          .origin = queue::Origin::reply,
          .conversation_name = text_at(way, "name"),
          .quiet = flag_at(way, "quiet")};
}

bool is_held_up(store::Database& db, const queue::Inbox& inbox, const agent::Turn& turn) {
  const std::string& session = turn.session.key;
  const auto carries_on = [&](const queue::Item& item) {
    return item.purpose == approval_purpose || item.purpose == report_purpose;
  };
  return waits_for_child(db, session) || !pending_approvals(db, session).empty() ||
         std::ranges::any_of(inbox.open(session, turn.wakes.back().id), carries_on);
}

void bring_back(store::Transaction& tx, const config::Snapshot& config, queue::Inbox& inbox, queue::Wake wake) {
  wake.hops = std::min(wake.hops, config.limits.hops);
  if (const auto added = inbox.add(tx, wake); !added) {
    log::warn("{} cannot be told of an outcome: {}", wake.session, added.error().message);
  }
}

}  // namespace crewd::tools
