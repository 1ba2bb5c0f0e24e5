#include "bench.hpp"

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

#include "remote/route.hpp"

namespace crewd::workbench {
namespace {

constexpr Duration worker_starts_within = 20s;
constexpr Duration worker_ends_within = 3s;
constexpr Duration between_exchanges = 1s;
constexpr std::size_t most_last_words = 300;
constexpr std::size_t most_waiting_notes = 4;

Task<> until_reaped(boost::asio::any_io_executor executor, pid_t pid) {
  boost::asio::signal_set exits(executor, SIGCHLD);
  while (::waitpid(pid, nullptr, WNOHANG) == 0) co_await exits.async_wait(boost::asio::use_awaitable);
}

}  // namespace

Task<Result<>> Bench::start(Plan plan) {
  proxy_port_ = plan.proxy_port;
  remote_ = std::move(plan.remote);
  if (plan.shares_loopback) login_ = "crewd:" + random_id(32);
  auto [ours, theirs] = net::socket_pair();
  Descriptor ours_again(::fcntl(ours.get(), F_DUPFD_CLOEXEC, 0));
  Descriptor for_delivery(remote_ ? ::fcntl(ours.get(), F_DUPFD_CLOEXEC, 0) : -1);
  Result<Pipe> errors = open_pipe();
  Program program{.arguments = plan.worker.command, .directory = "/"};
  for (const auto& [name, value] : plan.worker.environment) program.environment.push_back(name + "=" + value);
  // Only our own worker expects an end that does not block.
  if (remote_) ::fcntl(theirs.get(), F_SETFL, 0);
  if (errors) program.descriptors = {theirs.get(), theirs.get(), errors->writer.get()};
  const Result<pid_t> pid =
      ours_again && errors && (for_delivery || !remote_) ? spawn(std::move(program)) : system_failure("a pipe");
  if (!pid) {
    stop(fmt::format("{} could not be started: {}", plan.worker.command.front(), pid.error().message));
    gone_ = true;
    co_return fail("{}", stopped_because_);
  }
  theirs = Descriptor();
  errors->writer = Descriptor();
  // A write to a worker that has gone must fail rather than end the gateway.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  link_ = std::make_shared<Link>(Link::Side::gateway, as_port(scope_.executor(), std::move(ours)),
                                 as_port(scope_.executor(), std::move(ours_again)));
  scope_.spawn("workbench", supervise(shared_from_this(), *pid, std::move(for_delivery), std::move(errors->reader)));
  const Finally give_up([this] {
    if (!ready_) stop("it did not start");
  });
  const Duration limit = remote_ ? route_opens_within : worker_starts_within;
  if (!co_await race(until_ready(), clock_.sleep(limit))) co_return fail("it was not ready within {}", describe(limit));
  if (!ready_) co_return fail("{}", last_words_.empty() ? stopped_because_ : excerpt(last_words_, most_last_words));
  co_return Result<>();
}

Task<> Bench::supervise(std::shared_ptr<Bench> /*self*/, pid_t pid, Descriptor pipe, Descriptor errors) {
  const Finally end([this] {
    gone_ = true;
    stop("the gateway stopped");
  });
  Port said = as_port(scope_.executor(), std::move(errors));
  co_await alongside(serve(pid, std::move(pipe)), keep_last_words(said));
  if (!ready_) co_await race(keep_last_words(said), system_clock().sleep(100ms));
}

Task<> Bench::serve(pid_t pid, Descriptor pipe) {
  if (remote_) {
    co_await race(start_remote(std::move(pipe)), until_stopped());
    co_await alongside(alongside(link_->run(std::bind_front(&Bench::opened, this)), link_->watch_peer()),
                       follow_files());
  } else {
    co_await link_->run(std::bind_front(&Bench::opened, this));
  }
  lost_ |= remote_ && ready_ && !stopped();
  stop(lost_ ? fmt::format("the connection to your workbench ({}) was lost", remote_->backend().name)
             : "its workbench ended unasked");
  // A route has things to remove on the other side.
  if (remote_) {
    if (co_await race(until_reaped(scope_.executor(), pid), clock_.sleep(route_closes_within))) co_return;
    ::kill(-pid, SIGTERM);
  }
  if (co_await race(until_reaped(scope_.executor(), pid), clock_.sleep(worker_ends_within))) co_return;
  ::kill(-pid, SIGKILL);
  co_await until_reaped(scope_.executor(), pid);
}

