// Audiences: something may pass from one conversation to another when everyone who can read the second can read the
// first. Whatever the gateway copies, shows or lets a turn read asks here. Use from the event loop only.
//
// A check runs inside a change. Where the platform has to be asked first, the change is undone and run again with the
// answer, so work that stays in its conversation costs nothing. A refusal's message says why the source is kept back,
// and reads on from its name: "This conversation " + "is private".
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "crewd/chat/channel.hpp"
#include "crewd/work/work.hpp"

namespace crewd::work {

class Audiences {
 public:
  /// Every conversation in which the crew has been spoken to.
  using Known = std::function<std::vector<chat::Conversation>(store::Database&)>;

  Audiences(Scope& scope, Clock& clock, const config::Live& config, chat::Channels& channels,
            const chat::History& history, Known known);

  /// The rule itself. An address with no conversation is no obstacle, and an audience that is not known is private.
  Result<> may_pass(store::Transaction& tx, const chat::Address& from, const chat::Address& to);

  /// Whether what the work has said may be shown there.
  Result<> may_show(store::Transaction& tx, Id work, const chat::Address& to);
  /// Whether it may go into a workspace, whose files can be read from any of the crew's channels.
  Result<> may_keep(store::Transaction& tx, Id work);
  /// Whether the work may read that conversation: it passes to the work's own, and to all that it reports to.
  Result<> may_read(store::Transaction& tx, Id reader, const chat::Address& from);
  /// The same for what other work has said.
  Result<> may_read(store::Transaction& tx, Id reader, Id work);
  /// The same for all that a session has been told. `last` is where it last spoke, which outlasts its work.
  Result<> may_read_session(store::Transaction& tx, Id reader, std::string_view session, const chat::Address& last);
  /// Whether those who asked for the work could write there themselves, or are owners.
  Result<> may_post(store::Transaction& tx, Id work, const chat::Address& to);

  /// Whether the platform says that it is archived, deleted or hidden from the bot.
  [[nodiscard]] bool is_gone(store::Transaction& tx, const chat::Address& place);
  /// Whether the platform has said, since the request, that its sender is no admin.
  [[nodiscard]] bool is_from_no_admin(store::Transaction& tx, const Work& request);

 private:
  using Check = std::function<Result<>(const chat::Address& from)>;
  using Key = std::pair<std::string, std::string>;  ///< An account and a conversation.
  struct Answer {
    Result<chat::Audience, chat::Fault> audience = std::unexpected(chat::Fault{.message = "no answer yet"});
    Duration fresh_until{};
    bool asking = false;
    bool overtaken = false;  ///< People have come or gone since the question was put.
  };

  /// Holds until the change ends.
  const Answer& answer_for(store::Transaction& tx, const chat::Address& place);
  Task<> ask(Key key);
  Task<> answered();
  void forget();

  /// Whether it is a thread that the crew began, and in which nobody else has spoken.
  [[nodiscard]] bool is_crews_own(const chat::Address& thread) const;
  [[nodiscard]] std::vector<chat::Address> places_reached_by(store::Database& db, Id id) const;
  Result<> check_source(store::Database& db, Id id, const Check& check) const;
  [[nodiscard]] bool has_only_owners(const chat::Address& place, const chat::Audience& audience) const;
  [[nodiscard]] std::vector<chat::Address> crew_channels(store::Database& db) const;

  Scope& scope_;
  Clock& clock_;
  const config::Live& config_;
  const chat::Channels& channels_;
  const chat::History& history_;
  Known known_;
  std::map<Key, Answer> answers_;
  int asking_ = 0;
  Signal answered_;
};

/// Stands for a conversation that only the owners can read.
[[nodiscard]] chat::Address owners_only();

/// A visitor is someone who is neither an owner nor trusted, in a DM. Returns the DM of the one on whose behalf the
/// wake is; empty for any other wake.
[[nodiscard]] std::string visitor_behind(store::Database& db, const config::Snapshot& config, const queue::Wake& wake);

}  // namespace crewd::work
