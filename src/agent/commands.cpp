// The chat commands that act on a session.
#include "crewd/phrases/commands.hpp"

#include "crewd/agent/runner.hpp"
#include "crewd/base/text.hpp"
#include "crewd/phrases/stopping.hpp"

#include "input.hpp"

namespace crewd::agent {
namespace {

using intake::Invocation;

/// The command's own wake, to act on the session when its place in the queue comes.
Result<bool> add_in_order(store::Transaction& tx, queue::Inbox& inbox, const Invocation& call, queue::WakeKind kind,
                          std::string text) {
  queue::Wake wake = call.wake;
  wake.kind = kind;
  if (kind != queue::WakeKind::message) wake.key += fmt::format(":{}", wake.policy().name);
  wake.text = std::move(text);
  return inbox.add(tx, wake);
}

std::string start_afresh(store::Transaction& tx, const Invocation& call, const config::Snapshot& config,
                         queue::Inbox& inbox, Runner& runner) {
  if (runner.running().contains(call.wake.session)) runner.stop(tx, call.wake.session);
  if (const auto added = add_in_order(tx, inbox, call, queue::WakeKind::reset, ""); !added)
    return added.error().message;
  if (call.argument.empty()) return phrases::started_afresh(call.language);

  // One word is a model's name if it can be one; anything else is the first message.
  const config::Agent& agent = *config.find_agent(call.wake.agent);
  const bool offered = contains_ignoring_case(config.model_choices(agent), call.argument);
  const auto model = config.find_model(agent, call.argument);
  if (call.name == "new" && model && !call.argument.contains(' ') && (offered || call.argument.contains('/'))) {
    choose_model(tx, session_for(tx.db(), call.wake), model->ref());
    return phrases::started_with(call.language, model->ref());
  }
  const auto added = add_in_order(tx, inbox, call, queue::WakeKind::message, call.argument);
  return added ? "" : added.error().message;
}

std::string describe_stop(const Runner::Stoppage& stopped, chat::Language in) {
  constexpr std::size_t most_listed = 10;
  if (stopped.beneath.empty()) return (stopped.here ? phrases::stopped : phrases::nothing_to_stop)(in);
  std::string text = phrases::stopped_with(in);
  for (const work::Work& each : std::span(stopped.beneath).first(std::min(stopped.beneath.size(), most_listed))) {
    text += fmt::format("\n- {}{}", each.kind == work::Kind::board_task ? phrases::the_board(in) : each.agent,
                        each.title.empty() ? "" : fmt::format(": \"{}\"", each.title));
  }
  if (stopped.beneath.size() > most_listed)
    text += "\n- " + phrases::and_more(in, static_cast<phrases::Number>(stopped.beneath.size() - most_listed));
  return text;
}

std::string model_in_use(const Session& session, const config::Agent& agent, chat::Language in) {
  if (!session.model.empty()) return phrases::chosen_model(in, session.model);
  std::string text = fmt::format("`{}`", agent.models.front().ref());
  for (const config::Model& fallback : std::span(agent.models).subspan(1))
    text += phrases::then_model(in, fallback.ref());
  return text;
}

std::string describe_cost(const Totals& totals, chat::Language in) {
  if (!totals.cost) return totals.calls > 0 ? phrases::unknown_price(in) : "";
  const std::string known = phrases::costing(in, fmt::format("${:.4f}", *totals.cost));
  return totals.unpriced_tokens == 0 ? known : phrases::and_unpriced(in, known, totals.unpriced_tokens);
}

std::string report_status(store::Transaction& tx, const Invocation& call, const config::Snapshot& config,
                          const queue::Inbox& inbox, const Runner& runner, model::Client& models) {
  const Session session = session_for(tx.db(), call.wake);
  const config::Agent& agent = *config.find_agent(session.agent);
  const config::Model model =
      models.known(session.model.empty() ? agent.models.front()
                                         : config.find_model(agent, session.model).value_or(agent.models.front()));
  const Totals totals = session_totals(tx.db(), session.id);
  const auto running = runner.running().find(session.key);
  const bool busy = running != runner.running().end();
  const auto waiting = std::ssize(inbox.open(session.key, busy ? running->second.turn->wakes.back().id : 0));
  return phrases::session_status(call.language, agent.id, session.key, model_in_use(session, agent, call.language),
                                 session.context_tokens, model.context_tokens, totals.usage.prompt(),
                                 totals.usage.cache_read, totals.usage.output, totals.calls,
                                 describe_cost(totals, call.language),
                                 busy ? phrases::working_for(call.language, describe(tx.now() - running->second.since))
                                      : phrases::session_idle(call.language),
                                 waiting > 0 ? phrases::with_waiting(call.language, waiting) : "");
}

std::string change_model(store::Transaction& tx, const Invocation& call, const config::Snapshot& config) {
  Session session = session_for(tx.db(), call.wake);
  const config::Agent& agent = *config.find_agent(session.agent);
  const std::string word = lower(call.argument);
  if (word.empty() || word == "list" || word == "status") {
    return phrases::model_is(call.language, model_in_use(session, agent, call.language),
                             join(config.model_choices(agent), ", "));
  }
  session.model.clear();
  if (word != "default") {
    const auto model = config.find_model(agent, call.argument);
    if (!model) return model.error().message;
    if (!model->unusable.empty()) return phrases::model_refused(call.language, model->ref(), model->unusable);
    session.model = model->ref();
  }
  choose_model(tx, session, session.model);
  return phrases::model_is_now(call.language, model_in_use(session, agent, call.language));
}

}  // namespace

void add_session_commands(intake::Commands& commands, const config::Live& config, queue::Inbox& inbox, Runner& runner,
                          model::Client& models) {
  const auto afresh = [&](store::Transaction& tx, const Invocation& call) {
    return start_afresh(tx, call, *config.get(), inbox, runner);
  };
  commands.add({"new", "[model or message]", phrases::new_does, afresh});
  commands.add({"reset", "[message]", phrases::reset_does, afresh});
  commands.add({"stop", "", phrases::stop_does, [&](auto& tx, auto& call) {
                  return describe_stop(runner.stop_thread(tx, call.wake.reply_to, call.wake.session), call.language);
                }});
  commands.add({"status", "", phrases::status_does,
                [&](auto& tx, auto& call) { return report_status(tx, call, *config.get(), inbox, runner, models); }});
  commands.add({"model", "[name, list or default]", phrases::model_does,
                [&](auto& tx, auto& call) { return change_model(tx, call, *config.get()); }});
  commands.add({"compact", "[what to keep]", phrases::compact_does, [&](auto& tx, auto& call) {
                  const auto added = add_in_order(tx, inbox, call, queue::WakeKind::compact, call.argument);
                  return added ? std::string() : added.error().message;
                }});
}

}  // namespace crewd::agent
