// Single calls to the Bot API. The token is part of each URL, so no error names one. Use from the event loop only.
#pragma once

#include <string>
#include <string_view>

#include "crewd/config/account.hpp"
#include "crewd/net/multipart.hpp"
#include "crewd/platform/fault.hpp"

namespace crewd::telegram {

using platform::Answer;
using platform::Done;
using platform::fail_for_good;
using platform::Fault;
using platform::FaultKind;
using platform::stored;

inline constexpr config::Token bot_token{.key = "botToken",
                                         .flag = "--bot-token",
                                         .variable = "TELEGRAM_BOT_TOKEN",
                                         .exclusive = true,
                                         .file_key = "tokenFile",
                                         .question = "Bot token"};

/// Telegram's refusals differ only in their words.
[[nodiscard]] bool says(const Fault& failure, std::string_view words);
[[nodiscard]] bool is_bad_request(const Fault& failure);
/// The supergroup that the group has become, if that is why the call failed.
[[nodiscard]] std::string new_chat_in(const Fault& failure);

/// The arguments of a call about a chat, to which more can be added.
[[nodiscard]] Json in_chat(const std::string& chat);

class Client {
 public:
  Client(net::Client& http, const config::Credentials& credentials)
      : http_(http), root_(credentials.api_url), token_(credentials.token(bot_token)) {}

  /// Gives the answer's `result`. `upload` outlives the call.
  Task<Answer> call(std::string method, Json arguments, const net::FormPart* upload = nullptr) const;
  /// `path` is from getFile.
  Task<Result<std::string, Fault>> download(std::string path, std::size_t most_bytes) const;
  Task<bool> preconnect(int count) const { return http_.preconnect(root_, count); }

 private:
  net::Client& http_;
  std::string root_;
  std::string token_;
};

}  // namespace crewd::telegram
