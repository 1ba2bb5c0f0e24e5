#include "crewd/engines/login.hpp"

#include <boost/asio/this_coro.hpp>

#include "crewd/phrases/models.hpp"

#include "program.hpp"

namespace crewd::engines {

Task<Result<Login>> check_login(config::Engine engine) {
  constexpr Duration time_to_answer = 30s;
  if (find_program(engine.command, engine.environment).empty()) co_return Login::not_installed;
  Scope scope(co_await boost::asio::this_coro::executor);
  auto program = make_program({scope, system_clock(), "/"}, {.engine = std::make_shared<config::Engine>(engine)});
  const auto signed_in = co_await within(system_clock(), time_to_answer, program->is_signed_in());
  program.reset();
  co_await scope.stop();
  if (!signed_in) co_return fail("{} did not answer within {}.", engine.title, describe(time_to_answer));
  if (!*signed_in) co_return fail("{}", signed_in->error().message);
  co_return **signed_in ? Login::signed_in : Login::signed_out;
}

std::string repair_for(const config::Engine& engine, Login login) {
  const bool is_claude = engine.kind == config::Engine::Kind::claude;
  if (login == Login::signed_out) return phrases::engine_sign_in(engine.command, is_claude ? "auth login" : "login");
  return phrases::engine_install(engine.command, is_claude ? "@anthropic-ai/claude-code" : "@openai/codex",
                                 is_claude ? "claude" : "codex");
}

}  // namespace crewd::engines
