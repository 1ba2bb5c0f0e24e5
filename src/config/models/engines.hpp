// crewd.json's engines, and OpenClaw's names for them.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "crewd/config/engine.hpp"

#include "../sections.hpp"

namespace crewd::config {

using Engines = std::map<Engine::Kind, std::shared_ptr<const Engine>>;

/// By the agent's id, and under "" for any other.
[[nodiscard]] std::map<std::string, Engines> read_engines(const Sources& sources, const Snapshot& snapshot);

/// For the id of a runtime or a provider, such as "claude-cli".
[[nodiscard]] std::optional<Engine::Kind> engine_named(std::string_view id);
/// The engine that a subscription with this provider is used through.
[[nodiscard]] std::optional<Engine::Kind> engine_of_vendor(std::string_view provider);
/// The provider whose models it reaches.
[[nodiscard]] std::string_view vendor_of(Engine::Kind kind);

}  // namespace crewd::config
