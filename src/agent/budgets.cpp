#include "crewd/agent/budgets.hpp"

#include <algorithm>
#include <ctime>

#include "crewd/agent/places.hpp"
#include "crewd/agent/usage.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/phrases/budgets.hpp"
#include "crewd/phrases/cause.hpp"
#include "crewd/phrases/stopping.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/work/language.hpp"

#include "context.hpp"

namespace crewd::agent {
namespace {

constexpr const char* crew_scope = "@crew";
constexpr const char* unattended_scope = "@unattended";
constexpr const char* budget_timer = "budgets";
constexpr double warning_share = 0.8;

std::vector<std::string> scopes_of(const std::string& agent, bool for_person) {
  std::vector<std::string> scopes{crew_scope, agent};
  if (!for_person) scopes.emplace_back(unattended_scope);
  return scopes;
}

std::string scope_of(const Payer& payer) { return fmt::format("@request:{}", payer.work); }

bool fits_cap(const config::Cap& cap, const Amount& amount) {
  return amount.tokens <= cap.tokens.value_or(amount.tokens) &&
         amount.charged() <= cap.dollars.value_or(amount.charged());
}

bool is_near_cap(const config::Cap& cap, const Amount& spent) {
  return (cap.tokens && static_cast<double>(spent.tokens) >= warning_share * static_cast<double>(*cap.tokens)) ||
         (cap.dollars && spent.charged() > 0 && spent.charged() >= warning_share * *cap.dollars);
}

/// At the prices of the dearest model that may answer, with nothing cached. A vendor's program is taken to run on a
/// plan, which bills nothing; its reply tells if that is so.
Estimate estimate_call(std::span<const config::Model> models, const model::Request& request) {
  Amount prompt{estimate_tokens(request.system) + estimate_tokens(request.tools) + estimate_tokens(request.entries)};
  Amount reply;
  for (const config::Model& model : models) {
    constexpr double assumed = 1e6 / config::unpriced_tokens_per_dollar;
    const config::Prices prices =
        model.engine ? config::Prices{}
                     : model.prices_for(prompt.tokens).value_or(config::Prices{.input = assumed, .output = assumed});
    const double per_prompt_token = std::max(prices.input, prices.cache_write) / 1e6;
    prompt.dollars = std::max(prompt.dollars, per_prompt_token * static_cast<double>(prompt.tokens));
    reply.tokens = std::max(reply.tokens, model.max_tokens);
    reply.dollars = std::max(reply.dollars, prices.output / 1e6 * static_cast<double>(model.max_tokens));
  }
  return {prompt, prompt + reply};
}

/// Jobs, hooks and HTTP calls are the owner's, who set them up. Someone who joins an owner's work does not end it.
bool is_owners_work(store::Database& db, const queue::Wake& wake) {
  const work::Work own = work::begun_by(wake);
  const auto requests = own.kind == work::Kind::request ? std::vector{own} : work::requests_behind(db, wake.work);
  return requests.empty() || std::ranges::any_of(requests, [](const work::Work& request) {
           return request.by_owner || (!request.by_person && request.sender.empty());
         });
}

Time next_midnight(Time now) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(now);
  std::tm today{};
  localtime_r(&seconds, &today);
  std::tm tomorrow{};
  tomorrow.tm_year = today.tm_year;
  tomorrow.tm_mon = today.tm_mon;
  tomorrow.tm_mday = today.tm_mday + 1;
  tomorrow.tm_isdst = -1;
  return Time(std::chrono::seconds(std::mktime(&tomorrow)));
}

/// "the daily budget of builder (900 of 1000 tokens used)"
std::string describe_budget(std::string_view scope, const config::Cap& cap, const Amount& spent, chat::Language in) {
  std::string used = cap.tokens ? phrases::tokens_of(in, spent.tokens, *cap.tokens) : "";
  if (cap.dollars) {
    const std::string dollars =
        phrases::dollars_of(in, fmt::format("{:.2f}", spent.charged()), fmt::format("{:.2f}", *cap.dollars));
    used = cap.tokens ? phrases::both_amounts(in, used, dollars) : dollars;
  }
  used = phrases::amount_used(in, used);
  if (cap.dollars && spent.unpriced_tokens > 0) {
    used += phrases::counting_unpriced(in, spent.unpriced_tokens);
  }
  if (cap.period == config::Period::request) return phrases::request_budget(in, used);
  const std::string whose = scope == unattended_scope ? phrases::unattended_work(in)
                            : scope == crew_scope     ? phrases::the_crew(in)
                                                      : std::string(scope);
  return (cap.period == config::Period::day ? phrases::daily_budget : phrases::monthly_budget)(in, whose, used);
}

/// In the turn's thread, or for work that has none, in its agent's channel.
queue::Outgoing owners_notice(store::Database& db, const Turn& turn, std::string key, std::string_view text) {
  chat::Address to = turn.reply_to();
  if (to.conversation.empty()) to = workplace_of(*turn.config, turn.session.agent, {});
  std::string mentions = queue::mention_owners(db, *turn.config, to);
  return {.key = std::move(key), .to = std::move(to), .text = mentions.append(text), .notice = true};
}

}  // namespace

