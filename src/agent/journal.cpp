#include "journal.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/tokens.hpp"
#include "crewd/phrases/cause.hpp"
#include "crewd/queue/model_errors.hpp"
#include "crewd/queue/sender.hpp"
#include "crewd/work/language.hpp"

#include "batch.hpp"
#include "input.hpp"

namespace crewd::agent {
namespace {

using queue::Ending;

/// Tools bound their own results well below this, but a listing's bounds multiply.
constexpr std::size_t longest_tool_result = std::size_t{1} << 20;

/// Whether the model has asked that this reply be dropped. A person who has joined the turn gets it all the same.
bool is_withheld(const Turn& turn, std::string_view text) {
  using enum queue::TurnPolicy::Post;
  const auto post = turn.attended() ? reply : turn.first().policy().post;
  return (post == unless_all_clear && chat::is_all_clear(text)) ||
         (post == unless_skipped && chat::steers_with(text, "ANNOUNCE_SKIP"));
}

std::string draft_key(const Turn& turn) { return turn.key() + ":draft"; }

model::Entry result_entry(const model::ToolCall& call, const ToolResult& result) {
  return {.role = model::Role::tool,
          .text = abridge(mask_secrets(result.text), longest_tool_result),
          .media = result.media,
          .call_id = call.id,
          .is_error = result.is_error};
}

/// What follows the input of a turn that nobody has joined, or the summary that has taken the input's place.
std::span<const model::Entry> steps_in(const Context& context) {
  const auto recent = context.recent();
  const auto input = std::ranges::find(recent.rbegin(), recent.rend(), model::Role::user, &model::Entry::role);
  return input == recent.rend() ? context.entries() : std::span(input.base(), recent.end());
}

/// The turn's reply, when this result of the first open call finishes the work.
std::optional<std::string> parting_words(const Context& context, const model::ToolCall& call, const ToolResult& result,
                                         bool words_unseen) {
  if (result.finishes == Finishes::no || result.is_error || context.open_calls().size() > 1) return std::nullopt;
  if (flag_at(parse_json_or_null(call.arguments), "more")) return std::nullopt;
  const auto entries = context.entries();
  const auto reply = std::ranges::find(entries.rbegin(), entries.rend(), model::Role::assistant, &model::Entry::role);
  if (std::any_of(entries.rbegin(), reply, std::mem_fn(&model::Entry::is_error))) return std::nullopt;
  if (result.finishes == Finishes::once_said && (words_unseen || trim(reply->text).empty())) return std::nullopt;
  return reply->text;
}

}  // namespace

Journal::Journal(TurnServices& services, Turn& turn, bool resumed, std::function<void()> progressed)
    : services_(services),
      turn_(turn),
      context_(services.writer.db(), turn.session),
      progressed_(std::move(progressed)),
      started_at_(services.clock.now()),
      steps_(turn.first().steps) {
  ++turn.session.turns;
  const auto channel = services.channels.find(turn.reply_to().account);
  if (!channel || !turn.first().is_posted()) {
    if (turn.first().kind == queue::WakeKind::http && services.watch_call) activity_ = services.watch_call(turn);
    return;
  }
  const config::Agent* agent = turn.agent();
  activity_ = channel->begin(
      {.to = turn.reply_to(),
       .message = turn.first().message,
       .persona = agent != nullptr ? queue::persona_of(*agent, services.history, turn.reply_to()) : chat::Persona{},
       .draft = services.outbox.stamp(draft_key(turn)),
       .resumed = resumed,
       .since = turn.first().added_at});
}

Task<> Journal::add_input(std::span<const queue::Item> wakes) {
  auto input = co_await compose_input(services_, turn_, wakes);
  if (reply_is_private_) input.text += "\n[Nobody sees your reply here. To speak, send it with `message`.]";
  context_.append(std::move(input), services_.clock.now());
}

std::vector<queue::Item> Journal::new_messages() const {
  // Before its first step a turn has just been given all that there was.
  if (steps_ == 0 && !turn_.first().taken) return {};
  return steering(services_.inbox.open(turn_.session.key), turn_.wakes,
                  turn_.config->turns.queue_mode.for_account(turn_.reply_to().account));
}

Task<> Journal::take_new_messages() {
  const auto more = new_messages();
  turn_.wakes.insert(turn_.wakes.end(), more.begin(), more.end());
  if (!more.empty()) co_await add_input(more);
}

bool Journal::gives_way() const { return turn_.first().policy().join == queue::TurnPolicy::Join::gives_way; }

bool Journal::is_in_the_way() const {
  const auto is_persons = [](const queue::Item& item) {
    return item.origin == queue::Origin::person && item.ending == Ending::open;
  };
  return gives_way() && std::ranges::any_of(services_.inbox.open(turn_.session.key, turn_.first().id), is_persons);
}

Task<> Journal::until_in_the_way() {
  while (!is_in_the_way()) co_await services_.inbox.person_wrote.wait();
}

Task<> Journal::set_aside() {
  const queue::Item& wake = turn_.first();
  std::string text = wake.text;
  // With no text, this takes a preview down.
  queue::Outgoing blank = outcome_of(Ending::silent, "", false).reply;
  blank.key += ":aside:" + random_id();
  const store::Change requeue = [&](store::Transaction& tx) {
    if (!blank.draft.empty()) services_.outbox.add(tx, blank);
    services_.inbox.requeue(tx, wake, text);
  };
  // A run that has done nothing leaves no trace in the transcript.
  if (!wake.taken && steps_ == wake.steps) {
    co_await services_.writer.commit(requeue);
    co_return;
  }
  text += fmt::format(
      "\n\n[This run was set aside for a person's message, after the steps below. Go on from there, "
      "and repeat none of them.]\n{}",
      trim(as_prose(steps_in(context_))));
  context_.append({.text = "[That run is set aside, and will go on in a turn of its own. Do not carry it on now.]"},
                  services_.clock.now());
  co_await commit(requeue);
}

void Journal::add_reply(model::Entry reply, const model::Usage& usage) {
  ++steps_;
  turn_.session.context_tokens = usage.prompt() + usage.output;
  reply.text = mask_secrets(std::move(reply.text));
  for (model::ToolCall& call : reply.calls) call.arguments = mask_secrets(std::move(call.arguments));
  context_.append(std::move(reply), services_.clock.now());
}

void Journal::tell_observers(store::Transaction& tx, const std::function<void(TurnObserver&)>& hook) {
  for (TurnObserver* observer : services_.observers) tx.contain("observing a turn", [&] { hook(*observer); });
}

Task<> Journal::commit(const store::Change& rest, std::span<const model::ToolCall> new_calls) {
  co_await services_.writer.commit([&](store::Transaction& tx) {
    Session& session = turn_.session;
    session.id = save_session(tx, session);
    context_.save(tx);
    work::share(tx, turn_.wakes);
    for (const ModelCall& spent : spent_) record_call(tx, session.id, session.agent, spent);
    const auto after_model = [&](TurnObserver& observer) { observer.after_model(tx, turn_, {spent_, new_calls}); };
    if (!new_calls.empty()) {
      tell_observers(tx, after_model);
    } else if (!spent_.empty()) {
      // Observers only count here, so a plain turn is spared their savepoints.
      for (TurnObserver* observer : services_.observers) after_model(*observer);
    }
    rest(tx);
  });
  context_.mark_saved();
  spent_.clear();
  progressed_();
}

Task<> Journal::save() {
  co_await commit([&](store::Transaction& tx) { services_.inbox.progress(tx, turn_.wakes, steps_); },
                  context_.open_calls());
}

Task<> Journal::announce(std::string topic, std::string text) {
  if (!turn_.first().is_posted() || turn_.session.is_subagent()) co_return;
  const chat::Language in = work::language_of(services_.writer.db(), turn_.first().work);
  const queue::Outgoing notice{.key = fmt::format("{}:{}", turn_.key(), topic),
                               .to = turn_.reply_to(),
                               .text = phrases::retell(in, std::move(text)),
                               .agent = turn_.session.agent,
                               .notice = true};
  co_await services_.writer.commit([&](store::Transaction& tx) { services_.outbox.add(tx, notice); });
}

Task<bool> Journal::save_result(const model::ToolCall& call, ToolResult result) {
  Line line{.position = context_.length(), .at = services_.clock.now()};
  bool ended = false;
  co_await commit([&](store::Transaction& tx) {
    ToolResult last = result.commit ? ToolResult::error("The tool failed. The gateway's log has the cause.") : result;
    if (result.commit) {
      tx.contain(call.name, [&] { tx.attempt([&] { return !(last = result.commit(tx)).is_error; }); });
    }
    line.entry = result_entry(call, last);
    save_line(tx, turn_.session.id, line);
    tell_observers(tx, [&](TurnObserver& observer) { observer.after_tool(tx, turn_, call, line.entry); });
    const auto words = parting_words(context_, call, last, reply_is_private_);
    ended = last.ends_turn || words;
    if (!ended) return services_.inbox.progress(tx, turn_.wakes, steps_);
    if (words) return conclude(tx, outcome_of(Ending::answered, *words, false));

    const auto skipped = ToolResult::error("Not run, because the turn ended at an earlier call.");
    std::int64_t position = line.position;
    for (const model::ToolCall& later : context_.open_calls().subspan(1)) {
      save_line(tx, turn_.session.id, {++position, line.at, result_entry(later, skipped)});
    }
    conclude(tx, outcome_of(Ending::waiting, "", false));
  });
  if (!ended) context_.append_saved(std::move(line));
  co_return ended;
}

Task<> Journal::finish(Ending ending, std::string text) { return close(outcome_of(ending, std::move(text), false)); }

Task<> Journal::finish_with_notice(Ending ending, std::string text) {
  return close(outcome_of(ending, std::move(text), true));
}

Task<> Journal::give_up(const model::Fault& fault) {
  using enum model::Failure;
  log::warn("{}: {}", turn_.session.key, fault.message);
  Outcome outcome = outcome_of(Ending::failed, fault.message, true);
  outcome.needs_repair = fault.kind == auth || fault.kind == billing || fault.kind == unusable;
  return close(std::move(outcome));
}

Task<> Journal::close(Outcome outcome) {
  co_await commit([&](store::Transaction& tx) {
    if (outcome.ending == Ending::failed && !model_error_.empty())
      queue::keep_model_error(tx, turn_.wakes, model_error_);
    conclude(tx, outcome);
  });
}

Outcome Journal::outcome_of(Ending ending, std::string text, bool notice) {
  queue::Outgoing reply{.key = turn_.key(),
                        .to = turn_.reply_to(),
                        .agent = turn_.session.agent,
                        .session = turn_.session.key,
                        .notice = notice,
                        .hops = turn_.next_hop(),
                        .work = turn_.first().work};
  const std::string visible = chat::visible_text(text);
  if (ending == Ending::answered && visible.empty()) ending = Ending::silent;
  // Whoever stopped the turn has been told so already.
  if (turn_.first().is_posted() && ending != Ending::stopped &&
      (notice || (!reply_is_private_ && !is_withheld(turn_, text)))) {
    reply.text = visible;
  }
  if (activity_ && activity_->end_preview()) {
    reply.draft = draft_key(turn_);
    reply.draft_since = turn_.first().added_at;
  }
  return {ending, std::move(text), std::move(reply)};
}

void Journal::conclude(store::Transaction& tx, Outcome outcome) {
  tell_observers(tx, [&](TurnObserver& observer) { outcome = observer.review(tx, turn_, outcome); });
  const auto retell = [&](queue::Outgoing& post) {
    if (post.notice) post.text = phrases::retell(work::language_of(tx.db(), turn_.first().work), std::move(post.text));
  };
  queue::Outgoing& reply = outcome.reply;
  retell(reply);
  for (queue::Outgoing& post : outcome.follow_ups) retell(post);
  const config::Account* account = turn_.config->find_account(reply.to.account);
  if (account != nullptr && !account->response_prefix.empty() && !reply.text.empty()) {
    reply.text = account->response_prefix + " " + reply.text;
  }
  if (!reply.text.empty() || !reply.draft.empty()) services_.outbox.add(tx, reply);
  for (const queue::Outgoing& post : outcome.follow_ups) services_.outbox.add(tx, post);
  services_.inbox.finish(tx, turn_.wakes, outcome.ending, started_at_, reply.text.empty() ? "" : reply.key);
  tell_observers(tx, [&](TurnObserver& observer) { observer.finished(tx, turn_, outcome); });
}

}  // namespace crewd::agent
