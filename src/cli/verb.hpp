// What every verb uses.
#pragma once

#include "crewd/terminal/call.hpp"
#include "crewd/terminal/output.hpp"
#include "crewd/terminal/read_config.hpp"
#include "crewd/terminal/verb.hpp"

namespace crewd::cli {

using terminal::Call;
using terminal::Exit;
using terminal::exit_with;
using terminal::Outcome;
using terminal::print;
using terminal::print_aside;
using terminal::print_field;
using terminal::print_json;
using terminal::read_config;
using terminal::Style;
using terminal::Verb;
using terminal::Verbs;

/// In the order of `crewd --help`.
[[nodiscard]] Verbs all_verbs();

}  // namespace crewd::cli
