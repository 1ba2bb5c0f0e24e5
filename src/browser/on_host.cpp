// The browsers that the command line starts: an owner's, to sign in with, and the doctor's.
#include <boost/asio/this_coro.hpp>

#include "crewd/base/process.hpp"
#include "crewd/base/text.hpp"
#include "crewd/browser/program.hpp"
#include "crewd/workbench/layout.hpp"
#include "crewd/workbench/sandbox_trial.hpp"

#include "context.hpp"

namespace crewd::browser {
namespace {

constexpr Duration between_saves = 500ms;

Task<> write_to(Process& process, std::string bytes) { std::ignore = co_await process.write(std::move(bytes)); }

/// The owner may quit the browser at any moment, so its cookies are saved all along.
Task<Result<>> follow_window(DevTools& devtools, fs::path file, std::string url) {
  Context context(devtools, std::move(file));
  CREWD_CO_TRY(co_await context.create(system_clock()));
  CREWD_CO_TRY(co_await context.share_cookies());
  CREWD_CO_TRY(co_await context.call("Target.createTarget", {{"url", url}}));
  const auto is_tab = [&](const Json& target) { return context.holds(target) && text_at(target, "type") == "page"; };
  for (bool open = true; open;) {
    co_await system_clock().sleep(between_saves);
    const Json targets = (co_await devtools.call("", "Target.getTargets")).value_or(Json());
    open = std::ranges::any_of(array_at(targets, "targetInfos"), is_tab);
    if (Result<> saved = co_await context.share_cookies(); !saved && !devtools.ended()) co_return saved;
  }
  co_return Result<>();
}

Task<Result<>> run_a_script(DevTools& devtools) {
  Context context(devtools, {});
  CREWD_CO_TRY(co_await context.create(system_clock()));
  CREWD_CO_TRY(const auto& tab, co_await context.call("Target.createTarget", {{"url", "about:blank"}}));
  CREWD_CO_TRY(
      const auto& attached,
      co_await devtools.call("", "Target.attachToTarget", {{"targetId", text_at(tab, "targetId")}, {"flatten", true}}));
  const auto ran = co_await within(
      system_clock(), 30s, devtools.call(text_at(attached, "sessionId"), "Runtime.evaluate", {{"expression", "0"}}));
  co_return ran && *ran ? Result<>() : fail("The browser starts, but shows no page.");
}

Launch launch_of(const config::Snapshot& config, Window window, Environment environment) {
  Launch launch{.command = {"/bin/sh", "-c", launch_script()}, .environment = std::move(environment), .directory = "/"};
  std::ranges::move(launch_arguments(config, window), std::back_inserter(launch.command));
  return launch;
}

Task<Result<>> with_browser(Launch launch, std::function<Task<Result<>>(DevTools&)> use) {
  const auto executor = co_await boost::asio::this_coro::executor;
  CREWD_CO_TRY(const auto process, Process::start(executor, launch));
  DevTools devtools;
  Scope scope(executor);
  DevTools::Pipe pipe{std::bind_front(&Process::read, process.get()), std::bind_front(write_to, std::ref(*process))};
  const Job running = scope.spawn("browser", devtools.run(std::move(pipe), [](const auto&...) {}));
  Result<> outcome = co_await use(devtools);
  devtools.post("", "Browser.close");
  co_await race(running.join(), system_clock().sleep(5s));
  co_await scope.stop();
  co_return outcome;
}

}  // namespace

Task<Result<>> sign_in(const config::Snapshot& config, Environment environment, fs::path file, std::string url) {
  return with_browser(launch_of(config, Window::shown, std::move(environment)),
                      [file, url](DevTools& devtools) { return follow_window(devtools, file, url); });
}

Task<Result<>> try_browser(const config::Snapshot& config) {
  const workbench::TrialFolder folder(fs::temp_directory_path() / ("crewd-" + random_id(8)));
  CREWD_CO_TRY(make_private_folder(folder.path));
  workbench::SandboxLayout layout = workbench::system_layout(false);
  layout.push_back({workbench::Mount::Kind::write, "/tmp", folder.path});
  const Launch launch =
      launch_of(config, Window::none, {{"PATH", config::variable(config.environment, "PATH")}, {"HOME", "/tmp"}});
  co_return co_await with_browser(workbench::native_sandbox()->confine(launch, layout, false), run_a_script);
}

}  // namespace crewd::browser
