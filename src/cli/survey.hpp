// The survey, with what only the command line can give it: the database, and the jobs that OpenClaw still has.
#pragma once

#include "crewd/setup/survey.hpp"

namespace crewd::cli {

/// `loaded` has a snapshot.
Task<setup::Survey> take_survey(const config::Loaded& loaded);

}  // namespace crewd::cli
