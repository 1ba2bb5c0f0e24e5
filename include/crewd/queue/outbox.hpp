// Outbox: what we owe to a channel. A reply is stored in the transaction that ends its turn, so a crash cannot lose
// it. The Courier delivers it. Use from the event loop only.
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

 private:
  friend class Courier;
  [[nodiscard]] std::vector<chat::Address> pending_addresses() const;
  [[nodiscard]] std::optional<OutboxRow> next(const chat::Address& to) const;
  [[nodiscard]] std::int64_t latest_id() const;
  void save_progress(store::Transaction& tx, const OutboxRow& row);
  void settle(store::Transaction& tx, const OutboxRow& row);

  store::Database& db_;
  std::string store_id_;
  std::vector<Follower> followers_;
  std::function<void(const chat::Address&)> added_;
  Signal settled_;
};

}  // namespace crewd::queue
