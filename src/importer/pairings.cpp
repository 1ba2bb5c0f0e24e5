// Approved pairings, from credentials/<platform>[-<account>]-allowFrom.json and from openclaw.sqlite.
#include <utility>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/intake/pairing.hpp"

#include "parts.hpp"
#include "source.hpp"

namespace crewd::importer {
namespace {

schedules::Paired pairings_on(const config::Platform& platform, const config::Paths& paths, Destination& to) {
  schedules::Paired pairings;
  const auto take = [&](std::string_view account, std::string_view entry) {
    const std::string user = platform.user(fmt::format("user:{}", trim(entry.substr(entry.rfind(':') + 1)))).id;
    if (user.empty()) {
      return to.report(fmt::format("pairing \"{}\"", entry),
                       fmt::format("skipped: it is not a {} user's id.", platform.title));
    }
    pairings.emplace(platform.account_id(account.empty() ? "default" : account), user);
  };
  const std::string prefix = fmt::format("{}-", platform.name);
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
          "SELECT account_id, entry FROM channel_pairing_allow_entries WHERE channel_key = ?", {platform.name}, take);
  return pairings;
}

schedules::Paired all_pairings(const config::Snapshot& config, Destination& to) {
  schedules::Paired pairings;
  for (const config::Platform* platform : config::platforms()) pairings.merge(pairings_on(*platform, config.paths, to));
  return pairings;
}

}  // namespace

schedules::Paired source_pairings(const config::Snapshot& config, Destination& to) {
  const bool was_silent = std::exchange(to.silent, true);
  schedules::Paired pairings = all_pairings(config, to);
  to.silent = was_silent;
  return pairings;
}

Task<Tally> import_pairings(const config::Snapshot& config, Destination& to) {
  const schedules::Paired pairings = all_pairings(config, to);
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
