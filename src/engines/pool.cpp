// A program goes on only with a request that is what it holds plus the next step. For any other it is stopped, and a
// new one is told the whole context. That one rule covers a restart, a card, steering, a changed role file, a
// compaction and a forgotten message.
#include "crewd/engines/pool.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"

#include "program.hpp"

namespace crewd::engines {
namespace {

/// Each takes about 150 MB.
constexpr std::ptrdiff_t most_idle_programs = 4;

Task<agent::ToolResult> let_it_act(std::shared_ptr<Program> program) { co_return co_await program->run_own_call(); }

}  // namespace

Task<Result<model::Reply, model::Fault>> Pool::ask(const config::Model& model, const model::Request& request) {
  std::shared_ptr<Program> program = take(request.asker.session);
  if (!program || !program->can_go_on(model, request)) program = make_program(needs_, model);
  auto reply = co_await ask_program(program, request);
  // It has run no tool that the transcript does not show, so another can take over.
  if (!reply && program->has_exited()) reply = co_await ask_program(make_program(needs_, model), request);
  co_return reply;
}

Task<Result<model::Reply, model::Fault>> Pool::ask_program(std::shared_ptr<Program> program,
                                                           const model::Request& request) {
  auto reply = co_await program->ask(request);
  const std::string ref = program->model().ref();
  if (reply) {
    limits_.erase(ref);
    if (!request.asker.session.empty()) keep(request.asker.session, std::move(program));
    co_return reply;
  }
  const model::Fault& fault = reply.error();
  log::warn("[model] {}", fault.message);
  if (request.on_error) request.on_error(fault.message);
  if (fault.limit) limits_[ref] = *fault.limit;
  co_return reply;
}

std::optional<model::UsageLimit> Pool::known_limit(const config::Model& model) const {
  const auto found = limits_.find(model.ref());
  if (found == limits_.end() || found->second.until <= needs_.clock.now()) return std::nullopt;
  return found->second;
}

std::optional<permissions::StandIn> Pool::stand_in(const agent::Call& call) const {
  auto program = find(call.turn.session.key);
  const OpenCall* own = program ? program->own_call() : nullptr;
  // What is judged must be what runs. It differs where a secret in it has been masked.
  if (own == nullptr || arguments_of(own->call) != call.arguments) return std::nullopt;
  return permissions::StandIn{own->files, [program = std::move(program)] { return let_it_act(program); }};
}

void Pool::finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& /*outcome*/) {
  // The next turn will bring more than the results that it waits for.
  if (const auto program = find(turn.session.key); program && program->awaits_results())
    tx.after_commit([this, session = turn.session.key] { take(session); });
}

std::shared_ptr<Program> Pool::find(std::string_view session) const {
  const auto found = std::ranges::find(kept_, session, &Kept::session);
  return found == kept_.end() ? nullptr : found->program;
}

std::shared_ptr<Program> Pool::take(std::string session) {
  const auto found = std::ranges::find(kept_, session, &Kept::session);
  if (found == kept_.end()) return nullptr;
  found->expiry.cancel();
  auto program = std::move(found->program);
  kept_.erase(found);
  return program;
}

void Pool::keep(const std::string& session, std::shared_ptr<Program> program) {
  const Job expiry = needs_.scope.spawn("an idle engine", expire(session, program->engine().idle));
  kept_.push_back({session, std::move(program), expiry});
  const auto is_idle = [](const Kept& kept) { return !kept.program->awaits_results(); };
  if (std::ranges::count_if(kept_, is_idle) > most_idle_programs) take(std::ranges::find_if(kept_, is_idle)->session);
}

/// One that is running a tool of its own is held by that call, and stops after it.
Task<> Pool::expire(std::string session, Duration idle) {
  co_await needs_.clock.sleep(idle);
  take(std::move(session));
}

}  // namespace crewd::engines
