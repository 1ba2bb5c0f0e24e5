// Erasure: what is being forgotten, and how a text reads without it. A copy may be used on another thread.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "crewd/model/conversation.hpp"
#include "crewd/store/redactor.hpp"
#include "crewd/store/sweep.hpp"

namespace crewd::app {

/// One message, or with no id, a piece of text. It is a row of `forgetting` until no copy is left.
struct Forgotten {
  std::string conversation;
  std::string message;
  std::string sender;
  std::int64_t sequence = 0;  ///< Its place in History.
  Time since;                 ///< Nothing older can be a copy.
  /// As it last read, and as it read to each agent that it woke.
  std::vector<std::string> texts;
};
BOOST_DESCRIBE_STRUCT(Forgotten, (), (conversation, message, sender, sequence, since, texts))

[[nodiscard]] store::Schema forgetting_schema();

class Erasure {
 public:
  explicit Erasure(std::vector<Forgotten> all);

  /// Words that another message has too are not the forgotten one's to take: any person's, and an agent's that came
  /// earlier. This reads a page of the messages that it has not read yet, and is false at their end.
  bool spare(store::Database& db);
  /// Leaves the messages up to this one unread.
  void skip_to(std::int64_t sequence) { spared_up_to_ = sequence; }

  /// The text without the messages themselves, however short, and without quotations of them.
  [[nodiscard]] std::string operator()(std::string_view text) const;
  /// A summary retells, so it also loses each longer word of theirs.
  [[nodiscard]] std::string summary(std::string_view text) const { return words_.redact((*this)(text)); }
  /// Empty when the entries have nothing to lose.
  [[nodiscard]] std::vector<model::Entry> entries(std::span<const model::Entry> given) const;

  struct Hits {
    store::TextTable table;
    std::vector<store::TextTable::Hit> rows;
  };
  /// The rows that hold a copy. The reading is done on other threads, so `db` must be a connection of its own.
  Task<std::vector<Hits>> search(store::Database& db) const;

  [[nodiscard]] const store::Redactor& quotations() const { return quotations_; }
  [[nodiscard]] const std::vector<Forgotten>& all() const { return all_; }
  [[nodiscard]] Time since() const { return since_; }

 private:
  [[nodiscard]] std::string without_labelled(std::string text, std::string_view label) const;

  std::vector<Forgotten> all_;
  Time since_ = Time::max();
  std::int64_t first_sequence_ = INT64_MAX;
  std::int64_t spared_up_to_ = 0;
  /// Indexes into `all_`, by the message's id.
  std::multimap<std::string, std::size_t, std::less<>> by_id_;
  /// Each message as a line of background, which has no id, and that line without its text.
  std::map<std::string, std::string> background_;
  store::Redactor quotations_;
  store::Redactor words_;
};

/// Has these words forgotten when the message is: a recording's transcript, or a picture's description.
/// False if it has been deleted already, and so they must not be kept.
[[nodiscard]] bool attribute_text(store::Transaction& tx, std::string_view conversation, std::string_view message,
                                  std::string_view text);

}  // namespace crewd::app
