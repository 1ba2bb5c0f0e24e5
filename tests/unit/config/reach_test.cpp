#include "crewd/config/web_tools.hpp"

#include "support/catch.hpp"

namespace crewd::config {

TEST_CASE("only public addresses are in reach") {
  for (const char* address : {"1.1.1.1", "100.63.255.255", "100.128.0.0", "172.15.255.255", "172.32.0.0",
                              "223.255.255.255", "2606:4700::1", "2001:4860::1", "64:ff9b::101:101"}) {
    CAPTURE(address);
    CHECK(may_reach({}, "host", address));
  }
  for (const char* address : {"0.0.0.0",
                              "10.0.0.1",
                              "100.64.0.0",
                              "100.127.255.255",
                              "127.0.0.1",
                              "169.254.0.1",
                              "172.16.0.0",
                              "172.31.255.255",
                              "192.168.1.1",
                              "198.19.0.1",
                              "224.0.0.1",
                              "255.255.255.255",
                              "::",
                              "::1",
                              "::ffff:10.0.0.1",
                              "::10.0.0.1",
                              "64:ff9b::a00:1",
                              "2001::1",
                              "2002:a00:1::",
                              "fd00::1",
                              "fe80::1",
                              "fe80::1%eth0",
                              "ff02::1",
                              "not an address"}) {
    CAPTURE(address);
    CHECK_FALSE(may_reach({}, "host", address));
  }
}

TEST_CASE("each exception to the reach opens only what it names") {
  CHECK(may_reach({.private_networks = true}, "host", "10.0.0.1"));
  CHECK(may_reach({.allowed_hosts = {"wiki"}}, "wiki.", "10.0.0.1"));
  CHECK_FALSE(may_reach({.allowed_hosts = {"wiki"}}, "wiki.example", "10.0.0.1"));
  const Reach proxied{.benchmark_range = true, .unique_local_range = true};
  CHECK(may_reach(proxied, "host", "198.18.0.1"));
  CHECK(may_reach(proxied, "host", "fc00::1"));
  CHECK_FALSE(may_reach(proxied, "host", "10.0.0.1"));
}

}  // namespace crewd::config
