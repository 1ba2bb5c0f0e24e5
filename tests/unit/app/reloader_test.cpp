#include "app/gateway/reloader.hpp"

#include <stdexcept>

#include "support/home.hpp"

namespace crewd::app {
namespace {

struct Reloading : config::Home {
  Task<> edit_until_applied(std::string agent) {
    const int before = applied;
    write("openclaw.json", fmt::format("{{agents: {{entries: {{{}: {{}}}}}}}}", agent));
    while (applied == before) co_await changed.wait();
  }

  Task<> edit_twice() {
    co_await edit_until_applied("first");
    trouble_after_fault = trouble;
    co_await edit_until_applied("second");
  }

  void apply_but_fail_once() {
    changed.notify();
    if (++applied == 1) throw std::runtime_error("a feature could not follow");
  }

  config::Loaded loaded = try_load("{}");
  config::Live live{loaded.snapshot};
  terminal::Call call{{}, environment, paths()};
  std::vector<std::string> trouble;
  std::vector<std::string> trouble_after_fault;
  int applied = 0;
  Signal changed;
};

Task<> reload_twice(Reloading& test) {
  Reloader reloader(system_clock(), test.call, test.live, test.trouble);
  const auto apply = [&test] { test.apply_but_fail_once(); };
  co_await race(reloader.run(test.loaded, apply), test.edit_twice());
}

TEST_CASE_METHOD(Reloading, "a reload that throws is reported, and the next edit applies") {
  run_loop(reload_twice(*this));
  CHECK(trouble_after_fault == config::Texts{"a feature could not follow"});
  CHECK(trouble.empty());
  CHECK(live.get()->find_agent("second") != nullptr);
}

}  // namespace
}  // namespace crewd::app
