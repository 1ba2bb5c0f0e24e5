#include "crewd/agent/prompt.hpp"

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/config/habits.hpp"
#include "crewd/phrases/cause.hpp"
#include "crewd/routing/routing.hpp"
#include "crewd/work/language.hpp"

namespace crewd::agent {

Result<RoleFiles> role_files_for(const Turn& turn, const LinkCheck& check) {
  const RoleScope scope = turn.session.is_subagent() ? RoleScope::subagent
                          : !turn.visitor.empty()    ? RoleScope::visitor
                          : turn.session.at_home     ? RoleScope::whole
                                                     : RoleScope::without_memory;
  return read_role_files(*turn.agent(), turn.config->turns, scope, check, turn.config->habits->extra_files);
}

Task<> post_role_warnings(TurnServices& services, const Turn& turn, const RoleFiles& files) {
  if (!turn.attended() || !turn.first().is_posted()) co_return;
  const auto day = std::chrono::floor<std::chrono::days>(services.clock.now()).time_since_epoch().count();
  for (const RoleFiles::Warning& warning : files.warnings) {
    const queue::Outgoing notice{
        .key = fmt::format("role:{}:{}:{}", turn.session.agent, warning.file, day),
        .to = turn.reply_to(),
        .text = phrases::retell(work::language_of(services.writer.db(), turn.first().work), warning.message),
        .agent = turn.session.agent,
        .notice = true};
    if (services.outbox.find(notice.key)) continue;
    log::warn("{}", warning.message);
    co_await services.writer.commit([&](store::Transaction& tx) { services.outbox.add(tx, notice); });
  }
}

std::string system_prompt(const Turn& turn, const chat::Conversation& known, const RoleFiles& files,
                          std::span<TurnObserver* const> observers) {
  const config::Agent& agent = *turn.agent();
  const Session& session = turn.session;
  std::string prompt = files.rules;
  prompt += fmt::format("## Setting\nYou are the agent `{}`, and your workspace is {}.\n", agent.id,
                        turn.workspace().string());
  if (!turn.visitor.empty()) {
    prompt += "You are working for a visitor, so it began empty: your memory and your usual files are closed.\n";
  } else if (!session.is_subagent()) {
    prompt += "The files above come from there, so there is no need to read them again. ";
  }
  if (!session.is_subagent()) {
    prompt +=
        "Your last message in a turn is "
        "posted to the chat for you; write it in Markdown, and mention someone as <@ID>. Answer just NO_REPLY to "
        "stay silent. A line MEDIA:<path> in it attaches that file.\n";
  }
  if (!session.is_subagent() && (files.rules.contains("sessions_send") || files.rules.contains("#know"))) {
    prompt +=
        "Where those files have you post an anchor, send a task or a closeout on, copy one to #know or keep "
        "TASKS.md, one call of `delegate` or `task` does it all.\n";
  }
  prompt += '\n';
  for (TurnObserver* observer : observers) prompt += observer->prompt(turn);
  if (session.is_subagent()) return mask_secrets(std::move(prompt));

  if (!prompt.ends_with("\n\n")) prompt += "\n\n";
  prompt += files.memory;
  const config::Account* account = turn.config->find_account(session.address.account);
  if (account != nullptr && (session.conversation_kind == chat::Kind::channel || !account->direct_rules.empty())) {
    const chat::Conversation where{session.address.conversation, session.conversation_name, session.conversation_kind,
                                   known.team, known.team_name};
    const auto& own = routing::rules_for(*account, where).system_prompt;
    if (!own.empty()) prompt += fmt::format("## This channel\n{}\n", own);
  }
  return mask_secrets(std::move(prompt));
}

}  // namespace crewd::agent
