// The report of `crewd status`, for the verbs that show it or a part of it.
#pragma once

#include "../verb.hpp"

namespace crewd::cli {

/// From the running gateway, else from the files.
Task<Result<Json>> gather_status(const Call& call);
void print_status(const Json& status, const config::Paths& paths);

}  // namespace crewd::cli