bool is_for_owner(store::Database& db, const Turn& turn) {
  return std::ranges::any_of(turn.wakes, [&](const auto& wake) { return is_owners_work(db, wake); });
}

Admission admission(const config::Cap& cap, const Amount& spent, const Amount& reserved, const Estimate& estimate) {
  if (!fits_cap(cap, spent + estimate.prompt)) return Admission::paused;
  const bool alone = reserved.tokens == 0;
  return alone || fits_cap(cap, spent + reserved + estimate.most) ? Admission::now : Admission::after_others;
}

Budgets::Budgets(Clock& clock, store::Writer& writer, queue::Inbox& inbox, queue::Outbox& outbox, model::Client& models,
                 Runner& runner, queue::Timers& timers)
    : clock_(clock),
      writer_(writer),
      inbox_(inbox),
      outbox_(outbox),
      models_(models),
      runner_(runner),
      timers_(timers) {
  timers.on(budget_timer, [&runner](store::Transaction& tx, const queue::Timer& /*timer*/) {
    tx.after_commit([&runner] { runner.resume_paused(); });
  });
}

std::vector<Budgets::Limit> Budgets::limits_on(const config::Budgets& budgets, const std::string& agent,
                                               const Payer& payer, bool for_person, std::span<const Pause> pauses) {
  std::vector<Limit> limits;
  for (const config::Cap& cap : budgets.crew) limits.push_back({crew_scope, &cap});
  for (const config::Cap& cap : budgets.agents.at(agent)) limits.push_back({agent, &cap});
  for (const config::Cap& cap : budgets.unattended) {
    if (!for_person) limits.push_back({unattended_scope, &cap});
  }
  Limit own{scope_of(payer), budgets.request ? &*budgets.request : nullptr, &payer};
  for (const Pause& pause : pauses) {
    if (!pause.lifted) continue;
    std::erase_if(limits, [&](const Limit& limit) { return limit.cap->setting == pause.setting; });
    if (own.cap != nullptr && own.cap->setting == pause.setting)
      own.from = Amount{pause.tokens, pause.dollars, pause.unpriced_tokens};
  }
  if (own.cap != nullptr) limits.push_back(std::move(own));
  return limits;
}

std::shared_ptr<Payer> Budgets::payer_for(const Turn& turn) {
  std::erase_if(payers_, [](const auto& entry) { return entry.second.expired(); });
  const work::Id id = work::payer_of(writer_.db(), turn.first().work);
  if (auto shared = payers_[id].lock()) return shared;
  const auto [tokens, cost, unpriced] = cost_of_request(writer_.db(), id);
  auto payer = std::make_shared<Payer>(Payer{id, {tokens, cost, unpriced}});
  payers_[id] = payer;
  return payer;
}

