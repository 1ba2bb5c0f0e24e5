// crewd messages
#include "crewd/base/text.hpp"
#include "crewd/chat/history.hpp"
#include "crewd/intake/records.hpp"

#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

constexpr std::size_t listed_text_bytes = 300;

Outcome list_messages(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  Listing listing{.columns = {{"at", "at"},
                              {"message", "message"},
                              {"account", "account"},
                              {"channel", "channel"},
                              {"sender", "from"},
                              {"reason", "decision"},
                              {"agent", "agent"},
                              {"text", "text"},
                              {"id"},
                              {"channelName"},
                              {"woke"}},
                  .when_empty = "No message has reached the gateway yet."};
  const chat::History history(**db);
  for (const intake::Recorded& heard : intake::latest_decisions(**db, row_limit(call), row_offset(call))) {
    const chat::HistoryRow said = history.find(heard.conversation, heard.message).value_or(chat::HistoryRow());
    listing.rows.push_back({heard.sent_at, heard.message, heard.account, heard.conversation,
                            said.sender_name.empty() ? heard.sender : said.sender_name, heard.reason, heard.agent,
                            excerpt(said.text, listed_text_bytes), heard.id,
                            intake::known_conversation(**db, heard.conversation).name, heard.woke()});
  }
  print_listing(call, listing);
  return {};
}

}  // namespace

void add_messages_verbs(Verbs& verbs) {
  verbs.push_back({.name = "messages",
                   .summary = "List the messages heard, the latest first, with what each account decided",
                   .options = {limit_option(), offset_option(), json_option()},
                   .run = list_messages});
}

}  // namespace crewd::cli
