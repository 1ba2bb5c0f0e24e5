// Outbox: the posts that a restored store has no record of.
#include "crewd/chat/restores.hpp"
#include "crewd/queue/outbox.hpp"

namespace crewd::queue {

BOOST_DESCRIBE_STRUCT(LostPost, (), (to, message, key, at))

std::optional<LostPost> Outbox::as_lost(const chat::Message& message, Time from) const {
  if (!message.from_gateway) return std::nullopt;
  // A preview, or a later part of a long post, is unknown after any crash. Without a key, only its time shows more.
  const bool has_key = !message.key.empty();
  const chat::Restore restore = has_key ? chat::Restore() : chat::latest_restore(db_);
  const bool is_from_lost_time = message.sent_at > restore.last_post && message.sent_at < restore.at;
  if (!is_our_stamp(message.key) && !is_from_lost_time) return std::nullopt;
  LostPost post{.to = {message.account, message.conversation.id, message.thread},
                .message = message.id,
                .key = has_key ? message.key.substr(store_id_.size()) : "",
                .at = message.written_at()};
  if (db_.integer("SELECT 1 FROM lost_posts WHERE conversation = ? AND message = ?",
                  {post.to.conversation, post.message}) != 0) {
    return post;
  }
  // History outlasts the rows here.
  if (const auto known = chat::History(db_).find(post.to.conversation, post.message)) {
    const bool is_card_closed_unseen = !known->buttons.empty() && is_our_stamp(message.change_key) &&
                                       !find(message.change_key.substr(store_id_.size()));
    return is_card_closed_unseen ? std::optional(post) : std::nullopt;
  }
  // The later parts of a long post add their number to its key.
  if (message.sent_at < from || find(post.key) || find(post.key.substr(0, post.key.rfind('#')))) return std::nullopt;
  return post;
}

void Outbox::record_lost(store::Transaction& tx, const LostPost& post) {
  if (post.message.empty()) {
    tx.replace("lost_posts", post);
  } else if (!tx.insert("lost_posts", post, {}, "DO NOTHING")) {
    return;
  }
  for (const auto& listener : lost_listeners_) tx.contain("following up a lost post", [&] { listener(tx, post); });
}

Time Outbox::lost_until() const { return db_.first<Time>("SELECT max(at) FROM lost_posts").value_or(Time()); }

std::int64_t Outbox::highest_lost_number(std::string_view prefix) const {
  const std::int64_t seen = db_.integer(
      "SELECT max(CAST(substr(key, length(?1) + 1) AS INTEGER)) FROM lost_posts WHERE instr(key, ?1) = 1", {prefix});
  if (db_.integer("SELECT 1 FROM lost_posts WHERE conversation = ''") == 0) return seen;
  const std::int64_t at_backup = db_.integer(R"(SELECT max(CAST(substr(key, length(?1) + 1) AS INTEGER)) FROM outbox
                                                WHERE key >= ?1 AND key < ?1 || char(1114111) AND added_at < ?2)",
                                             {prefix, chat::latest_restore(db_).at});
  return std::max(seen, at_backup + chat::most_cards_lost);
}

std::vector<LostPost> Outbox::take_untold_losses(store::Transaction& tx) {
  auto posts = db_.all<LostPost>("SELECT * FROM lost_posts WHERE NOT told AND message != '' ORDER BY at");
  tx.run("UPDATE lost_posts SET told = 1 WHERE NOT told");
  return posts;
}

}  // namespace crewd::queue
