#include "crewd/intake/pairing.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/platform.hpp"
#include "crewd/web/controls.hpp"

namespace crewd::web {
namespace {

Result<Json> approve_code(store::Transaction& tx, const Json& body) {
  CREWD_TRY(const auto& pairing, intake::approve_pairing(tx, trim(text_at(body, "code"))));
  return Json{{"account", pairing.account}, {"user", pairing.user}};
}

Result<Json> revoke_user(store::Transaction& tx, const Json& body) {
  const config::Platform* named = config::find_platform(text_at(body, "platform"));
  const std::string_view written = trim(text_at(body, "user"));
  const std::string user = (named != nullptr ? *named : config::platform_of(written)).id(written);
  if (!intake::revoke_pairing(tx, user)) return fail("{} is not paired. `crewd pairing list` shows who is.", user);
  return Json{{"user", user}};
}

}  // namespace

void add_pairing_routes(Routes& routes, store::Writer& writer) {
  add_change_route(routes, writer, "pairing/approve", approve_code);
  add_change_route(routes, writer, "pairing/revoke", revoke_user);
}

}  // namespace crewd::web
