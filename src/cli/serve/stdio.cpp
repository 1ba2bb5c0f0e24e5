#include "stdio.hpp"

#include <unistd.h>

#include "crewd/base/async.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/rpc/message.hpp"

#include "../chat/keyboard.hpp"
#include "tools.hpp"

namespace crewd::cli {
namespace {

constexpr std::size_t longest_request = std::size_t{2} << 20;
constexpr std::size_t most_open_calls = 64;
constexpr std::size_t longest_result = 80'000;

void send_line(const Json& message) {
  if (!message.is_null()) print(to_text(message) + "\n");
}

/// Calls run side by side, so that one which waits for the crew holds up no other.
class StdioServer {
 public:
  StdioServer(const Call& call, Scope& scope) : scope_(scope), tools_(call), service_(tools_.service()) {}

  void take(const std::string& line) {
    if (trim(line).empty()) return;
    if (line.size() > longest_request)
      return send_line(rpc::error(nullptr, rpc::ErrorCode::invalid_request, "The request is over 2 MB."));
    const Result<Json> message = parse_json(line);
    if (!message) return send_line(rpc::error(nullptr, rpc::ErrorCode::parse_error, message.error().message));
    if (text_at(*message, "method") == "notifications/cancelled") {
      const auto open = calls_.find(to_text(member(member(*message, "params"), "requestId")));
      if (open != calls_.end()) open->second.cancel();
    }
    auto served = mcp::serve(service_, *message);
    if (const Json* reply = std::get_if<Json>(&served)) return send_line(*reply);
    start(std::get<mcp::ServedCall>(std::move(served)));
  }

  Task<> finish() {
    for (const auto& [id, job] : calls_) co_await job.join();
  }

 private:
  void start(mcp::ServedCall call) {
    std::erase_if(calls_, [](const auto& entry) { return !entry.second.running(); });
    if (calls_.size() >= most_open_calls) return answer(call.id, fail("{} calls are open already.", most_open_calls));
    const std::string id = to_text(call.id);
    calls_[id] = scope_.spawn("mcp call", run(std::move(call)));
  }

  Task<> run(mcp::ServedCall call) {
    try {
      answer(call.id, co_await tools_.run(call.tool, call.arguments));
    } catch (const std::exception& exception) {
      if (is_cancellation(exception)) throw;
      answer(call.id, fail("{}", exception.what()));
    }
  }

  static void answer(const Json& id, const Result<std::string>& result) {
    model::Entry entry;
    entry.text = abridge(mask_secrets(result ? *result : result.error().message), longest_result);
    entry.is_error = !result;
    send_line(mcp::call_response(id, entry));
  }

  Scope& scope_;
  CrewTools tools_;
  mcp::Service service_;
  std::map<std::string, Job> calls_;
};

}  // namespace

Task<Outcome> serve_over_stdio(const Call& call) {
  if (::isatty(STDIN_FILENO) != 0)
    print_aside("This is for an editor to start, as after: claude mcp add crew -- crewd mcp serve\n", Style::faint);
  const auto executor = co_await boost::asio::this_coro::executor;
  Keyboard input(executor);
  Scope scope(executor);
  StdioServer server(call, scope);
  while (const auto line = co_await input.next_line(longest_request + 1)) server.take(*line);
  co_await server.finish();
  co_await scope.stop();
  co_return Outcome();
}

}  // namespace crewd::cli