void Budgets::keep_calendar() {
  std::string today = local_time(clock_.now(), "%F");
  if (today == today_) return;
  today_ = std::move(today);
  counters_.clear();
  warned_.clear();
  const auto rows = writer_.db().all<std::tuple<std::string, std::string, bool, std::int64_t, double, std::int64_t>>(
      R"(SELECT day, agent, attended, input + output + cache_read + cache_write, cost, unpriced FROM usage_by_day
         WHERE day BETWEEN substr(?1, 1, 7) AND ?1)",
      {today_});
  for (const auto& [day, agent, attended, tokens, cost, unpriced] : rows) {
    const Amount amount{tokens, cost, unpriced};
    for (const std::string& scope : scopes_of(agent, attended)) {
      counters_[scope].month += amount;
      if (day == today_) counters_[scope].day += amount;
    }
  }
}

Amount Budgets::spent(const Limit& limit) {
  if (limit.payer != nullptr) {
    const Amount& all = limit.payer->spent;
    const Amount from = limit.from.value_or(Amount{});
    return {all.tokens - from.tokens, std::max(all.dollars - from.dollars, 0.0),
            all.unpriced_tokens - from.unpriced_tokens};
  }
  const Counter& counter = counters_[limit.scope];
  return limit.cap->period == config::Period::day ? counter.day : counter.month;
}

std::vector<Budgets::Standing> Budgets::standings(const config::Budgets& budgets) {
  keep_calendar();
  std::vector<Standing> all;
  const auto add = [&](const std::string& scope, const std::vector<config::Cap>& caps) {
    for (const config::Cap& cap : caps) all.push_back({scope, cap, spent({scope, &cap})});
  };
  add(crew_scope, budgets.crew);
  add(unattended_scope, budgets.unattended);
  for (const auto& [agent, caps] : budgets.agents) add(agent, caps);
  return all;
}

Amount Budgets::reserved(const Limit& limit) const {
  Amount total;
  for (const Reservation& each : reservations_) {
    if (std::ranges::find(each.scopes, limit.scope) != each.scopes.end()) total += each.amount;
  }
  return total;
}

void Budgets::count(Payer& payer, std::span<const std::string> scopes, const model::Usage& usage,
                    std::optional<double> cost) {
  keep_calendar();
  const std::int64_t tokens = usage.prompt() + usage.output;
  const Amount amount{tokens, cost.value_or(0), cost ? 0 : tokens};
  payer.spent += amount;
  for (const std::string& scope : scopes) {
    counters_[scope].day += amount;
    counters_[scope].month += amount;
  }
}

Bill Budgets::bill_for(const Turn& turn) {
  Bill bill{turn.session, payer_for(turn), is_for_person(writer_.db(), turn), turn.config->budgets};
  // Should this be the session's first row, it must claim nothing that the turn has yet to journal.
  bill.session.turns = bill.session.heard = 0;
  return bill;
}

Task<> Budgets::charge(const Bill& bill, ModelCall call) {
  call.at = clock_.now();
  call.attended = bill.for_person;
  call.payer = bill.payer->work;
  count(*bill.payer, scopes_of(bill.session.agent, bill.for_person), call.usage, call.cost);
  co_await writer_.commit([&](store::Transaction& tx) {
    const auto stored = find_session(tx.db(), bill.session.key);
    record_call(tx, stored ? stored->id : save_session(tx, bill.session), bill.session.agent, call);
  });
}

bool Budgets::is_used_up(const Bill& bill) {
  keep_calendar();
  const auto pauses = pauses_of(writer_.db(), bill.payer->work);
  return std::ranges::any_of(limits_on(*bill.budgets, bill.session.agent, *bill.payer, bill.for_person, pauses),
                             [&](const Limit& limit) { return !fits_cap(*limit.cap, spent(limit)); });
}