Task<> Bench::start_remote(Descriptor pipe) {
  Port shell = as_port(scope_.executor(), std::move(pipe));
  const Result<> started = co_await remote_->start(shell);
  if (!started) stop(started.error().message.empty() ? "it ended without a word" : started.error().message);
}

Task<> Bench::keep_last_words(Port& errors) {
  for (std::string more; !(more = co_await read_some(errors)).empty();)
    last_words_ = std::string(tail(last_words_ + more, most_last_words));
}

Task<Result<>> Bench::exchange_files() {
  if (!remote_) co_return Result<>();
  // In a job of its own, since one that was cancelled half way would leave the two sides at odds.
  co_await scope_.spawn("exchange of files", exchange(shared_from_this())).join();
  co_return stopped() ? fail("{}", stopped_because_) : Result<>();
}

Task<> Bench::exchange(std::shared_ptr<Bench> /*self*/) {
  while ((!ready_ || exchanging_) && !stopped()) co_await changed.wait();
  if (stopped()) co_return;
  exchanging_ = true;
  const Finally end([this] {
    exchanging_ = false;
    changed.notify();
  });
  const Result<std::vector<std::string>> problems = co_await remote_->exchange_files(*link_);
  if (!problems && problems.error().message.empty()) {
    link_->close();
    co_await until_stopped();
  } else if (!problems) {
    lost_ |= !stopped();
    stop("your files could not be copied: " + excerpt(problems.error().message, 300));
  } else if (!problems->empty() && notes.size() < most_waiting_notes) {
    notes.push_back(fmt::format("Not copied between your workbench and your folders: {}.", join(*problems, "; ")));
  }
}

/// While anything runs, and once more after that.
Task<> Bench::follow_files() {
  for (Duration pause = between_exchanges; !stopped();) {
    while (!occupied_) co_await changed.wait();
    co_await clock_.sleep(pause);
    const Duration began = clock_.awake();
    std::ignore = co_await exchange_files();
    // A build that writes much must not spend its time being copied.
    pause = std::max(between_exchanges, 5 * (clock_.awake() - began));
  }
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
  Task<> serving = services.contains(port) ? services.at(port)(std::move(relays))
                   : port == proxy_port_   ? proxy.serve(std::move(relays), login_)
                                           : proxy.forward(std::move(relays), port);
  co_await race(alongside(channel->join(socket), std::move(serving)), until_gone());
}

std::unique_ptr<Channel> Bench::run(RunRequest request) {
  if (proxy_port_ != 0) request.ports = login_.empty() ? proxy.ports(proxy_port_) : std::vector{proxy_port_};
  if (remote_) remote_->adapt(request);
  for (const auto& service : services) request.ports.push_back(service.first);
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

Task<> Bench::until_stopped() {
  while (!stopped()) co_await changed.wait();
}

Task<> Bench::until_gone() {
  while (!gone_) co_await changed.wait();
}

Environment Bench::proxy_variables() const {
  const std::string url = fmt::format("http://{}{}127.0.0.1:{}", login_, login_.empty() ? "" : "@", proxy_port_);
  const char* direct = login_.empty() || remote_ ? "localhost,127.0.0.1,::1,0.0.0.0" : "";
  return {{"HTTP_PROXY", url},  {"HTTPS_PROXY", url}, {"http_proxy", url},        {"https_proxy", url},
          {"NO_PROXY", direct}, {"no_proxy", direct}, {"NODE_USE_ENV_PROXY", "1"}};
}

}  // namespace crewd::workbench
