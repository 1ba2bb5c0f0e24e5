// One app's REST API, with its token. It makes no call of its own accord, since a free tenant pays for each from a
// monthly quota. Use from the event loop only.
#pragma once

#include <functional>
#include <string>

#include <nlohmann/json.hpp>

#include "crewd/base/async.hpp"
#include "crewd/config/account.hpp"
#include "crewd/net/url.hpp"
#include "crewd/platform/pacer.hpp"

#include "failure.hpp"

namespace crewd::feishu {

using platform::Pace;

struct Call {
  std::string method = "GET";
  std::string path;  ///< After "open-apis/".
  net::Fields query;
  Json body;
  /// The calls that it is counted with. Reads need not name one.
  platform::Limit limit{.bucket = "reading", .rate = {50, 3s}};
  Pace pace = Pace::at_once;
  bool creates = false;
  /// Optional: changes to the request, for a file.
  std::function<void(net::Request&)> adjust;
};

struct BotProfile {
  std::string app_id;
  std::string open_id;
  std::string name;
};

struct Endpoint {
  std::string url;  ///< Secret, and good for one connection.
  Json client_config;
};

class Api {
 public:
  Api(Clock& clock, net::Client& http, config::Credentials credentials);

  /// The answer's `data`, or where it has none, all of it.
  Task<Answer> call(Call call);
  /// Hands over item after item, until the last or until `take` returns false.
  Task<Done> items(Call call, std::function<bool(const Json& item)> take);
  /// The body of a file.
  Task<Result<std::string, Fault>> download(Call call);

  /// For calls that are about to be made: their connections, and a token.
  Task<bool> get_ready(int connections);

  Task<Result<BotProfile, Fault>> profile();
  Task<Result<Endpoint, Fault>> endpoint();

  [[nodiscard]] std::string app_id() const;
  [[nodiscard]] const std::string& url() const { return credentials_.api_url; }
  /// Why Feishu refuses all of the app's calls; empty while it does not.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

 private:
  using Fetched = Result<net::Response, Fault>;

  Task<Fetched> authorised(const Call& call);
  Task<Fetched> exchange(std::string name, net::Request request, bool creates);
  Task<Answer> sign_in(std::string path, const char* id_key, const char* secret_key);
  Task<Result<std::string, Fault>> token();

  Clock& clock_;
  net::Client& http_;
  config::Credentials credentials_;
  platform::Pacer pacer_;
  std::string token_;
  Time token_until_;
  bool renewing_ = false;
  Signal renewed_;
  std::string refusal_;
};

/// "im/v1/messages/<id>" and what follows.
[[nodiscard]] std::string message_path(std::string_view id, std::string_view rest = "");

}  // namespace crewd::feishu
