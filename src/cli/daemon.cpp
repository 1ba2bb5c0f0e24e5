#include "daemon.hpp"

#include "crewd/base/log.hpp"
#include "crewd/config/lock.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::cli {
namespace {

constexpr const char* api_prefix = "/api/crewd/";
constexpr Duration time_to_answer = 10s;
/// A chat may be left open for as long as the gateway runs.
constexpr Duration stream_limit = 24h * 365;

Result<Json> read_answer(int status, std::string_view body) {
  Json json = parse_json_or_null(body);
  if (status / 100 == 2) return json;
  if (const std::string& error = text_at(json, "error"); !error.empty()) return fail("{}", error);
  return fail("the gateway answered with status {}", status);
}

Task<Result<Json>> serve_in_process(const web::Routes& routes, net::ServerRequest request) {
  const auto response = co_await routes.serve(std::move(request), web::Access::owner);
  co_return read_answer(response.status, response.body);
}

Task<Outcome> keep_answer(Task<Result<Json>> asking, Json& answer) {
  CREWD_CO_TRY(auto&& result, co_await std::move(asking));
  answer = std::move(result);
  co_return Outcome();
}

Task<Outcome> there_or_here(const Call& call, Daemon& daemon, app::Scale scale, std::function<Task<Outcome>()> there,
                            std::function<Task<Outcome>(const web::Routes&)> here) {
  for (;;) {
    CREWD_CO_TRY(const auto& found, co_await daemon.find());
    if (!found.is_null()) {
      const Outcome outcome = co_await there();
      if (!outcome && daemon.lost() && flag_at(found, "localOnly")) continue;
      co_return outcome;
    }

    log::set_stderr_level(log::Level::error);
    bool started = false;
    const Outcome outcome = co_await app::with_gateway(call, {.scale = scale}, [&](const web::Routes& routes) {
      started = true;
      log::set_stderr_level(log::Level::off);
      return here(routes);
    });
    const bool another_came_first = !started && config::lock_holder(call.paths);
    if (!another_came_first) co_return outcome;
  }
}

}  // namespace

Daemon::Daemon(const config::Paths& paths)
    : paths_(paths), http_(net::make_client([](const std::string&) { return std::string(); })) {}

net::Request Daemon::request(std::string method, const std::string& path) const {
  return {.method = std::move(method),
          .url = fmt::format("http://localhost{}{}", api_prefix, path),
          .unix_socket = paths_.socket().string()};
}

Task<Result<Json>> Daemon::exchange(net::Request request, net::BodySink sink) {
  const auto response = co_await http_->send(std::move(request), std::move(sink));
  lost_ = !response;
  if (lost_) co_return fail("lost the connection to the gateway: {}", response.error().message);
  co_return read_answer(response->status, response->body);
}

Task<Result<Json>> Daemon::find() {
  Clock& clock = system_clock();
  const Duration deadline = clock.awake() + time_to_answer;
  net::Request probe = request("GET", "status");
  probe.timeout = time_to_answer;
  while (const auto holder = config::lock_holder(paths_)) {
    const auto status = co_await exchange(probe);
    if (status && !flag_at(*status, "stopping")) co_return status;
    if (clock.awake() >= deadline) {
      co_return fail("the gateway (pid {}) is running but does not answer on {}. See {}", *holder,
                     paths_.socket().string(), paths_.log().string());
    }
    co_await clock.sleep(25ms);
  }
  http_->drop_idle();
  co_return Json();
}

Task<Result<Json>> Daemon::get(const std::string& path) { return exchange(request("GET", path)); }

Task<Result<Json>> Daemon::post(const std::string& path, const Json& body) {
  net::Request posting = request("POST", path);
  posting.body = to_text(body);
  return exchange(std::move(posting));
}

Task<Result<>> Daemon::follow(std::string path, std::function<bool(const std::string&, const Json&)> on_event) {
  net::Request following = request("GET", path);
  following.idle_timeout = following.timeout = stream_limit;
  following.max_body = std::numeric_limits<std::size_t>::max();
  net::SseParser parser;
  std::optional<Result<>> ended;
  const auto answer = co_await exchange(std::move(following), [&](const net::Response&, std::string_view bytes) {
    const auto events = parser.feed(bytes);
    if (!events) ended.emplace(std::unexpect, events.error());
    for (std::size_t i = 0; !ended && i < events->size(); ++i) {
      if (!on_event((*events)[i].name, parse_json_or_null((*events)[i].data))) ended.emplace();
    }
    return !ended;
  });
  if (ended) co_return *ended;
  if (!answer && !lost_) co_return std::unexpected(answer.error());
  lost_ = true;
  co_return fail("the gateway has stopped. Its next start takes up any unfinished turn.");
}

Task<Outcome> with_daemon(const Call& call, Daemon& daemon, app::Scale scale, std::function<Task<Outcome>()> work) {
  co_return co_await there_or_here(call, daemon, scale, work, [&](const web::Routes&) { return work(); });
}

Task<Result<Json, Exit>> change_state(const Call& call, std::string path, Json body) {
  Daemon daemon(call.paths);
  const net::ServerRequest request{.method = "POST", .path = api_prefix + path, .body = to_text(body)};
  Json answer;
  const Outcome outcome = co_await there_or_here(
      call, daemon, app::Scale::routes, [&] { return keep_answer(daemon.post(path, body), answer); },
      [&](const web::Routes& routes) { return keep_answer(serve_in_process(routes, request), answer); });
  if (!outcome) co_return std::unexpected(outcome.error());
  co_return answer;
}

}  // namespace crewd::cli
