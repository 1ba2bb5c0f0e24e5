// What the parts of one running bot share: who it is, its settings, and calls that keep to Telegram's rate limits.
// Use from the event loop only.
#pragma once

#include <memory>
#include <string>

#include "crewd/platform/adapter.hpp"
#include "crewd/platform/pacer.hpp"
#include "crewd/platform/state.hpp"

#include "client.hpp"
#include "directory.hpp"
#include "wire.hpp"

namespace crewd::telegram {

using platform::Pace;

class Api {
 public:
  Api(const platform::Services& services, const config::Account& account);

  /// Asks Telegram who the bot is, unless that is known.
  Task<Done> identify();
  /// Empty until identify() has worked.
  [[nodiscard]] const wire::Me& me() const { return me_; }
  /// Since when this database knows every post of the bot's, unless another program has its token too. It needs me().
  [[nodiscard]] Time knows_posts_since() const { return knows_posts_since_; }
  /// The bot's own. It needs me().
  [[nodiscard]] platform::State state() const { return {services.writer, user_id(me_.id)}; }
  [[nodiscard]] std::shared_ptr<const config::Account> settings() const;

  Task<Answer> call(std::string method, Json arguments, Pace pace = Pace::at_once,
                    const net::FormPart* upload = nullptr);
  /// Fails as a post to the chat would now, for the rate limit.
  [[nodiscard]] Done check_room(const std::string& chat, Pace pace);

  const platform::Services services;
  const std::string account;
  const Client client;
  Directory directory;
  std::string menu_on_show;  ///< The fingerprint of the commands that Telegram was last given.

 private:
  platform::Pacer pacer_;
  wire::Me me_;
  Time knows_posts_since_;
};

}  // namespace crewd::telegram
