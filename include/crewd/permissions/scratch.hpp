// The folders that we keep for an agent's commands, under our own state.
#pragma once

#include <string_view>

#include "crewd/base/files.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::permissions {

struct AgentScratch {
  AgentScratch(const config::Paths& paths, std::string_view agent) : root(paths.own() / "scratch" / agent) {}

  /// Output that was too long to show. The agent can read it.
  [[nodiscard]] fs::path output() const { return root / "output"; }
  /// The sandbox's /tmp and ~/.cache.
  [[nodiscard]] fs::path temporary() const { return root / "tmp"; }
  [[nodiscard]] fs::path cache() const { return root / "cache"; }
  /// Stands in for the workspace under `workspaceAccess: "none"`.
  [[nodiscard]] fs::path workspace() const { return root / "workspace"; }
  /// What git, npm and others are told, and the certificates to trust. Commands can read it.
  [[nodiscard]] fs::path settings() const { return root / "settings"; }

  fs::path root;
};

}  // namespace crewd::permissions
