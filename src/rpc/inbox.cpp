#include "crewd/rpc/inbox.hpp"

namespace crewd::rpc {

Json Inbox::take(std::string_view text) {
  Json message = parse_json_or_null(text);
  if (!message.is_object()) return nullptr;
  changed_.notify();
  const bool is_response = message.contains("id") && text_at(message, "method").empty();
  if (!is_response) return listener_ ? listener_(message) : Json();
  if (const auto waiter = awaited_.find(integer_at(message, "id")); waiter != awaited_.end())
    waiter->second = std::move(message);
  return nullptr;
}

Task<Answer> Inbox::response_to(std::int64_t id, Task<Result<void, Fault>> send) {
  Json& response = awaited_[id];
  const Finally forget([this, id] { awaited_.erase(id); });
  Result<void, Fault> sent = co_await std::move(send);
  if (!sent && response.is_null()) co_return std::unexpected(std::move(sent.error()));
  while (response.is_null()) {
    if (ended_) co_return std::unexpected(*ended_);
    co_await changed_.wait();
  }
  co_return std::move(response);
}

void Inbox::end(Fault why) {
  if (!ended_) ended_ = std::move(why);
  changed_.notify();
}

}  // namespace crewd::rpc
