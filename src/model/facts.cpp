#include "crewd/model/facts.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"

#include "servers.hpp"

namespace crewd::model {

BOOST_DESCRIBE_STRUCT(Limits, (), (context_tokens, max_tokens))

namespace {

/// The longest that a turn waits for a server's first report.
constexpr Duration first_report_wait = 1500ms;
constexpr Duration quick_answer = 100ms;
/// A server nearby is often restarted with other settings.
constexpr Duration nearby_report_life = 1min;
constexpr Duration distant_report_life = 24h;
constexpr Duration learned_limit_life = 7 * 24h;

struct LearnedLimits {
  Limits limits;
  std::int64_t expected_window = 0;  ///< What the window was taken to be.
  Time at;

  [[nodiscard]] bool hold_for(std::int64_t window, Time now) const {
    return expected_window == window && now < at + learned_limit_life;
  }
};
BOOST_DESCRIBE_STRUCT(LearnedLimits, (), (limits, expected_window, at))

LearnedLimits read_learned_limits(store::Database& db, const config::Model& model) {
  return db
      .first<LearnedLimits>("SELECT * FROM model_limits WHERE server = ? AND model = ?", {model.base_url, model.id})
      .value_or(LearnedLimits{});
}

Task<> save_learned_limits(store::Writer& writer, config::Model model, LearnedLimits learned) {
  co_await writer.commit([&](store::Transaction& tx) {
    tx.run("REPLACE INTO model_limits VALUES (?, ?, ?, ?, ?, ?)",
           {model.base_url, model.id, learned.limits.context_tokens, learned.limits.max_tokens, learned.expected_window,
            learned.at});
  });
}

void lower_to_learned(const LearnedLimits& learned, Time now, config::Model& model) {
  if (!learned.hold_for(model.context_tokens, now)) return;
  const auto lower_to = [](std::optional<std::int64_t> limit, std::int64_t& fact, config::FactSource& source) {
    if (!limit || *limit >= fact) return;
    fact = *limit;
    source = config::FactSource::vendor_error;
  };
  lower_to(learned.limits.context_tokens, model.context_tokens, model.sources.context_tokens);
  lower_to(learned.limits.max_tokens, model.max_tokens, model.sources.max_tokens);
}

}  // namespace

store::Schema limits_schema() {
  return {"model.limits", {R"(
    CREATE TABLE model_limits (
      server TEXT, model TEXT, context_tokens INTEGER, max_tokens INTEGER, expected_window INTEGER NOT NULL,
      at INTEGER NOT NULL, PRIMARY KEY (server, model)) WITHOUT ROWID;
  )"}};
}

void apply_learned_limits(store::Database& db, Time now, config::Model& model) {
  lower_to_learned(read_learned_limits(db, model), now, model);
}

struct Facts::Record {
  LearnedLimits learned;
  std::optional<ServerReport> report;
  std::optional<std::int64_t> window;  ///< As last described, before any learned limit.
  bool asking = false;
  Duration wait_until{};  ///< In awake time, as is the next.
  Duration ask_after{};
};

Facts::Facts(Scope& scope, Clock& clock, net::Client& http, store::Writer& writer)
    : scope_(scope), clock_(clock), http_(http), writer_(writer) {}

Facts::~Facts() = default;

Facts::Record& Facts::record_of(const config::Model& model) {
  std::unique_ptr<Record>& record = records_[model.base_url + " " + model.id];
  if (!record) record = std::make_unique<Record>(Record{.learned = read_learned_limits(writer_.db(), model)});
  return *record;
}

Task<config::Model> Facts::describe(config::Model model) {
  Record& record = record_of(model);
  if (!record.asking && clock_.awake() >= record.ask_after && is_worth_asking(model)) {
    record.asking = true;
    // The catalog's window will do for a distant server until it has answered.
    const bool needed = is_nearby(model) || model.sources.context_tokens == config::FactSource::assumed;
    if (needed && !(record.report && record.report->settled)) record.wait_until = clock_.awake() + first_report_wait;
    scope_.spawn("model facts", refresh(model));
  }
  while (record.asking && clock_.awake() < record.wait_until) {
    co_await answered_.wait_for(clock_, record.wait_until - clock_.awake());
  }
  co_return known(std::move(model));
}

config::Model Facts::known(config::Model model) {
  Record& record = record_of(model);
  if (record.report) apply_report(*record.report, model);
  if (model.sources.context_tokens != config::FactSource::vendor_error) record.window = model.context_tokens;
  lower_to_learned(record.learned, clock_.now(), model);
  return model;
}

Task<> Facts::refresh(config::Model model) {
  Record& record = record_of(model);
  const Finally done([&] {
    record.asking = false;
    answered_.notify();
  });
  const Duration began = clock_.awake();
  ServerReport report = co_await ask_server(http_, model);
  // Every turn waits for an unsettled report again, which must cost next to nothing.
  if (clock_.awake() - began > quick_answer) report.settled = true;
  if (report.settled) record.ask_after = clock_.awake() + (is_nearby(model) ? nearby_report_life : distant_report_life);
  // A server that is too busy to answer is still the same server.
  if (report.context_tokens || !record.report || !record.report->context_tokens) record.report = report;
}

void Facts::learn(const config::Model& model, Limits limits) {
  Record& record = record_of(model);
  const std::int64_t window = record.window.value_or(model.context_tokens);
  if (record.learned.hold_for(window, clock_.now())) {
    if (!limits.context_tokens) limits.context_tokens = record.learned.limits.context_tokens;
    if (!limits.max_tokens) limits.max_tokens = record.learned.limits.max_tokens;
  }
  record.learned = {limits, window, clock_.now()};
  log::info("[model] {} has shown its limits: a window of {} tokens, and {} for a reply", model.ref(),
            limits.context_tokens.value_or(window), limits.max_tokens.value_or(model.max_tokens));
  scope_.spawn("model limits", save_learned_limits(writer_, model, record.learned));
}

}  // namespace crewd::model
