#include "context.hpp"

#include "crewd/browser/program.hpp"
#include "crewd/net/loopback.hpp"
#include "crewd/net/url.hpp"

namespace crewd::browser {
namespace {

constexpr Duration starts_within = 60s;

}  // namespace

Task<Result<>> Context::create(Clock& clock) {
  const auto made = co_await within(clock, starts_within, devtools_.call("", "Target.createBrowserContext"));
  if (!made) co_return fail("The browser did not start within {}.", describe(starts_within));
  if (!*made) co_return fail("{}", why_not_started(devtools_.ended() ? devtools_.last_words() : made->error().message));
  id_ = text_at(**made, "browserContextId");
  co_return Result<>();
}

Task<Result<Json>> Context::call(std::string method, Json parameters) {
  parameters["browserContextId"] = id_;
  return devtools_.call("", std::move(method), std::move(parameters));
}

/// One at a time, since one that the browser refuses would take the rest with it.
void Context::set_cookie(const Json& cookie) {
  devtools_.post("", "Storage.setCookies", {{"browserContextId", id_}, {"cookies", Json::array({cookie})}});
}

Task<Result<>> Context::share_cookies() {
  CREWD_CO_TRY(const auto& listed, co_await call("Storage.getCookies"));
  Cookies held = cookies_in(array_at(listed, "cookies"));
  // Each workbench has its own localhost, so what a server there has set means nothing in another.
  std::erase_if(held, [&](const auto& one) {
    return place_ == Place::workbench && !shared_.contains(one.first) &&
           net::is_loopback(net::host_of("http://" + text_at(one.second, "domain")));
  });
  const auto merge = [&](Cookies& kept) { merge_cookies(kept, shared_, held); };
  CREWD_CO_TRY(shared_, co_await offload([&] { return change_profile(profile_, merge); }, Lane::brief));
  if (shared_ == held) co_return Result<>();
  for (auto [key, cookie] : held) {
    cookie["expires"] = 1;
    if (!shared_.contains(key)) set_cookie(cookie);
  }
  for (const auto& [key, cookie] : shared_) {
    if (!held.contains(key) || held.at(key) != cookie) set_cookie(cookie);
  }
  // So that they are in place before the next page is asked for.
  CREWD_CO_TRY(co_await call("Storage.getCookies"));
  co_return Result<>();
}

}  // namespace crewd::browser
