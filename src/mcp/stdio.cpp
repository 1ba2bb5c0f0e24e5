// A server as a child process.
#include "crewd/rpc/child.hpp"

#include "link.hpp"

namespace crewd::mcp {
namespace {

class StdioLink final : public Link {
 public:
  explicit StdioLink(std::unique_ptr<rpc::Child> child) : child_(std::move(child)) {}

  Task<Answer> exchange(Json request, net::Headers /*headers*/) override {
    return child_->exchange(std::move(request));
  }
  Task<> tell(Json message, net::Headers /*headers*/) override { co_return child_->send(message); }
  [[nodiscard]] bool alive() const override { return !child_->inbox().ended(); }

 private:
  std::unique_ptr<rpc::Child> child_;
};

}  // namespace

Result<std::shared_ptr<Link>> open_stdio(const Needs& needs, const config::McpServer& settings, Listener listener) {
  CREWD_TRY(auto&& child,
            rpc::Child::start(needs.scope, needs.clock, {settings.command, settings.environment, settings.directory},
                              std::move(listener)));
  return std::make_shared<StdioLink>(std::move(child));
}

}  // namespace crewd::mcp
