// Outbox: what we owe to a channel. A reply is stored in the transaction that ends its turn, so a crash cannot lose
// it. The OutboxSender delivers it. Use from the event loop only.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/enum_names.hpp"
#include "crewd/queue/inbox.hpp"

namespace crewd::queue {

struct Outgoing {
  std::string key;  ///< A second row with the same key is not added.
  chat::Address to;
  std::string text;   ///< Markdown. Known secrets are masked.
  std::string agent;  ///< Whose name it goes under; empty for the bot's own.
  std::string session;
  /// The daemon's words rather than the agent's: no model is shown it, and its mentions wake nobody.
  bool notice = false;
  /// Whether the bots that it mentions are woken once it is delivered.
  bool hands_over = true;
  int hops = 0;
  std::int64_t work = 0;  ///< As Wake::work, for the wakes that follow from it.
  std::vector<chat::Button> buttons;
  /// A file to upload, read when it is sent, from beneath `file_root`.
  std::filesystem::path file_root;
  std::filesystem::path file;
  std::string replaces;  ///< The key of an earlier row whose message this one changes.
  std::string draft;     ///< As chat::Post::draft.
  std::optional<Time> draft_since;
};

/// Stored as numbers. A parked row failed for good, and blocks nothing.
enum class Delivery { pending = 0, delivered = 1, parked = 2 };
BOOST_DESCRIBE_ENUM(Delivery, pending, delivered, parked)
using crewd::name;

/// An Outgoing as stored.
struct OutboxRow : Outgoing {
  std::int64_t id = 0;
  Time added_at;
  Delivery delivery = Delivery::pending;
  std::optional<Time> settled_at;
  std::string message;  ///< The id of its first part, once delivered.
  std::string error;    ///< Why it was parked.
  /// Kept once a text needs several messages, so that a changed limit cannot move the cuts half-way through.
  std::vector<std::string> parts;
  std::size_t parts_sent = 0;
};

/// A post that bears this store's stamp, though the store has no record of making it, or of its latest change. So the
/// store has been put back to an earlier state, and what it has under way in that thread may be long done.
struct LostPost {
  chat::Address to;
  std::string message;  ///< Empty for whatever may have been posted there unseen; anywhere, if `to` is empty too.
  std::string key;      ///< As Outgoing::key, where the platform keeps it.
  Time at;
  /// For listeners: when this process opened the store. What it has added since is not in doubt.
  Time reopened_at;
};

class Outbox {
 public:
  using Follower = std::function<void(store::Transaction&, const OutboxRow&)>;

  static store::Schema schema();
  explicit Outbox(store::Database& db);

  /// False when the key has been seen.
  bool add(store::Transaction& tx, const Outgoing& outgoing);
  /// Runs inside the transaction that marks a row delivered or parked: the place to add the wakes that follow it.
  void on_settled(Follower follower) { followers_.push_back(std::move(follower)); }

  [[nodiscard]] std::optional<OutboxRow> find(std::string_view key) const;
  /// The row that made a message, unless it has been pruned. It searches from the latest row back, so it is for rare
  /// use.
  [[nodiscard]] std::optional<OutboxRow> find_posted(std::string_view conversation, std::string_view message) const;
  /// Waits until the row is delivered or parked. Empty when there is no such row.
  Task<std::optional<OutboxRow>> settled(std::string key);
  /// Whether anything is still owed to this thread, on any account.
  [[nodiscard]] bool owes(const chat::Address& thread) const;
  [[nodiscard]] Depth depth() const;
  /// Latest first.
  [[nodiscard]] std::vector<OutboxRow> parked(int limit) const;
  /// Deletes some rows that were settled before then. False when none are left.
  bool prune(store::Transaction& tx, Time before);

  /// A key as it travels with a message. It names this store, so that another gateway's posts are told apart.
  [[nodiscard]] std::string stamp(std::string_view key) const;
  [[nodiscard]] bool is_our_stamp(std::string_view stamped) const;

  /// For a message read from a platform's history; of one sent before `from`, the row may simply have expired. The
  /// answer stays the same once it has been recorded.
  [[nodiscard]] std::optional<LostPost> as_lost(const chat::Message& message, Time from) const;
  /// Tells the listeners, once for each post.
  void record_lost(store::Transaction& tx, const LostPost& post);
  void on_lost(std::function<void(store::Transaction&, const LostPost&)> listener) {
    lost_listeners_.push_back(std::move(listener));
  }
  /// The time of the latest lost post: the gateway is known to have run until then.
  [[nodiscard]] Time lost_until() const;
  /// The greatest number that follows `prefix` in the key of a lost post; 0 for none.
  [[nodiscard]] std::int64_t highest_lost_number(std::string_view prefix) const;
  /// The lost posts that nobody has been told of, oldest first. They then count as told.
  [[nodiscard]] std::vector<LostPost> take_untold_losses(store::Transaction& tx);

 private:
  friend class OutboxSender;
  [[nodiscard]] std::vector<chat::Address> pending_addresses() const;
  [[nodiscard]] std::optional<OutboxRow> next(const chat::Address& to) const;
  [[nodiscard]] std::int64_t latest_id() const;
  void save_progress(store::Transaction& tx, const OutboxRow& row);
  void settle(store::Transaction& tx, const OutboxRow& row);

  store::Database& db_;
  std::string store_id_;
  std::vector<Follower> followers_;
  std::vector<std::function<void(store::Transaction&, const LostPost&)>> lost_listeners_;
  std::function<void(const chat::Address&)> added_;
  Signal settled_;
};

}  // namespace crewd::queue
