// A job's own list of tools. Like the limits on a request's sender, it holds in all work that the job has a say in.
#pragma once

#include "crewd/work/work.hpp"

namespace crewd::work {

/// `tools` are names with spaces between, in which "*" stands for any text. Unset lifts the limit.
void limit_tools(store::Transaction& tx, Id job, const std::optional<std::string>& tools);
/// Whether the tool is in the list of each job behind the work that has one.
[[nodiscard]] bool jobs_allow(store::Database& db, Id id, std::string_view tool);

}  // namespace crewd::work
