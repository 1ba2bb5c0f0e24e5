// The messages that were heard.
#include "crewd/base/text.hpp"
#include "crewd/chat/history.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/listings/definitions.hpp"
#include "crewd/listings/trace.hpp"

namespace crewd::listings {
namespace {

constexpr std::size_t listed_text_bytes = 300;

Rows list_messages(store::Database& db, const Arguments& given) {
  Listing listing{"No message has reached the gateway yet."};
  const chat::History history(db);
  for (const intake::Recorded& heard : intake::latest_decisions(db, row_limit(given), row_offset(given))) {
    const chat::HistoryRow said = history.find(heard.conversation, heard.message).value_or(chat::HistoryRow());
    const Standing standing = trace_of(db, heard).standing;
    listing.rows.push_back({{"at", "at", heard.sent_at},
                            {"message", "message", heard.message},
                            {"account", "account", heard.account},
                            {"channel", "channel", heard.conversation},
                            {"sender", "from", said.sender_name.empty() ? heard.sender : said.sender_name},
                            {"reason", "decision", heard.reason},
                            {"agent", "agent", heard.agent},
                            {"outcome", "outcome", standing.outcome},
                            {"text", "text", excerpt(said.text, listed_text_bytes)},
                            {"id", heard.id},
                            {"cause", excerpt(standing.cause, listed_text_bytes)},
                            {"channelName", intake::known_conversation(db, heard.conversation).name},
                            {"woke", heard.woke()}});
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
