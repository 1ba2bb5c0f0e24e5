// Accounts, and the platforms that crewd does not have.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/platform/accounts.hpp"
#include "crewd/platform/adapter.hpp"

#include "parts.hpp"

namespace crewd::setup {
namespace {

Task<Part> account_part(const config::Snapshot& config, const config::Account& account, net::Client& http) {
  const platform::Adapter& adapter = platform::adapter_of(account.platform);
  const std::string key = account.id.substr(account.id.find(':') + 1);
  const std::string section = fmt::format("channels.{}", adapter.name);
  Part part{.kind = PartKind::platform,
            .name = key == "default" ? std::string(adapter.name) : fmt::format("{}:{}", adapter.name, key),
            .id = account.id,
            .sections = {section, fmt::format("{}.accounts.{}", section, key)}};
  Findings findings = co_await adapter.examine(config, account, http);
  // An account that cannot reach one of its channels still answers in the others.
  bool connects = account.unusable.empty();
  if (connects && std::ranges::count(findings, Finding::Level::error, &Finding::level) > 0) {
    const auto probe = adapter.probe(http, account.credentials);
    connects = (co_await probe->verify()).has_value();
  }
  for (Finding& finding : findings)
    part.add(std::string(adapter.name), std::move(finding), connects ? Verdict::differs : Verdict::stops);
  if (!connects && part.verdict() != Verdict::stops)
    part.lose(std::string(adapter.name), fmt::format("The account \"{}\" is not started.", account.id),
              account.unusable);
  co_return part;
}

}  // namespace

Task<> add_accounts(Survey& survey, const config::Snapshot& config, net::Client& http) {
  for (const config::Account& account : config.accounts) {
    if (account.id == config::local_account || account.turned_off) continue;
    const auto own =
        account.credentials.proxy.empty() ? nullptr : platform::client_for_checks(config, account.credentials);
    survey.push_back(co_await account_part(config, account, own ? *own : http));
  }
}

void add_other_platforms(Survey& survey, const Json& written) {
  for (const auto& [key, section] : member(written, "channels").items()) {
    const bool is_platform =
        section.is_object() && key != "defaults" && key != "modelByChannel" && !key.starts_with('_');
    if (!is_platform || config::find_platform(key) != nullptr || !flag_at(section, "enabled", true)) continue;
    Part part{.kind = PartKind::platform, .name = key, .sections = {"channels." + key, "plugins.entries." + key}};
    part.lose("platforms", fmt::format("crewd does not connect to {}, so it falls silent without OpenClaw.", key),
              fmt::format("Keep OpenClaw running for it, or set channels.{}.enabled to false.", key));
    survey.push_back(std::move(part));
  }
}

}  // namespace crewd::setup