Task<Budgets::Charged> Budgets::ask(const Turn& turn, Payer& payer, std::span<const config::Model> models,
                                    const model::Request& request) {
  // A person whose message waits behind this turn must not be held up by the limit on other work.
  const bool for_person = is_for_person(writer_.db(), turn) ||
                          std::ranges::any_of(inbox_.open(turn.session.key), [](const queue::Item& item) {
                            return item.origin == queue::Origin::person;
                          });
  const std::vector<std::string> scopes = scopes_of(turn.session.agent, for_person);
  const Estimate estimate = estimate_call(models, request);
  std::vector<Limit> limits = co_await await_room(turn, payer, for_person, estimate);

  Charged charged{.for_person = for_person};
  {
    const auto reservation = reservations_.insert(reservations_.end(), {scopes, estimate.most});
    reservation->scopes.push_back(scope_of(payer));
    const Finally release([&] {
      reservations_.erase(reservation);
      released_.notify();
    });
    charged.reply = co_await models_.ask(models, request);
    if (!charged.reply && charged.reply.error().limit) co_await pause_until(turn, payer, *charged.reply.error().limit);
    if (!charged.reply) co_return charged;
    count(payer, scopes, charged.reply->usage, charged.reply->cost);
  }
  // A request's own limit is there by default, and says nothing until it is met.
  std::erase_if(limits, [](const Limit& limit) { return limit.payer != nullptr; });
  if (!charged.reply->cost) co_await warn_of_unknown_price(turn, limits, models[charged.reply->answered_by]);
  co_await warn(turn, limits);
  co_return charged;
}

Task<std::vector<Budgets::Limit>> Budgets::await_room(const Turn& turn, const Payer& payer, bool for_person,
                                                      const Estimate& estimate) {
  const auto verdict = [&](const Limit& limit) {
    const Amount used = spent(limit);
    // Going on always allows a call, however small the limit.
    return admission(*limit.cap, used, reserved(limit),
                     limit.from && used.tokens <= 0 ? Estimate{{}, estimate.most} : estimate);
  };
  const std::string& wake = turn.first().key;
  while (true) {
    keep_calendar();
    const std::vector<Pause> pauses = pauses_of(writer_.db(), payer.work);
    std::vector<Limit> limits = limits_on(*turn.config->budgets, turn.session.agent, payer, for_person, pauses);
    const auto strictest = std::ranges::max_element(limits, {}, verdict);
    const Admission admitted = limits.empty() ? Admission::now : verdict(*strictest);
    if (admitted == Admission::paused) {
      const auto open = inbox_.open(turn.session.key);
      if (co_await pause(turn, payer, *strictest, pauses)) throw OverBudget(open.empty() ? 0 : open.back().id);
    } else if (!pauses.empty() && pause_holding(writer_.db(), wake)) {
      co_await writer_.commit([&](store::Transaction& tx) { release(tx, wake); });
    } else if (admitted == Admission::after_others) {
      co_await released_.wait();
    } else {
      co_return limits;
    }
  }
}

std::string Budgets::notice_key(std::string_view kind, const Limit& limit) const {
  const config::Cap& cap = *limit.cap;
  return fmt::format("budget:{}:{}:{}:{}:{}", kind, limit.scope,
                     cap.period == config::Period::day ? today_ : today_.substr(0, 7), cap.tokens.value_or(-1),
                     cap.dollars.value_or(-1));
}

