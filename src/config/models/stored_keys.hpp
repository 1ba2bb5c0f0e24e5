// The credentials that OpenClaw keeps outside openclaw.json. They are only ever read.
#pragma once

#include <string>
#include <vector>

#include "../sections.hpp"

namespace crewd::config {

struct StoredKey {
  std::string profile;  ///< "anthropic:default"
  std::string provider;
  std::string key;  ///< Empty for a subscription login, or a reference that cannot be resolved.
  bool subscription = false;
};

/// From an agent's folder: openclaw-agent.sqlite, then the older auth-profiles.json, then an import's copy.
[[nodiscard]] std::vector<StoredKey> read_agent_keys(const Paths& paths, const Agent& agent, const Sources& sources);

/// What every agent falls back on: state/openclaw.sqlite, then the main agent's folder, then an import's copy.
[[nodiscard]] std::vector<StoredKey> read_shared_keys(const Snapshot& snapshot, const Sources& sources);

}  // namespace crewd::config
