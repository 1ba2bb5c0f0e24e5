// The chat commands that act on a session.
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
  if (call.argument.empty()) return "Started afresh. The earlier conversation stays in the transcript.";

  // One word is a model's name if it can be one; anything else is the first message.
  const config::Agent& agent = *config.find_agent(call.wake.agent);
  const bool offered = contains_ignoring_case(config.model_choices(agent), call.argument);
  const auto model = config.find_model(agent, call.argument);
  if (call.name == "new" && model && !call.argument.contains(' ') && (offered || call.argument.contains('/'))) {
    choose_model(tx, session_for(tx.db(), call.wake), model->ref());
    return fmt::format("Started afresh, with `{}`.", model->ref());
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

std::string model_in_use(const Session& session, const config::Agent& agent) {
  if (!session.model.empty()) return fmt::format("`{}`, chosen for this thread", session.model);
  std::string text = fmt::format("`{}`", agent.models.front().ref());
  for (const config::Model& fallback : std::span(agent.models).subspan(1))
    text += fmt::format(", then `{}`", fallback.ref());
  return text;
}

std::string describe_cost(const Totals& totals) {
  if (!totals.cost) return totals.calls > 0 ? ", at an unknown price" : "";
  const std::string known = fmt::format(", costing ${:.4f}", *totals.cost);
  return totals.unpriced_tokens == 0 ? known
                                     : fmt::format("{} and {} tokens of unknown price", known, totals.unpriced_tokens);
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
  return fmt::format(
      "- Agent: {}, session `{}`\n- Model: {}\n- Context: {} of {} tokens\n"
      "- Used: {} tokens in ({} from cache) and {} out, in {} calls{}\n- Now: {}{}",
      agent.id, session.key, model_in_use(session, agent), session.context_tokens, model.context_tokens,
      totals.usage.prompt(), totals.usage.cache_read, totals.usage.output, totals.calls, describe_cost(totals),
      busy ? "working for " + describe(tx.now() - running->second.since) : "idle",
      waiting > 0 ? fmt::format(", with {} waiting", waiting) : "");
}

std::string change_model(store::Transaction& tx, const Invocation& call, const config::Snapshot& config) {
  Session session = session_for(tx.db(), call.wake);
  const config::Agent& agent = *config.find_agent(session.agent);
  const std::string word = lower(call.argument);
  if (word.empty() || word == "list" || word == "status") {
    return fmt::format("The model here is {}. `!model NAME` picks another: {}.", model_in_use(session, agent),
                       join(config.model_choices(agent), ", "));
  }
  session.model.clear();
  if (word != "default") {
    const auto model = config.find_model(agent, call.argument);
    if (!model) return model.error().message;
    if (!model->unusable.empty()) return fmt::format("`{}` cannot be used: {}", model->ref(), model->unusable);
    session.model = model->ref();
  }
  choose_model(tx, session, session.model);
  return fmt::format("The model here is now {}.", model_in_use(session, agent));
}

}  // namespace

void add_session_commands(intake::Commands& commands, const config::Live& config, queue::Inbox& inbox, Runner& runner,
                          model::Client& models) {
  const auto afresh = [&](store::Transaction& tx, const Invocation& call) {
    return start_afresh(tx, call, *config.get(), inbox, runner);
  };
  commands.add({"new", "[model or message]", "start this thread's context afresh", afresh});
  commands.add({"reset", "[message]", "the same as `!new`", afresh});
  commands.add({"stop", "", "end the running turn, and the work that was begun here", [&](auto& tx, auto& call) {
                  const auto in = chat::language_at(tx.db(), call.wake.reply_to).value_or(chat::Language::english);
                  return describe_stop(runner.stop_thread(tx, call.wake.reply_to, call.wake.session), in);
                }});
  commands.add({"status", "", "show the model, the context and what has been spent",
                [&](auto& tx, auto& call) { return report_status(tx, call, *config.get(), inbox, runner, models); }});
  commands.add({"model", "[name, list or default]", "show or change this thread's model",
                [&](auto& tx, auto& call) { return change_model(tx, call, *config.get()); }});
  commands.add({"compact", "[what to keep]", "summarise the older part of the context", [&](auto& tx, auto& call) {
                  const auto added = add_in_order(tx, inbox, call, queue::WakeKind::compact, call.argument);
                  return added ? std::string() : added.error().message;
                }});
}

}  // namespace crewd::agent
