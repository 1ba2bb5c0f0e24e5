// The messages that were heard.
#include "crewd/base/text.hpp"
#include "crewd/chat/history.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/listings/definitions.hpp"

namespace crewd::listings {
namespace {

constexpr std::size_t listed_text_bytes = 300;

Rows list_messages(store::Database& db, const Arguments& given) {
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
  const chat::History history(db);
  for (const intake::Recorded& heard : intake::latest_decisions(db, row_limit(given), row_offset(given))) {
    const chat::HistoryRow said = history.find(heard.conversation, heard.message).value_or(chat::HistoryRow());
    listing.rows.push_back({heard.sent_at, heard.message, heard.account, heard.conversation,
                            said.sender_name.empty() ? heard.sender : said.sender_name, heard.reason, heard.agent,
                            excerpt(said.text, listed_text_bytes), heard.id,
                            intake::known_conversation(db, heard.conversation).name, heard.woke()});
  }
  return listing;
}

}  // namespace

Definition messages() {
  return {"messages",
          "List the messages heard, the latest first, with what each account decided",
          {limit_option(), offset_option()},
          list_messages};
}

}  // namespace crewd::listings
