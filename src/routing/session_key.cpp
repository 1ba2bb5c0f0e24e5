#include "crewd/routing/session_key.hpp"

#include <array>

#include "crewd/base/text.hpp"

namespace crewd::routing {
namespace {

constexpr std::string_view agent_mark = "agent:";
constexpr std::string_view thread_mark = ":thread:";
constexpr std::string_view subagent_mark = ":subagent:";
constexpr std::size_t longest_session_name = 500;

std::string_view word_for(SessionKey::Use use) {
  constexpr std::array words{"aside", "board", "closeout", "cron", "hook", "http", "review"};
  return words.at(static_cast<std::size_t>(use));
}

std::string_view first_part(std::string_view text) { return text.substr(0, text.find(':')); }

std::string_view later_parts(std::string_view text) {
  return text.contains(':') ? text.substr(text.find(':') + 1) : "";
}

}  // namespace

SessionKey::SessionKey(std::string_view agent, std::string_view name)
    : text_(fmt::format("{}{}:{}", agent_mark, lower(agent), name)) {}

SessionKey::SessionKey(std::string_view agent, const config::Platform& platform, const config::SessionPlace& place)
    : SessionKey(agent, fmt::format("{}:{}", platform.name, platform.session_name(place))) {}

SessionKey SessionKey::main(std::string_view agent) { return {agent, "main"}; }

SessionKey SessionKey::for_use(std::string_view agent, Use use, std::string_view id) {
  return {agent, fmt::format("{}:{}", word_for(use), id)};
}

SessionKey SessionKey::at(const config::Sessions& settings, std::string_view agent, const config::Platform& platform,
                          const config::SessionPlace& place) {
  return settings.groups_share_main ? main(agent).in_thread(place.thread) : SessionKey(agent, platform, place);
}

SessionKey SessionKey::direct(const config::Sessions& settings, config::DmScope scope, std::string_view agent,
                              const config::Account& account, std::string_view person) {
  if (scope == config::DmScope::main) return main(agent);
  const config::Platform& platform = *account.platform;
  const auto link = settings.identity_links.find(person);
  std::string name =
      fmt::format("direct:{}", link == settings.identity_links.end() ? platform.bare(person) : link->second);
  if (scope == config::DmScope::per_account_channel_peer) name = fmt::format("{}:{}", platform.bare(account.id), name);
  if (scope != config::DmScope::per_peer) name = fmt::format("{}:{}", platform.name, name);
  return {agent, lower(name)};
}

SessionKey SessionKey::written(std::string_view agent, std::string_view text) {
  const std::string name = lower(trim(text));
  return name.starts_with(agent_mark) ? SessionKey(name) : SessionKey(agent, name);
}

Result<SessionKey> SessionKey::of_own(std::string_view agent, std::string_view text) {
  if (text.size() > longest_session_name) return fail("The session's name is over {} bytes.", longest_session_name);
  SessionKey key = written(agent, text);
  if (key.agent() != agent || key.name().empty()) return fail(R"("{}" is not a session of {}.)", text, agent);
  return key;
}

SessionKey SessionKey::of_any(std::string_view text) {
  std::string rest = lower(trim(text));
  if (rest.starts_with(agent_mark)) rest.erase(0, agent_mark.size());
  return rest.contains(':') ? SessionKey(first_part(rest), later_parts(rest)) : main(rest);
}

std::string SessionKey::pattern(const config::Platform& platform) {
  return SessionKey("<id>", platform, {"<channel>", fmt::format("<{}>", platform.message_label)});
}

SessionKey SessionKey::in_thread(std::string_view thread) const {
  return thread.empty() ? *this : SessionKey(fmt::format("{}{}{}", text_, thread_mark, thread));
}

SessionKey SessionKey::spawn(std::string_view agent) const {
  const std::string levels = text_.substr(std::min(text_.find(subagent_mark), text_.size())).append(subagent_mark);
  return {agent, levels.substr(1) + random_id(12)};
}

SessionKey SessionKey::set_aside() const { return SessionKey(text_ + ":openclaw"); }

std::string SessionKey::agent() const {
  return std::string(text_.starts_with(agent_mark) ? first_part(later_parts(text_)) : "");
}

std::string_view SessionKey::name() const {
  return text_.starts_with(agent_mark) ? later_parts(later_parts(text_)) : "";
}

bool SessionKey::is_for(Use use) const { return first_part(name()) == word_for(use) && name().contains(':'); }

int SessionKey::spawn_depth() const {
  int depth = 0;
  for (auto at = text_.find(subagent_mark); at != std::string::npos; at = text_.find(subagent_mark, at + 1)) ++depth;
  return depth;
}

const config::Platform* SessionKey::platform() const {
  const std::string_view named = first_part(name());
  return named == config::local_platform().name ? &config::local_platform() : config::find_platform(named);
}

std::optional<config::SessionPlace> SessionKey::place() const {
  return platform() != nullptr ? platform()->session_place(later_parts(name())) : std::nullopt;
}

std::string SessionKey::thread() const {
  if (const auto where = place()) return where->thread;
  const auto mark = text_.rfind(thread_mark);
  return mark == std::string::npos ? "" : text_.substr(mark + thread_mark.size());
}

bool SessionKey::is_of_thread(const chat::Address& place) const {
  if (place.thread.empty()) return false;
  return thread() == place.thread ||
         (platform() != nullptr && *this == SessionKey(agent(), *platform(), {place.conversation, place.thread}));
}

SessionKey SessionKey::top_level(const chat::Address& place) const {
  return thread().empty() && is_of_thread(place) ? SessionKey(agent(), *platform(), {place.conversation}) : top_level();
}

SessionKey SessionKey::top_level() const {
  auto where = place();
  if (!where) return SessionKey(text_.substr(0, text_.rfind(thread_mark)));
  where->thread.clear();
  return {agent(), *platform(), *where};
}

}  // namespace crewd::routing
