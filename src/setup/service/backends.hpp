// The two service managers, and what they share.
#pragma once

#include "crewd/setup/service_manager.hpp"

namespace crewd::setup {

[[nodiscard]] std::unique_ptr<ServiceManager> systemd_manager(std::string unit, config::Environment environment);
[[nodiscard]] std::unique_ptr<ServiceManager> launchd_manager(std::string label, config::Environment environment);

/// The login's home folder, where a manager looks whatever OPENCLAW_HOME says.
[[nodiscard]] fs::path login_home(const config::Environment& environment);

/// What the command printed. It fails on any exit code but 0, and after six minutes.
Task<Result<std::string>> command_output(std::vector<std::string> command, config::Environment environment);
Task<Result<>> command_success(std::vector<std::string> command, config::Environment environment);

/// What follows `key` on the first line that starts with it, indented or not.
[[nodiscard]] std::string value_after(std::string_view output, std::string_view key);

/// From the unit, its drop-ins, and the files that they name.
[[nodiscard]] Result<config::Environment> unit_variables(const fs::path& unit, const fs::path& home);
[[nodiscard]] Result<config::Environment> plist_variables(const fs::path& plist);
/// From `NAME=value` lines, quoted as for a shell.
Result<> add_file_variables(config::Environment& variables, const fs::path& file);

Result<> remove_service_file(const fs::path& path);

}  // namespace crewd::setup
