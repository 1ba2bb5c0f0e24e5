#include "failure.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

namespace crewd::feishu {
namespace {

struct KnownCode {
  std::int64_t code;
  FaultKind kind;
  Cause cause = Cause::other;
  std::string_view advice;
};

constexpr std::string_view wrong_secret = "check appId and appSecret, and that `domain` is \"lark\" for a Lark app";
constexpr std::string_view lacks_scope = "grant the scope and publish a new version; `crewd doctor` names it";
constexpr std::string_view no_bot = "add the Bot feature to the app, and publish a version";
constexpr std::string_view recalled = "the message that this answers or changes has been recalled";

constexpr auto known_codes = std::to_array<KnownCode>({
    {99991400, FaultKind::transient, Cause::throttled},
    {230020, FaultKind::transient, Cause::throttled},
    {11232, FaultKind::transient, Cause::throttled},
    {11233, FaultKind::transient, Cause::throttled},
    {99991661, FaultKind::transient, Cause::stale_token},
    {99991663, FaultKind::transient, Cause::stale_token},
    {99991664, FaultKind::transient, Cause::stale_token},
    {1, FaultKind::transient},
    {1000040343, FaultKind::transient},
    {1000040350, FaultKind::transient, Cause::other, "the app has 50 connections; stop the other programs that use it"},
    {230049, FaultKind::uncertain},  // "The message is being sent."
    {403, FaultKind::account, Cause::other, "only a self-built app that is enabled can have a long connection"},
    {514, FaultKind::account, Cause::other, wrong_secret},
    {10003, FaultKind::account, Cause::other, wrong_secret},
    {10014, FaultKind::account, Cause::other, wrong_secret},
    {11205, FaultKind::account, Cause::other, no_bot},
    {230006, FaultKind::account, Cause::other, no_bot},
    {99991403, FaultKind::account, Cause::quota, "the tenant has used up this month's API calls"},
    {99991672, FaultKind::permanent, Cause::scope, lacks_scope},
    {230027, FaultKind::permanent, Cause::scope, lacks_scope},
    {230002, FaultKind::permanent, Cause::no_member, "add the bot to the group"},
    {230013, FaultKind::permanent, Cause::other, "make the app available to that person"},
    {99992361, FaultKind::permanent, Cause::other, "that open_id belongs to another app; each has its own"},
    {230011, FaultKind::permanent, Cause::gone, recalled},
    {230110, FaultKind::permanent, Cause::gone, recalled},
    {230019, FaultKind::permanent, Cause::gone, recalled},
    {230001, FaultKind::permanent, Cause::content},
    {230025, FaultKind::permanent, Cause::content},
    {230099, FaultKind::permanent, Cause::content},
    {230031, FaultKind::permanent, Cause::uneditable},
    {230072, FaultKind::permanent, Cause::uneditable},
    {230075, FaultKind::permanent, Cause::uneditable},
});

const KnownCode* find_code(std::int64_t code) {
  const auto* found = std::ranges::find(known_codes, code, &KnownCode::code);
  return found == known_codes.end() ? nullptr : &*found;
}

}  // namespace

Cause cause_of(const Fault& failure) {
  const KnownCode* known = find_code(to_integer(failure.code).value_or(0));
  return known != nullptr ? known->cause : Cause::other;
}

/// The code decides, whatever the HTTP status.
Fault classify(std::string_view call, const net::Response& response, const Json& body, bool creates) {
  const std::int64_t code = integer_at(body, "code");
  Fault fault{.message = fmt::format("{}: HTTP {}", call, response.status)};
  if (code != 0) {
    fault.code = std::to_string(code);
    fault.message = fmt::format("{}: {} ({})", call, excerpt(text_at(body, "msg"), 240), code);
  }
  const KnownCode* known = find_code(code);
  if (response.status == 429 || cause_of(fault) == Cause::throttled) {
    const auto seconds = to_integer(net::header(response.headers, "x-ogw-ratelimit-reset")).value_or(1);
    if (cause_of(fault) != Cause::quota) fault.retry_after = std::clamp<std::int64_t>(seconds, 1, 3600) * 1s;
  }
  if (known != nullptr) {
    fault.kind = known->kind;
    fault.is_no_member = known->cause == Cause::no_member;
    if (!known->advice.empty()) fault.message += fmt::format("; {}", known->advice);
  } else if (!fault.retry_after) {
    const bool is_refusal = code != 0 ? response.status < 500 : response.status == 404 && !creates;
    fault.kind = is_refusal ? FaultKind::permanent : creates ? FaultKind::uncertain : FaultKind::transient;
  }
  return fault;
}

}  // namespace crewd::feishu
