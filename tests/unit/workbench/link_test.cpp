#include "workbench/worker/link.hpp"

#include <csignal>

#include <unistd.h>

#include "crewd/net/loopback.hpp"

#include "support/catch.hpp"
#include "support/loop.hpp"

namespace crewd::workbench {
namespace {

/// The gateway's end of a link, and a socket to play the worker on.
struct LinkRig {
  LinkRig() {
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    auto [ours, theirs] = net::socket_pair();
    far_end = std::move(theirs);
    gateway = start(Link::Side::gateway, ours);
  }
  ~LinkRig() { loop.stop(); }

  std::shared_ptr<Link> start(Link::Side side, const Descriptor& socket) {
    const auto port = [&] { return as_port(loop.scope().executor(), Descriptor(::dup(socket.get()))); };
    auto link = std::make_shared<Link>(side, port(), port());
    loop.scope().spawn("link",
                       link->run([this](auto channel, auto /*header*/) { opened.push_back(std::move(channel)); }));
    return link;
  }

  void settle() {
    for (int round = 0; round < 50; ++round) loop.advance();
  }

  test::Loop loop;
  Descriptor far_end;
  std::shared_ptr<Link> gateway;
  std::vector<std::unique_ptr<Channel>> opened;
};

}  // namespace

TEST_CASE_METHOD(LinkRig, "a stream that is not read holds up no other, and loses nothing") {
  const auto worker = start(Link::Side::worker, far_end);
  const auto stalled = gateway->open("stalled");
  const auto lively = gateway->open("lively");
  const std::string flood(3 * Link::window, 'x');
  std::optional<bool> flooded;
  loop.scope().spawn("flood", store_in(flooded, stalled->write(flood)));
  settle();
  CHECK(loop.run(lively->write("hello")));
  lively->close("goodbye");
  settle();
  CHECK(loop.run(opened.at(1)->read()) == "hello");
  CHECK(opened.at(1)->last_word() == "goodbye");
  CHECK_FALSE(flooded);
  for (int round = 0; round < 3; ++round, settle()) CHECK(loop.run(opened.at(0)->read()).size() == Link::window);
  CHECK(flooded == true);
  loop.stop();
}

TEST_CASE_METHOD(LinkRig, "a frame that breaks the rules ends the link") {
  using namespace std::string_literals;
  const auto [name, frame] = GENERATE(table<const char*, std::string>({
      {"of no known kind", "\x09\0\0\0\x01\0\0\0\0"s},
      {"of endless length", "\x01\0\0\0\x01\x7f\0\0\0"s},
      {"opening a stream of ours", "\x00\0\0\0\x03\0\0\0\0"s},
      {"giving more room than there is", "\x02\0\0\0\x01\0\0\0\x04\0\0\0\x01"s},
  }));
  CAPTURE(name);
  const auto channel = gateway->open("command");
  settle();
  REQUIRE_FALSE(channel->closed());
  REQUIRE(::write(far_end.get(), frame.data(), frame.size()) == std::ssize(frame));
  settle();
  CHECK(channel->closed());
}

}  // namespace crewd::workbench
