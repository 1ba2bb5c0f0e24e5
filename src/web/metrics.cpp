#include "crewd/web/metrics.hpp"

#include <array>

#include "series.hpp"

namespace crewd::web {
namespace {

constexpr std::array<double, 12> work_seconds{0.05, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900};
constexpr std::array<double, 8> lag_seconds{0.0001, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1};

constexpr Duration between_lag_samples = 250ms;

double in_seconds(std::chrono::duration<double> time) { return time.count(); }

Task<> record_lag(Family& lag, std::chrono::steady_clock::time_point queued) {
  lag.add({}, in_seconds(std::chrono::steady_clock::now() - queued));
  co_return;
}

}  // namespace

struct Metrics::Counts {
  Family messages{"crewd_messages_total", Family::Kind::counter, "Messages heard, by what was decided."};
  Family turns{"crewd_turns_total", Family::Kind::counter, "Turns, by how they ended."};
  Family tokens{"crewd_tokens_total", Family::Kind::counter, "Tokens that models reported."};
  Family cost{"crewd_cost_usd_total", Family::Kind::counter, "The cost of the calls whose prices are known."};
  Family turn_time{"crewd_turn_seconds", Family::Kind::histogram, "From a wake to the end of its turn.", work_seconds};
  Family model_time{"crewd_model_call_seconds", Family::Kind::histogram, "Answered model calls, retries included.",
                    work_seconds};
  Family lag{"crewd_event_loop_lag_seconds", Family::Kind::histogram,
             "How long ready work waited, at each message and scrape, and while turns run.", lag_seconds};

  [[nodiscard]] std::string text() const {
    std::string all;
    for (const Family* family : {&messages, &turns, &tokens, &cost, &turn_time, &model_time, &lag})
      all += family->text();
    return all;
  }
};

Metrics::Metrics(Routes& routes, Scope& scope, const config::Live& config, intake::Intake& intake, Clock& clock,
                 const chat::Channels& channels, const queue::Inbox& inbox, const queue::Outbox& outbox,
                 const agent::Runner& runner)
    : scope_(scope),
      config_(config),
      clock_(clock),
      channels_(channels),
      inbox_(inbox),
      outbox_(outbox),
      runner_(runner),
      counts_(std::make_unique<Counts>()) {
  intake.on_decided([this](routing::Reason reason) {
    counts_->messages.add({{"decision", routing::name(reason)}});
    sample_lag();
  });
  routes.add({.path = "/metrics", .handler = [this](net::ServerRequest) -> Task<net::ServerResponse> {
                sample_lag();
                co_return net::ServerResponse{.headers = {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
                                              .body = counts_->text() + gauges()};
              }});
}

Metrics::~Metrics() = default;

void Metrics::sample_lag() {
  scope_.spawn("measuring lag", record_lag(counts_->lag, std::chrono::steady_clock::now()));
}

/// Whatever holds the loop up makes a timer late.
Task<> Metrics::sample_lag_during_turns() {
  while (!runner_.running().empty()) {
    const Duration due = clock_.awake() + between_lag_samples;
    co_await clock_.sleep(between_lag_samples);
    counts_->lag.add({}, in_seconds(clock_.awake() - due));
  }
}

Task<> Metrics::prepare(const agent::Turn& /*turn*/, const queue::Item& /*wake*/, model::Entry& /*input*/) {
  if (!sampling_.running()) sampling_ = scope_.spawn("measuring lag", sample_lag_during_turns());
  co_return;
}

void Metrics::after_model(store::Transaction& tx, const agent::Turn& turn, const agent::ModelStep& step) {
  for (const agent::ModelCall& spent : step.spent) {
    tx.after_commit([this, agent = turn.session.agent, spent] {
      const model::Usage& usage = spent.usage;
      for (const auto& [kind, tokens] : {std::pair{"input", usage.input},
                                         {"output", usage.output},
                                         {"cache_read", usage.cache_read},
                                         {"cache_write", usage.cache_write}}) {
        counts_->tokens.add({{"agent", agent}, {"model", spent.model}, {"kind", kind}}, static_cast<double>(tokens));
      }
      if (spent.cost) counts_->cost.add({{"agent", agent}, {"model", spent.model}}, *spent.cost);
      counts_->model_time.add({{"model", spent.model}}, in_seconds(spent.took));
    });
  }
}

void Metrics::finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) {
  tx.after_commit([this, agent = turn.session.agent, ending = outcome.ending, took = tx.now() - turn.first().added_at] {
    counts_->turns.add({{"agent", agent}, {"ending", queue::name(ending)}});
    counts_->turn_time.add({{"agent", agent}}, in_seconds(took));
  });
}

std::string Metrics::gauges() const {
  Family running("crewd_turns_running", Family::Kind::gauge, "Turns under way.");
  running.add({}, static_cast<double>(runner_.running().size()));

  Family depth("crewd_queue_depth", Family::Kind::gauge,
               "Wakes that are not answered yet, and posts that are not delivered.");
  Family age("crewd_queue_oldest_seconds", Family::Kind::gauge, "The age of the oldest of them.");
  const Time now = clock_.now();
  for (const auto& [queue, open] : {std::pair{"inbox", inbox_.depth()}, {"outbox", outbox_.depth()}}) {
    depth.add({{"queue", queue}}, static_cast<double>(open.count));
    age.add({{"queue", queue}}, in_seconds(now - open.oldest.value_or(now)));
  }

  Family connected("crewd_account_connected", Family::Kind::gauge, "1 while the account's socket is open.");
  const auto config = config_.get();
  for (const config::Account& account : config->accounts) {
    if (account.id == config::local_account || account.turned_off) continue;
    const auto channel = channels_.find(account.id);
    connected.add({{"account", account.id}},
                  channel && channel->status().state == chat::Status::State::connected ? 1 : 0);
  }
  return running.text() + depth.text() + age.text() + connected.text();
}

}  // namespace crewd::web
