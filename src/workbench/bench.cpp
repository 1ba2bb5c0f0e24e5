#include "bench.hpp"

#include <array>
#include <csignal>

#include <boost/asio/signal_set.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "crewd/base/json_codec.hpp"
#include "crewd/base/spawn.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/loopback.hpp"

namespace crewd::workbench {
namespace {

constexpr Duration worker_starts_within = 20s;
constexpr Duration worker_ends_within = 3s;

Task<> until_reaped(boost::asio::any_io_executor executor, pid_t pid) {
  boost::asio::signal_set exits(executor, SIGCHLD);
  while (::waitpid(pid, nullptr, WNOHANG) == 0) co_await exits.async_wait(boost::asio::use_awaitable);
}

std::string what_is_in(const Descriptor& pipe) {
  std::array<char, 1024> bytes{};
  ::fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
  const auto count = ::read(pipe.get(), bytes.data(), bytes.size());
  return excerpt({bytes.data(), count > 0 ? static_cast<std::size_t>(count) : 0}, 300);
}

}  // namespace

Task<Result<>> Bench::start(Plan plan) {
  proxy_port_ = plan.proxy_port;
  if (plan.shares_loopback) login_ = "crewd:" + random_id(32);
  auto [ours, theirs] = net::socket_pair();
  Descriptor ours_again(::fcntl(ours.get(), F_DUPFD_CLOEXEC, 0));
  Result<Pipe> errors = open_pipe();
  Program program{.arguments = plan.worker.command, .directory = "/"};
  for (const auto& [name, value] : plan.worker.environment) program.environment.push_back(name + "=" + value);
  if (errors) program.descriptors = {theirs.get(), theirs.get(), errors->writer.get()};
  const Result<pid_t> pid = ours_again && errors ? spawn(std::move(program)) : system_failure("a pipe");
  if (!pid) {
    stop(fmt::format("{} could not be started: {}", plan.worker.command.front(), pid.error().message));
    gone_ = true;
    co_return fail("{}", stopped_because_);
  }
  theirs = Descriptor();
  // A write to a worker that has gone must fail rather than end the gateway.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  link_ = std::make_shared<Link>(Link::Side::gateway, as_port(scope_.executor(), std::move(ours)),
                                 as_port(scope_.executor(), std::move(ours_again)));
  scope_.spawn("workbench", supervise(shared_from_this(), *pid, std::move(errors->reader)));
  const Finally give_up([this] {
    if (!ready_) stop("it did not start");
  });
  if (!co_await race(until_ready(), clock_.sleep(worker_starts_within)))
    co_return fail("it was not ready within {}", describe(worker_starts_within));
  if (!ready_) co_return fail("{}", last_words_.empty() ? stopped_because_ : last_words_);
  co_return Result<>();
}

Task<> Bench::supervise(std::shared_ptr<Bench> /*self*/, pid_t pid, Descriptor errors) {
  const Finally end([this] {
    gone_ = true;
    stop("the gateway stopped");
  });
  co_await link_->run(std::bind_front(&Bench::opened, this));
  stop("its workbench ended unasked");
  if (!co_await race(until_reaped(scope_.executor(), pid), clock_.sleep(worker_ends_within))) {
    ::kill(-pid, SIGKILL);
    co_await until_reaped(scope_.executor(), pid);
  }
  last_words_ = what_is_in(errors);
}

void Bench::opened(std::unique_ptr<Channel> channel, std::string_view header) {
  const std::optional<std::int64_t> port = to_integer(header);
  if (!ready_) {
    if (header != status_header) return stop("the crewd program has been replaced: restart the gateway");
    ready_ = true;
    changed.notify();
    scope_.spawn("workbench status", follow_status(shared_from_this(), std::move(channel)));
  } else if (port && proxy_port_ != 0 && tunnels_ < 2 * most_tunnels) {
    ++tunnels_;
    scope_.spawn("proxy", tunnel(shared_from_this(), std::move(channel), static_cast<std::uint16_t>(*port)));
  }
}

Task<> Bench::follow_status(std::shared_ptr<Bench> /*self*/, std::unique_ptr<Channel> status) {
  for (std::string news; !(news = co_await status->read()).empty(); changed.notify()) occupied_ = news.back() == '1';
}

/// The relay works on a socket, so the stream is joined to one end of a pair.
Task<> Bench::tunnel(std::shared_ptr<Bench> /*self*/, std::unique_ptr<Channel> channel, std::uint16_t port) {
  const Finally end([this] { --tunnels_; });
  auto [ours, relays] = net::socket_pair();
  if (!ours) co_return;
  Port socket = as_port(scope_.executor(), std::move(ours));
  Task<> serving =
      port == proxy_port_ ? proxy.serve(std::move(relays), login_) : proxy.forward(std::move(relays), port);
  co_await race(alongside(channel->join(socket), std::move(serving)), until_gone());
}

std::unique_ptr<Channel> Bench::run(RunRequest request) {
  if (proxy_port_ != 0) request.ports = login_.empty() ? proxy.ports(proxy_port_) : std::vector{proxy_port_};
  return link_->open(to_text(encode(request)));
}

RunOutcome Bench::outcome_of(const Channel& command) const {
  if (command.last_word().empty())
    return {128 + SIGKILL, stopped_because_.empty() ? "its workbench ended unasked" : stopped_because_};
  return decode<RunOutcome>(parse_json_or_null(command.last_word()));
}

void Bench::stop(std::string why) {
  if (!stopped()) stopped_because_ = std::move(why);
  if (link_) link_->close();
  changed.notify();
}

Task<> Bench::until_ready() {
  while (!ready_ && !gone_) co_await changed.wait();
}

Task<> Bench::until_gone() {
  while (!gone_) co_await changed.wait();
}

Environment Bench::proxy_variables() const {
  const std::string url = fmt::format("http://{}{}127.0.0.1:{}", login_, login_.empty() ? "" : "@", proxy_port_);
  const char* direct = login_.empty() ? "localhost,127.0.0.1,::1,0.0.0.0" : "";
  return {{"HTTP_PROXY", url},  {"HTTPS_PROXY", url}, {"http_proxy", url},        {"https_proxy", url},
          {"NO_PROXY", direct}, {"no_proxy", direct}, {"NODE_USE_ENV_PROXY", "1"}};
}

}  // namespace crewd::workbench
