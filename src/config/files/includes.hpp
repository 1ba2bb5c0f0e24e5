// A configuration file together with everything that it names in `$include`.
#pragma once

#include <optional>

#include "crewd/config/paths.hpp"

#include "../report.hpp"
#include "../syntax/node.hpp"
#include "inputs.hpp"

namespace crewd::config {

/// One object, with paths assigned. Empty after reporting an error, which a missing file is too.
[[nodiscard]] std::optional<Node> read_with_includes(const fs::path& path, const Paths& paths,
                                                     const Environment& environment, Inputs& inputs, Report& report);

}  // namespace crewd::config
