// Where things are on disk.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "crewd/base/environment.hpp"

namespace crewd::config {

using crewd::Environment;

[[nodiscard]] Environment process_environment();

struct Paths {
  std::filesystem::path home;
  std::filesystem::path state;   ///< ~/.openclaw
  std::filesystem::path config;  ///< openclaw.json

  [[nodiscard]] static Paths from(const Environment& environment);

  [[nodiscard]] std::filesystem::path settings() const { return config.parent_path() / "crewd.json"; }
  [[nodiscard]] std::filesystem::path own() const { return state / "crewd"; }
  [[nodiscard]] std::filesystem::path database() const { return own() / "crewd.sqlite"; }
  [[nodiscard]] std::filesystem::path socket() const { return own() / "control.sock"; }
  [[nodiscard]] std::filesystem::path log() const { return state / "logs" / "gateway.log"; }
};

/// Trimmed; empty when it is not set.
[[nodiscard]] std::string variable(const Environment& environment, std::string_view name);

}  // namespace crewd::config
