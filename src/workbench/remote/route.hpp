// A route is all that a back end on another machine is: a command whose input and output are those of `sh` there.
// When that shell ends, the back end removes whatever it made for it.
#pragma once

#include <string>
#include <vector>

#include "crewd/base/clock.hpp"
#include "crewd/base/files.hpp"
#include "crewd/base/process.hpp"
#include "crewd/config/backend.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::workbench {

/// Where a container keeps the worker.
inline constexpr const char* worker_folder = "/.crewd";

/// An image may have to be fetched first.
inline constexpr Duration route_opens_within = 3min;
inline constexpr Duration route_closes_within = 15s;

struct RouteRequest {
  std::string client;                ///< Its full path.
  std::string name;                  ///< Of the workbench: unique, and fit for a host's name.
  std::vector<std::string> folders;  ///< A container must be able to write in each. None is inside another.
  bool network = false;
};

[[nodiscard]] Result<std::vector<std::string>> route_to(const config::ContainerEngine& engine, RouteRequest request);
[[nodiscard]] Result<std::vector<std::string>> route_to(const config::Cluster& cluster, const RouteRequest& request);
/// Keys that the config holds are written to `key_folder`.
[[nodiscard]] Result<std::vector<std::string>> route_to(const config::SshHost& host, const RouteRequest& request,
                                                        const fs::path& key_folder);

[[nodiscard]] Result<Launch> route_to(const config::Backend& backend, const config::Snapshot& config,
                                      std::vector<std::string> folders, bool network);

}  // namespace crewd::workbench
