#include "workbench/proxy/registries.hpp"

#include <algorithm>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::workbench {

TEST_CASE("mirrors take the place of the public registries, and leave their logins behind") {
  const test::Scratch home;
  home.write(".npmrc",
             "\xEF\xBB\xBF; ours\r\nregistry = "
             "https://npm.test/a\r\n@acme:registry=\"https://acme.test:8443\"\r\n//npm.test/:_authToken=hidden\r\n");
  home.write(".config/pip/pip.conf",
             "[global]\nindex_url = https://me:hidden@pip.test/simple\nextra-index-url =\n  https://one.test\n  "
             "https://two.test\n");
  home.write(".cargo/config.toml",
             "[source.crates-io]\nreplace-with = 'own' # ours\n[registries.own]\nindex = "
             "\"sparse+https://cargo.test/\"\ntoken = 'hidden'\n");
  const Registries found = read_registries(home.path(), {{"GOPROXY", "https://go.test,direct"}, {"GOSUMDB", "off"}});
  for (const char* host : {"npm.test", "acme.test:8443", "pip.test", "one.test", "two.test", "cargo.test", "go.test"})
    CHECK(std::ranges::count(found.hosts, host) == 1);
  CHECK(found.hosts.size() == 7);
  REQUIRE(found.questions.size() == 1);
  CHECK(found.questions.front().line == "gem sources");
  CHECK(found.npm_settings == "@acme:registry=https://acme.test:8443\nregistry=https://npm.test/a\n");
  CHECK(found.cargo_settings ==
        "registries.own.index = 'sparse+https://cargo.test/'\nsource.crates-io.replace-with = 'own'\n");
  CHECK(found.variables.at("PIP_INDEX_URL") == "https://pip.test/simple");
  CHECK(found.variables.at("GOPROXY") == "https://go.test,direct");
}

TEST_CASE("a tool's answer names its default registry") {
  Registries found;
  add_answer(found, {"", "pip/", "href="}, "Base URL (default https://pip.test/simple). It should\n");
  add_answer(found, {}, "https://go.test,direct\nnot http://plain.test\n");
  CHECK(found.hosts == std::vector<std::string>{"pip.test", "go.test"});
  REQUIRE(found.signposts.size() == 1);
  CHECK(found.signposts.front().url == "https://pip.test/simple/pip/");
}

TEST_CASE("a mirror's page names the host of its files") {
  CHECK(host_on_signpost(R"({"dl": "https://dl.test:8443/{crate}"})", "\"dl\"") == "dl.test:8443");
  CHECK(host_on_signpost(R"(<a href="../files/a.whl">https://elsewhere.test</a>)", "href=").empty());
  CHECK(host_on_signpost("Not found", "href=").empty());
}

}  // namespace crewd::workbench
