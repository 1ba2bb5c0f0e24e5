#include "heartbeat.hpp"

#include <algorithm>

#include "crewd/agent/places.hpp"
#include "crewd/agent/sessions.hpp"
#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"
#include "crewd/forms/markdown.hpp"
#include "crewd/intake/zones.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/schedules/schedule.hpp"

namespace crewd::schedules {
namespace {

constexpr const char* checklist_file = agent::heartbeat_file;
constexpr std::size_t max_checklist_bytes = std::size_t{256} << 10;

/// Empty when there is no such file.
Result<std::optional<std::string>> read_checklist(const agent::LinkCheck& links, const config::Agent& owner) {
  auto bytes = agent::read_workspace_file(owner.workspace, checklist_file, max_checklist_bytes, links);
  if (!bytes || !*bytes) return bytes;
  const auto text = as_text(**bytes);
  if (!text) return fail("{}: {}", checklist_file, text.error().message);
  return std::optional(*text);
}

Result<std::string> heartbeat_text(const agent::LinkCheck& links, const config::Agent& agent,
                                   const config::Heartbeat& beat) {
  CREWD_TRY(const auto& checklist, read_checklist(links, agent));
  if (checklist ? !forms::has_checklist(*checklist) : beat.prompt.empty())
    return fail("{} lists nothing.", checklist_file);
  std::string text = beat.prompt.empty() ? "Heartbeat: work through the checklist below." : beat.prompt;
  text += "\nIf nothing needs anyone's attention, answer only HEARTBEAT_OK.";
  if (checklist) text += fmt::format("\n\n{}:\n{}", checklist_file, trim(*checklist));
  return text;
}

/// The top level of where the agent last spoke.
chat::Address last_place(store::Database& db, const config::Heartbeat& beat) {
  for (const agent::Session& session : agent::list_sessions(db, beat.agent, 20)) {
    const bool blocked = !beat.allow_direct && session.conversation_kind == chat::Kind::direct;
    if (!blocked && !session.address.conversation.empty()) {
      return {session.address.account, session.address.conversation, ""};
    }
  }
  return {};
}

chat::Address heartbeat_place(const config::Snapshot& config, store::Database& db, const config::Heartbeat& beat) {
  using enum config::Heartbeat::Target;
  if (beat.target == none) return chat::Address{};
  if (beat.target == last) return last_place(db, beat);

  const std::string through = beat.account.empty() ? config.default_account_on(*beat.platform) : beat.account;
  const auto own = agent::channel_of(config, beat.agent, {.account = through});
  chat::Address desk =
      (own || !beat.account.empty() ? own : agent::channel_of(config, beat.agent, {})).value_or(chat::Address{});
  const config::Account* account = config.find_account(through);
  if (account == nullptr || !account->unusable.empty()) return desk;
  const bool to_owner = beat.target == owner && !account->owners.empty();
  const std::string& to = to_owner ? account->owners.front() : beat.to.id;
  if (to.empty()) return desk;
  if (to_owner || beat.to.kind != config::Reference::Kind::channel) {
    if (!beat.allow_direct) return chat::Address{};
    const bool has_own_app = beat.account.empty() && own;
    return chat::Address{has_own_app ? desk.account : account->id, to, ""};
  }
  const chat::Address named{account->id, to, ""};
  return beat.account.empty() ? agent::seat_of(config, beat.agent, named) : named;
}

}  // namespace

bool is_within(const config::ActiveHours& hours, std::chrono::minutes time) {
  return hours.start <= hours.end ? hours.start <= time && time < hours.end : hours.start <= time || time < hours.end;
}

Result<queue::Wake> heartbeat_wake(const config::Snapshot& config, store::Database& db, const agent::LinkCheck& links,
                                   std::string_view agent_id, Time now) {
  const auto& beats = config.schedules->heartbeats;
  const auto beat = std::ranges::find(beats, agent_id, &config::Heartbeat::agent);
  if (beat == beats.end()) return fail("The heartbeat is turned off.");
  if (beat->active_hours) {
    CREWD_TRY(const auto& time,
              time_of_day(now, beat->active_hours->zone.value_or(intake::zone_of(db, config, beat->account))));
    if (!is_within(*beat->active_hours, time)) return fail("It is outside the active hours.");
  }
  CREWD_TRY(auto&& text, heartbeat_text(links, *config.find_agent(agent_id), *beat));
  CREWD_TRY(auto&& session, routing::SessionKey::of_own(agent_id, beat->isolated          ? "heartbeat"
                                                                  : beat->session.empty() ? "main"
                                                                                          : beat->session));
  return queue::Wake{.agent = beat->agent,
                     .session = session,
                     .reply_to = heartbeat_place(config, db, *beat),
                     .text = std::move(text),
                     .model = beat->model,
                     .timeout = beat->timeout};
}

}  // namespace crewd::schedules
