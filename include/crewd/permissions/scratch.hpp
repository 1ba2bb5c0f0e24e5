// The folders that we keep for an agent's commands, under our own state.
#pragma once

#include <string_view>

#include "crewd/agent/turn.hpp"
#include "crewd/base/files.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::permissions {

struct AgentScratch {
  AgentScratch(const config::Paths& paths, std::string_view agent) : root(paths.own() / "scratch" / agent) {}
  /// A visitor's are their conversation's own.
  explicit AgentScratch(const agent::Turn& turn) : AgentScratch(turn.config->paths, turn.session.agent) {
    if (!turn.visitor.empty())
      root = agent::conversation_folder(turn.config->paths, turn.visitor) / "scratch" / turn.session.agent;
    conversation = agent::conversation_folder(turn.config->paths, turn.reply_to().conversation).filename();
  }

  /// Output that was too long to show. The agent can read it, in the same conversation.
  [[nodiscard]] fs::path output() const { return root / "output" / (conversation.empty() ? "none" : conversation); }
  /// The sandbox's /tmp and ~/.cache.
  [[nodiscard]] fs::path temporary() const { return root / "tmp"; }
  [[nodiscard]] fs::path cache() const { return root / "cache"; }
  /// Stands in for the workspace under `workspaceAccess: "none"`.
  [[nodiscard]] fs::path workspace() const { return root / "workspace"; }
  /// What git, npm and others are told, and the certificates to trust. Commands can read it.
  [[nodiscard]] fs::path settings() const { return root / "settings"; }

  fs::path root;
  fs::path conversation;
};

}  // namespace crewd::permissions
