// One warning for each key that no reader looked up; nothing below such a key is mentioned.
#pragma once

#include "crewd/config/setting.hpp"

namespace crewd::config {

inline constexpr std::string_view unknown_setting = "is not a setting that crewd knows, and is ignored.";

/// Tells OpenClaw's settings that crewd does not act on from keys that nobody knows. Returns Loaded::needless.
std::vector<Source> report_leftovers(const Node& openclaw, const Node& crewd, const Marks& marks);

}  // namespace crewd::config
