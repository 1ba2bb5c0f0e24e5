// Approved pairings, from credentials/slack[-<account>]-allowFrom.json and from openclaw.sqlite.
#include <set>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/intake/pairing.hpp"

#include "parts.hpp"
#include "source.hpp"

namespace crewd::importer {
namespace {

/// Accounts and users.
std::set<std::pair<std::string, std::string>> source_pairings(const config::Paths& paths, Destination& to) {
  std::set<std::pair<std::string, std::string>> pairings;
  const auto take = [&](std::string_view account, std::string_view entry) {
    const std::string user = upper(trim(entry.substr(entry.rfind(':') + 1)));
    if (user.empty() || user.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != std::string::npos)
      return to.report(fmt::format("pairing \"{}\"", entry), "skipped: it is not a Slack user's id.");
    pairings.emplace(account.empty() ? "default" : lower(account), user);
  };
  constexpr std::string_view prefix = "slack-";
  constexpr std::string_view suffix = "-allowFrom.json";
  for (const fs::path& file : entries_of(paths.state / "credentials")) {
    const std::string name = file.filename();
    if (!name.starts_with(prefix) || !name.ends_with(suffix)) continue;
    const std::string stem = name.substr(0, name.size() - suffix.size());
    for (const std::string& entry : texts_at(read_source_json(file, to), "allowFrom"))
      take(stem.substr(std::min(prefix.size(), stem.size())), entry);
  }
  SourceStore(paths.state / "state" / "openclaw.sqlite", to)
      .each<std::string_view, std::string_view>(
          "channel_pairing_allow_entries",
          "SELECT account_id, entry FROM channel_pairing_allow_entries WHERE channel_key = 'slack'", {}, take);
  return pairings;
}

}  // namespace

Task<Tally> import_pairings(const config::Snapshot& config, Destination& to) {
  const auto pairings = source_pairings(config.paths, to);
  Tally tally;
  co_await to.commit([&](store::Transaction& tx) {
    tally = {};
    for (const auto& [account, user] : pairings) {
      const std::string key = account + ":" + user;
      if (to.recorded(Brought::pairing, key)) {
        ++tally.present;
        continue;
      }
      intake::add_pairing(tx, account, user);
      to.record(tx, Brought::pairing, key);
      ++tally.added;
    }
  });
  co_return tally;
}

}  // namespace crewd::importer
