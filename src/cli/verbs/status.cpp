// crewd status
#include "crewd/web/status.hpp"

#include "crewd/base/text.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"
#include "status.hpp"

namespace crewd::cli {
namespace {

Json status_from_files(const Call& call) {
  const config::Loaded loaded = config::load(call.paths, call.environment);
  const auto config = loaded.snapshot ? loaded.snapshot : config::load_last_good(call.paths, call.environment).snapshot;
  const auto db = read_database(call);
  Json status = web::stopped_status(config.get(), db ? db->get() : nullptr);
  status["configTrouble"] = terminal::config_errors(call.paths, loaded);
  if (!db) status["storeTrouble"] = db.error().message;
  return status;
}

void print_process(const Json& status) {
  if (!flag_at(status, "running")) return print_field("Gateway", "stopped. `crewd gateway` starts it.", Style::warning);
  print_field("Gateway",
              fmt::format("running{} (pid {}) since {}", flag_at(status, "localOnly") ? " for a local chat only" : "",
                          integer_at(status, "pid"), text_at(status, "since")),
              Style::good);
  if (const auto& address = text_at(status, "address"); !address.empty()) print_field("HTTP", address);
  if (const auto& trouble = text_at(status, "listenerTrouble"); !trouble.empty())
    print_field("HTTP", trouble, Style::bad);
}

void print_files(const Json& status, const config::Paths& paths) {
  print_field("Config", paths.config.string());
  for (const std::string& error : texts_at(status, "configTrouble"))
    print_field("", "not in force: " + error, Style::bad);
  if (const auto warnings = integer_at(status, "configWarnings"); warnings > 0) {
    print_field("", fmt::format("warnings: {}. `crewd config validate` lists them.", warnings), Style::warning);
  }
  print_field("Store", paths.database().string());
  if (const auto& trouble = text_at(status, "storeTrouble"); !trouble.empty()) print_field("", trouble, Style::bad);
}

void print_crew(const Json& status) {
  if (const auto& trouble = text_at(status, "sandboxTrouble"); !trouble.empty())
    print_field("Sandbox", trouble, Style::bad);
  if (array_at(status, "accounts").empty())
    print_field(config::any_platform(), "no accounts. `crewd init` on a terminal sets one up.");
  for (const Json& account : array_at(status, "accounts")) {
    const std::string& state = text_at(account, "state");
    const std::string& cause = text_at(account, "cause");
    print_field(config::platform_of(text_at(account, "id")).title,
                fmt::format("{}: {}{}{}", text_at(account, "id"), state, cause.empty() ? "" : ". ", cause),
                state == "connected" ? Style::good : Style::warning);
    if (const auto& missing = text_at(account, "catchingUp"); state == "connected" && !missing.empty()) {
      print_field("", "catching up on " + missing, Style::warning);
    }
  }
  for (const Json& agent : array_at(status, "agentsWithoutModel")) {
    print_field("No model", fmt::format("{}: {}", text_at(agent, "id"), text_at(agent, "cause")), Style::bad);
  }
}

void print_depth(std::string_view label, const Json& depth) {
  if (depth.is_null()) return;
  const auto count = integer_at(depth, "count");
  print_field(label, count == 0 ? "empty" : fmt::format("{}, the oldest from {}", count, text_at(depth, "oldest")));
}

/// "openTasks" as "open tasks".
std::string key_as_words(std::string_view key) {
  std::string words;
  for (const char c : key) words.append(c >= 'A' && c <= 'Z' ? " " : "").push_back(c);
  return lower(words);
}

void print_work(const Json& status) {
  print_depth("Inbox", member(status, "inbox"));
  print_depth("Outbox", member(status, "outbox"));
  for (const Json& turn : array_at(status, "turns")) {
    print_field("Turn", fmt::format("{} since {}", text_at(turn, "session"), text_at(turn, "since")));
  }
  for (const Json& turn : array_at(status, "pausedTurns")) {
    print_field("Paused",
                fmt::format("{}, asked at {}, waits for a budget in crewd.json", text_at(turn, "session"),
                            text_at(turn, "since")),
                Style::warning);
  }
  for (const Json& reply : array_at(status, "parked")) {
    print_field("Parked",
                fmt::format("a reply to {} at {}: {}", text_at(reply, "channel"), text_at(reply, "at"),
                            text_at(reply, "cause")),
                Style::bad);
  }
  std::vector<std::string> counts;
  for (const auto& count : member(status, "counts").items()) {
    if (count.value() != 0) counts.push_back(fmt::format("{}: {}", key_as_words(count.key()), to_text(count.value())));
  }
  if (!counts.empty()) print_field("Stored", join(counts, ", "));
}

Task<Outcome> show_status(const Call& call) {
  CREWD_CO_TRY(const auto& status, co_await gather_status(call));
  if (call.has("--json")) {
    print_json(status);
  } else {
    print_status(status, call.paths);
  }
  co_return Outcome();
}

}  // namespace

Task<Result<Json>> gather_status(const Call& call) {
  Daemon daemon(call.paths);
  auto status = co_await daemon.find();
  if (!status) co_return status;
  if (status->is_null()) co_return status_from_files(call);
  if (const Result<Json> sandbox = co_await daemon.get("sandbox")) {
    (*status)["sandboxTrouble"] = text_at(*sandbox, "trouble");
  }
  co_return status;
}

void print_status(const Json& status, const config::Paths& paths) {
  print_process(status);
  print_files(status, paths);
  print_crew(status);
  print_work(status);
}

void add_status_verbs(Verbs& verbs) {
  verbs.push_back({.name = "status",
                   .summary = "Show how the gateway, its accounts and its queues are doing",
                   .options = {json_option()},
                   .run = show_status});
}

}  // namespace crewd::cli
