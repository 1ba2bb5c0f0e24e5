#include "crewd/workbench/browser_host.hpp"

#include "crewd/base/text.hpp"
#include "crewd/net/loopback.hpp"

#include "arguments.hpp"
#include "host_requests.hpp"
#include "proxy/browser_proxy.hpp"
#include "shell.hpp"

namespace crewd::workbench {
namespace {

/// All that a browser is given of a command's variables.
constexpr std::string_view browser_variables = "HOME PATH TMPDIR XDG_CACHE_HOME XDG_CONFIG_HOME LANG LC_ALL TZ";

/// A host that is open to commands only for a secret's sake is not listed: with a signed-in browser, the confirm list
/// that guards it would not hold.
NetworkAccess listed_hosts(NetworkAccess access) {
  access.secrets.clear();
  return access;
}

/// This machine's servers to which the commands' way puts in a secret.
std::vector<net::Destination> servers_with_secrets(NetworkAccess access) {
  access.hosts.clear();
  return access.local_servers();
}

class RunningBrowser final : public BrowserProcess {
 public:
  RunningBrowser(Egress& egress, Shell& shell)
      : egress_(egress), shell_(shell), proxy_(std::make_shared<BrowserProxy>(egress, random_id(32))) {}
  ~RunningBrowser() override {
    if (!bench_) return;
    bench_->services.erase(port_);
    for (const std::uint16_t port : detours_) bench_->services.erase(port);
  }

  Task<Result<>> start(const BrowserCall& call, std::string script, std::vector<std::string> arguments) {
    CREWD_CO_TRY(port_, net::free_port());
    // No TLS can be ended until these have been made.
    CREWD_CO_TRY(co_await egress_.relay().certificates({}));
    CREWD_CO_TRY(ReadyCommand ready, co_await prepare(call, std::move(script)));
    bench_ = std::move(ready.bench);
    bench_->services[port_] = std::bind_front(&BrowserProxy::serve, proxy_);
    std::erase_if(ready.request.environment, [](std::string_view variable) {
      return std::ranges::count(split(browser_variables, ' '), variable.substr(0, variable.find('='))) == 0;
    });
    ready.request.environment.push_back(fmt::format("BROWSER_PROXY=127.0.0.1:{}", port_));
    std::ranges::move(arguments, std::back_inserter(ready.request.arguments));
    CREWD_CO_TRY(add_detours(ready.request.arguments));
    ready.request.input = true;
    ports_ = bench_->proxy.ports(port_);
    channel_ = bench_->run(std::move(ready.request));
    co_return Result<>();
  }

  Task<Result<bool>> renew(const BrowserCall& call) override {
    const std::vector<net::Destination> detoured = with_secrets_;
    CREWD_CO_TRY(ReadyCommand nothing, co_await prepare(call, ":"));
    if (nothing.bench != bench_ || with_secrets_ != detoured) co_return false;
    // The worker learns from a command which of this machine's ports to pass on.
    if (auto ports = bench_->proxy.ports(port_); std::exchange(ports_, ports) != ports) {
      const std::unique_ptr<Channel> command = bench_->run(std::move(nothing.request));
      co_await command->until_closed();
    }
    co_return true;
  }

  Task<std::string> read() override { return channel_->read(); }
  Task<bool> write(std::string_view bytes) override { return channel_->write(bytes); }
  [[nodiscard]] std::string killed_because() const override { return bench_->outcome_of(*channel_).error; }
  [[nodiscard]] const std::string& proxy_password() const override { return proxy_->password(); }
  [[nodiscard]] BrowserRefusals take_refusals() override { return proxy_->take_refusals(); }
  [[nodiscard]] std::string path_inside(const fs::path& path) const override {
    return bench_->remote() ? bench_->remote()->sharing().outward(path.string()) : path.string();
  }
  Task<Result<>> exchange_files() override { return bench_->exchange_files(); }

 private:
  /// The browser takes localhost past its proxy, so each such port is led back to it.
  Result<> add_detours(std::vector<std::string>& flags) {
    if (with_secrets_.empty() || bench_->shares_loopback()) return {};
    std::vector<std::string> rules;
    for (const net::Destination& server : with_secrets_) {
      CREWD_TRY(const std::uint16_t port, net::free_port());
      detours_.push_back(port);
      bench_->services[port] = std::bind_front(&BrowserProxy::forward, proxy_, server);
      rules.push_back(fmt::format("MAP *:{} 127.0.0.1:{}", server.port, port));
    }
    flags.push_back("--host-resolver-rules=" + join(rules, ","));
    return {};
  }

  Task<Result<ReadyCommand>> prepare(const BrowserCall& call, std::string script) {
    const CommandScope scope{call.call, call.boundary, co_await egress_.access_of(call.call.turn, call.boundary)};
    proxy_->renew(call, listed_hosts(scope.access));
    with_secrets_ = servers_with_secrets(scope.access);
    if (!(co_await shell_.sandbox_trouble(scope)).empty())
      co_return fail("The browser runs only in a sandbox, and none can start. `crewd doctor` tells an owner why.");
    co_return co_await shell_.prepare(scope, {.text = std::move(script), .directory = "/"});
  }

  Egress& egress_;
  Shell& shell_;
  std::shared_ptr<BrowserProxy> proxy_;
  std::shared_ptr<Bench> bench_;
  std::unique_ptr<Channel> channel_;
  std::uint16_t port_ = 0;
  std::vector<std::uint16_t> ports_;
  std::vector<net::Destination> with_secrets_;
  std::vector<std::uint16_t> detours_;
};

}  // namespace

Task<Result<std::unique_ptr<BrowserProcess>>> BrowserHost::start(const BrowserCall& call, std::string script,
                                                                 std::vector<std::string> arguments) {
  auto browser = std::make_unique<RunningBrowser>(egress_, shell_);
  CREWD_CO_TRY(co_await browser->start(call, std::move(script), std::move(arguments)));
  co_return std::move(browser);
}

Task<Result<std::optional<permissions::Request>>> BrowserHost::request_for(const BrowserCall& call, std::string step) {
  CREWD_CO_TRY(const auto& hosts, read_call_hosts(call.call.arguments));
  if (hosts.empty()) co_return std::nullopt;
  const CommandScope scope{call.call, call.boundary,
                           listed_hosts(co_await egress_.access_of(call.call.turn, call.boundary))};
  co_return request_for_hosts(scope, hosts, {}, {"browser", std::move(step)});
}

}  // namespace crewd::workbench
