// The listings that there are.
#pragma once

#include <string>

#include "crewd/listings/listing.hpp"

namespace crewd::listings {

[[nodiscard]] Definition agents();
[[nodiscard]] Definition messages();
[[nodiscard]] Definition matches();
[[nodiscard]] Definition inbox();
[[nodiscard]] Definition usage();
[[nodiscard]] Definition tasks();
[[nodiscard]] Definition closeouts();
[[nodiscard]] Definition checkpoints();
[[nodiscard]] Definition discussions();
[[nodiscard]] Definition grants();
[[nodiscard]] Definition rules();
[[nodiscard]] Definition audit();
[[nodiscard]] Definition changes();
[[nodiscard]] Definition reviews();
[[nodiscard]] Definition knowledge();
[[nodiscard]] Definition knowledge_search();
[[nodiscard]] Definition cron_jobs();
[[nodiscard]] Definition cron_runs();
[[nodiscard]] Definition board_tasks();
[[nodiscard]] Definition board_sub_tasks();
[[nodiscard]] Definition board_reviews();
[[nodiscard]] Definition board_logs();
[[nodiscard]] Definition board_findings();
[[nodiscard]] Definition board_points();
[[nodiscard]] Definition board_rule();
[[nodiscard]] Definition board_members();

/// Empty when one of its models can be called.
[[nodiscard]] std::string why_no_model(const config::Agent& agent);

}  // namespace crewd::listings
