#include <nlohmann/json.hpp>

#include "crewd/web/controls.hpp"

namespace crewd::web {
namespace {

Task<Result<Json>> undo_asked(undo::Undo& undo, Json body) {
  CREWD_CO_TRY(const auto& request, undo::read_request(text_at(body, "words")));
  CREWD_CO_TRY(const auto& text, co_await undo.serve(request));
  co_return Json{{"text", text}};
}

}  // namespace

void add_undo_route(Routes& routes, undo::Undo& undo) {
  add_action_route(routes, "undo", std::bind_front(undo_asked, std::ref(undo)));
}

}  // namespace crewd::web