Task<bool> Budgets::pause(const Turn& turn, const Payer& payer, const Limit& limit, std::span<const Pause> seen) {
  const config::Cap& cap = *limit.cap;
  const bool is_own = cap.period == config::Period::request;
  const auto reason = [&](chat::Language in) {
    const std::string renewal =
        is_own ? "" : (cap.period == config::Period::day ? phrases::after_midnight : phrases::next_month)(in);
    return phrases::budget_used_up(in, describe_budget(limit.scope, cap, spent(limit), in), renewal, cap.setting);
  };
  const Pause fresh{.payer = payer.work,
                    .setting = cap.setting,
                    .occasion = is_own ? random_id() : notice_key("paused", limit),
                    .reason = reason(work::language_of(writer_.db(), payer.work))};
  const auto lifts = [](std::span<const Pause> pauses) { return std::ranges::count(pauses, true, &Pause::lifted); };
  bool stands = false;
  co_await writer_.commit([&](store::Transaction& tx) {
    stands = lifts(pauses_of(tx.db(), payer.work)) == lifts(seen);
    if (!stands) return;
    record_pause(tx, turn, fresh);
    // Restarts during a pause are no sign of a turn that kills the process.
    inbox_.set_recoveries(tx, turn.wakes, 0);
    if (!is_own) timers_.set(tx, {.kind = budget_timer, .due = next_midnight(tx.now())});
  });
  if (stands) log::warn("{}: Paused: {}", turn.session.key, reason(chat::Language::english));
  co_return stands;
}

Task<> Budgets::pause_until(const Turn& turn, const Payer& payer, const model::UsageLimit& limit) {
  const chat::Language in = work::language_of(writer_.db(), payer.work);
  Pause fresh{.payer = payer.work,
              .setting = limit.program + std::string(usage_limit_name),
              .reason = limit.is_reset
                            ? phrases::plan_resets_at(in, limit.program, local_time(limit.until, "%F %H:%M %Z"))
                            : phrases::plan_resets(in, limit.program)};
  fresh.occasion = limit.is_reset ? fresh.reason : fresh.reason + today_;
  const auto open = inbox_.open(turn.session.key);
  co_await writer_.commit([&](store::Transaction& tx) {
    // A turn that was tried again too early goes back under the card that it has.
    for (const Pause& earlier : pauses_of(tx.db(), payer.work)) {
      if (!earlier.lifted && earlier.occasion == fresh.occasion) hold(tx, turn.first().key, earlier);
    }
    record_pause(tx, turn, fresh);
    inbox_.set_recoveries(tx, turn.wakes, 0);
    timers_.set(tx, {.kind = budget_timer, .key = fresh.occasion, .due = limit.until});
  });
  log::warn("{}: Paused: {}", turn.session.key, fresh.reason);
  throw OverBudget(open.empty() ? 0 : open.back().id);
}

Task<> Budgets::warn(const Turn& turn, const std::vector<Limit>& limits) {
  for (const Limit& limit : limits) {
    if (!is_near_cap(*limit.cap, spent(limit))) continue;
    const chat::Language in = work::language_of(writer_.db(), turn.first().work);
    co_await tell_owners_once(
        turn, notice_key("near", limit),
        phrases::budget_near(in, describe_budget(limit.scope, *limit.cap, spent(limit), in), limit.cap->setting));
  }
}

Task<> Budgets::warn_of_unknown_price(const Turn& turn, const std::vector<Limit>& limits, const config::Model& model) {
  const auto limit = std::ranges::find_if(limits, [](const Limit& each) { return each.cap->dollars.has_value(); });
  if (limit == limits.end()) co_return;
  const chat::Language in = work::language_of(writer_.db(), turn.first().work);
  co_await tell_owners_once(
      turn, "budget:unpriced:" + model.ref(),
      phrases::dollar_limit(in, limit->cap->setting, phrases::retell(in, config::explain_unpriced(model))));
}

Task<> Budgets::tell_owners_once(const Turn& turn, std::string key, std::string text) {
  if (!warned_.insert(key).second) co_return;
  const queue::Outgoing notice = owners_notice(writer_.db(), turn, std::move(key), text);
  co_await writer_.commit([&](store::Transaction& tx) { outbox_.add(tx, notice); });
}

}  // namespace crewd::agent
