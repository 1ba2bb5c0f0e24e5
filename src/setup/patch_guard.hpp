// What an agent may ask to change in the configuration. Its tool masks secrets, so a change must offer no other way to
// one: by copying it to where it shows, by sending it elsewhere, or by opening the files that hold it. Pure functions.
#pragma once

#include "crewd/base/json.hpp"
#include "crewd/base/result.hpp"
#include "crewd/config/key_path.hpp"

namespace crewd::setup {

/// `patch` is a merge patch for the setting at `path`.
Result<> check_agent_patch(const config::KeyPath& path, const Json& patch);

}  // namespace crewd::setup
