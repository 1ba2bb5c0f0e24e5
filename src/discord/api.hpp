// One bot's calls to Discord's REST API, within its rate limits. Use from the event loop only.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "crewd/config/account.hpp"
#include "crewd/platform/pacer.hpp"

namespace crewd::discord {

using platform::Answer;
using platform::Done;
using platform::fail_for_good;
using platform::Fault;
using platform::FaultKind;
using platform::Pace;

inline constexpr config::Token bot_token{
    .key = "token", .flag = "--token", .variable = "DISCORD_BOT_TOKEN", .exclusive = true, .question = "Bot token"};

inline constexpr const char* refused_token =
    "Discord refuses the bot's token. Reset it on the application's Bot page, and set the new one with "
    "`crewd channels add --channel discord --token ...`";

/// The values of Fault::code that are acted on.
namespace code {
inline constexpr std::string_view unknown_channel = "10003";
inline constexpr std::string_view unknown_message = "10008";
inline constexpr std::string_view unknown_webhook = "10015";
inline constexpr std::string_view thread_archived = "50083";
inline constexpr std::string_view no_history_to_quote = "160002";
inline constexpr std::string_view thread_exists = "160004";
}  // namespace code

struct Call {
  std::string method = "GET";
  std::string path;  ///< After the API's version, with its query. Errors show no token that is in it.
  Json body;         ///< Null for none.
  Pace pace = Pace::patient;
  bool creates = false;  ///< It makes a message, so a failure may leave in doubt whether it did.
  /// An upload. The views must outlive the call.
  std::string_view file_name;
  std::string_view file_content;
};

class Api {
 public:
  Api(Clock& clock, net::Client& http, config::Credentials credentials)
      : http_(http), credentials_(std::move(credentials)), pacer_(clock) {}

  Task<Answer> call(Call call);
  Task<Answer> get(std::string path, Pace pace = Pace::patient) {
    return call({.path = std::move(path), .pace = pace});
  }

  Task<bool> preconnect(int count) { return http_.preconnect(credentials_.api_url, count); }

  [[nodiscard]] std::string token() const { return credentials_.token(bot_token); }

 private:
  Task<Answer> send(const Call& call, const std::string& route);

  net::Client& http_;
  config::Credentials credentials_;
  platform::Pacer pacer_;
};

/// The elements of an answer that is a list.
[[nodiscard]] const std::vector<Json>& items_of(const Json& list);

}  // namespace crewd::discord
