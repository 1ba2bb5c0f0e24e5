#include "stored_keys.hpp"

#include <set>

#include <nlohmann/json.hpp>

#include "crewd/base/files.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/key_copies.hpp"
#include "crewd/store/database.hpp"

namespace crewd::config {
namespace {

constexpr std::size_t largest_key_file = std::size_t{2} << 20;
/// In the file of copies, each agent's keys are under its id, and the shared ones under this.
constexpr const char* shared_owner = "*";

fs::path key_copies_file(const Paths& paths) { return paths.own() / "imported-keys.json"; }

/// Not watched, because every commit would then wake the watcher of its folder.
Json read_key_copies(const Paths& paths) {
  return parse_json_or_null(read_file(key_copies_file(paths), largest_key_file).value_or(""));
}

/// One of OpenClaw's stores of profiles: a row of a database, or with no table, a JSON file.
struct KeyStore {
  fs::path path;
  std::string_view table;
  std::string_view sql;
};

std::vector<KeyStore> stores_in(const fs::path& agent_dir) {
  return {{agent_dir / "openclaw-agent.sqlite", "auth_profile_store",
           "SELECT store_json FROM auth_profile_store WHERE store_key = 'primary'"},
          {agent_dir / "auth-profiles.json"}};
}

std::vector<KeyStore> shared_stores(const Snapshot& snapshot) {
  const Agent* main_agent = snapshot.find_agent("main");
  auto stores = stores_in(main_agent ? main_agent->agent_dir : snapshot.paths.state / "agents" / "main" / "agent");
  stores.insert(stores.begin(),
                KeyStore{snapshot.paths.state / "state" / "openclaw.sqlite", "config_machine_state",
                         "SELECT value_json FROM config_machine_state WHERE state_key = 'authProfiles.store'"});
  return stores;
}

/// A database from before or after the table's time simply has no keys.
Result<std::string> read_key_store(const KeyStore& from) {
  if (!is_present(from.path)) return {};
  if (from.table.empty()) return read_file(from.path, largest_key_file);
  try {
    CREWD_TRY(const auto& database, store::Database::open_foreign(from.path));
    if (database->integer("SELECT count(*) FROM sqlite_master WHERE name = ?", {from.table}) == 0) return {};
    return database->text(from.sql);
  } catch (const store::Failure& failure) {
    return fail("{}", failure.what());
  }
}

bool is_subscription(const Json& profile) {
  return text_at(profile, "type") == "oauth" || text_at(profile, "type") == "token";
}

void add_profiles(const Json& document, SecretRefs& secrets, std::vector<StoredKey>& keys) {
  const Json& profiles = member(document, "profiles");
  if (!profiles.is_object()) return;
  for (const auto& entry : profiles.items()) {
    const Json& profile = entry.value();
    for (const char* field : {"key", "token", "access", "refresh"}) remember_secret(text_at(profile, field));
    StoredKey stored{.profile = entry.key(),
                     .provider = lower(text_at(profile, "provider")),
                     .subscription = is_subscription(profile)};
    if (const Json& reference = member(profile, "keyRef"); !stored.subscription) {
      stored.key = reference.is_object() ? secrets.resolve(reference).value_or("") : text_at(profile, "key");
    }
    keys.push_back(std::move(stored));
  }
}

std::vector<StoredKey> read_keys(const std::vector<KeyStore>& stores, std::string_view owner, const Paths& paths,
                                 const Sources& sources) {
  std::vector<StoredKey> keys;
  for (const KeyStore& from : stores) {
    const auto text =
        from.table.empty() ? Result<std::string>(sources.inputs.side_text(from.path)) : read_key_store(from);
    if (!text)
      sources.report.warn({from.path.string()},
                          fmt::format("the API keys stored here cannot be read: {}", text.error().message));
    add_profiles(parse_json_or_null(text.value_or("")), sources.secrets, keys);
  }
  add_profiles(member(read_key_copies(paths), owner), sources.secrets, keys);
  return keys;
}

void copy_keys(const std::vector<KeyStore>& stores, const std::string& owner, Json& copies, KeyCopies& outcome) {
  std::set<std::string> seen;
  for (const KeyStore& from : stores) {
    const auto text = read_key_store(from);
    if (text && text->empty()) continue;
    const Json profiles = member(parse_json_or_null(text.value_or("")), "profiles");
    if (!profiles.is_object()) {
      outcome.left_out.push_back(
          fmt::format("{} is skipped: {}", from.path.string(), text ? "it is damaged" : text.error().message));
      continue;
    }
    for (const auto& entry : profiles.items()) {
      if (!seen.insert(entry.key()).second) continue;
      if (is_subscription(entry.value())) {
        outcome.left_out.push_back(
            fmt::format("{} is a subscription login, which crewd never copies. Sign in with `claude auth login` or "
                        "`codex login`, or set an API key.",
                        entry.key()));
      } else {
        Json& copy = copies[owner]["profiles"][entry.key()];
        ++(std::exchange(copy, entry.value()) == entry.value() ? outcome.unchanged : outcome.copied);
      }
    }
  }
}

}  // namespace

std::vector<StoredKey> read_agent_keys(const Paths& paths, const Agent& agent, const Sources& sources) {
  return read_keys(stores_in(agent.agent_dir), agent.id, paths, sources);
}

std::vector<StoredKey> read_shared_keys(const Snapshot& snapshot, const Sources& sources) {
  return read_keys(shared_stores(snapshot), shared_owner, snapshot.paths, sources);
}

Result<KeyCopies> copy_stored_keys(const Snapshot& snapshot, bool dry_run) {
  Json copies = read_key_copies(snapshot.paths);
  KeyCopies outcome;
  copy_keys(shared_stores(snapshot), shared_owner, copies, outcome);
  for (const Agent& agent : snapshot.agents) copy_keys(stores_in(agent.agent_dir), agent.id, copies, outcome);
  if (dry_run || outcome.copied == 0) return outcome;
  CREWD_TRY(write_file(key_copies_file(snapshot.paths), to_text(copies, 2)));
  return outcome;
}

}  // namespace crewd::config
