// What an import offers, and does only on a yes or a flag: it widens what agents may do.
#pragma once

#include "crewd/terminal/call.hpp"
#include "crewd/workbench/proposals.hpp"

#include "destination.hpp"

namespace crewd::importer {

Task<> offer_permissions(const terminal::Call& call, Destination& to, const workbench::Needs& needs);
void offer_skills(const terminal::Call& call, const config::Snapshot& config);
Result<> offer_unrestricted_exec(const terminal::Call& call, const config::Snapshot& config);

}  // namespace crewd::importer
