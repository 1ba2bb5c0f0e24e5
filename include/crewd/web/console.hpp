// The console: its files, signing in, and the routes that only a browser needs. Use from the event loop only.
#pragma once

#include <map>
#include <string>

#include "crewd/agent/runner.hpp"
#include "crewd/chat/local.hpp"
#include "crewd/web/access.hpp"

namespace crewd::web {

/// `/` and what it loads, for anyone: they hold no data.
void add_console_files(Routes& routes);

/// Links that work once, and the browsers that they have let in. A browser stays signed in across restarts, until it
/// signs out, its time is up, or the gateway token changes.
class SignIns {
 public:
  static constexpr Duration link_lifetime = 15min;
  static constexpr Duration cookie_lifetime = 24h * 30;
  static constexpr std::size_t most_links = 32;
  static constexpr int most_browsers = 100;

  static store::Schema schema();
  /// Makes `door` admit the cookie, and adds under /api/crewd/console:
  ///   POST /link                       {path, minutes} of a new link
  ///   POST /sign-in {code} or {token}  sets the cookie; for anyone
  ///   POST /sign-out                   also ends the browser's streams
  SignIns(Routes& routes, Authenticator& auth, Clock& clock, store::Writer& writer);

 private:
  [[nodiscard]] Json new_link();
  [[nodiscard]] bool redeem(std::string_view code);
  [[nodiscard]] std::string digest(std::string_view cookie) const;
  [[nodiscard]] bool admits(std::string_view cookie) const;
  Task<net::ServerResponse> tie_stream(net::ServerRequest request, net::Handler handler);
  Task<> until_signed_out(std::string cookie);
  Task<net::ServerResponse> sign_in(net::ServerRequest request);
  Task<net::ServerResponse> sign_out(net::ServerRequest request);

  Authenticator& auth_;
  Clock& clock_;
  store::Writer& writer_;
  Signal signed_out_;
  /// The codes of unused links, by when they expire.
  std::multimap<Time, std::string> links_;
};

/// GET /api/crewd/events: a `changed` event at once, and after anything is stored; and `previews`, the replies that are
/// being written in the local chat, whenever they change. Nothing runs while nobody listens.
void add_change_feed(Routes& routes, Clock& clock, store::Database& db, const chat::LocalChannel& local,
                     Signal& conversation_changed);

/// Under /api/crewd/conversations, for the local chat and the others alike. `?before=SEQUENCE` turns the page.
///   GET /               the local channels, then the others that have been heard from
///   GET /{id}           its threads, newest first
///   GET /{id}/{member}  the thread of that message: its latest messages, the tool steps among them, who is working.
///                       With `?at=ID`, the page that has that message.
/// GET /api/crewd/people/{id} gives the {name} of a user, empty when no account can find it promptly.
/// GET /api/crewd/channel-names gives channels' names by id. It asks every platform.
void add_conversation_routes(Routes& routes, const config::Live& config, store::Database& db,
                             const chat::Channels& channels, const chat::History& history, const queue::Inbox& inbox);

/// GET /api/crewd/agents/{id}/prompt: the system prompt that the agent has in its own channel.
void add_prompt_route(Routes& routes, const config::Live& config, const std::vector<agent::TurnObserver*>& observers,
                      const agent::LinkCheck& check_link);

}  // namespace crewd::web
