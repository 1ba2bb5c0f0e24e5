#include "devtools.hpp"

namespace crewd::browser {
namespace {

/// A page can make a message of any length, by what it logs. A longer one is dropped.
constexpr std::size_t longest_message = std::size_t{24} << 20;

}  // namespace

Task<> DevTools::run(Pipe pipe, Listener listener) {
  const Finally end([this] {
    ended_ = true;
    changed.notify();
  });
  co_await race(keep_reading(pipe, listener), keep_writing(pipe));
}

Task<> DevTools::keep_reading(const Pipe& pipe, const Listener& listener) {
  for (std::string bytes; !(bytes = co_await pipe.read()).empty(); changed.notify()) {
    std::string_view rest = bytes;
    for (std::size_t end = 0; (end = rest.find('\0')) != std::string_view::npos; rest.remove_prefix(end + 1)) {
      const std::string message = std::exchange(unread_, {}).append(rest.substr(0, end));
      if (message.size() <= longest_message) take(parse_json_or_null(message), listener);
    }
    if (unread_.size() <= longest_message) unread_ += rest;
  }
}

Task<> DevTools::keep_writing(const Pipe& pipe) {
  for (;;) {
    while (unsent_.empty()) co_await posted_.wait();
    co_await pipe.write(std::exchange(unsent_, {}));
  }
}

void DevTools::take(Json message, const Listener& listener) {
  if (const auto call = awaited_.find(integer_at(message, "id")); call != awaited_.end()) {
    call->second.answer = message.contains("result") ? Result<Json>(std::move(message["result"]))
                                                     : fail("{}", text_at(member(message, "error"), "message"));
    return;
  }
  const std::string& method = text_at(message, "method");
  const Json& event = member(message, "params");
  // What was asked of a target that has gone is never answered.
  if (method == "Target.detachedFromTarget") {
    for (auto& [id, call] : awaited_) {
      if (!call.answer && call.session == text_at(event, "sessionId")) call.answer = fail("The page has gone.");
    }
  }
  if (!method.empty()) listener(text_at(message, "sessionId"), method, event);
}

std::int64_t DevTools::post(std::string_view session, std::string_view method, Json parameters) {
  Json message{{"id", ++last_id_}, {"method", method}, {"params", std::move(parameters)}};
  if (!session.empty()) message["sessionId"] = session;
  unsent_.append(to_text(message)).push_back('\0');
  posted_.notify();
  return last_id_;
}

Task<Result<Json>> DevTools::call(std::string session, std::string method, Json parameters) {
  const std::int64_t id = post(session, method, std::move(parameters));
  Awaited& call = awaited_[id] = {std::move(session)};
  const Finally forget([&] { awaited_.erase(id); });
  while (!call.answer && !ended_) co_await changed.wait();
  co_return call.answer ? std::move(*call.answer) : fail("The browser has ended.");
}

}  // namespace crewd::browser
