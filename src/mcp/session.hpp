// A conversation with one running server, in whichever style of the protocol it speaks. Use from the event loop only.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "link.hpp"
#include "protocol.hpp"

namespace crewd::mcp {

class Session {
 public:
  Session(const Needs& needs, config::McpServer settings) : needs_(needs), settings_(std::move(settings)) {}

  /// Starts or reaches the server, and agrees on a version.
  Task<Result<>> open(std::function<void()> tools_changed);
  Task<Result<std::vector<Json>>> list_tools();
  /// When this is cancelled or runs out of time, the server is told.
  Task<Answer> call(const RemoteTool& tool, const Json& arguments);
  [[nodiscard]] bool alive() const { return link_->alive(); }

 private:
  Task<Result<>> connect(Listener listener);
  Task<Result<void, Fault>> shake_hands();
  /// Whether the server speaks the newer style.
  Task<bool> discover();
  /// The response's `result`.
  Task<Answer> request(std::string method, Json parameters, net::Headers headers = {});
  Task<Answer> request_in_time(std::string method, Json parameters, net::Headers headers = {});
  void cancel(std::int64_t id);
  [[nodiscard]] net::Headers with_version(net::Headers headers) const;

  Needs needs_;
  config::McpServer settings_;
  std::shared_ptr<Link> link_;
  std::string version_;  ///< Empty until it is agreed.
  /// The newer style, with no handshake: each request says who asks.
  bool stateless_ = false;
  std::int64_t last_id_ = 0;
};

}  // namespace crewd::mcp
