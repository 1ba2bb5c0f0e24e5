#include "crewd/workbench/worker.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <map>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "crewd/base/json_codec.hpp"
#include "crewd/config/paths.hpp"
#include "crewd/net/loopback.hpp"

#include "children.hpp"
#include "copy.hpp"
#include "link.hpp"
#include "usage.hpp"

namespace crewd::workbench {
namespace {

/// No pipe holds more, so what comes after this much was written after the command's end.
constexpr std::size_t last_output = std::size_t{1} << 20;
constexpr Duration between_usage_checks = 200ms;

Task<> feed_input(Channel& channel, std::optional<Port>& input, bool is_terminal) {
  if (!input) co_return;
  co_await channel.copy_to(*input);
  if (is_terminal) std::ignore = ::write(input->native_handle(), "\x04", 1);
  input.reset();
}

/// What a command leaves running must be able to go on printing.
Task<> discard_output(Port& output) {
  std::array<char, 4096> bytes{};
  for (boost::system::error_code error; !error;)
    co_await output.async_read_some(boost::asio::buffer(bytes),
                                    boost::asio::redirect_error(boost::asio::use_awaitable, error));
}

/// Those of the image or the login, such as its PATH.
void inherit_variables(RunRequest& request) {
  Environment inherited = config::process_environment();
  for (const std::string& given : request.environment) inherited.erase(given.substr(0, given.find('=')));
  for (const auto& [name, value] : inherited) request.environment.push_back(name + "=" + value);
}

class Worker {
 public:
  explicit Worker(const boost::asio::any_io_executor& executor)
      : scope_(executor),
        children_(executor),
        link_(std::make_shared<Link>(Link::Side::worker, as_port(executor, Descriptor(STDIN_FILENO)),
                                     as_port(executor, Descriptor(STDOUT_FILENO)))),
        status_(link_->open(status_header)) {}

  Task<> run() {
    scope_.spawn("reaper", children_.reap());
    scope_.spawn("status", report_status());
    scope_.spawn("limits", enforce_limits());
    co_await link_->run([this](std::unique_ptr<Channel> channel, std::string_view header) {
      if (header.starts_with(files_header)) {
        scope_.spawn("files", exchange_files(std::move(channel), std::string(header.substr(files_header.size()))));
      } else {
        scope_.spawn("command", serve(std::move(channel), decode<RunRequest>(parse_json_or_null(header))));
      }
    });
    co_await scope_.stop();
    if (is_remote()) Children::kill_all();
  }

 private:
  [[nodiscard]] bool is_remote() const { return copy_ != nullptr; }

  Task<> exchange_files(std::unique_ptr<Channel> channel, std::string sharing) {
    if (!copy_) {
      copy_ = std::make_unique<Copy>(decode<Sharing>(parse_json_or_null(sharing)));
      scope_.spawn("beats", link_->watch_peer());
    }
    Result<> done = co_await receive_changes(*copy_, *channel);
    if (done) done = co_await send_changes(*copy_, *channel);
    channel->close(done ? "" : done.error().message);
  }

  Task<> report_status() {
    for (bool reported = false;;) {
      while (reported == children_.any()) co_await children_.changed.wait();
      reported = !reported;
      co_await status_->write(reported ? "1" : "0");
    }
  }

  Task<> enforce_limits() {
    for (;;) {
      while (!children_.any()) co_await children_.changed.wait();
      co_await system_clock().sleep(between_usage_checks);
      if (std::string why = usage_.enforce(); !why.empty()) overruns_.push_back(std::move(why));
    }
  }

  Task<> serve(std::unique_ptr<Channel> channel, RunRequest request) {
    usage_.set_limits(request);
    const std::size_t overruns_before = overruns_.size();
    const Result<> listening = listen_on(request.ports);
    if (is_remote()) inherit_variables(request);
    Result<Child> child = listening ? children_.start(request) : std::unexpected(listening.error());
    if (!child) {
      channel->close(to_text(encode(RunOutcome{126, child.error().message})));
      // The gateway cannot know which ports are free here. It picks another for the next workbench.
      if (!listening && is_remote()) link_->close();
      co_return;
    }
    Port output = as_port(scope_.executor(), std::move(child->output));
    std::optional<Port> input;
    if (child->input) input = as_port(scope_.executor(), std::move(child->input));

    std::optional<int> code;
    co_await alongside(alongside(alongside(store_in(code, children_.wait(child->pid)), channel->copy_from(output)),
                                 feed_input(*channel, input, request.terminal)),
                       kill_when_closed(*channel, child->pid));
    co_await channel->copy_from(output, last_output);
    // So that the gateway knows what is left running by the time it hears of the end.
    co_await yield();
    channel->close(
        to_text(encode(RunOutcome{code.value(), overruns_.size() > overruns_before ? overruns_.back() : ""})));
    input.reset();
    if (!request.terminal) co_await discard_output(output);
  }

  Task<> kill_when_closed(Channel& channel, pid_t pid) {
    co_await channel.until_closed();
    children_.kill_group(pid);
  }

  Result<> listen_on(const std::vector<std::uint16_t>& ports) {
    std::erase_if(listeners_, [&](const auto& listener) {
      if (std::ranges::count(ports, listener.first) > 0) return false;
      listener.second.cancel();
      return true;
    });
    for (const std::uint16_t port : ports) {
      if (listeners_.contains(port)) continue;
      Result<Descriptor> socket = net::listen_on_loopback(port);
      if (!socket && port == ports.front()) return std::unexpected(socket.error());
      if (socket)
        listeners_[port] = scope_.spawn("listener", accept(as_port(scope_.executor(), std::move(*socket)), port));
    }
    return {};
  }

  Task<> accept(Port listener, std::uint16_t port) {
    for (;;) {
      co_await listener.async_wait(Port::wait_read, boost::asio::use_awaitable);
      while (tunnels_ >= most_tunnels) co_await tunnel_ended_.wait();
      Descriptor socket = net::accept_connection(listener.native_handle());
      if (!socket) {
        co_await system_clock().sleep(10ms);
        continue;
      }
      ++tunnels_;
      scope_.spawn("tunnel", tunnel(as_port(scope_.executor(), std::move(socket)), link_->open(std::to_string(port))));
    }
  }

  Task<> tunnel(Port socket, std::unique_ptr<Channel> channel) {
    const Finally end([&] {
      channel->close();
      --tunnels_;
      tunnel_ended_.notify();
    });
    co_await channel->join(socket);
  }

  Scope scope_;
  Children children_;
  Usage usage_;
  std::unique_ptr<Copy> copy_;
  std::vector<std::string> overruns_;
  std::shared_ptr<Link> link_;
  std::unique_ptr<Channel> status_;
  std::map<std::uint16_t, Job> listeners_;
  std::size_t tunnels_ = 0;
  Signal tunnel_ended_;
};

Task<> serve_gateway() {
  Worker worker(co_await boost::asio::this_coro::executor);
  co_await worker.run();
}

}  // namespace

void run_worker() {
  give_way();
#ifdef __linux__
  // Commands run as the same user, and must not reach the worker's memory or its pipe.
  ::prctl(PR_SET_DUMPABLE, 0);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  run_loop(serve_gateway());
  ::_exit(0);
}

}  // namespace crewd::workbench
