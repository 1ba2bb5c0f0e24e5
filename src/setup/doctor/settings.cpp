// What the configuration alone shows.
#include <map>
#include <tuple>

#include "crewd/base/text.hpp"
#include "crewd/config/autonomy.hpp"
#include "crewd/config/unrestricted.hpp"
#include "crewd/setup/doctor.hpp"

namespace crewd::setup {
namespace {

using config::Binding;

/// Empty when the account may hear the binding's peer.
std::optional<Finding> peer_never_heard(const config::Account& account, const Binding& binding) {
  const auto shut = [](const config::Source& source, std::string_view what) {
    return Finding{.message = fmt::format("{} turns {} off", config::describe(source), what),
                   .fix = "Turn that on, or remove the binding."};
  };
  if (binding.peer_kind == config::PeerKind::direct && account.dm_policy.value == config::DmPolicy::disabled) {
    return shut(account.dm_policy.source, "direct messages");
  }
  if (binding.peer_kind != config::PeerKind::channel || account.group_dms.value) return std::nullopt;
  if (account.group_policy.value == config::GroupPolicy::disabled) return shut(account.group_policy.source, "channels");
  if (const auto listed = account.channels_by_id.find(binding.peer); listed != account.channels_by_id.end()) {
    return listed->second.enabled.value ? std::nullopt
                                        : std::optional(shut(listed->second.enabled.source, "its channel"));
  }
  const bool may_be_admitted = binding.peer == "*" || account.has_wildcard || !account.inside.empty() ||
                               account.entry_for({binding.peer}) != nullptr || !account.channels_by_name.empty() ||
                               account.group_policy.value == config::GroupPolicy::open;
  if (may_be_admitted) return std::nullopt;
  return Finding{.message = fmt::format("the account \"{}\" does not list the channel {}", account.id, binding.peer),
                 .fix = fmt::format("Add {} to that account's channels, or remove the binding.", binding.peer)};
}

std::optional<Finding> never_heard(const config::Snapshot& config, const Binding& binding) {
  std::optional<Finding> cause = Finding{
      .message = fmt::format("there is no account \"{}\"", binding.account),
      .fix = "Set its match.accountId to an account's id, or to \"*\" for any. Left out, it means \"default\"."};
  for (const config::Account& account : config.accounts) {
    const bool applies =
        account.platform == binding.platform && (binding.account == "*" || binding.account == account.id);
    if (applies && cause) cause = peer_never_heard(account, binding);
  }
  return cause;
}

}  // namespace

Findings check_bindings(const config::Snapshot& config) {
  Findings findings;
  std::map<std::tuple<std::string, config::PeerKind, std::string, std::string>, const Binding*> earlier;
  for (const Binding& binding : config.bindings) {
    if (binding.account == config::local_account) continue;
    std::optional<Finding> cause = never_heard(config, binding);
    // Among bindings for one peer, an earlier one for any account also comes first.
    for (const std::string& account : {binding.account, binding.peer.empty() ? binding.account : "*"}) {
      const auto rival = earlier.find({account, binding.peer_kind, binding.peer, binding.team});
      if (rival == earlier.end()) continue;
      cause = Finding{.message = fmt::format("{} takes the same messages first", rival->second->source.path),
                      .fix = "Remove one of the two, or change their order."};
    }
    earlier.try_emplace({binding.account, binding.peer_kind, binding.peer, binding.team}, &binding);
    if (!cause) continue;
    findings.push_back({Finding::Level::warning,
                        fmt::format("{} can never match: {}.", config::describe(binding.source), cause->message),
                        cause->fix});
  }
  return findings;
}

Findings check_unrestricted_exec(const config::Snapshot& config) {
  std::vector<std::string> agents;
  for (const auto& [id, autonomy] : config.autonomies->by_agent) {
    if (autonomy.exec == config::ExecMode::full) agents.push_back(id);
  }
  if (agents.empty()) return {};
  const std::filesystem::path marker = config::unrestricted_exec_file(config.paths);
  std::error_code absent;
  return {{Finding::Level::warning,
           fmt::format("These agents run commands outside the sandbox, without asking: {}.", join(agents, ", ")),
           std::filesystem::exists(marker, absent)
               ? fmt::format("The import kept this on request. To end it, delete {} and restart.", marker.string())
               : "If that is not meant, remove the tools.exec setting that allows it."}};
}

}  // namespace crewd::setup
