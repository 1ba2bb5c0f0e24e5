#include "failure.hpp"

#include <algorithm>
#include <initializer_list>

#include <fmt/format.h>

#include "crewd/base/text.hpp"

namespace crewd::slack {
namespace {

constexpr std::size_t max_detail_bytes = 300;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

FaultKind when_ambiguous(std::string_view method) {
  const bool creates = is_one_of(method, {"chat.postMessage", "files.completeUploadExternal"});
  return creates ? FaultKind::uncertain : FaultKind::transient;
}

FaultKind kind_of_error(std::string_view method, int status, std::string_view code) {
  if (is_one_of(code, {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive",
                       "user_removed_from_team", "team_disabled", "not_allowed_token_type"})) {
    return FaultKind::account;
  }
  if (is_one_of(code, {"request_timeout", "team_added_to_org", "org_login_required", "message_limit_exceeded"})) {
    return FaultKind::transient;
  }
  if (status >= 500 || is_one_of(code, {"fatal_error", "internal_error", "service_unavailable"})) {
    return when_ambiguous(method);
  }
  if (!code.empty()) return FaultKind::permanent;
  // Slack always names its error, so this came from something in between, such as a proxy or a captive portal.
  if (status == 413) return FaultKind::permanent;
  return status < 300 ? when_ambiguous(method) : FaultKind::transient;
}

std::string explain_error(FaultKind kind, int status, const Json& body) {
  const std::string& code = text_at(body, "error");
  if (code.empty()) return fmt::format("HTTP {} with no answer from Slack", status);
  if (code == "missing_scope") {
    const std::string& needed = text_at(body, "needed");
    return fmt::format("the Slack app lacks {}; add it and reinstall the app",
                       needed.empty() ? "a scope for this" : "the scope " + needed);
  }
  if (code == "not_in_channel" || code == "channel_not_found") return code + "; invite the bot to the channel";
  if (kind == FaultKind::account) return code + "; check the account's botToken (xoxb-) and appToken (xapp-)";
  // These name the argument or the block that was refused.
  const std::string details = join(texts_at(member(body, "response_metadata"), "messages"), " ");
  return details.empty() ? code : fmt::format("{} ({})", code, excerpt(details, max_detail_bytes));
}

Duration retry_after_of(const net::Headers& headers) {
  constexpr std::int64_t longest = 3600;
  const std::int64_t seconds = to_integer(trim(net::header(headers, "retry-after"))).value_or(1);
  return std::chrono::seconds(std::clamp<std::int64_t>(seconds, 1, longest));
}

}  // namespace

Fault classify(std::string_view method, const net::Fault& fault) {
  return platform::fault_in(method, fault, when_ambiguous(method) == FaultKind::uncertain);
}

Fault classify(std::string_view method, const net::Response& response, const Json& body) {
  const std::string& code = text_at(body, "error");
  if (response.status == 429 || is_one_of(code, {"ratelimited", "rate_limited"})) {
    return {.message = fmt::format("{}: rate limited by Slack", method),
            .retry_after = retry_after_of(response.headers),
            .code = "ratelimited"};
  }
  const FaultKind kind = kind_of_error(method, response.status, code);
  return {
      .kind = kind, .message = fmt::format("{}: {}", method, explain_error(kind, response.status, body)), .code = code};
}

}  // namespace crewd::slack
