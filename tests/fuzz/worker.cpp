// What a worker may write to the gateway, which has one command running there. No process is started.
#include <csignal>

#include <unistd.h>

#include "crewd/base/json_codec.hpp"
#include "crewd/net/loopback.hpp"

#include "fuzz.hpp"
#include "support/loop.hpp"
#include "workbench/worker/link.hpp"
#include "workbench/worker/protocol.hpp"

namespace crewd::fuzz {
namespace {

using workbench::Channel;
using workbench::Link;

Task<> echo(Channel& channel) {
  for (std::string bytes; !(bytes = co_await channel.read()).empty();) {
    expect(bytes.size() <= Link::window, "a stream holds no more than its window");
    co_await channel.write(bytes);
  }
  std::ignore = decode<workbench::RunOutcome>(parse_json_or_null(channel.last_word()));
}

void try_worker(std::string_view input) {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  test::Loop loop;
  auto [ours, workers] = net::socket_pair();
  const auto port = [&] { return workbench::as_port(loop.scope().executor(), Descriptor(::dup(ours.get()))); };
  const auto link = std::make_shared<Link>(Link::Side::gateway, port(), port());
  std::vector<std::unique_ptr<Channel>> channels;
  const auto keep = [&](std::unique_ptr<Channel> channel, std::string_view /*header*/) {
    loop.scope().spawn("stream", echo(*channels.emplace_back(std::move(channel))));
  };
  keep(link->open("{}"), "");
  loop.scope().spawn("link", link->run(keep));

  constexpr std::size_t piece = 61;
  for (std::size_t at = 0; at < input.size(); at += piece) {
    const std::string bytes(input.substr(at, piece));
    std::ignore = ::write(workers.get(), bytes.data(), bytes.size());
    loop.advance();
  }
  workers = Descriptor();
  loop.advance();
  expect(loop.scope().size() == 0 && !link->in_use(), "all that waits on a link ends with its worker");
  loop.stop();
}

const Target worker_target("worker", try_worker);

}  // namespace
}  // namespace crewd::fuzz
