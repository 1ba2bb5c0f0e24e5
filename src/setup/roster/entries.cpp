#include "entries.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/setup/settings.hpp"

namespace crewd::setup {
namespace {

Result<> keep_first(config::Draft& draft, const std::string& first) {
  CREWD_TRY(const auto& now, load_draft(draft));
  if (first.empty() || now->default_agent == first) return {};
  CREWD_TRY(const auto& entry, entry_of(draft, first));
  if (draft.written({"agents", "ownership"}) != "explicit") return draft.set(config::below(entry, {"default"}), true);
  return draft.set({"agents", "defaults", "systemAgent", "agentId"}, first);
}

Result<> keep_folders(config::Draft& draft, const config::Paths& paths, const config::Agent& was,
                      const config::Agent& now) {
  for (const auto& [key, folder] :
       {std::pair("workspace", &config::Agent::workspace), std::pair("agentDir", &config::Agent::agent_dir)}) {
    std::error_code absent;
    const bool holds_nothing = folder == &config::Agent::agent_dir && !std::filesystem::exists(was.agent_dir, absent);
    if (now.*folder == was.*folder || holds_nothing) continue;
    CREWD_TRY(const auto& entry, entry_of(draft, was.id));
    CREWD_TRY(draft.set(config::below(entry, {key}), written_path(paths, was.*folder)));
  }
  return {};
}

}  // namespace

Result<Loaded> load_draft(const config::Draft& draft) {
  CREWD_TRY(const auto& checked, draft.check());
  return checked.snapshot;
}

Result<> check_free_id(const config::Snapshot& config, std::string_view id) {
  constexpr std::size_t longest = 64;
  if (id.empty() || id.size() > longest || id.find_first_of("-_") == 0 ||
      id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string_view::npos) {
    return fail("an agent's id has up to {} letters, digits, - and _. Its name can be anything.", longest);
  }
  if (config.find_agent(id) != nullptr) return fail("the agent \"{}\" exists already.", id);
  return {};
}

std::string written_path(const config::Paths& paths, const std::filesystem::path& path) {
  const std::filesystem::path from_home = path.lexically_relative(paths.home);
  return !from_home.empty() && *from_home.begin() != ".." ? "~" / from_home : path;
}

Result<config::KeyPath> entry_of(config::Draft& draft, const std::string& id, Json settings) {
  const config::KeyPath entries = agents_path(draft);
  const Json written = draft.written(entries);
  const std::vector<std::string> ids = written_agents(draft);
  const auto index = std::ranges::find(ids, id) - ids.begin();
  const bool exists = index < std::ssize(ids);
  config::KeyPath entry = config::below(entries, {written.is_array() ? std::to_string(index)
                                                  : exists           ? std::next(written.begin(), index).key()
                                                                     : id});
  if (exists) return entry;
  Json fresh = written.is_array() ? Json{{"id", id}} : Json::object();
  fresh.update(settings);
  CREWD_TRY(draft.set(entry, fresh));
  return entry;
}

Result<> keep_as_they_were(config::Draft& draft, std::span<const config::Agent> agents, const std::string& first) {
  CREWD_TRY(keep_first(draft, first));
  // A desk follows from the role, so it is looked at once the roles are right.
  for (const auto& [key, member] : {std::pair("role", &config::Agent::role), std::pair("desk", &config::Agent::desk)}) {
    CREWD_TRY(const auto& config, load_draft(draft));
    for (const config::Agent& was : agents) {
      CREWD_TRY(const auto& now, config->named_agent(was.id));
      CREWD_TRY(keep_folders(draft, config->paths, was, *now));
      if (now->*member == was.*member) continue;
      CREWD_TRY(draft.set(config::in_settings({"agents", was.id, key}), was.*member));
    }
  }
  return {};
}

}  // namespace crewd::setup
